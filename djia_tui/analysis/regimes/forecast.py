"""The volatility of the rows to come, as it could have been forecast on each row, and how well that went."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from djia_tui.analysis.regimes.moves import (
    AHEAD,
    COVERAGE,
    refits,
    rows_unchanged,
    trailing_mean,
    unit_of_moves,
)
from djia_tui.analysis.regimes.pace import moves_a_year, wanders_at_first
from djia_tui.analysis.regimes.skill import ForecastSkill, forecast_skill
from djia_tui.runtime.progress import ProgressCallback, no_callback
from djia_tui.series.quantity import LEVELS, PRICES, Quantity
from djia_tui.series.series import Kind, Series
lazy from djia_tui.analysis.regimes import har

EWMA_DECAY = 0.94
"""RiskMetrics' choice for daily data, and the usual rival."""


@dataclass(frozen=True)
class Outlook:
    """Volatilities a year; a row's, where the grid is not `annualised`. None where there is nothing to go by."""

    recent: float | None
    """Of the last AHEAD rows."""
    volatility: float | None
    """Of the next AHEAD rows. The outcome is as likely to be above it as below."""
    low: float | None
    high: float | None


@dataclass(frozen=True, eq=False)
class Forecast:
    """One entry a row of a series. None depends on a later row. All but `scale` are logs of volatility a row."""

    recent: np.ndarray
    middle: np.ndarray
    low: np.ndarray
    high: np.ndarray
    ewma: np.ndarray
    scale: np.ndarray
    """From the model's units to the series' own, a year or a row."""
    quantity: Quantity
    """Prices that touch 0 are still forecast in ratios, so that such a row changes no earlier forecast."""

    @property
    def _arrays(self) -> dict[str, np.ndarray]:
        return {name: getattr(self, name) for name in ("recent", "middle", "low", "high", "ewma", "scale")}

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self._arrays.values())

    def first(self, rows: int) -> Forecast:
        cut: dict[str, Any] = {name: array[:rows] for name, array in self._arrays.items()}
        return replace(self, **cut)

    def volatilities(self, rows: slice = slice(None)) -> np.ndarray:
        """4 × rows, in the order of `Outlook`. NaN where there is none."""
        with np.errstate(over="ignore"):
            found = np.exp([each[rows] for each in (self.recent, self.middle, self.low, self.high)]) * self.scale[rows]
        return np.where(np.isfinite(found), found, np.nan)

    @property
    def latest(self) -> Outlook:
        return Outlook(*(None if np.isnan(each) else float(each) for each in self.volatilities(slice(-1, None))[:, 0]))

    @property
    def why_none(self) -> str:
        """Why the last row has no forecast; empty if it has one."""
        if self.latest.volatility is not None:
            return ""
        if np.isnan(self.scale[-1]):
            return "it takes a whole day of rows to scale one to a year"
        if np.isnan(self.middle[-1]):
            return f"the value has not moved for {AHEAD} rows or more"
        return "the moves are too large to scale to a year"

    @cached_property
    def skill(self) -> ForecastSkill:
        return forecast_skill(self.recent, self.middle, self.low, self.high, self.ewma)

    def to_dict(self) -> dict[str, Any]:
        return {"rows": AHEAD, **asdict(self.latest), "coverage": COVERAGE, "skill": asdict(self.skill)}


def forecast_of(series: Series, squares: np.ndarray, callback: ProgressCallback = no_callback) -> Forecast:
    """It is fitted when the regimes are, and on the same moves, but that an unchanged value counts as no move."""
    values, levels = series.values, series.kind is Kind.LEVELS
    signs = np.append(0, (values[1:] > values[:-1]).astype(int) - (values[1:] < values[:-1]))
    # It outlasts the labels' peg, as files fill a fortnight's holiday with the last close.
    moves, pegged = signs * np.sqrt(squares), rows_unchanged(values) >= AHEAD
    with np.errstate(all="ignore"):
        recent = np.log(trailing_mean(moves**2, AHEAD)) / 2
        recent[pegged | np.isinf(recent)] = np.nan
        prior = har.PRIOR_FOR_LEVELS if levels else har.PRIOR
        middle = har.walked_forward(*har.terms_of(moves, recent), recent, prior, refits(squares), callback)
        middle[pegged] = np.nan
        errors = np.full(len(values), np.nan)
        errors[:-AHEAD] = recent[AHEAD:] - middle[:-AHEAD]
        below, above = har.error_quantiles(errors)
        ewma = np.log(har.exponential_mean(moves**2, EWMA_DECAY)) / 2
        scale = unit_of_moves(series) * np.sqrt(
            moves_a_year(series.dates) if wanders_at_first(series) else np.ones(len(values))
        )
    return Forecast(recent, middle, middle + below, middle + above, ewma, scale, LEVELS if levels else PRICES)
