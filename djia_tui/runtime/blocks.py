"""Work on a matrix a block of rows at a time: on every core, with reports, and with no large temporaries.

Where the blocks begin depends on the job alone, so sums over them give the same bits on any number of cores.
"""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from djia_tui.runtime.progress import Progress, ProgressCallback

Result = TypeVar("Result")

BLOCK_WORK = 2**20
"""The entries that one block visits: about a millisecond of work."""
_TILE, _DIAGONAL_ROWS = 480, 68
_WORTH_THREADS = 3
_MOST_THREADS = 8


class Tile(NamedTuple):
    """The pairs between one run of windows and another."""

    some: slice
    others: slice
    rows: np.ndarray | None = None
    """A float64 matrix's rows `some`, where the tile's own entries may be worked on in place to save a copy."""


Pairwise = Callable[[Tile], np.ndarray]
"""Gives a value for each pair in a tile."""


def row_blocks(rows: int, width: int | None = None, work: int = BLOCK_WORK) -> list[slice]:
    """Blocks of about `work` entries, of rows `width` long; with no width, of a square matrix's upper triangle."""
    blocks, start = [], 0
    while start < rows:
        stop = min(rows, start + max(1, work // max(1, rows - start if width is None else width)))
        blocks.append(slice(start, stop))
        start = stop
    return blocks


def lower_strips(rows: int, count: int) -> list[slice]:
    """At most `count` strips that hold equal parts of a square matrix's lower triangle."""
    edges = sorted({round(rows * (strip / count) ** 0.5) for strip in range(count + 1)})
    return [slice(*pair) for pair in pairwise(edges)]


def lower_tiles(strip: slice) -> Iterator[tuple[slice, slice]]:
    """The rows and columns of tiles that cover a strip up to the diagonal, and as little as possible beyond it."""
    for first in range(strip.start, strip.stop, _TILE):
        band = slice(first, min(first + _TILE, strip.stop))
        for left in range(0, first, _TILE):
            yield band, slice(left, min(left + _TILE, first))
        for top in range(first, band.stop, _DIAGONAL_ROWS):
            bottom = min(top + _DIAGONAL_ROWS, band.stop)
            yield slice(top, bottom), slice(first, bottom)


def each_block(
    work: Callable[[slice], Result], blocks: list[slice], stage: str, callback: ProgressCallback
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
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)
