"""What the time keys move along: the windows, single rows, or the end of the series' trailing window."""

from abc import ABC, abstractmethod

import numpy as np

from djia_tui.errors import InputError
from djia_tui.series.dates import rows_between, shown, typed_time
from djia_tui.tui import cursor
from djia_tui.tui.session import Session

PLAY_STEPS, STRIDES = 300, 25
TRAILING_ROWS, STEPS_PER_WINDOW = 120, 12


class OutsideSpan(InputError):
    """A typed time has no row."""


def holds(axis: np.ndarray, typed: str) -> bool:
    typed_time(typed, axis, "That")
    rows = rows_between(axis, typed, typed)
    return rows.stop > 0 and rows.start < len(axis)


class Timeline(ABC):
    """`axis` has the time of every row, and `stops` the times that the arrow keys stop at."""

    def __init__(self, session: Session, axis: np.ndarray, stops: np.ndarray) -> None:
        self.session, self.axis, self.stops = session, axis, stops

    @property
    @abstractmethod
    def place(self) -> int:
        """The current stop."""

    def put_on(self, time: np.generic) -> None:
        cursor.put_on(self.session, time)

    @property
    def at_end(self) -> bool:
        return self.place == len(self.stops) - 1

    def move_to(self, place: int) -> None:
        self.put_on(self.stops[min(max(place, 0), len(self.stops) - 1)])

    def step(self, count: int) -> None:
        self.move_to(self.place + count)

    def stride(self, direction: int) -> None:
        self.step(direction * max(2, len(self.stops) // STRIDES))

    def to_end(self, direction: int) -> None:
        self.step(direction * len(self.stops))

    def play_on(self) -> None:
        self.step(max(1, len(self.stops) // PLAY_STEPS))

    def step_period(self, direction: int) -> None:
        """To the first stop of the next or the previous period."""
        window_set = self.session.window_set
        periods = window_set.periods.holding(np.searchsorted(window_set.grid.dates, self.stops))
        starts = np.flatnonzero(np.diff(periods, prepend=periods[0] - 1))
        index = int(np.searchsorted(starts, self.place, "right")) - 1 + direction
        if 0 <= index < len(starts):
            self.move_to(int(starts[index]))

    def go_to(self, text: str) -> None:
        """To a day or a row, or to the middle of a month or year. A day with no row gives the row before it."""
        if not holds(self.axis, text):
            raise OutsideSpan(f"{text} lies outside the span, {shown(self.axis[0])} to {shown(self.axis[-1])}.")
        rows = rows_between(self.axis, text, text)
        self.put_on(self.axis[(rows.start + rows.stop - 1) // 2])

    def _stop_by(self, time: str | None) -> int:
        return max(0, rows_between(self.stops, None, time).stop - 1)


class ByWindow(Timeline):
    """The windows or states of the cursor's series."""

    def __init__(self, session: Session) -> None:
        window_set = session.window_set
        super().__init__(session, window_set.grid.dates, window_set.dates[: window_set.per_series])

    @property
    def place(self) -> int:
        return self.session.window % len(self.stops)

    def move_to(self, place: int) -> None:
        super().move_to(place)
        self.session.view.cursor_exact = False


class ByRow(Timeline):
    """Each of some times, which may reach beyond the span."""

    def __init__(self, session: Session, times: np.ndarray) -> None:
        super().__init__(session, times, times)

    @property
    def place(self) -> int:
        return self._stop_by(self.session.view.cursor)


class Trailing(Timeline):
    """Where points are series, time is the setting `as_of`. With no window set, moving it sets one."""

    def __init__(self, session: Session) -> None:
        axis = session.grid.dates
        self._window = session.view.settings.window or max(2, min(TRAILING_ROWS, len(axis) // 4))
        ends = axis[min(self._window, len(axis) - 1) :]
        self._earliest = ends[0]
        super().__init__(session, axis, ends[:: -max(1, self._window // STEPS_PER_WINDOW)][::-1])

    @property
    def place(self) -> int:
        return self._stop_by(self.session.view.settings.as_of)

    def put_on(self, time: np.generic) -> None:
        if time < self._earliest:
            time = self._earliest
            self.session.say(f"The first window of {self._window} ends on {shown(time)}. W makes it shorter.")
        self.session.trail(self._window, None if time == self.axis[-1] else shown(time))
        self.session.view.cursor, self.session.view.cursor_exact = shown(time), True
