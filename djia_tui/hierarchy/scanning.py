"""What the tree kernels share."""

from collections.abc import Iterator

from djia_tui.runtime.blocks import row_blocks
from djia_tui.runtime.progress import Progress, ProgressCallback

CELLS_PER_REPORT = 2**21
"""How many distances a kernel visits before it comes back to report."""

VECTOR_MINIMUM = {"nnan", "nsz"}
"""The fastmath flags that let a minimum use vector instructions. They change no rounding, and allow infinities."""


def blocks_in_turn(size: int, stage: str, callback: ProgressCallback) -> Iterator[tuple[int, int]]:
    """The start and stop of each block of a square matrix's rows, for work that adds to shared sums."""
    for rows in row_blocks(size, size, CELLS_PER_REPORT):
        callback(Progress(stage, rows.start / size))
        yield rows.start, rows.stop
