"""The period agreement that owes nothing to a map: of the true neighbours, and of those in shuffled copies."""

from dataclasses import dataclass

import numpy as np

from djia_tui.analysis import pipeline
from djia_tui.distances.dense import DenseDistances, matrix_of
from djia_tui.embedding.embedding import NEIGHBOURS
from djia_tui.runtime.progress import Progress, ProgressCallback
from djia_tui.settings import Settings
from djia_tui.windows.points import PointSet
lazy from djia_tui.analysis.chance.surrogates import Surrogates

_PAIRS, _FEWEST_COPIES, _MOST_COPIES = 10_000_000, 3, 49
"""The copies are as many as have about `_PAIRS` pairs of windows in all, within these bounds."""


@dataclass(frozen=True, eq=False)
class Baselines:
    neighbours: np.ndarray
    """Each window's nearest by the distance itself."""
    true: float
    """What a faithful map would score."""
    shuffled: float
    """The mean for copies with their moves in another order, under the same periods."""


def baselines_of(points: PointSet, settings: Settings, callback: ProgressCallback) -> Baselines:
    def report(_: Progress) -> None:
        callback(Progress("Shuffling"))

    def agreement(neighbours: np.ndarray) -> float:
        return float((points.period_of[neighbours] == points.period_of[:, None]).mean())

    def of_copy(number: int) -> float:
        features = points.features_from(points.surrogate(surrogates, number))
        matrix = matrix_of(features, settings.distance, settings.weights, report)
        return agreement(DenseDistances(matrix).neighbours(NEIGHBOURS, report).indices)

    surrogates = Surrogates(points.grid, settings)
    copies = int(np.clip(_PAIRS // len(points) ** 2, _FEWEST_COPIES, _MOST_COPIES))
    true = pipeline.distances(points, settings, report).neighbours(NEIGHBOURS, report).indices
    return Baselines(true, agreement(true), float(np.mean([of_copy(number) for number in range(1, copies + 1)])))
