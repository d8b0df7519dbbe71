"""Shuffled surrogates: copies of a span whose observed moves come in another order."""

from dataclasses import replace

import numpy as np

from djia_tui.errors import InputError
from djia_tui.runtime.jit import kernel
from djia_tui.series.basket import Basket
from djia_tui.series.calendar import Grid
from djia_tui.series.dates import days_between
from djia_tui.series.series import Kind
from djia_tui.settings import Settings
from djia_tui.windows.normalise import normalisation

_ROUNDING = 1e-13
_LARGEST_LOG = 708.0


class Surrogates:
    """A move trades places only with moves over a like interval, and missing days are filled in afterwards.

    Otherwise holidays and gaps, which the copies would spread evenly, could pass for memory. Several series are
    shuffled by whole dates, which keeps their correlations, unless those are what the picture shows.
    """

    def __init__(self, grid: Grid, settings: Settings) -> None:
        self._seed, self._together = settings.seed, settings.kind.in_time
        self._members = [_on_scale_of(member, settings) for member in grid.members]
        self._seen = np.ones(len(grid), bool) if isinstance(grid, Basket) else grid.observed
        self.dates = grid.dates[self._seen]
        interval = np.busday_count if grid.unit == "weekday" else days_between
        intervals = interval(self.dates[:-1], self.dates[1:])
        classes = np.rint(2 * np.log2(intervals / np.quantile(intervals, 0.5, method="lower")))
        strata = [1 + np.flatnonzero(classes == each) for each in np.unique(classes)]
        strata.insert(0, np.zeros(1, int))  # the first level, which stays first
        self._places, self._ends = np.empty(len(self.dates), np.uint32), np.cumsum([len(each) for each in strata])
        self._places[np.concatenate(strata)] = np.arange(len(self.dates))
        self._grid, self._rows = grid, np.concatenate(strata).astype(float)
        self._steps = [_steps_of(member, self._seen, strata) for member in self._members]

        # Each filled row lies `_since` rows into a gap of `_gaps`, after the observed row numbered `_before`.
        seen, self._filled = np.flatnonzero(self._seen), np.flatnonzero(~self._seen)
        self._latest = np.cumsum(self._seen) - 1
        self._before = self._latest[self._filled]
        self._since, self._gaps = self._filled - seen[self._before], np.diff(seen)[self._before]

    def observed(self, number: int) -> list[np.ndarray]:
        """Each series' values on `dates`."""
        return [
            member.values[self._seen] if walk is None else np.exp(walk, out=walk) if member.positive else walk
            for member, walk in zip(self._members, self._walks(number), strict=True)
        ]

    def on_grid(self, number: int) -> list[np.ndarray]:
        """Each series' values on every row."""
        copies = self.observed(number)
        if not len(self._filled):
            return copies
        if self._steps[0] is None:
            return [self._members[0].values]
        [observed] = copies
        values = observed[self._latest]
        values[self._filled] += (observed[self._before + 1] - observed[self._before]) / self._gaps * self._since
        return [values]

    def returns(self, number: int) -> np.ndarray:
        """`Basket.returns` with its dates in another order. A missing return stays missing."""
        draws = np.random.default_rng([self._seed, number]).random(len(self._places) - 1)
        order = np.diff(_shuffled_walk(self._rows, self._places, self._ends, draws, np.inf)).astype(int)
        assert isinstance(self._grid, Basket)
        return self._grid.returns[:, order - 1]

    def _walks(self, number: int) -> list[np.ndarray | None]:
        random = np.random.default_rng([self._seed, number])
        walks: list[np.ndarray | None] = []
        for member, steps in zip(self._members, self._steps, strict=True):
            if not (walks and self._together):
                draws = random.random(len(self._places) - 1)
            most = _LARGEST_LOG if member.positive else np.inf
            walks.append(None if steps is None else _shuffled_walk(steps, self._places, self._ends, draws, most))
        return walks


def _on_scale_of(grid: Grid, settings: Settings) -> Grid:
    """Levels whose logarithm is to be taken are shuffled by ratios, so that their copies stay above zero too."""
    logged = settings.applies("normalise") and normalisation(settings.normalise, grid.kind).needs_positive
    return replace(grid, kind=Kind.PRICES) if logged and grid.kind is Kind.LEVELS else grid


def _steps_of(grid: Grid, seen: np.ndarray, strata: list[np.ndarray]) -> np.ndarray | None:
    """The first level and the moves, stratum by stratum; None if they differ only by rounding, so have no order."""
    levels = grid.levels[seen]
    with np.errstate(over="ignore"):
        steps = np.diff(levels, prepend=0)
        if np.isinf(np.abs(steps).sum()):
            raise InputError("The series' moves are too large to add up in another order. Scale its values down.")
    noise = _ROUNDING * max(np.abs(levels).max(), grid.positive)
    return steps[np.concatenate(strata)] if any(np.ptp(steps[stratum]) > noise for stratum in strata) else None


@kernel()
def _shuffled_walk(
    steps: np.ndarray, places: np.ndarray, ends: np.ndarray, draws: np.ndarray, most: float
) -> np.ndarray:
    """The running total, cut off at ±`most`, after a Fisher–Yates shuffle within each stratum of `steps`.

    The strata stop at `ends`, each move has one uniform draw from [0, 1), and row k takes the step at `places[k]`.
    """
    shuffled, walk, total = np.empty(len(steps)), np.empty(len(steps)), 0.0
    shuffled[0] = steps[0]
    for stratum in range(1, len(ends)):
        start = ends[stratum - 1]
        for k in range(start, ends[stratum]):
            other = np.uint64(start + int(draws[k - 1] * (k - start + 1)))
            shuffled[k] = shuffled[other]
            shuffled[other] = steps[k]
    for k in range(len(walk)):
        total += shuffled[places[k]]
        walk[k] = min(max(total, -most), most)
    return walk
