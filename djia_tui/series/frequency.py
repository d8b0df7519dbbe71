"""Putting series of different frequencies, or with different stamps for one period, on the slowest one's calendar."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from djia_tui.series.correlation import correlation_matrix
from djia_tui.series.dates import days_between, is_dated
from djia_tui.series.panel import Panel
from djia_tui.series.series import Series
from djia_tui.text import listed

_MONDAY, _SUNDAY = 0, 6


@dataclass(frozen=True)
class Frequency:
    noun: str
    least_days: float
    """The shortest usual step between two rows."""
    number: Callable[[np.ndarray], np.ndarray]
    """Numbers the period that each date lies in."""


def _counted_in(unit: str, dates: np.ndarray) -> np.ndarray:
    return dates.astype(f"datetime64[{unit}]").view(np.int64)


def _weekday(dates: np.ndarray) -> np.ndarray:
    return (_counted_in("D", dates) + 3) % 7


WEEKLY = Frequency("week", 6.5, lambda dates: (_counted_in("D", dates) + 3) // 7)
FREQUENCIES = (
    Frequency("year", 360, lambda dates: _counted_in("Y", dates)),
    Frequency("quarter", 88, lambda dates: _counted_in("M", dates) // 3),
    Frequency("month", 27.5, lambda dates: _counted_in("M", dates)),
    WEEKLY,
    Frequency("day", 0.9, lambda dates: _counted_in("D", dates)),
)
"""Slowest first."""


def frequency_of(dates: np.ndarray) -> Frequency | None:
    """None for intraday data and row numbers. A few extra rows, such as a live last one, do not change it."""
    if len(dates) < 3 or not is_dated(dates):
        return None
    step = np.median(days_between(dates[:-1], dates[1:]))
    return next((frequency for frequency in FREQUENCIES if step >= frequency.least_days), None)


def at_slowest_frequency(panel: Panel, deciding: Sequence[Series]) -> tuple[Panel, tuple[str, ...]]:
    """Each series' last value in each period of the slowest of `deciding`, with notes.

    A period takes the latest date that any series has in it, so that no value is dated before it was known.
    """
    calendars = {id(member.dates): member.dates for member in panel.members}
    own = {key: frequency_of(dates) for key, dates in calendars.items()}
    slowest = next((each for each in FREQUENCIES if any(own[id(one.dates)] is each for one in deciding)), None)
    if slowest is None:
        return panel, ()
    faster = FREQUENCIES[FREQUENCIES.index(slowest) + 1 :]
    notes: list[str] = []
    if any(each is None or each in faster for each in own.values()):
        slow = listed([one.name for one in deciding if own[id(one.dates)] is slowest], 3)
        notes.append(f"Every series is taken at its last value of each {slowest.noun}, to match {slow}.")
    if slowest is WEEKLY and (opening := _dated_by_opening_sunday(panel.members)):
        notes.append(f"Weeks dated Sunday are taken to begin on it, as they then fit the rest: {listed(opening)}.")
        moved = (replace(one, dates=_next_day(one.dates)) if one.name in opening else one for one in panel.members)
        panel = replace(panel, members=tuple(moved))
    days = panel.dates.astype("datetime64[D]")
    periods = slowest.number(days)
    if np.diff(periods).all() and days.dtype == panel.dates.dtype:
        return panel, tuple(notes)

    def resampled(series: Series) -> Series:
        numbers, values = _last_of_each(series, slowest)
        return replace(series, dates=days[np.searchsorted(periods, numbers, "right") - 1], values=values)

    return replace(panel, members=tuple(map(resampled, panel.members))), tuple(notes)


def _next_day(dates: np.ndarray) -> np.ndarray:
    return dates + np.timedelta64(1, "D")


def _last_of_each(series: Series, frequency: Frequency) -> tuple[np.ndarray, np.ndarray]:
    numbers = frequency.number(series.dates)
    last = np.append(np.diff(numbers) > 0, True)
    return numbers[last], series.values[last]


def _dated_by_opening_sunday(members: Sequence[Series]) -> list[str]:
    """Some sources date a week by the Sunday before it, and others by the Sunday that ends it.

    The reading is the one under which it moves most with the other series. Without such evidence, it joins the
    nearer of their dates.
    """
    on_sundays = [one for one in members if np.mean(_weekday(one.dates) == _SUNDAY) > 0.5]
    others = [one for one in members if one not in on_sundays][:20]
    if not (on_sundays and others):
        return []

    def fit(series: Series) -> float:
        """How far the strongest correlation lies beyond chance, in standard errors."""
        found = [0.0]
        for other in others:
            (our_weeks, ours), (their_weeks, theirs) = _last_of_each(series, WEEKLY), _last_of_each(other, WEEKLY)
            _, here, there = np.intersect1d(our_weeks, their_weeks, return_indices=True)
            if len(here) > 3:
                found.append(abs(correlation_matrix(np.diff([ours[here], theirs[there]]))[0, 1]) * len(here) ** 0.5)
        return float(np.nanmax(found))

    beside_mondays = any(np.mean(_weekday(one.dates) == _MONDAY) > 0.5 for one in others)

    def opens(series: Series) -> bool:
        opening, closing = fit(replace(series, dates=_next_day(series.dates))), fit(series)
        return opening > closing if max(opening, closing) > 4 else beside_mondays

    return [one.name for one in on_sundays if opens(one)]
