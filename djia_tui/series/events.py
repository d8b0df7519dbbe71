"""The events in the DJIA's history. Other series have none."""

from typing import NamedTuple

import numpy as np

from djia_tui.series import bundled
from djia_tui.series.calendar import Grid
from djia_tui.series.dates import tick
from djia_tui.series.panel import Dataset
from djia_tui.series.periods import Periods

AFTERMATH = 3
"""The rows after an event for which it still names a stretch that missed it."""


class Event(NamedTuple):
    date: str
    name: str


def events_on(data: Dataset, grid: Grid, first: int, last: int) -> list[Event]:
    """On rows `first` to `last`. One on a day with no row counts for the row before."""
    if not data.bundled:
        return []
    dates = grid.dates
    end = dates[last + 1] - tick(dates[last]) if last + 1 < len(dates) else dates[last]
    return [Event(*row) for row in bundled.table("events.csv") if str(dates[first]) <= row[0] <= str(end)]


def events_by_period(data: Dataset, grid: Grid, periods: Periods) -> list[list[Event]]:
    """A period's last row is the next one's first, and its events go to that one."""
    stops = [period.first for period in periods.items[1:]] + [len(grid)]
    return [events_on(data, grid, each.first, stop - 1) for each, stop in zip(periods.items, stops, strict=True)]


def sharpest_event(data: Dataset, grid: Grid, first: int, last: int) -> Event | None:
    """The event nearest to the sharpest move of some rows."""
    if not (events := events_on(data, grid, max(0, first - AFTERMATH), last)):
        return None
    sharpest = grid.dates[first + 1 + np.abs(np.diff(grid.levels[first : last + 1])).argmax()]
    return min(events, key=lambda event: abs(np.datetime64(event.date) - sharpest))
