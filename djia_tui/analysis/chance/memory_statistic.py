"""The memory statistic: how near each window is to its successor, as a rank among the others."""

import numpy as np

from djia_tui.distances.matrices import read_only
from djia_tui.runtime.blocks import BLOCK_WORK, each_block, row_blocks
from djia_tui.runtime.jit import kernel
from djia_tui.runtime.progress import ProgressCallback, no_callback


def memory_of(distances: np.ndarray, exclusion_zone: int, callback: ProgressCallback = no_callback) -> float:
    """The mean share of other windows that are farther from a window than its successor is. Ties count half.

    Windows fewer than `exclusion_zone` apart overlap, and are left out. There must be over twice that many.
    """
    matrix, followed = read_only(distances), len(distances) - exclusion_zone
    blocks = row_blocks(followed, len(matrix), 4 * BLOCK_WORK)
    totals = each_block(
        lambda rows: _shares_farther(matrix, exclusion_zone, rows.start, rows.stop), blocks, "Memory", callback
    )
    return sum(totals) / followed


@kernel()
def _shares_farther(distances: np.ndarray, exclusion_zone: int, start: int, stop: int) -> float:
    total = 0.0
    for i in range(start, stop):
        row = distances[i]
        successor, halves, others = row[i + exclusion_zone], 0, 0
        for side in (row[: max(0, i - exclusion_zone + 1)], row[i + exclusion_zone + 1 :]):
            others += len(side)
            for j in range(len(side)):
                halves += (side[j] > successor) + (side[j] >= successor)
        total += halves / (2 * others)
    return total
