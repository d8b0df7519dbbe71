"""A series cut into windows: their rows, dates, periods and figures."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from djia_tui.errors import InputError
from djia_tui.geometry.normalise import NORMALISATIONS
from djia_tui.geometry.windows import window_count, windows_of
from djia_tui.series.calendar import Grid
from djia_tui.series.dated import Series
from djia_tui.series.dates import shown
from djia_tui.series.periods import Period, Periods, events_between
from djia_tui.series.summary import Summary, change_between, summarise, volatility_of

USUAL_WINDOW = 60
FEWEST_USEFUL, MOST_USEFUL = 30, 3000


def default_window(length: int) -> int:
    """The paper's 60 rows, unless that gives too few windows for a map or too many for a quick one."""
    if length > USUAL_WINDOW * MOST_USEFUL:
        return USUAL_WINDOW * -(-length // (USUAL_WINDOW * MOST_USEFUL))
    shortest = min(5, max(2, length // 12))
    return next((window for window in (USUAL_WINDOW, 30, 20, 10) if length // window >= FEWEST_USEFUL), shortest)


def require_windows(grid: Grid, window: int, normalise: str) -> None:
    """Refuses a window or normalisation that these rows cannot have."""
    if window > len(grid):
        raise InputError(
            f"A window of {window:,} is longer than the span, which has {len(grid):,} rows. Choose a shorter window.",
            "window",
        )
    if NORMALISATIONS[normalise].needs_positive and not grid.positive:
        row = int(np.argmax((grid.values <= 0) & grid.observed))
        usable = ", ".join(name for name, rule in NORMALISATIONS.items() if not rule.needs_positive)
        raise InputError(
            f"normalise {normalise} takes logarithms, but the value on {shown(grid.dates[row])} is "
            f"{grid.values[row]:g}. These would work: {usable}.",
            "normalise",
        )


@dataclass(frozen=True, eq=False)
class Cut:
    series: Series
    grid: Grid
    periods: Periods
    window: int
    step: int
    normalise: str
    window_was_chosen: bool = False

    def __len__(self) -> int:
        return window_count(len(self.grid), self.window, self.step)

    @property
    def rows(self) -> np.ndarray:
        """The normalised windows, N×W. Not kept, as heavy overlap makes them large and they are quick to cut."""
        rows = np.ascontiguousarray(windows_of(self.grid.values, self.window, self.step, self.normalise))
        rows.flags.writeable = False
        return rows

    @cached_property
    def firsts(self) -> np.ndarray:
        return np.arange(len(self)) * self.step

    @cached_property
    def lasts(self) -> np.ndarray:
        return self.firsts + self.window - 1

    @cached_property
    def middles(self) -> np.ndarray:
        return self.firsts + self.window // 2

    @cached_property
    def dates(self) -> np.ndarray:
        """Each window's middle date."""
        return self.grid.dates[self.middles]

    @cached_property
    def period_of(self) -> np.ndarray:
        return self.periods.holding(self.middles)

    @property
    def overlap(self) -> float:
        """The overlap really used."""
        return 1 - self.step / self.window

    @property
    def left_over(self) -> int:
        return len(self.grid) - 1 - int(self.lasts[-1])

    @property
    def reach(self) -> int:
        """How many windows on the first one that does not overlap lies."""
        return -(-self.window // self.step)

    @cached_property
    def changes(self) -> np.ndarray:
        return change_between(self.grid, self.firsts, self.lasts)

    @cached_property
    def volatilities(self) -> np.ndarray:
        return volatility_of(windows_of(self.grid.annual_moves, self.window, self.step)[:, 1:])

    @cached_property
    def period_summaries(self) -> list[Summary]:
        return [summarise(self.grid, period.first, period.last) for period in self.periods.items]

    @cached_property
    def period_sizes(self) -> np.ndarray:
        return np.bincount(self.period_of, minlength=len(self.periods.items))

    def period(self, window: int) -> Period:
        return self.periods.items[self.period_of[window]]

    def start(self, window: int) -> str:
        return shown(self.grid.dates[self.firsts[window]])

    def end(self, window: int) -> str:
        return shown(self.grid.dates[self.lasts[window]])

    def events(self, first: int, last: int) -> list[tuple[str, str]]:
        """The events on rows `first` to `last`; one on a day with no row counts for the row before."""
        dates = self.grid.dates
        return events_between(self.series, dates[first], dates[last + 1] - 1 if last + 1 < len(dates) else dates[last])

    def period_events(self, period: Period) -> list[tuple[str, str]]:
        return self.events(period.first, period.last - (period is not self.periods.items[-1]))

    def period_records(self) -> list[dict[str, Any]]:
        return [
            {"name": period.name, "letter": period.letter, "windows": int(size)}
            | summary.to_dict()
            | {"events": [{"date": date, "event": event} for date, event in self.period_events(period)]}
            for period, size, summary in zip(self.periods.items, self.period_sizes, self.period_summaries, strict=True)
        ]

    def windows_at(self, dates: np.ndarray | np.datetime64) -> np.ndarray:
        """For each date, the window whose middle is nearest."""
        rows = np.searchsorted(self.grid.dates, np.asarray(dates).astype(self.grid.dates.dtype))
        return np.clip((rows - self.window // 2 + self.step // 2) // self.step, 0, len(self) - 1)

    @property
    def notes(self) -> tuple[str, ...]:
        notes = self.series.notes + self.grid.notes
        if self.window_was_chosen and self.window != USUAL_WINDOW:
            size = "short" if self.window < USUAL_WINDOW else "long"
            notes += (f"The series is {size} ({len(self.grid):,} rows), so the window is {self.window}, not 60.",)
        return notes
