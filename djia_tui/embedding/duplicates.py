"""Windows at distance 0 from each other, which should share one point of a map."""

import numpy as np

from djia_tui.distances.protocol import Distances
from djia_tui.runtime.blocks import BLOCK_WORK, each_block, row_blocks
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback

_STAGE = "Finding duplicates"


def duplicate_groups(
    distances: Distances | np.ndarray, within: float = 0.0, callback: ProgressCallback = no_callback
) -> tuple[np.ndarray, np.ndarray]:
    """Each group's first window, and each window's group. A chain of distances up to `within` makes one group."""
    if not isinstance(distances, np.ndarray) and not distances.has_matrix:
        return _by_sorting(distances, within)
    matrix, n = distances if isinstance(distances, np.ndarray) else distances.dense(), len(distances)
    blocks = row_blocks(n, n, 2 * BLOCK_WORK)
    close = np.concatenate(each_block(lambda rows: _has_duplicate(matrix[rows] <= within), blocks, _STAGE, callback))
    leaders = np.arange(n)
    for first in np.flatnonzero(close):
        reached = [first] if leaders[first] == first else []
        while reached:
            joined = np.flatnonzero(close & (matrix[reached.pop()] <= within))
            close[joined], leaders[joined] = False, first
            reached.extend(joined)
            callback(Progress(_STAGE))
    return np.unique(leaders, return_inverse=True)


def _by_sorting(distances: Distances, within: float) -> tuple[np.ndarray, np.ndarray]:
    """Equal windows are equally far from any other, so sorting by a few such distances brings them together."""
    n = len(distances)
    order = np.lexsort([distances.row(pivot) for pivot in (0, n // 2, n - 1)])
    starts = np.append(True, distances.pairs(order[:-1], order[1:]) > within)
    leaders = np.empty(n, np.int64)
    leaders[order] = np.minimum.reduceat(order, np.flatnonzero(starts))[np.cumsum(starts) - 1]
    return np.unique(leaders, return_inverse=True)


def _has_duplicate(close: np.ndarray) -> np.ndarray:
    """Whether each row is close to any window but itself. Usually none is, which one quick count shows."""
    if np.count_nonzero(close) == len(close):
        return np.zeros(len(close), bool)
    return np.count_nonzero(close, axis=1) > 1
