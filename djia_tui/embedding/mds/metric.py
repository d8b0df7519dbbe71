"""Metric MDS and Sammon's mapping (1969): stress is minimised by L-BFGS from the classical map."""

import math
from functools import partial

import numpy as np

from djia_tui.distances.matrices import largest, outlier_ceiling, unit_scale
from djia_tui.distances.protocol import Distances
from djia_tui.embedding.fit import Fit
from djia_tui.embedding.mds.classical import principal_coordinates
from djia_tui.embedding.mds.lbfgs import lbfgs
from djia_tui.embedding.mds.preconditioner import sammon_weighted, unweighted
from djia_tui.embedding.mds.stress_gradient import StressTerms, stress_terms
from djia_tui.runtime.progress import Progress, ProgressCallback

_MOST_STEPS = 1000
_PATIENCE = 10
_TOLERANCE = 1e-5
"""It stops when `_PATIENCE` steps together gain less than this share."""
_PERFECT = 1e-14
"""An error that is a smaller share of the total than this is rounding."""


def mds(distances: Distances, *, dims: int, callback: ProgressCallback) -> Fit:
    return _StressProblem(distances.dense(callback), False, callback).fit(dims)


def sammon(distances: Distances, *, dims: int, callback: ProgressCallback) -> Fit:
    return _StressProblem(distances.dense(callback), True, callback).fit(dims)


class _StressProblem:
    """Works on the distances scaled to at most 1."""

    def __init__(self, distances: np.ndarray, sammon: bool, callback: ProgressCallback) -> None:
        self.distances, self.sammon, self.callback = distances, sammon, callback
        self.stage, self.done = "Sammon" if sammon else "Metric MDS", 0.0
        self.most = largest(distances, self.report)
        self.ceiling, self.scale = outlier_ceiling(distances, self.most), unit_scale(self.most)
        self.preconditioner = (
            sammon_weighted(distances, self.ceiling, self.scale, self.report) if sammon else unweighted(len(distances))
        )

    def fit(self, dims: int) -> Fit:
        if not self.most:
            return Fit(np.zeros((len(self.distances), dims)))
        start, total = self.start(dims)
        values: list[float] = []
        for position, value in lbfgs(self.objective, start, np.tile(self.preconditioner.step_scale, dims)):
            values.append(value)
            self.done = max(self.done, _share_done(values, total))
            self.callback(Progress(self.stage, self.done, partial(self.points, position)))
            if self.done == 1:
                break
        shares = [max(0.0, 1 + value / total) for value in values]
        losses = list(enumerate(shares if self.sammon else map(math.sqrt, shares)))
        note = f"The map was still improving slowly when it stopped, at its limit of {_MOST_STEPS:,} steps."
        return Fit(self.points(position), losses, [note] * (len(values) > _MOST_STEPS))

    def report(self, _: Progress) -> None:
        self.callback(Progress(self.stage, self.done))

    def points(self, position: np.ndarray) -> np.ndarray:
        return self.preconditioner.axes(position).T / self.scale

    def stress_terms(self, position: np.ndarray) -> StressTerms:
        return stress_terms(self.distances, self.scale, self.preconditioner.axes(position), self.sammon, self.report)

    def objective(self, position: np.ndarray) -> tuple[float, np.ndarray]:
        """The error less its constant part, beside which a gain would be lost in rounding when a few pairs dominate."""
        found = self.stress_terms(position)
        return found.spread - 2 * found.overlap, self.preconditioner.totals(found.gradient)

    def start(self, dims: int) -> tuple[np.ndarray, float]:
        """The classical map at its best size, or that of capped distances if it fits better; and the constant part."""
        candidates = []
        for ceiling in sorted({self.most, self.ceiling}):
            points = principal_coordinates(self.distances, dims, self.report, ceiling)
            position = self.preconditioner.position(points.T * self.scale)
            found = self.stress_terms(position)
            candidates.append((found.overlap * found.best_factor, position * found.best_factor))
        gain, position = max(candidates, key=lambda candidate: candidate[0])
        if gain < (1 - _PERFECT) * found.total:
            # No gradient parts points that coincide, or leads out along an empty axis. Stiff variables move least.
            looseness = np.tile(self.preconditioner.step_scale / (self.preconditioner.step_scale.max() or 1), dims)
            position += np.random.default_rng(0).normal(0, 1e-6 * np.abs(position).max() * looseness)
        return position, found.total


def _share_done(values: list[float], total: float) -> float:
    """How near the search is to its end, from how far its recent gains have fallen towards the tolerance."""
    error = total + values[-1]
    if error <= _PERFECT * total or len(values) > _MOST_STEPS:
        return 1.0
    if len(values) <= _PATIENCE:
        return 0.0
    # The error left is the yardstick, unless the map explains less than it leaves.
    gain = (values[-1 - _PATIENCE] - values[-1]) / min(error, abs(values[-1]))
    return 1.0 if gain <= _TOLERANCE else max(len(values) / (_MOST_STEPS + 1), math.log(gain) / math.log(_TOLERANCE))
