"""Work on a matrix a block of rows at a time: on every core, with reports, and with no large temporaries.

Where the blocks begin depends on the job alone, so sums over them give the same bits on any number of cores.
"""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from djia_tui.runtime.cgroups import cpu_quotas
from djia_tui.runtime.progress import Progress, ProgressCallback

BLOCK_WORK = 2**20
"""The entries that one block visits: about a millisecond of work."""
_WORTH_THREADS = 3
_MOST_THREADS = 8
_own = threading.local()


def row_blocks(rows: int, width: int | None = None, work: int = BLOCK_WORK) -> list[slice]:
    """Splits `rows` rows, each `width` long, into slices of about `work` entries.

    With no width, the rows are those of a square matrix's upper triangle, and so get shorter.
    """
    blocks, start = [], 0
    while start < rows:
        stop = min(rows, start + max(1, work // max(1, rows - start if width is None else width)))
        blocks.append(slice(start, stop))
        start = stop
    return blocks


def each_block[Block, Result](
    work: Callable[[Block], Result], blocks: Sequence[Block], stage: str, callback: ProgressCallback
) -> list[Result]:
    """`work`'s result for every block, in order. It gains from threads as far as it releases the GIL."""
    pool = _pool() if len(blocks) >= _WORTH_THREADS and threads() > 1 else None
    futures = [pool.submit(work, block) for block in blocks] if pool else []
    results = []
    try:
        for result in (future.result() for future in futures) if pool else map(work, blocks):
            results.append(result)
            callback(Progress(stage, len(results) / len(blocks)))
    finally:
        wait([future for future in reversed(futures[len(results) :]) if not future.cancel()])
    return results


def _pool() -> ThreadPoolExecutor:
    """The calling thread's own pool, so that workers inherit its priority and nested calls cannot deadlock."""
    if getattr(_own, "made_for", None) != (now := (os.getpid(), threads())):  # a fork leaves the workers behind
        _own.pool, _own.made_for = ThreadPoolExecutor(threads(), "blocks"), now
    return _own.pool


def threads() -> int:
    """How many cores to work on, within the process's affinity, its CPU quota and the user's NUMBA_NUM_THREADS."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    asked = os.environ.get("NUMBA_NUM_THREADS", "").strip()
    most = min(int(asked), _MOST_THREADS) if asked.isdecimal() else _MOST_THREADS
    return max(1, min(cores or 1, most, *cpu_quotas()))
