"""Evidence of how faithful a picture is."""

from dataclasses import dataclass

import numpy as np

from djia_tui.analysis.result import Result
from djia_tui.distances.matrices import sample_pairs
from djia_tui.distances.protocol import Distances
from djia_tui.embedding.embedding import embed
from djia_tui.methods import METHODS
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback

MOST_PAIRS = 200_000
MOST_WINDOWS = 1000
DIMENSIONS = range(1, 7)
_ROWS_AT_ONCE = 64


@dataclass(frozen=True, eq=False)
class Shepard:
    true: np.ndarray
    drawn: np.ndarray
    sampled: bool


@dataclass(frozen=True)
class StressCurve:
    method: str
    measure: str
    stresses: list[float | None]
    windows: int | None
    """How many were used, where that is not all."""


def block_of(distances: Distances, some: np.ndarray, callback: ProgressCallback = no_callback) -> np.ndarray:
    """The square matrix of some points' distances."""
    block = np.empty((len(some), len(some)))
    for first in range(0, len(some), _ROWS_AT_ONCE):
        callback(Progress("Distances", first / len(some)))
        block[first : first + _ROWS_AT_ONCE] = distances.pairs(some[first : first + _ROWS_AT_ONCE, None], some)
    return block


def shepard(result: Result) -> Shepard:
    count = len(result.window_set)
    i, j = sample_pairs(count, MOST_PAIRS)
    return Shepard(
        result.pairwise.pairs(i, j), result.embedding.pair_distances(i, j), len(i) < count * (count - 1) // 2
    )


def stress_by_dimension(distances: Distances, method: str, callback: ProgressCallback = no_callback) -> StressCurve:
    """By the given method if it minimises a stress, else by metric MDS, on evenly spaced windows if there are many."""
    method = method if METHODS[method].measure.endswith("stress") else "mds"
    name, every = METHODS[method].measure, -(-len(distances) // MOST_WINDOWS)
    some = np.arange(0, len(distances), every)
    matrix = block_of(distances, some, callback)

    def stress(dims: int) -> float | None:
        def report(progress: Progress) -> None:
            callback(Progress("Stress by dimension", (dims - 1) / len(DIMENSIONS)))

        return embed(matrix, method, dims, callback=report).measure(name, report)

    return StressCurve(method, name, [stress(dims) for dims in DIMENSIONS], len(matrix) if every > 1 else None)
