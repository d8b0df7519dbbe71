"""Each window's nearest others, and how far down its list any other window comes."""

import numpy as np

from djia_tui.errors import InputError
from djia_tui.geometry.blocks import BLOCK_WORK, each_block, row_blocks
from djia_tui.geometry.matrices import read_only
from djia_tui.progress import Watch, unwatched


def nearest(matrix: np.ndarray, k: int, watch: Watch = unwatched) -> tuple[np.ndarray, np.ndarray]:
    """The N×k indices and distances of each row's nearest others, in ascending order; ties go to the earlier."""
    n = len(matrix)
    if not 0 <= k < n:
        raise InputError(f"Each of {n:,} windows has at most {n - 1:,} neighbours, not {k:,}. Ask for fewer.")
    blocks = row_blocks(n, n + 100 * k, 2 * BLOCK_WORK)
    found = each_block(lambda rows: nearest_in(matrix[rows], rows.start, k), blocks, "Nearest windows", watch)
    indices = np.concatenate(found)
    return indices, np.take_along_axis(matrix, indices, axis=1)


def nearest_in(rows: np.ndarray, first: int, k: int) -> np.ndarray:
    """The indices that `nearest` gives, for a block of a matrix's rows that begins at row `first`."""
    from djia_tui.geometry.ranking import select_nearest

    indices = np.empty((len(rows), k), np.int64)
    if k:
        select_nearest(read_only(rows), first, indices, np.empty(k, rows.dtype))
    return indices


def ranks_in(rows: np.ndarray, first: int, chosen: np.ndarray) -> np.ndarray:
    """The place of each chosen window in its row's order of neighbours, from 1, for such a block."""
    from djia_tui.geometry.ranking import count_ranks

    ranks = np.empty(chosen.shape, np.int64)
    count_ranks(read_only(rows), first, read_only(chosen), ranks)
    return ranks


def agreement(labels: np.ndarray, neighbours: np.ndarray) -> float:
    """The mean share of each row's neighbours that have the row's label; NaN if there are no neighbours."""
    labels = np.asarray(labels)
    return float((labels[neighbours] == labels[:, None]).mean()) if neighbours.size else float("nan")
