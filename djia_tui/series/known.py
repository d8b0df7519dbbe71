"""What was known on a date. Later rows go before anything is filled in or scaled, so nothing can depend on them."""

from dataclasses import replace

import numpy as np

from djia_tui.errors import InputError
from djia_tui.series.dates import after, is_dated, rows_between, shown, typed_time
from djia_tui.series.notes import notes_between, with_members
from djia_tui.series.panel import Panel
from djia_tui.series.series import Kind, Series


def known_on[Data: (Series, Panel)](data: Data, date: object, end: str | None = None) -> Data:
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
    if len(known.dates) < rows_between(data.dates, None, typed).stop and _months_a_row(known.dates):
        notes.append(f"A row dated by its period's start is known only at the period's end, so this ends on {last}.")
    elif date is not None and known.dates[-1] < time and not _months_a_row(known.dates):
        notes.append(f"There is no row for {typed}, so this ends on {last}.")
    return replace(known, notes=(*known.notes, *notes)) if notes else known


def _months_a_row(dates: np.ndarray) -> int:
    """1, 3 or 12 if the last rows are months, quarters or years, dated by their first day or weekday. Otherwise 0."""
    if not is_dated(dates) or len(recent := dates[-12:]) < 2:
        return 0
    months = recent.astype("datetime64[M]")
    return int(np.diff(months.view(np.int64)).min()) if (recent - months < np.timedelta64(4, "D")).all() else 0


def _until[Data: (Series, Panel)](data: Data, date: str) -> Data:
    if isinstance(data, Panel):
        members = [_until(member, date) for member in data.members]
        members = [member for member in members if len(member.dates) > 1] or members[:1]
        return replace(data, members=tuple(members), notes=with_members(data, members, [one.notes for one in members]))
    return first_rows(data, rows_known(data.dates, date))


def rows_known(dates: np.ndarray, date: str | None) -> int:
    """How many rows were known by the end of a typed date. A month dated by its start is known only at its end."""
    count = rows_between(dates, None, date).stop
    if date and (months := _months_a_row(dates[:count])):
        period_end = dates[count - 1].astype("datetime64[M]") + np.timedelta64(months, "M")
        if after(typed_time(date, dates, "date")).astype("datetime64[s]") < period_end:
            return count - 1
    return count


def row_on(dates: np.ndarray, date: str | None) -> int:
    """The row that a cursor on a typed date stands for: the one with that very date, or else the last one known."""
    row = rows_between(dates, None, date).stop - 1
    return row if row >= 0 and shown(dates[row]) == date else rows_known(dates, date) - 1


def first_rows(series: Series, count: int) -> Series:
    """As it stood when it had so many, in its notes and its kind too."""
    last = series.dates[max(0, count - 1)]
    notes = notes_between(series, None, last)
    known = replace(series, dates=series.dates[:count], values=series.values[:count], notes=notes)
    if series.levels_since is not None and last < series.levels_since:
        return replace(known, kind=Kind.PRICES, levels_since=None)
    return known
