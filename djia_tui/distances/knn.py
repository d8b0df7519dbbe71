"""Exact nearest neighbours, from whole rows of distances."""

import numpy as np

from djia_tui.distances.matrices import read_only
from djia_tui.distances.protocol import NeighbourGraph
from djia_tui.errors import InputError
from djia_tui.runtime.blocks import each_block, row_blocks
from djia_tui.runtime.progress import ProgressCallback, no_callback
lazy from djia_tui.distances.selection import select_nearest

_MOST_BY_INSERTION = 250  # insertion takes time in k², so more neighbours than this are found by partitioning


def only_themselves(windows: np.ndarray) -> np.ndarray:
    """The `excluded` ranges that keep a window only from being its own neighbour."""
    return windows[:, None] + np.arange(2)


def require_neighbours(k: int, n: int) -> None:
    if not (isinstance(k, int | np.integer) and 0 <= k < n):
        raise InputError(f"Each of {n:,} windows has from 0 to {n - 1:,} neighbours, not {k!r}. Ask for fewer.")


def nearest(
    matrix: np.ndarray, k: int, callback: ProgressCallback = no_callback, excluded: np.ndarray | None = None
) -> NeighbourGraph:
    """Each window's k nearest. Ties go to the earlier window."""
    n = len(matrix)
    require_neighbours(k, n)
    ranges = only_themselves(np.arange(n)) if excluded is None else excluded
    blocks = row_blocks(n, n + 100 * k)
    found = each_block(lambda some: nearest_in(matrix[some], ranges[some], k), blocks, "Nearest windows", callback)
    return NeighbourGraph(*map(np.concatenate, zip(*found, strict=True)))


def nearest_in(rows: np.ndarray, excluded: np.ndarray, k: int) -> NeighbourGraph:
    """The k nearest in each of some rows of a matrix. Row i may not choose from `range(*excluded[i])`."""
    indices, kept = np.full((len(rows), k), -1), np.full((len(rows), k), np.inf, rows.dtype)
    if k > _MOST_BY_INSERTION:
        for i, (row, (first, stop)) in enumerate(zip(rows, excluded, strict=True)):
            enough = min(k + stop - first, len(row)) - 1
            near = np.flatnonzero(row <= np.partition(row, enough)[enough])
            near = near[(near < first) | (near >= stop)]
            near = near[np.argsort(row[near], kind="stable")[:k]]
            indices[i, : len(near)], kept[i, : len(near)] = near, row[near]
    elif k:
        select_nearest(read_only(rows), read_only(excluded), indices, kept)
    return NeighbourGraph(indices, kept)
