"""What a time axis counts, dates or row numbers, and how to speak of it."""

from abc import ABC, abstractmethod

import numpy as np

from djia_tui.formatting import round_values
from djia_tui.series.dates import days_between, is_dated, shown

YEAR = 365.25
_MANY_YEARS = 3000  # days
_DATE_STEPS = [("Y", step) for step in (100, 50, 20, 10, 5, 2, 1)] + [("M", step) for step in (6, 3, 1)]
_DATE_STEPS += [("D", step) for step in (14, 7, 2, 1)] + [("m", step) for step in (360, 60, 15, 5, 1)]


class Clock(ABC):
    noun: str
    title: str
    """Of a colouring by time."""
    axis_title: str
    """Empty where the labels speak for themselves."""
    end_headings: tuple[str, str]
    has_years: bool
    pattern: str
    """A regular expression for one typed time."""
    one_example: str
    span_example: str

    @abstractmethod
    def one(self, time: str) -> str:
        """A time as it stands in a sentence."""

    @abstractmethod
    def many(self, times: str) -> str:
        """A range or a list of times, likewise."""

    @abstractmethod
    def brief(self, time: str, axis: np.ndarray) -> str:
        """Just enough of a time to place it on the axis."""

    @abstractmethod
    def within(self, start: str, end: str, axis: np.ndarray) -> str:
        """Roughly when some scattered stretches fall."""

    @abstractmethod
    def ticks(self, axis: np.ndarray, width: int) -> dict[float, str]:
        """The finest round times whose labels fit in `width` columns, by their row."""

    def in_years(self, axis: np.ndarray) -> bool:
        """Whether the axis is so long that years are enough to label it."""
        return self.has_years and bool(days_between(axis[0], axis[-1]) > _MANY_YEARS)

    def at(self, time: np.generic) -> str:
        return self.one(shown(time))


class DateClock(Clock):
    noun, title, axis_title, end_headings, has_years = "date", "time", "", ("start", "end"), True
    pattern = r"\d[\d-]*\d(?:[T ]\d\d:[\d:]+)?"
    one_example = "A date such as 2008-10-10, 2008-10 or 2008."
    span_example = "A year or month such as 2008, or two dates such as 2007-10 2009-03."

    def one(self, time: str) -> str:
        return time

    def many(self, times: str) -> str:
        return times

    def brief(self, time: str, axis: np.ndarray) -> str:
        days = days_between(axis[0], axis[-1])
        return time[:7] if days > 700 else time[:10] if days > 30 or len(time) == 10 else time[5:16]

    def within(self, start: str, end: str, axis: np.ndarray) -> str:
        if not self.in_years(axis):
            return f"from {self.brief(start, axis)}"
        return "in " + "–".join(dict.fromkeys((start[:4], end[:4])))

    def ticks(self, axis: np.ndarray, width: int) -> dict[float, str]:
        best: dict[float, str] = {}
        for unit, step in _DATE_STEPS:
            first, last = axis[[0, -1]].astype(f"datetime64[{unit}]").astype(np.int64)
            if (last - first) // step > width or (unit == "m" and axis.dtype == "datetime64[D]"):
                break
            # Years count from 1970, and round ones should be round on the calendar.
            offset = (first + (1970 if unit == "Y" else 0)) % step
            marks = np.arange(first - offset, last + 1, step).astype(f"datetime64[{unit}]")
            marks = marks[marks.astype(axis.dtype) >= axis[0]]
            labels = [str(mark)[5:].replace("T", " ") if unit == "m" else str(mark) for mark in marks]
            ticks = dict(zip(np.searchsorted(axis, marks.astype(axis.dtype)).tolist(), labels, strict=True))
            if sum(len(label) + 4 for label in ticks.values()) > width:
                break
            best = ticks
        return best


class RowClock(Clock):
    noun, title, axis_title, end_headings, has_years = "row", "row", "Row", ("first\nrow", "last\nrow"), False
    pattern = r"\d+"
    one_example = "A row number."
    span_example = "A row number, or the first and the last, such as 100 250."

    def one(self, time: str) -> str:
        return f"row {time}"

    def many(self, times: str) -> str:
        return f"rows {times}"

    def brief(self, time: str, axis: np.ndarray) -> str:
        return time

    def within(self, start: str, end: str, axis: np.ndarray) -> str:
        return f"from row {start}"

    def ticks(self, axis: np.ndarray, width: int) -> dict[float, str]:
        most = min(width // (len(f"{axis[-1]:,}") + 4), int(axis[-1] - axis[0]))
        rounds = round_values(int(axis[0]), int(axis[-1]), most) if most else []
        return {int(np.searchsorted(axis, number)): f"{number:,.0f}" for number in rounds}


DATES, ROW_NUMBERS = DateClock(), RowClock()


def clock_of(times: np.ndarray | np.generic) -> Clock:
    return DATES if is_dated(times) else ROW_NUMBERS
