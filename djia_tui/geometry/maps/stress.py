"""Metric MDS and Sammon's mapping: the points whose distances differ least from the true ones."""

import math

import numpy as np

from djia_tui.geometry.blocks import each_block, row_blocks
from djia_tui.geometry.maps.classical import principal_coordinates
from djia_tui.geometry.maps.descent import descend
from djia_tui.geometry.maps.duplicates import duplicate_groups
from djia_tui.geometry.maps.fit import Fit
from djia_tui.geometry.maps.misfit import Misfit, misfit
from djia_tui.geometry.matrices import largest, outlier_ceiling, unit_scale
from djia_tui.progress import Progress, Watch

_MOST_STEPS = 1000
_PATIENCE = 10
_TOLERANCE = 1e-5
"""It stops when `_PATIENCE` steps together gain less than this share."""
_ROUNDING = 1e-12
"""A distance that is a smaller share of the large ones than this is 0 but for rounding."""


def mds(distances: np.ndarray, *, dims: int, watch: Watch) -> Fit:
    return _Search(distances, False, watch).fit(dims)


def sammon(distances: np.ndarray, *, dims: int, watch: Watch) -> Fit:
    return _Search(distances, True, watch).fit(dims)


class _Search:
    """Works on distances scaled to at most 1. A position lists each group's first coordinate, then its second, …"""

    def __init__(self, distances: np.ndarray, sammon: bool, watch: Watch) -> None:
        self.distances, self.sammon, self.watch = distances, sammon, watch
        self.stage = "Sammon" if sammon else "Metric MDS"
        self.done = 0.0
        self.most = largest(distances, self.report)
        self.ceiling = outlier_ceiling(distances, self.most)
        self.scale = unit_scale(self.most)
        self.firsts = self.groups = np.arange(len(distances))
        # Sammon's weight 1/d binds such windows without limit, so they move as one.
        self.within = _ROUNDING * self.ceiling
        if sammon:
            self.firsts, self.groups = duplicate_groups(distances, self.within, self.report)

    def fit(self, dims: int) -> Fit:
        if not self.most or len(self.firsts) == 1:
            return Fit(np.zeros((len(self.distances), dims)))
        start, total = self.start(dims)
        values: list[float] = []
        for position, value in descend(self.objective, start, np.tile(self.reach(), dims)):
            values.append(value)
            self.done = max(self.done, _share_done(values, total))
            self.watch(Progress(self.stage, self.done, lambda position=position: self.points(position)))  # type: ignore[misc]
            if self.done == 1:
                break
        shares = [max(0.0, 1 + value / total) for value in values]
        return Fit(self.points(position), list(enumerate(shares if self.sammon else map(math.sqrt, shares))))

    def report(self, _: Progress) -> None:
        self.watch(Progress(self.stage, self.done))

    def axes(self, position: np.ndarray) -> np.ndarray:
        return position.reshape(-1, len(self.firsts)).take(self.groups, axis=1)

    def points(self, position: np.ndarray) -> np.ndarray:
        return self.axes(position).T / self.scale

    def misfit(self, position: np.ndarray) -> Misfit:
        return misfit(self.distances, self.scale, self.axes(position), self.sammon, self.report)

    def objective(self, position: np.ndarray) -> tuple[float, np.ndarray]:
        """The error less its constant part, beside which a gain would be lost in rounding when a few pairs dominate."""
        found = self.misfit(position)
        gradient = np.concatenate([np.bincount(self.groups, slopes) for slopes in found.gradient])
        return found.spread - 2 * found.overlap, gradient

    def start(self, dims: int) -> tuple[np.ndarray, float]:
        """The classical map at its best size, or that of capped distances if it fits better; and the constant part."""
        candidates = []
        for ceiling in sorted({self.most, self.ceiling}):
            axes = principal_coordinates(self.distances, dims, self.report, ceiling)[self.firsts].T * self.scale
            found = self.misfit(axes.ravel())
            candidates.append((found.overlap * found.best_factor, axes.ravel() * found.best_factor))
        _, position = max(candidates, key=lambda candidate: candidate[0])
        if found.error > 1e-20 * found.total:
            # No gradient parts points that coincide, or leads out along an empty axis.
            position += np.random.default_rng(0).normal(0, 1e-6 * position.std(), len(position))
        return position, found.total

    def reach(self) -> np.ndarray:
        n = len(self.distances)

        def weights(rows: slice) -> np.ndarray:
            block = self.distances[rows]
            return (1 / (np.where(block > self.within, block, np.inf) * np.float64(self.scale))).sum(axis=1)

        if not self.sammon:
            return np.full(n, 0.5 / n)
        sums = np.concatenate(each_block(weights, row_blocks(n, n, 2**17), self.stage, self.report))
        return 0.5 / np.bincount(self.groups, sums)


def _share_done(values: list[float], total: float) -> float:
    """How near the search is to its end, from how far its recent gains have fallen towards the tolerance."""
    # The error left is the yardstick, unless the map can explain less than it leaves.
    stake = min(total + values[-1], -values[-1])
    if total + values[-1] <= 1e-14 * total or len(values) > _MOST_STEPS:
        return 1.0
    if len(values) <= _PATIENCE:
        return 0.0
    gain = (values[-1 - _PATIENCE] - values[-1]) / stake
    return 1.0 if gain <= _TOLERANCE else max(len(values) / (_MOST_STEPS + 1), math.log(gain) / math.log(_TOLERANCE))
