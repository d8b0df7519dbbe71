"""Work on a matrix a block of rows at a time: on every core, with reports, and with no large temporaries.

Where the blocks begin depends on the job alone, so sums over them give the same bits on any number of cores.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from djia_tui.runtime.progress import Progress, ProgressCallback

Block = TypeVar("Block")
Result = TypeVar("Result")

BLOCK_WORK = 2**20
"""The entries that one block visits: about a millisecond of work."""
_WORTH_THREADS = 3
_MOST_THREADS = 8


def row_blocks(rows: int, width: int | None = None, work: int = BLOCK_WORK) -> list[slice]:
    """Blocks of about `work` entries, of rows `width` long; with no width, of a square matrix's upper triangle."""
    blocks, start = [], 0
    while start < rows:
        stop = min(rows, start + max(1, work // max(1, rows - start if width is None else width)))
        blocks.append(slice(start, stop))
        start = stop
    return blocks


def each_block(
    work: Callable[[Block], Result], blocks: Sequence[Block], stage: str, callback: ProgressCallback
) -> list[Result]:
    """`work`'s result for every block, in order. It gains from threads as far as it releases the GIL."""
    results = []
    pool = ThreadPoolExecutor(threads(), "blocks") if len(blocks) >= _WORTH_THREADS else None
    try:
        for result in pool.map(work, blocks) if pool else map(work, blocks):
            results.append(result)
            callback(Progress(stage, len(results) / len(blocks)))
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)
    return results


def threads() -> int:
    """How many cores to work on, of those that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)
