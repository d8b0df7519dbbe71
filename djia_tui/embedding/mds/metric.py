"""Metric MDS and Sammon's mapping (1969): stress is minimised by L-BFGS from the classical map."""

import math
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from djia_tui.distances.matrices import largest, outlier_ceiling, read_only, unit_scale
from djia_tui.distances.protocol import Distances
from djia_tui.embedding.fit import Fit
from djia_tui.embedding.mds.classical import principal_coordinates
from djia_tui.embedding.mds.landmarks import Landmarks
from djia_tui.embedding.mds.lbfgs import lbfgs
from djia_tui.embedding.mds.preconditioner import sammon_weighted, unweighted
from djia_tui.embedding.mds.stress_gradient import NEGLIGIBLE, StressTerms, anchored_terms, stress_terms
from djia_tui.runtime.progress import Progress, ProgressCallback

_MOST_STEPS, _MOST_PLACING_STEPS = 1000, 30
_PATIENCE = 5
_TOLERANCE = 2e-6
"""The search stops when `_PATIENCE` steps together lower the normalised stress by less than this."""
_PLACING_TOLERANCE = 3e-4
"""Placing stops when a step lowers the error by a smaller share than this."""
_START_TOLERANCE = 1e-3
_LANDMARKS = 1280
_PERFECT = 1e-14
"""An error below this share of the total is only rounding."""


def mds(distances: Distances, *, dims: int, callback: ProgressCallback) -> Fit:
    return _least_stress(distances, dims, False, callback)


def sammon(distances: Distances, *, dims: int, callback: ProgressCallback) -> Fit:
    return _least_stress(distances, dims, True, callback)


def _least_stress(distances: Distances, dims: int, sammon: bool, callback: ProgressCallback) -> Fit:
    if distances.has_matrix:
        return _StressProblem(distances.dense(), sammon, callback).fit(dims)
    landmarks = Landmarks(distances, _LANDMARKS, callback)
    problem = _StressProblem(
        read_only(landmarks.matrix), sammon, lambda progress: callback(replace(progress, frame=None))
    )
    fit = problem.fit(dims)
    points = landmarks.extended(fit.points, partial(_placed, fit.points, problem.scale, sammon), callback)
    return replace(fit, points=points, notes=[landmarks.note, *fit.notes])


def _placed(landmarks: np.ndarray, scale: float, sammon: bool, rows: np.ndarray) -> np.ndarray:
    """For each row of distances to fixed landmarks, the point of least stress, sought from the nearest of them."""
    anchors, rows = np.ascontiguousarray(landmarks.T * scale), read_only(rows)
    start, before = anchors[:, rows.argmin(axis=1)], math.inf
    stiffness = np.full(len(rows), 2.0 * len(landmarks))
    if sammon:
        stiffness = np.divide(2 / scale, rows, out=np.zeros(rows.shape), where=rows > NEGLIGIBLE / scale).sum(axis=1)
    # A move along a thin axis changes distances little, so its steps can be longer.
    spreads = anchors.std(axis=1) + NEGLIGIBLE
    step_scale = np.outer(np.minimum(spreads.max() / spreads, 30), 1 / np.where(stiffness > 0, stiffness, np.inf))

    def objective(position: np.ndarray) -> tuple[float, np.ndarray]:
        found = anchored_terms(rows, scale, position.reshape(start.shape), anchors, sammon)
        return found.variable_error, found.gradient.ravel()

    total = (rows.sum() * scale) if sammon else np.square(rows * scale).sum()
    for position, value in islice(lbfgs(objective, start.ravel(), step_scale.ravel()), _MOST_PLACING_STEPS):
        points = position.reshape(start.shape).T / scale
        if before - value < _PLACING_TOLERANCE * min(total + value, abs(value)):
            break
        before = value
    return points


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
        return Fit(self.points(position), losses, [note] if len(values) > _MOST_STEPS else [])

    def report(self, _: Progress) -> None:
        self.callback(Progress(self.stage, self.done))

    def points(self, position: np.ndarray) -> np.ndarray:
        return self.preconditioner.axes(position).T / self.scale

    def stress_terms(self, position: np.ndarray) -> StressTerms:
        return stress_terms(self.distances, self.scale, self.preconditioner.axes(position), self.sammon, self.report)

    def objective(self, position: np.ndarray) -> tuple[float, np.ndarray]:
        found = self.stress_terms(position)
        return found.variable_error, self.preconditioner.totals(found.gradient)

    def start(self, dims: int) -> tuple[np.ndarray, float]:
        """The starting position, and the stress's constant term Σ w d².

        The start is the classical map at its best size, made with outlying distances capped if that fits better.
        """
        candidates = []
        for ceiling in sorted({self.most, self.ceiling}):
            points = principal_coordinates(self.distances, dims, self.report, ceiling, _START_TOLERANCE)
            position = self.preconditioner.position(points.T * self.scale)
            found = self.stress_terms(position)
            candidates.append((found.cross * found.best_factor, position * found.best_factor))
        gain, position = max(candidates, key=lambda candidate: candidate[0])
        if gain < (1 - _PERFECT) * found.total:
            # Add jitter, since the gradient cannot part coincident points or use an empty axis. Stiff ones get least.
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
    # The gain is relative to what the map explains. Relative to the total, it would vanish when a few pairs dominate.
    gain = (values[-1 - _PATIENCE] - values[-1]) / (2 * abs(values[-1]) * math.sqrt(error / total))
    return 1.0 if gain <= _TOLERANCE else max(len(values) / (_MOST_STEPS + 1), math.log(gain) / math.log(_TOLERANCE))
