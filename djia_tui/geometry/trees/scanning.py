"""What the tree kernels share."""

from collections.abc import Iterator

import numpy as np

from djia_tui.progress import Progress, Watch

CELLS_PER_REPORT = 2_000_000
"""How many distances a kernel visits before it comes back to report."""

VECTOR_MINIMUM = {"nnan", "nsz"}
"""The fastmath flags that let a minimum use vector instructions. They change no rounding, and allow infinities."""


def row_blocks(size: int, stage: str, watch: Watch) -> Iterator[tuple[int, int]]:
    """The start and stop of each block of rows of a square matrix, with a report before each."""
    step = max(1, CELLS_PER_REPORT // size)
    for start in range(0, size, step):
        watch(Progress(stage, start / size))
        yield start, min(start + step, size)


def unit_for(distances: np.ndarray, stage: str, watch: Watch) -> float:
    """A power of two near the largest distance. Dividing by it is exact, and keeps sums and squares in range."""
    blocks = row_blocks(len(distances), stage, lambda _: watch(Progress(stage, 0.0)))
    largest = max(float(distances[start:stop, :stop].max()) for start, stop in blocks)
    return 2.0 ** max(int(np.frexp(largest)[1]) - 1, -1022)
