"""Shuffled surrogates: copies of a span whose observed moves come in another order."""

import numpy as np

from djia_tui.errors import InputError
from djia_tui.runtime.jit import kernel
from djia_tui.series.calendar import Grid
from djia_tui.series.dates import days_between

_ROUNDING = 1e-13
_LARGEST_LOG = 708.0


class Surrogates:
    """A move trades places only with moves over a like interval, and missing days are filled in afterwards.

    Otherwise holidays and gaps, which the copies would spread evenly, could pass for memory.
    """

    def __init__(self, grid: Grid, seed: int) -> None:
        self._grid, self._seed = grid, seed
        self.dates, levels = grid.dates[grid.observed], grid.levels[grid.observed]
        with np.errstate(over="ignore"):
            self._steps = np.diff(levels, prepend=0)
            if np.isinf(np.abs(self._steps).sum()):
                raise InputError("The series' moves are too large to add up in another order. Scale its values down.")
        interval = np.busday_count if grid.unit == "weekday" else days_between
        intervals = interval(self.dates[:-1], self.dates[1:])
        kinds = np.rint(2 * np.log2(intervals / np.quantile(intervals, 0.5, method="lower")))
        groups = [1 + np.flatnonzero(kinds == kind) for kind in np.unique(kinds)]
        # Moves that differ only by rounding have no order to lose.
        noise = _ROUNDING * max(np.abs(levels).max(), grid.positive)
        self._differ = any(np.ptp(self._steps[group]) > noise for group in groups)
        self._places, self._ends = np.concatenate(groups), np.cumsum([len(group) for group in groups])

        # Each filled row lies `_since` rows into a gap of `_gaps`, after the observed row numbered `_before`.
        seen, self._filled = np.flatnonzero(grid.observed), np.flatnonzero(~grid.observed)
        self._latest = np.cumsum(grid.observed) - 1
        self._before = self._latest[self._filled]
        self._since, self._gaps = self._filled - seen[self._before], np.diff(seen)[self._before]

    def observed(self, number: int) -> np.ndarray:
        if not self._differ:
            return self._grid.values[self._grid.observed]
        draws = np.random.default_rng([self._seed, number]).random(len(self._places))
        if not self._grid.positive:
            return shuffled_walk(self._steps, self._places, self._ends, draws, np.inf)
        return np.exp(shuffled_walk(self._steps, self._places, self._ends, draws, _LARGEST_LOG))

    def on_grid(self, number: int) -> np.ndarray:
        if not self._differ:
            return self._grid.values
        observed = self.observed(number)
        values = observed[self._latest]
        values[self._filled] += (observed[self._before + 1] - observed[self._before]) / self._gaps * self._since
        return values


@kernel()
def shuffled_walk(
    steps: np.ndarray, places: np.ndarray, ends: np.ndarray, draws: np.ndarray, most: float
) -> np.ndarray:
    """The running total, cut off at ±`most`, after a Fisher–Yates shuffle within each group of `places`.

    The groups stop at `ends`, and each place has one uniform draw from [0, 1).
    """
    walk, start, total = steps.copy(), 0, 0.0
    for end in ends:
        for k in range(start, end):
            here, other = np.uint64(places[k]), np.uint64(places[start + int(draws[k] * (k - start + 1))])
            walk[here], walk[other] = walk[other], walk[here]
        start = end
    for k in range(len(walk)):
        total += walk[k]
        walk[k] = min(max(total, -most), most)
    return walk
