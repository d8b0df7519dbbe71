"""Small windows over the explorer: a question, a list, and a page to read. Users' text is never markup here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Self

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from djia_tui.text import printable
from djia_tui.tui.jobs import problem_of

MOST_LISTED = 300


def line_input(value: str = "", placeholder: str = "") -> Input:
    entry = Input(value, placeholder, compact=True)
    entry.cursor_blink = False  # so that an idle screen sends nothing
    return entry


@dataclass
class Answered(Message):
    """A dialog has closed. The app runs what follows as it does a key's action, and draws afterwards."""

    run: Callable[[], object]


class Dialog[T](ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q,ctrl+p", "close")]

    def __init__(self, heading: str, hint: str) -> None:
        super().__init__()
        self._heading, self._hint = heading, hint
        self._chosen: Callable[[T], object] = lambda _: None
        self._cancelled: Callable[[], object] = lambda: None

    def then(self, chosen: Callable[[T], object] | None = None, cancelled: Callable[[], object] | None = None) -> Self:
        self._chosen, self._cancelled = chosen or self._chosen, cancelled or self._cancelled
        return self

    def framed(self, *children: Widget) -> Vertical:
        frame = Vertical(*children, classes="dialog")
        frame.border_title, frame.border_subtitle = Content(self._heading), Content(self._hint)
        return frame

    def on_mount(self) -> None:
        self.set_focus(self.query("Input, VerticalScroll").first())

    def action_close(self) -> None:
        self.close(None)

    def close(self, result: T | None) -> None:
        if self.is_active:  # two quick keys may both try
            self.dismiss()
            self.app.post_message(Answered(self._cancelled if result is None else partial(self._chosen, result)))


class Ask(Dialog[str]):
    """Asks for a line of text and passes it to `answer`. If that raises, it shows the error and stays open."""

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
            self.query_one(".error", Static).update(Content(str(problem_of(error))))
        else:
            self.close(text or None)


@dataclass(frozen=True)
class Item[T]:
    title: str
    value: T
    help: str = ""


def matching[T](items: Sequence[Item[T]], typed: str) -> list[Item[T]]:
    """The items that contain every typed word, best first: an exact title, then matches in the title, then help."""
    words = typed.casefold().split()

    def rank(item: Item[T]) -> tuple[bool, ...]:
        title, whole = item.title.casefold(), " ".join(words)
        starts = all(f" {word}" in f" {title}" for word in words)
        return title != whole, not title.startswith(whole), not starts, not all(word in title for word in words)

    return sorted((item for item in items if all(w in f"{item.title} {item.help}".casefold() for w in words)), key=rank)


class Pick[T](Dialog[T]):
    """A list that filters as you type. Typing q first closes it, unless a listed word begins with q."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"move({rows})") for key, rows in (("down", 1), ("up", -1), ("pagedown", 12), ("pageup", -12))
    ]
    placeholder = "type to filter"

    def __init__(self, heading: str, explanation: str, items: Sequence[Item[T]], current: int = 0) -> None:
        self._q_closes = bool(items) and not any(" q" in f" {item.title.casefold()}" for item in items)
        super().__init__(heading, f"↑↓ enter: choose · {'q' if self._q_closes else 'ctrl+p'} or esc: cancel")
        self._explanation, self._items, self._current = explanation, items, current
        self._typed: str | None = None
        self._listed: Sequence[Item[T]] = ()
        self.entry, self._options = line_input(placeholder=self.placeholder), OptionList(compact=True)
        self._options.can_focus, self._help = False, Static(classes="help about")

    def items_for(self, typed: str) -> Sequence[Item[T]]:
        return matching(self._items, typed)

    def choose(self, value: T) -> None:
        self.close(value)

    def compose(self) -> ComposeResult:
        self._help.display = any(item.help for item in self._items)
        yield self.framed(Static(Content(self._explanation), classes="help"), self.entry, self._options, self._help)

    def on_mount(self) -> None:
        self._filter()

    def on_input_changed(self) -> None:
        self._filter()

    def on_input_submitted(self) -> None:
        self._filter()
        if self._listed:
            self.choose(self._listed[self._options.highlighted or 0].value)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.choose(self._listed[event.option_index].value)

    def action_move(self, rows: int) -> None:
        self._filter()
        if count := len(self._listed):
            place = (self._options.highlighted or 0) + rows
            self._highlight(place % count if abs(rows) == 1 else min(max(place, 0), count - 1))

    def _filter(self) -> None:
        if (typed := self.entry.value) == "q" and self._q_closes:
            self.close(None)
        elif typed != self._typed:
            found = self.items_for(typed)
            self._typed, self._listed = typed, found[:MOST_LISTED]
            options = [Option(Content(printable(item.title))) for item in self._listed]
            if not 0 < len(found) <= MOST_LISTED:
                words = f"and {len(found) - MOST_LISTED:,} more: type to find them" if found else "nothing matches"
                options.append(Option(words, disabled=True))
            self._options.set_options(options)
            self._highlight(0 if typed else self._current)

    def _highlight(self, place: int) -> None:
        self._options.highlighted = place if self._listed else None
        self._help.update(Content(self._listed[place].help if self._listed else ""))


class TextDialog(Dialog[None]):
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
