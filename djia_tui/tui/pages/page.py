"""What a view is on screen: its drawing and its keys. Its figure and tables are its report's."""

from abc import ABC, abstractmethod

from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.theme import Theme
from djia_tui.render.view_state import ViewState
from djia_tui.tui import cursor
from djia_tui.tui.input.binding import KeyGroup
from djia_tui.tui.jobs import Job
from djia_tui.tui.modes import AlongPoints, mode_of
from djia_tui.tui.session import Session
from djia_tui.tui.timeline import Timeline


class Page(ABC):
    title: str
    reading: str
    """How to read it, for the help."""
    inspected = False
    """Whether the inspector belongs beside it."""
    uses_settings = True
    """Whether the form's settings matter to it. If not, the form, their keys and the span are left out."""
    in_time = True
    """Whether the footer offers the keys that move in time."""
    of_tree = False
    """Whether it shows `lazy.of_tree`. The form and the inspector then describe the tree, not the map."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.last: Canvas | None = None

    @property
    def view(self) -> ViewState:
        return self.session.view

    @property
    def mode(self) -> AlongPoints:
        return mode_of(self.session)

    @property
    @abstractmethod
    def caption(self) -> str:
        """How to read it, in a line."""

    @property
    def heading(self) -> str:
        """The title shown while the page is being computed."""
        return self.title

    @property
    def heading_beside_settings(self) -> str:
        """Its title where the settings are in sight anyway."""
        return self.heading

    @property
    def prompt(self) -> str:
        """The next step of an action in progress, such as a box selection."""
        return ""

    @property
    def inapplicable(self) -> str:
        """Why the page does not apply to this kind of point, or empty. If set, it is not drawn and has no keys."""
        return ""

    def timeline(self) -> Timeline:
        """What the arrows, play and `g` move along."""
        return self.mode.timeline()

    @abstractmethod
    def draw(self, width: int, height: int, theme: Theme) -> Canvas:
        """Draws the page. May raise Waiting or InputError, which the caller handles."""

    @abstractmethod
    def key_groups(self) -> list[KeyGroup]:
        """Its own rows of the key table. They come before the shared ones."""

    def meanwhile(self, job: Job, width: int, height: int, theme: Theme) -> Canvas:
        """What to show while `draw` waits for a job."""
        return self.faded(width, height, theme)

    def faded(self, width: int, height: int, theme: Theme) -> Canvas:
        if self.last is None:
            return Canvas(width - 2, height - 2).framed(theme)
        return Canvas(width, height).paste(self.last.dimmed(theme))

    def carry_on(self) -> str:
        """Keeps background work going while another view is shown, and returns its status."""
        return ""

    def click(self, x: int, y: int) -> None:  # noqa: B027
        """Handles a click on a cell of the page's last drawing."""

    def drag(self, start: tuple[int, int], end: tuple[int, int]) -> None:
        self.click(*end)

    def select_here(self) -> None:
        self.mode.select_here()

    def clear(self) -> None:
        self.view.mark = None
        cursor.select(self.session, None)
