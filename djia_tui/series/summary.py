"""What the price did over a stretch of rows."""

from dataclasses import dataclass

import numpy as np

from djia_tui.series.calendar import Grid
from djia_tui.series.clock import YEAR
from djia_tui.series.dates import days_between, shown
from djia_tui.series.quantity import PRICES, Quantity


@dataclass(frozen=True)
class Summary:
    start: str
    end: str
    change: float
    annual_change: float | None
    volatility: float | None
    """A year's; one row's, where the grid is not `annualised`."""
    drawdown: float
    quantity: Quantity

    def to_dict(self) -> dict[str, str | float | None]:
        """The keys of prices are always there, so that a program need not look for them."""
        figures = zip(
            self.quantity.keys, (self.change, self.annual_change, self.volatility, self.drawdown), strict=True
        )
        return {"start": self.start, "end": self.end} | dict.fromkeys(PRICES.keys) | dict(figures)


def change_between(grid: Grid, first: int | np.ndarray, last: int | np.ndarray) -> np.ndarray:
    """The return from one row to another, or the difference where ratios mean nothing."""
    return grid.quantity.change_between(grid.values[first], grid.values[last])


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
    if grid.annualised and days >= grid.quantity.shortest_annualised:
        with np.errstate(over="ignore"):
            annual = grid.quantity.repeated(change, YEAR / days)
    volatility = volatility_of(grid.annual_moves[first + 1 : last + 1])
    return Summary(
        shown(grid.dates[first]),
        shown(grid.dates[last]),
        float(change),
        float(annual) if np.isfinite(annual) else None,
        float(volatility) if np.isfinite(volatility) else None,
        float(grid.quantity.change_between(peaks, values).min()),
        grid.quantity,
    )
