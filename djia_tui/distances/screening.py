"""One quick pass that clears nearly every valid distance matrix."""

import numpy as np

from djia_tui.runtime.blocks import BLOCK_WORK, row_blocks
from djia_tui.runtime.jit import kernel
from djia_tui.runtime.progress import Progress, ProgressCallback

_BITS = {4: (np.uint32, 0x7F800000), 8: (np.uint64, 0x7FF0000000000000)}
"""By item size: the integer type, and infinity's bits, which are below those of NaN and of negative numbers."""


def flawless(square: np.ndarray, callback: ProgressCallback) -> bool:
    """Whether it is finite, not negative, zero on the diagonal and, by Freivalds' test, exactly symmetric.

    The test compares a checksum of each row with that of its column, so the matrix is only ever read in order.
    """
    integer, infinity = _BITS[square.itemsize]
    bits, differences = square.view(integer), np.zeros(len(square), np.uint64)
    for rows in row_blocks(len(square), len(square), 16 * BLOCK_WORK):
        callback(Progress("Checking distances", rows.start / len(square)))
        if _add_checksums(bits, rows.start, rows.stop, differences) >= infinity:
            return False
    return not np.count_nonzero(differences)


@kernel(inline="always")
def _multiplier(index: int) -> np.uint64:
    mixed = np.uint64(index + 1) * np.uint64(0x9E3779B97F4A7C15)
    return mixed ^ mixed >> np.uint64(29) | np.uint64(1)


@kernel()
def _add_checksums(bits: np.ndarray, first: int, last: int, differences: np.ndarray) -> np.uint64:
    """Gives the largest bits, or all ones if the diagonal is not zero."""
    most = np.uint64(0)
    for i in range(first, last):
        row, own, total = bits[i], _multiplier(i), np.uint64(0)
        if row[i]:
            return ~np.uint64(0)
        for j in range(len(row)):
            entry = np.uint64(row[j])
            most = max(most, entry)
            entry ^= entry >> np.uint64(32)  # or a difference in the exponent alone would leave few bits to differ
            total += entry * _multiplier(j)
            differences[j] -= entry * own
        differences[i] += total
    return most
