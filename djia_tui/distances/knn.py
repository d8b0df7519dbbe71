"""Each window's nearest others, and how far down its list any other window comes."""

import numpy as np

from djia_tui.distances.matrices import read_only
from djia_tui.errors import InputError
from djia_tui.runtime.blocks import BLOCK_WORK, each_block, row_blocks
from djia_tui.runtime.progress import ProgressCallback, no_callback

_MOST_BY_INSERTION = 250  # its time grows as the square of the number kept


def nearest(
    matrix: np.ndarray, k: int, callback: ProgressCallback = no_callback, among: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The N×k indices and distances of each row's nearest others, in ascending order; ties go to the earlier.

    With `among`, some rows in ascending order, it is as if the matrix had only those rows and columns.
    """
    n = len(matrix if among is None else among)
    if not 0 <= k < n:
        raise InputError(f"Each of {n:,} windows has at most {n - 1:,} neighbours, not {k:,}. Ask for fewer.")

    def find(some: slice) -> tuple[np.ndarray, np.ndarray]:
        rows = matrix[some] if among is None or n == len(matrix) else matrix[among[some]].take(among, axis=1)
        indices = nearest_in(rows, some.start, k)
        return indices, np.take_along_axis(rows, indices, axis=1)

    found = each_block(find, row_blocks(n, len(matrix) + 100 * k, 2 * BLOCK_WORK), "Nearest windows", callback)
    indices, distances = map(np.concatenate, zip(*found, strict=True))
    return indices, distances


def nearest_outside(
    matrix: np.ndarray, k: int, excluded: np.ndarray, callback: ProgressCallback = no_callback
) -> tuple[np.ndarray, np.ndarray]:
    """As `nearest`, where row i may not choose from `range(*excluded[i])`."""

    def find(some: slice) -> tuple[np.ndarray, np.ndarray]:
        rows = matrix[some].copy()
        for row, (first, stop) in zip(rows, excluded[some].tolist(), strict=True):
            row[first:stop] = np.inf
        indices = nearest_in(rows, some.start, k)
        return indices, np.take_along_axis(rows, indices, axis=1)

    found = each_block(find, row_blocks(len(matrix), len(matrix) + 100 * k), "Nearest windows", callback)
    indices, distances = map(np.concatenate, zip(*found, strict=True))
    return indices, distances


def nearest_in(rows: np.ndarray, first: int, k: int) -> np.ndarray:
    """The indices that `nearest` gives, for a block of a matrix's rows that begins at row `first`."""
    from djia_tui.distances.ranking import select_nearest

    indices = np.empty((len(rows), k), np.int64)
    if k > _MOST_BY_INSERTION:
        for i, row in enumerate(rows):
            near = np.flatnonzero(row <= np.partition(row, k)[k])
            near = near[near != first + i]
            indices[i] = near[np.argsort(row[near], kind="stable")[:k]]
    elif k:
        select_nearest(read_only(rows), first, indices, np.empty(k, rows.dtype))
    return indices


def ranks_in(rows: np.ndarray, first: int, chosen: np.ndarray) -> np.ndarray:
    """The place of each chosen window in its row's order of neighbours, from 1, for such a block."""
    from djia_tui.distances.ranking import count_ranks

    ranks = np.empty(chosen.shape, np.int64)
    count_ranks(read_only(rows), first, read_only(chosen), ranks)
    return ranks


def agreement(labels: np.ndarray, neighbours: np.ndarray) -> float:
    """The mean share of each row's neighbours that have the row's label; NaN if there are no neighbours."""
    labels = np.asarray(labels)
    return float((labels[neighbours] == labels[:, None]).mean()) if neighbours.size else float("nan")
