"""Small windows over the explorer: a question, a list, and a page to read. Users' text is never markup here."""

from collections.abc import Callable, Sequence
from typing import ClassVar, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static

from djia_tui.tui.jobs import explained

T = TypeVar("T")


def line_input(value: str = "", placeholder: str = "") -> Input:
    entry = Input(value, placeholder, compact=True)
    entry.cursor_blink = False  # so that an idle screen sends nothing
    return entry


class Dialog(ModalScreen[T | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "close")]

    def __init__(self, heading: str, hint: str) -> None:
        super().__init__()
        self._heading, self._hint = heading, hint

    def framed(self, *children: Widget) -> Vertical:
        frame = Vertical(*children, classes="dialog")
        frame.border_title, frame.border_subtitle = Content(self._heading), Content(self._hint)
        return frame

    def on_mount(self) -> None:
        self.set_focus(self.query("Input, OptionList, VerticalScroll").first())

    def action_close(self) -> None:
        self.close(None)

    def close(self, result: T | None) -> None:
        if self.is_active:  # two quick keys may both try
            self.dismiss(result)


class Ask(Dialog[str]):
    """Stays open until `answer` takes the text without an InputError."""

    def __init__(self, heading: str, explanation: str, answer: Callable[[str], object], value: str = "") -> None:
        super().__init__(heading, "enter: done · empty or esc: cancel")
        self._explanation, self._answer, self._value = explanation, answer, value

    def compose(self) -> ComposeResult:
        yield self.framed(
            Static(Content(self._explanation), classes="help"), line_input(self._value), Static(classes="error")
        )

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            if text := event.value.strip():
                self._answer(text)
        except Exception as error:
            self.query_one(".error", Static).update(Content(str(explained(error))))
        else:
            self.close(text or None)


class Pick(Dialog[int]):
    def __init__(self, heading: str, explanation: str, choices: Sequence[str]) -> None:
        super().__init__(heading, "↑↓ enter: choose · q: cancel")
        self._explanation, self._choices = explanation, choices

    def compose(self) -> ComposeResult:
        choices = OptionList(*map(Content, self._choices), compact=True)
        yield self.framed(Static(Content(self._explanation), classes="help"), choices)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.close(event.option_index)


class Reading(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,question_mark", "close"),
        Binding("j", "scroll(1)"),
        Binding("k", "scroll(-1)"),
        Binding("space", "scroll(10)"),
    ]

    def __init__(self, heading: str, parts: Sequence[RenderableType], wide: bool = False) -> None:
        super().__init__(heading, "↑↓ space: scroll · enter or q: close")
        self._parts = [Text(part) if isinstance(part, str) else part for part in parts]
        self.set_class(wide, "wide")

    def compose(self) -> ComposeResult:
        yield self.framed(VerticalScroll(*map(Static, self._parts)))

    def action_scroll(self, rows: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=rows, animate=False)
