"""Times as users type them and as we show them. A time axis holds dates or, for an undated series, row numbers."""

import re
from typing import Any

import numpy as np

from djia_tui.errors import InputError

ROW_NUMBER = re.compile(r"[0-9]{1,12}")
_TYPED = re.compile(r"\d{4}(-\d\d(-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?)?)?)?")


def typed_date(text: str, setting: str) -> np.datetime64:
    """A date as precise as it was typed, so that `after` gives the end of that year, month, day or minute."""
    try:
        if _TYPED.fullmatch(text):
            return np.datetime64(text)
    except ValueError:
        pass
    raise InputError(f"{setting} cannot be {text!r}. Write a date such as 2008-10-10, 2008-10 or 2008.", setting)


def is_dated(times: np.ndarray | np.generic) -> bool:
    return times.dtype.kind == "M"


def typed_time(text: str, axis: np.ndarray, setting: str) -> Any:
    """A date or a row number, whichever the axis holds."""
    if is_dated(axis):
        return typed_date(text, setting)
    if not ROW_NUMBER.fullmatch(text):
        raise InputError(f"{setting} cannot be {text!r}. This series has no dates, so write a row number.", setting)
    return np.int64(text)


def tick(time: Any) -> Any:
    """One of a time's own units: a year, a month, a day, a minute or a row."""
    return np.ones((), time.dtype.str.replace("M8", "m8"))[()]


def after(time: Any) -> Any:
    return time + tick(time)


def rows_between(dates: np.ndarray, start: str | None, end: str | None) -> slice:
    """The rows from the beginning of `start` to the end of `end`."""

    def position(date: np.datetime64) -> int:
        if not is_dated(dates):
            return int(np.searchsorted(dates, date))
        # Seconds hold any typed year; finer units would overflow.
        return int(np.searchsorted(dates.astype("datetime64[s]", copy=False), date.astype("datetime64[s]")))

    return slice(
        position(typed_time(start, dates, "start")) if start else 0,
        position(after(typed_time(end, dates, "end"))) if end else len(dates),
    )


def shown(date: np.generic) -> str:
    """ISO form, with a time of day only for intraday data and seconds only where there are some."""
    text = str(date).replace("T", " ")
    return text.removesuffix(":00") if len(text) == 19 else text


def days_between(earlier: np.ndarray | np.datetime64, later: np.ndarray | np.datetime64) -> np.ndarray:
    """Rows, on an axis of row numbers."""
    return np.asarray((later - earlier) / (np.timedelta64(1, "D") if is_dated(later) else 1))
