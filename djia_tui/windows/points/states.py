"""A point is a stretch of a whole basket, described by its correlation matrix."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from djia_tui.series.calendar import Grid
from djia_tui.series.correlation import basket_correlation, correlation_matrix, mean_of_known
from djia_tui.series.market import without_market
from djia_tui.series.panel import Dataset
from djia_tui.series.periods import Periods
from djia_tui.series.series import Series
from djia_tui.windows.points.kind import PointKind
from djia_tui.windows.points.point_set import PointSet

if TYPE_CHECKING:
    from djia_tui.settings import Settings


class States(PointSet):
    kind = PointKind(
        title="states",
        noun="state",
        help="A point is a stretch of the whole basket, described by its correlations.",
        distance="manhattan",
        market="keep",
        ignores=("normalise", "as_of"),
        fewest_series=2,
        # A state has a number for every pair of series, so a few could take a shared machine's memory.
        most_bytes=1_500_000_000,
        matrices=("distances", "typical"),
    )
    whose_figures = ", the basket"

    @classmethod
    def cut(cls, data: Dataset, grid: Grid, periods: Periods, settings: Settings) -> Self:
        states = cls._tiled(data, cls._basket_in(data, grid).moving(), periods, settings)
        states.basket.require_returns(states.window)
        return replace(states, market=settings.market or "")

    @property
    def names(self) -> tuple[str, ...]:
        """States belong to the basket as a whole."""
        return (self.series.name,)

    @property
    def grids(self) -> tuple[Grid, ...]:
        return (self.grid,)

    def history(self, member: int) -> Series:
        return Series(self.series.name, self.grid.dates, self.grid.values, kind=self.grid.kind)

    def width_for(self, window: int) -> int:
        count = len(self.grid.members)
        return count * (count - 1) // 2

    @property
    def feature_work(self) -> int:
        return 400_000

    def features_from(
        self, source: Sequence[np.ndarray] | np.ndarray, among: Sequence[np.ndarray] | None = None
    ) -> np.ndarray:
        returns, firsts = np.asarray(source), self.firsts if among is None else self.firsts[among[0]]
        features, upper = np.empty((len(firsts), self.width)), ~np.tri(len(returns), dtype=bool)
        for row, first in zip(features, firsts, strict=True):
            own = returns[:, first : first + self.window]
            row[:] = correlation_matrix(without_market(own) if self.market == "remove" else own)[upper]
        return features

    @cached_property
    def mean_correlations(self) -> np.ndarray:
        return np.array([self._mean_correlation(index) for index in range(len(self))])

    def _mean_correlation(self, index: int) -> float:
        return basket_correlation(self.basket.returns[:, self.firsts[index] : self.lasts[index]])

    def correlation_within(self, points: np.ndarray) -> float:
        return float(mean_of_known(self.mean_correlations[points]))

    def own_matrix(self, index: int) -> np.ndarray:
        return self.correlations(index)

    def facts(self, index: int) -> dict[str, str]:
        return {"mean correlation": f"{self._mean_correlation(index):.2f}"}

    def main_fact(self, index: int) -> str:
        return f"mean r {self._mean_correlation(index):.2f}"

    def returns_at(self, time: str | None, index: int) -> tuple[int, int]:
        return int(self.firsts[index]), int(self.lasts[index])

    def series_title(self, member: int) -> str:
        return self.grid.quantity.index

    def mark_sentences(self, mark: str, near: str, distance: str) -> list[str]:
        alike = "had similar correlations" + (", the market aside" if self.market_words else "")
        return self._stretch_sentences(mark, near, f"all {len(self.grid.members):,} series", alike)
