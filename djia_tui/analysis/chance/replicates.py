"""How many random copies a test makes, and how they share the cores."""

from collections.abc import Callable

from djia_tui.distances.registry import DISTANCES
from djia_tui.runtime.blocks import BLOCK_WORK, each_block, row_blocks
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
from djia_tui.settings import Settings

COPIES = 199
SIGNIFICANT = 0.05

_BATCH = 64 * BLOCK_WORK  # about a hundredth of a second
_LARGE = 24 * _BATCH


def passes(settings: Settings) -> int:
    """How many times the distance reads each pair."""
    return len(DISTANCES[settings.distance].parts) or 1


def each_copy[T](
    measure: Callable[[int, ProgressCallback], T], work: int, stage: str, callback: ProgressCallback
) -> list[T]:
    """Calls `measure` with each copy's number, from 1. `work` is about how many elements one copy compares."""

    def batch(some: slice) -> list[T]:
        return [measure(index + 1, no_callback) for index in range(COPIES)[some]]

    def alone(index: int) -> T:
        return measure(index + 1, lambda _: callback(Progress(stage, index / COPIES)))

    # Only copies of middling size run side by side. Threads slow tiny ones, and a large one uses every core itself.
    if not BLOCK_WORK < work < _LARGE:
        return [alone(index) for index in range(COPIES)]
    batches = each_block(batch, row_blocks(COPIES, work + 4 * BLOCK_WORK, _BATCH), stage, callback)
    return [found for some in batches for found in some]
