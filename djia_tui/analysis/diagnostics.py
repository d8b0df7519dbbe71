"""Evidence of how faithful a picture is."""

from dataclasses import dataclass

import numpy as np

from djia_tui.analysis.result import Result
from djia_tui.geometry.maps.layout import embed
from djia_tui.geometry.matrices import sample_pairs
from djia_tui.geometry.methods import METHODS
from djia_tui.progress import Progress, Watch, unwatched

MOST_PAIRS = 200_000
MOST_WINDOWS = 1000
DIMENSIONS = range(1, 7)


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


def shepard(result: Result) -> Shepard:
    count = len(result.cut)
    i, j = sample_pairs(count, MOST_PAIRS)
    return Shepard(result.distances[i, j], result.picture.pair_distances(i, j), len(i) < count * (count - 1) // 2)


def stress_by_dimension(distances: np.ndarray, method: str, watch: Watch = unwatched) -> StressCurve:
    """By the given method if it minimises a stress, else by metric MDS, on evenly spaced windows if there are many."""
    method = method if METHODS[method].measure.endswith("stress") else "mds"
    name, every = METHODS[method].measure, -(-len(distances) // MOST_WINDOWS)
    matrix = np.ascontiguousarray(distances[::every, ::every], float)

    def stress(dims: int) -> float | None:
        def report(progress: Progress) -> None:
            watch(Progress("Stress by dimension", (dims - 1) / len(DIMENSIONS)))

        return embed(matrix, method, dims, watch=report).measure(name, report)

    return StressCurve(method, name, [stress(dims) for dims in DIMENSIONS], len(matrix) if every > 1 else None)
