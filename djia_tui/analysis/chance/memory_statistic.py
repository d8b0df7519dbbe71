"""How near each window is to the one that follows it."""

import numpy as np

from djia_tui.distances.matrices import read_only, unit_scale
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


def euclidean_order(windows: np.ndarray) -> np.ndarray:
    """A small matrix whose entries rank as the Euclidean distances do, in half the time that those take."""
    return _squared_distances(windows * unit_scale(max(windows.max(), -windows.min())))


@kernel(fastmath={"reassoc", "contract"})
def _squared_distances(windows: np.ndarray) -> np.ndarray:
    n, length = windows.shape
    squares = np.empty((n, n))
    for a in range(0, n, 4):  # four at a time, so that each read from memory serves several
        b, c, d = min(a + 1, n - 1), min(a + 2, n - 1), min(a + 3, n - 1)
        for j in range(d + 1):
            first = second = third = fourth = 0.0
            for k in range(length):
                first += (windows[a, k] - windows[j, k]) ** 2
                second += (windows[b, k] - windows[j, k]) ** 2
                third += (windows[c, k] - windows[j, k]) ** 2
                fourth += (windows[d, k] - windows[j, k]) ** 2
            squares[a, j], squares[b, j], squares[c, j], squares[d, j] = first, second, third, fourth
            squares[j, a], squares[j, b], squares[j, c], squares[j, d] = first, second, third, fourth
    return squares
