"""The two ways in which the explorer moves through time: along the points, or by a window that they all share."""

from djia_tui.errors import InputError
from djia_tui.tui import cursor
from djia_tui.tui.session import Session
from djia_tui.tui.timeline import ByWindow, Timeline, Trailing
from djia_tui.windows.selection import Selection

TRAILING_WINDOWS = (None, 30, 60, 120, 250, 500)


class AlongPoints:
    """Each point has its own dates, so time moves the cursor, and selections are of dates."""

    tree_caption = "The farther left branches meet, the more they differ. Thick ones are folded."
    cluster_caption = "An episode is a cluster's unbroken run."
    whole_frames = False
    """Whether a picture waits for all its parts. They would flicker if each step brought them in one by one."""

    def __init__(self, session: Session) -> None:
        self.session = session

    def timeline(self) -> Timeline:
        return ByWindow(self.session)

    @property
    def selection_prompt(self) -> str:
        return self.session.clock.span_example

    def select_typed(self, text: str) -> None:
        cursor.select_dates(self.session, text)

    def select_here(self) -> None:
        points = self.session.window_set
        cursor.select(self.session, Selection.of_period(points, points.period(self.session.window)))

    def show_period(self) -> None:
        """Makes the current period stand out on the map."""
        self.select_here()

    def mark_range(self) -> None:
        cursor.mark_range(self.session)

    def step_window(self, direction: int) -> bool:
        """Says whether it has dealt with the key. If not, `window` steps as any setting does."""
        return False


class ByTrailingWindow(AlongPoints):
    """Points are series, so time moves their trailing window, and selections are of names."""

    tree_caption = "Series that join near their names moved together. Beside them, strong cells are high correlations."
    cluster_caption = "Each cluster's members."
    whole_frames = True

    def timeline(self) -> Timeline:
        return Trailing(self.session)

    @property
    def selection_prompt(self) -> str:
        return "The names of some series, with commas between them."

    def select_typed(self, text: str) -> None:
        cursor.select_names(self.session, text)

    def select_here(self) -> None:
        cursor.toggle_series(self.session)

    def show_period(self) -> None:
        """The window is there already."""

    def mark_range(self) -> None:
        raise InputError("A range is of dates, and here a point is a series. S adds the cursor's to the selection.")

    def step_window(self, direction: int) -> bool:
        session, settings = self.session, self.session.view.settings
        length = cursor.after(TRAILING_WINDOWS, settings.window, direction)
        session.change(window=length, as_of=length and settings.as_of)
        session.say(f"Each series' last {length} returns. ← and → move them." if length else "The whole span.")
        return True


def mode_of(session: Session) -> AlongPoints:
    return (AlongPoints if session.view.settings.kind.in_time else ByTrailingWindow)(session)
