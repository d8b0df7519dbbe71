"""Windows at distance 0 from each other, which should share one point of a map."""

import numpy as np

from djia_tui.runtime.blocks import BLOCK_WORK, each_block, row_blocks
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback

_STAGE = "Finding duplicates"


def duplicate_groups(
    matrix: np.ndarray, within: float = 0.0, callback: ProgressCallback = no_callback
) -> tuple[np.ndarray, np.ndarray]:
    """Each group's first window, and each window's group. A chain of distances up to `within` makes one group."""
    n = len(matrix)
    blocks = row_blocks(n, n, 2 * BLOCK_WORK)
    close = np.concatenate(each_block(lambda rows: _have_company(matrix[rows] <= within), blocks, _STAGE, callback))
    leaders = np.arange(n)
    for first in np.flatnonzero(close):
        reached = [first] if leaders[first] == first else []
        while reached:
            joined = np.flatnonzero(close & (matrix[reached.pop()] <= within))
            close[joined], leaders[joined] = False, first
            reached.extend(joined)
            callback(Progress(_STAGE))
    return np.unique(leaders, return_inverse=True)


def _have_company(close: np.ndarray) -> np.ndarray:
    if np.count_nonzero(close) == len(close):
        return np.zeros(len(close), bool)
    return np.count_nonzero(close, axis=1) > 1
