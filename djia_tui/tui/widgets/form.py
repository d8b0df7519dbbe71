"""The form, unfolded. It shows the session's settings and changes them; it keeps none of its own."""

from asyncio import TimerHandle
from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, Vertical, VerticalGroup, VerticalScroll
from textual.content import Content
from textual.widgets import Input, Label, Static

from djia_tui.errors import InputError, Problem
from djia_tui.tui.display import Display
from djia_tui.tui.session import Session
from djia_tui.tui.stepping import after
from djia_tui.tui.textual_internals import later
from djia_tui.tui.widgets.dialogs import Item, Pick, line_input
from djia_tui.tui.widgets.fields import Field, fields_of

TYPING_PAUSE = 0.4
ROOM_FOR_HELP = 34


class Chosen(Static, can_focus=True):
    """The current one of a field's choices."""


class FieldRows(VerticalScroll, can_focus=False, inherit_bindings=False):
    """It scrolls by following the focus, so home, end and the page keys still move the cursor."""


class FieldRow(VerticalGroup):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)"),
        Binding("right", "step(1)"),
        Binding("enter,space", "list"),
    ]

    def __init__(self, field: Field, session: Session, changed: Callable[[], None]) -> None:
        super().__init__(id=field.name)
        self.field, self._session, self._changed = field, session, changed
        self._shown, self._refused, self._said = field.value(), "", ""
        self._pause: TimerHandle | None = None
        self.display = field.applies()
        self._error = Static(classes="error")
        self.entry = Chosen(markup=False) if field.choices else line_input(self._shown)
        self._put(self._shown)

    @property
    def help(self) -> str:
        return self.field.choices[self._shown].help if self.field.choices else self.field.help

    def compose(self) -> ComposeResult:
        yield HorizontalGroup(Label(self.field.title), self.entry)
        yield self._error

    def follow(self, problem: Problem | None) -> None:
        """Shows the value and any error. The entry is rewritten only if the value changed, so typing is not lost."""
        if (value := self.field.value()) != self._shown:
            self._shown, self._refused = value, ""
            self._put(value)
        if isinstance(self.entry, Input):
            self.entry.placeholder = self.field.placeholder()
        message = self._refused or (
            str(problem) if isinstance(problem, InputError) and problem.setting == self.field.name else ""
        )
        if message != self._said:
            self._said, self._error.display = message, bool(message)
            self._error.update(Content(message))

    def on_click(self) -> None:
        self.action_list()

    def on_input_changed(self, event: Input.Changed) -> None:
        self._stop_pause()
        if event.input.has_focus:
            self._pause = later(self, TYPING_PAUSE, self._enter_text)

    def on_input_submitted(self) -> None:
        refused_before = self._refused
        self._enter_text()
        if self._refused and self._refused == refused_before:  # the reason has been seen, so the entry is given up
            self._put(self._shown)
            self._refused = ""
        if not self._refused:
            self.screen.set_focus(None)

    def on_input_blurred(self) -> None:
        self._enter_text()

    def action_step(self, direction: int) -> None:
        if self.field.choices:
            self._enter(after(self.field.offered, self._shown, direction))

    def action_list(self) -> None:
        if names := self.field.offered:
            items = [Item(self.field.choices[name].title, name, self.field.choices[name].help) for name in names]
            current = names.index(self._shown) if self._shown in names else 0
            pick = Pick(self.field.title, self.field.help, items, current)
            self.app.push_screen(pick.then(self._enter))

    def _put(self, value: str) -> None:
        if isinstance(self.entry, Input):
            with self.prevent(Input.Changed):
                self.entry.value = value
        else:
            self.entry.update(self.field.choices[value].title, layout=False)

    def _stop_pause(self) -> None:
        if self._pause:
            self._pause.cancel()

    def _enter_text(self) -> None:
        self._stop_pause()
        if isinstance(self.entry, Input) and ((text := self.entry.value.strip()) != self._shown or self._refused):
            self._enter(text)

    def _enter(self, text: str) -> None:
        try:
            self._session.change(**self.field.changes(text))
            # Text stays as typed, while a list takes whatever the settings now amount to.
            self._refused, self._shown = "", self._shown if self.field.choices else self.field.value()
        except InputError as error:
            self._refused = str(error)
            if self.screen.focused is None:  # the form has folded, and its reason with it
                self._session.say(self._refused, warns=True)
        self._changed()


class Form(Vertical):
    BORDER_TITLE = "Settings"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)", priority=True),
        Binding("up", "move(-1)", priority=True),
        Binding("escape", "leave"),
    ]

    def __init__(self, display: Display, changed: Callable[[], None]) -> None:
        super().__init__()
        self._display, self._changed, self.display = display, changed, False
        self._rows = [FieldRow(field, display.session, changed) for field in fields_of(display)]
        self._help, self._helping = Static(classes="help"), Content()

    @property
    def _focused_row(self) -> FieldRow | None:
        return next((row for row in self._rows if row.has_focus_within), None)

    def compose(self) -> ComposeResult:
        yield FieldRows(*self._rows)
        yield self._help

    def follow(self, problem: Problem | None) -> None:
        focused = self._focused_row
        self._help.set_class(self._display.height >= ROOM_FOR_HELP, "roomy")  # of a fixed height, so nothing moves
        for row in self._rows:
            row.display = row.field.applies() or row is focused
            row.follow(problem)
        if (words := Content(focused.help if focused else "")) != self._helping:
            self._helping = words
            self._help.update(words, layout=not self._help.has_class("roomy"))

    def enter(self, field: str | None = None) -> None:
        rows = (row for row in self._rows if row.display and (row.id == field if field else row.id != "question"))
        self.screen.set_focus(next(rows, self._rows[0]).entry)

    def action_move(self, direction: int) -> None:
        self.screen.set_focus(after([row for row in self._rows if row.display], self._focused_row, direction).entry)

    def action_leave(self) -> None:
        self.screen.set_focus(None)

    def on_descendant_focus(self) -> None:
        self._changed()

    def on_descendant_blur(self) -> None:
        self._changed()
