"""What the price did over a stretch of rows."""

from dataclasses import dataclass

import numpy as np

from djia_tui.series.calendar import YEAR, Grid
from djia_tui.series.dates import days_between, shown
from djia_tui.series.series import Kind

SHORTEST_ANNUALISED = 28  # days; compounding less than this to a year gives nonsense
_RATIO_KEYS = ("return", "annual_return", "volatility", "max_drawdown")
_UNIT_KEYS = ("change", "annual_change", "change_volatility", "max_fall")


@dataclass(frozen=True)
class Summary:
    start: str
    end: str
    change: float
    annual_change: float | None
    volatility: float | None
    """A year's; one row's, where there are no dates."""
    drawdown: float
    ratios: bool
    """False for levels, and where values reach 0 or below: the figures are then in the series' own units."""

    def to_dict(self) -> dict[str, str | float | None]:
        figures = (self.change, self.annual_change, self.volatility, self.drawdown)
        return (
            {"start": self.start, "end": self.end}
            | dict.fromkeys(_RATIO_KEYS)
            | dict(zip(_RATIO_KEYS if self.ratios else _UNIT_KEYS, figures, strict=True))
        )


def change_between(grid: Grid, first: int | np.ndarray, last: int | np.ndarray) -> np.ndarray:
    """The return from one row to another, or the difference where ratios mean nothing."""
    before, after = grid.values[first], grid.values[last]
    return after / before - 1 if grid.positive else after - before


def volatility_of(moves: np.ndarray) -> np.ndarray:
    """The standard deviation of `Grid.annual_moves` along the last axis; NaN with fewer than two observed."""
    seen = np.isfinite(moves)
    count, moves = seen.sum(-1), np.where(seen, moves, 0)
    size = np.abs(moves).max(initial=0) or 1
    with np.errstate(all="ignore"):
        centred = seen * (moves - (moves.sum(-1) / count)[..., None]) / size
        return np.where(count > 1, size * np.sqrt((centred**2).sum(-1) / (count - 1)), np.nan)


def summarise(grid: Grid, first: int, last: int) -> Summary:
    values = grid.values[first : last + 1]
    peaks = np.maximum.accumulate(values)
    change = change_between(grid, first, last)
    days = float(days_between(grid.dates[first], grid.dates[last]))
    annual = np.nan
    if grid.dated and days >= (YEAR if grid.kind is Kind.LEVELS else SHORTEST_ANNUALISED):
        with np.errstate(over="ignore"):
            annual = (1 + change) ** (YEAR / days) - 1 if grid.positive else change * YEAR / days
    volatility = volatility_of(grid.annual_moves[first + 1 : last + 1])
    return Summary(
        shown(grid.dates[first]),
        shown(grid.dates[last]),
        float(change),
        float(annual) if np.isfinite(annual) else None,
        float(volatility) if np.isfinite(volatility) else None,
        float((values / peaks - 1 if grid.positive else values - peaks).min()),
        grid.positive,
    )
