"""How many moves make a year, as far as was known on each row. `Grid.annual_moves` looks at later rows too."""

import numpy as np

from djia_tui.analysis.regimes.moves import WARM_UP
from djia_tui.series.clock import YEAR
from djia_tui.series.dates import days_between, is_dated
from djia_tui.series.detrending import wanders
from djia_tui.series.gaps import breaks_in
from djia_tui.series.series import Kind, Series

_RECENT_DAYS = 20
_WEEKDAYS_A_YEAR = 252


def wanders_at_first(series: Series) -> bool:
    """Whether its moves add up to a year's. The warm-up alone decides, so that no later row changes the unit."""
    return series.kind is Kind.PRICES or wanders(series.values[:WARM_UP])


def moves_a_year(dates: np.ndarray) -> np.ndarray:
    """1 for row numbers. NaN through the first day, whose length is not known until it ends."""
    if not is_dated(dates):
        return np.ones(len(dates))
    days = dates.astype("datetime64[D]")
    opens = np.append(True, days[1:] != days[:-1])
    day_of_row = np.cumsum(opens) - 1
    if not day_of_row[-1]:
        return np.full(len(dates), np.nan)
    moves = np.bincount(day_of_row, np.append(False, ~breaks_in(dates))).clip(1)
    return (_moves_a_day(moves) * _days_a_year(days[opens]))[day_of_row]


def _moves_a_day(moves: np.ndarray) -> np.ndarray:
    """The mean of the last few whole days. The very first may be cut short, so it serves only the second."""
    before, day = np.cumsum(moves) - moves, np.arange(len(moves))
    first = np.maximum(day - _RECENT_DAYS, day > 1)
    with np.errstate(invalid="ignore"):
        return (before - before[first]) / (day - first)


def _days_a_year(days: np.ndarray) -> np.ndarray:
    """The days with rows in the year up to each, less its holes. For half a year, the weekdays seen decide."""
    whole = ~breaks_in(days)
    steps = np.append(0, np.cumsum(whole))
    clock = np.append(0, np.cumsum(whole * days_between(days[:-1], days[1:])))
    first = (np.searchsorted(clock, clock - YEAR, "right") - 1).clip(0)
    weekend_days = sum(np.maximum.accumulate(np.is_busday(days, name)).astype(int) for name in ("Sat", "Sun"))
    implied = np.interp(weekend_days, (0, 2), (_WEEKDAYS_A_YEAR, YEAR))
    with np.errstate(invalid="ignore"):
        return np.where(clock < YEAR / 2, implied, YEAR * (steps - steps[first]) / (clock - clock[first]))
