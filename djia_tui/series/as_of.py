"""What was known on a date. Later rows go before anything is filled in or scaled, so nothing can depend on them."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from djia_tui.errors import InputError
from djia_tui.series.dates import after, is_dated, rows_between, shown, typed_time
from djia_tui.series.panel import Panel
from djia_tui.series.series import Series

Data = TypeVar("Data", Series, Panel)


def as_of(data: Data, date: object, end: str | None = None) -> Data:
    """Up to the end of a typed date, or of the span if that comes first. A panel loses the series yet to begin."""
    if date is None and end is None:
        return data
    typed = str(end if date is None else date).strip()
    time = typed_time(typed, data.dates, "date")
    if end and time >= after(typed_time(end, data.dates, "end")):
        raise InputError(f"date ({typed}) is after end ({end}). Give one of them.", "date")
    if end and rows_between(data.dates, None, end).stop < rows_between(data.dates, None, typed).stop:
        typed = end
    known: Data = _until(data, typed)
    if len(known.dates) < 2:
        first, last = map(shown, data.dates[[0, -1]])
        raise InputError(f"Nothing comes before {typed}: the data runs from {first} to {last}.", "date")
    last = shown(known.dates[-1])
    notes: list[str] = []
    if date is not None and known.dates[-1] < time:
        notes.append(f"There is no row for {typed}, so this ends on {last}.")
    if _ends_within_its_month(known.dates, time):
        notes.append(f"Rows are dated by their month's first day, so that of {last} may hold a later value.")
    return replace(known, notes=(*known.notes, *notes)) if notes else known


def _ends_within_its_month(dates: np.ndarray, time: np.datetime64) -> bool:
    if not is_dated(dates):
        return False
    months = dates[-12:].astype("datetime64[M]")
    return bool((months == dates[-12:]).all() and dates[-1] < time and after(time) < after(months[-1]))


def _until(data: Data, date: str) -> Data:
    if isinstance(data, Panel):
        members = [_until(member, date) for member in data.members]
        return replace(data, members=tuple([member for member in members if len(member.dates) > 1] or members[:1]))
    rows = rows_between(data.dates, None, date)
    return replace(data, dates=data.dates[rows], values=data.values[rows])
