"""The cursor, the mark and the selection, which all views share."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from djia_tui.errors import InputError
from djia_tui.render.view_state import Mark
from djia_tui.series.dates import rows_between, shown, typed_time
from djia_tui.tui.session import ONE_SERIES, Session
from djia_tui.windows.selection import Selection


def after(values: Sequence[Any], current: Any, direction: int) -> Any:
    """The next or previous value, wrapping round. If `current` is not among them, the first or the last."""
    place = values.index(current) if current in values else -(direction > 0)
    return values[(place + direction) % len(values)]


def move_to(session: Session, window: int) -> None:
    window_set = session.window_set
    window = min(max(window, 0), len(window_set) - 1)
    if len(window_set.names) > 1:
        session.view.cursor_series = window_set.name(window)
    if not window_set.shared_rows:
        put_on(session, window_set.dates[window], exact=False)


def put_on(session: Session, time: np.generic, exact: bool = True) -> None:
    session.view.cursor, session.view.cursor_exact = shown(time), exact
    if session.anchor:
        _select_from_anchor(session, session.anchor)


def series_names(session: Session) -> tuple[str, ...]:
    """The series that the cursor can be on. Any series that misses the span is left out."""
    if len(session.series.names) == 1:
        raise InputError(ONE_SERIES)
    window_set = session.known_window_set
    return window_set.names if window_set and len(window_set.names) > 1 else session.series.names


def step_series(session: Session, direction: int) -> None:
    names, view = series_names(session), session.view
    place = names.index(view.cursor_series) if view.cursor_series in names else 0
    view.cursor_series = names[(place + direction) % len(names)]
    if (points := session.known_window_set) and len(points.names) == 1:
        session.say(f"{view.cursor_series}, in the views of one series. A {points.kind.noun} is of them all.")


def toggle_mark(session: Session) -> None:
    session.view.mark = None if session.marked == session.window and _on_marked_date(session) else _here(session)
    if session.view.mark:
        session.say("Marked. Move the cursor (g goes to a date) to measure from here. A comma swaps the two; z clears.")


def _on_marked_date(session: Session) -> bool:
    """A series is the same point on every date, so its mark has a date too."""
    points, mark = session.window_set, session.view.mark
    return points.returns_at(mark.time if mark else None, session.window) == points.returns_at(None, session.window)


def swap_with_mark(session: Session) -> None:
    if (marked := session.marked) is None:
        raise InputError("Nothing is marked. A full stop marks the point at the cursor.")
    mark, points, same_date = session.view.mark, session.window_set, _on_marked_date(session)
    session.view.mark = _here(session)
    move_to(session, marked)
    if mark and points.shared_rows and not same_date:
        session.trail(points.window, mark.time)


def mark_range(session: Session) -> None:
    if session.anchor:
        session.anchor = None
    else:
        session.anchor = shown(session.window_set.dates[session.window])
        _select_from_anchor(session, session.anchor)


def select_dates(session: Session, text: str) -> None:
    """Selects a typed date, month, year or row number, or the range between two."""
    window_set, grid = session.window_set, session.window_set.grid
    times = re.findall(grid.clock.pattern, text.replace("..", " "))
    if not 1 <= len(times) <= 2:
        raise InputError(f"Write one or two {grid.clock.noun}s. {grid.clock.span_example}")
    ends = sorted(times, key=lambda time: typed_time(time, grid.dates, "That"))
    seen = grid.dates[grid.observed]
    seen = seen[rows_between(seen, ends[0], ends[-1])]  # so that its return is from one real close to another
    whole = (shown(seen[0]), shown(seen[-1])) if len(seen) else None
    selection = Selection(grid.clock.many(" to ".join(ends)), ((ends[0], ends[-1]),), whole)
    own = np.flatnonzero(selection.mask(window_set) & (window_set.members == window_set.members[session.window]))
    if not len(own):
        raise InputError(f"No {window_set.kind.noun} lies in {selection.label}.")
    select(session, selection)
    move_to(session, int(own[len(own) // 2]))


def select_names(session: Session, text: str) -> None:
    """Selects the series named in a comma-separated list."""
    places = {name.casefold(): index for index, name in enumerate(session.window_set.names)}
    typed = [name.strip().casefold() for name in text.split(",") if name.strip()]
    if unknown := [name for name in typed if name not in places]:
        raise InputError(f"No series is named {unknown[0]!r}. Put commas between the names.")
    _select_series(session, {places[name] for name in typed})


def toggle_series(session: Session) -> None:
    """Adds the cursor's series to the selection, or takes it out."""
    chosen = session.selected
    _select_series(session, set(() if chosen is None else np.flatnonzero(chosen).tolist()) ^ {session.window})


def select(session: Session, selection: Selection | None) -> None:
    session.view.selection, session.anchor = selection, None


def _here(session: Session) -> Mark:
    window_set, window = session.window_set, session.window
    time = window_set.end(0) if window_set.shared_rows else session.view.cursor or shown(window_set.dates[window])
    return Mark(time, window_set.name(window) if len(window_set.names) > 1 else None)


def _select_series(session: Session, members: set[int]) -> None:
    label = f"{len(members)} series"
    select(session, Selection.of_windows(label, session.window_set, np.array([*members])) if members else None)


def _select_from_anchor(session: Session, anchor: str) -> None:
    window_set = session.window_set
    first, last = sorted([window_set.locate(anchor, session.view.cursor_series), session.window])
    chosen = Selection.of_windows("range", window_set, np.arange(first, last + 1))
    session.view.selection = replace(chosen, whole=(window_set.start(first), window_set.end(last)))
