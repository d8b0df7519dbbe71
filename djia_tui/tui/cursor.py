"""Moving the cursor and selecting, which all views share."""

import re

import numpy as np

from djia_tui.errors import InputError
from djia_tui.series.dates import rows_between, shown, typed_date
from djia_tui.tui.session import Session
from djia_tui.windows.selection import Selection


def move_to(session: Session, window: int) -> None:
    window_set = session.window_set
    window = min(max(window, 0), len(window_set) - 1)
    if len(window_set.names) > 1:
        session.view.cursor_series = window_set.name(window)
    if window_set.timed:
        put_on(session, window_set.dates[window], exact=False)


def put_on(session: Session, time: np.generic, exact: bool = True) -> None:
    session.view.cursor, session.view.cursor_exact = shown(time), exact
    if session.anchor:
        _select_from_anchor(session, session.anchor)


def mark_range(session: Session) -> None:
    if session.anchor:
        session.anchor = None
    else:
        session.anchor = shown(session.window_set.dates[session.window])
        _select_from_anchor(session, session.anchor)


def select_dates(session: Session, text: str) -> None:
    """One date, month or year, or two of them."""
    dates = re.findall(r"\d[\d-]*\d(?:[T ]\d\d:[\d:]+)?", text.replace("..", " "))
    if not 1 <= len(dates) <= 2:
        raise InputError("Write one or two dates, such as 2008, or 2007-10 2009-03.")
    ends = sorted(dates, key=lambda date: typed_date(date, "A date"))
    seen = session.window_set.grid.dates[session.window_set.grid.observed]
    seen = seen[rows_between(seen, ends[0], ends[-1])]  # so that its return is from one real close to another
    whole = (shown(seen[0]), shown(seen[-1])) if len(seen) else None
    selection = Selection(" to ".join(ends), ((ends[0], ends[-1]),), whole)
    if not len(windows := np.flatnonzero(selection.mask(session.window_set))):
        raise InputError(f"No window lies in {selection.label}.")
    select(session, selection)
    move_to(session, int(windows[len(windows) // 2]))


def select_period(session: Session) -> None:
    select(session, Selection.of_period(session.window_set, session.window_set.period(session.window)))


def select(session: Session, selection: Selection | None) -> None:
    session.view.selection, session.anchor = selection, None


def _select_from_anchor(session: Session, anchor: str) -> None:
    window_set = session.window_set
    first, last = sorted([int(window_set.windows_at(np.datetime64(anchor))), session.window])
    ranges = Selection.of_windows("", window_set, np.arange(first, last + 1)).ranges
    session.view.selection = Selection("range", ranges, (window_set.start(first), window_set.end(last)))
