"""What the series did within each point, and within each period."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from djia_tui.series.basket import Basket
from djia_tui.series.calendar import Grid
from djia_tui.series.correlation import FEWEST_SHARED, basket_correlation
from djia_tui.series.series import Kind
from djia_tui.series.summary import Summary, change_between, summarise, volatility_of
from djia_tui.windows.window_set import WindowSet


class PointStatistics:
    def __init__(self, table: WindowSet) -> None:
        self._table = table

    @cached_property
    def grids(self) -> tuple[Grid, ...]:
        """The table's, as reported. Figures share a heading, so if any series has no ratios, none has."""
        table = self._table
        return table.grids if table.grid.positive else tuple(replace(grid, kind=Kind.LEVELS) for grid in table.grids)

    @cached_property
    def changes(self) -> np.ndarray:
        table = self._table
        firsts, lasts = table.firsts[: table.per_series], table.lasts[: table.per_series]
        return np.concatenate([change_between(grid, firsts, lasts) for grid in self.grids])

    @cached_property
    def volatilities(self) -> np.ndarray:
        table, found = self._table, list[np.ndarray]()
        pieces = -(-table.per_series * table.length // 2**20)  # so that no temporary is large
        for grid in self.grids:
            moves = sliding_window_view(grid.annual_moves, table.length)[table.offset :: table.step]
            found += map(volatility_of, np.array_split(moves[: table.per_series, 1:], pieces))
        return np.concatenate(found)

    def summary(self, index: int) -> Summary:
        table = self._table
        return summarise(self.grids[index // table.per_series], int(table.firsts[index]), int(table.lasts[index]))

    @cached_property
    def period_summaries(self) -> list[Summary]:
        return [summarise(self._table.grid, period.first, period.last) for period in self._table.periods.items]

    @cached_property
    def period_sizes(self) -> np.ndarray:
        return np.bincount(self._table.period_of, minlength=len(self._table.periods.items))

    @cached_property
    def period_correlations(self) -> list[float] | None:
        """The mean r between a basket's series in each period, or NaN where it is too short. None for one series."""
        if not isinstance(grid := self._table.grid, Basket):
            return None
        spans = (grid.returns[:, period.first : period.last] for period in self._table.periods.items)
        return [basket_correlation(own) if own.shape[1] >= FEWEST_SHARED else np.nan for own in spans]
