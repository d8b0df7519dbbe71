"""What a view is."""

from abc import ABC, abstractmethod

from djia_tui.render.canvas import Canvas
from djia_tui.render.look import Look
from djia_tui.render.view import View
from djia_tui.tui import cursor
from djia_tui.tui.jobs import Task
from djia_tui.tui.keys import Row
from djia_tui.tui.session import Session


class Page(ABC):
    title: str
    reading: str
    """How to read it, for the help."""
    inspected = False
    """Whether the inspector belongs beside it."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.last: Canvas | None = None

    @property
    def view(self) -> View:
        return self.session.view

    @property
    @abstractmethod
    def caption(self) -> str:
        """How to read it, in a line."""

    @property
    def heading(self) -> str:
        """What stands over it while it is being worked out."""
        return self.title

    @property
    def advice(self) -> str:
        """What the inspector says about it, when it has room."""
        return ""

    @property
    def prompt(self) -> str:
        """What to do next, in the middle of something."""
        return ""

    @abstractmethod
    def draw(self, width: int, height: int, look: Look) -> Canvas:
        """Asks the session for what it needs, and lets Waiting and InputError pass."""

    @abstractmethod
    def key_rows(self) -> list[Row]:
        """Its own rows of the key table. They come before the shared ones."""

    def meanwhile(self, task: Task, width: int, height: int, look: Look) -> Canvas:
        """What to show while `draw` waits for a task."""
        return self.faded(width, height, look)

    def faded(self, width: int, height: int, look: Look) -> Canvas:
        if self.last is None:
            return Canvas(width - 2, height - 2).framed(look)
        return Canvas(width, height).paste(self.last.dimmed(look))

    def carry_on(self) -> str:
        """Asks for any work that should go on while another view is up, and says what that is."""
        return ""

    def click(self, x: int, y: int) -> None:  # noqa: B027
        """At a cell of its last drawing."""

    def drag(self, start: tuple[int, int], end: tuple[int, int]) -> None:
        self.click(*end)

    def select_here(self) -> None:
        cursor.select_period(self.session)

    def clear(self) -> None:
        cursor.select(self.session, None)
