"""The Textual app: it binds the key table, passes clicks to the views, and shows what they draw."""

import asyncio
import os
import signal
from collections.abc import Callable, Sequence
from functools import partial
from inspect import isawaitable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.filter import LineFilter
from textual.message import Message
from textual.widgets import Input

from djia_tui.errors import Problem
from djia_tui.render.theme import Theme
from djia_tui.runtime.stopping import leave_soon
from djia_tui.tui.display import Display
from djia_tui.tui.input.binding import action_for
from djia_tui.tui.input.dispatch import TypeAhead
from djia_tui.tui.input.keymap import LIST_HINTS, TYPING_HINTS, AppActions, Keymap
from djia_tui.tui.input.prompts import Prompts
from djia_tui.tui.jobs import FRAME_SECONDS
from djia_tui.tui.opening import Opener
from djia_tui.tui.process import stop_until_resumed
from djia_tui.tui.session import Session
from djia_tui.tui.textual_internals import TrimmingApp, later
from djia_tui.tui.theme import AsciiOnly, textual_theme
from djia_tui.tui.widgets.dialogs import Answered
from djia_tui.tui.widgets.form import Form
from djia_tui.tui.widgets.pane import Pane

TIME_TO_SEND = 0.02
"""Seconds left free after the first picture, so that Textual's writer thread can send it without delay."""
URGENT_KEYS = ("ctrl+c", "ctrl+z")
"""These act at once, ahead of any keys that are waiting."""


class Finished(Message):
    """Some background work is done."""

    def can_replace(self, message: Message) -> bool:
        return isinstance(message, Finished)


class Explorer(TrimmingApp[Problem]):
    """`run` returns the problem that ended the app, or None if the user quit."""

    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False  # `:` opens a Pick, which filters before the next key and not on a worker
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", priority=True),
        Binding("ctrl+z", "suspend_process", priority=True),
    ]
    AUTO_FOCUS = None
    ALLOW_SELECT = False

    def __init__(
        self,
        session: Session,
        dark: bool = True,
        ascii: bool = False,
        warm_up: Callable[[Callable[[str], None]], None] | None = None,
    ) -> None:
        """`warm_up` runs in a worker once the first picture is up. It is given a function that sets the status line."""
        self._ascii_filters = [AsciiOnly()] if ascii else []
        super().__init__(ansi_color="NO_COLOR" in os.environ or None)  # or Textual would draw in greys
        theme = Theme(dark, 0, ascii) if self.no_color else Theme.of(self.console, dark, ascii)
        self.session, self.display_state = session, Display(session, theme)
        self.prompts = Prompts(self, self.display_state)
        self._opener = Opener(self, self.display_state)
        actions = AppActions(
            self.toggle_form, self._opener.pick_file, self._opener.pick_labels, self.action_suspend_process
        )
        self.keymap = Keymap(self.prompts, actions)
        self.type_ahead = TypeAhead(self, self._deliver)
        self._bound = set(URGENT_KEYS)
        self.pane = Pane()
        self.form: Form | None = None
        self.animation_level = "none"
        self._warm_up = warm_up
        self._form_due, self._mounting = False, asyncio.Lock()
        self._theme: Theme | None = None
        self._tick: asyncio.TimerHandle | None = None
        self._pressed_at: tuple[int, int] | None = None
        self._follow_theme()

    def compose(self) -> ComposeResult:
        yield self.pane

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._ascii_filters]

    def on_mount(self) -> None:
        self.session.jobs.finished = self._wake
        self.run_worker(self.type_ahead.run())
        if not self.is_headless:
            # Textual's own handlers leave the screen blank, and stop a program that no shell could resume.
            loop = asyncio.get_running_loop()
            loop.add_signal_handler(signal.SIGTERM, self.exit)
            if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
                loop.add_signal_handler(signal.SIGHUP, self._hang_up)
            loop.add_signal_handler(signal.SIGTSTP, self.call_later, self.action_suspend_process, False)
            loop.add_signal_handler(signal.SIGCONT, self.call_later, self._repaint)
        self._opener.follow()
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def on_finished(self) -> None:
        self._opener.follow()
        self.session.jobs.finish_chores()
        self.redraw(patient=False)

    async def on_event(self, event: events.Event) -> None:
        urgent = isinstance(event, events.Key) and event.key in URGENT_KEYS
        if isinstance(event, events.Key | events.Paste) and not (urgent or event.is_forwarded):
            self.type_ahead.put(event)
        else:
            await super().on_event(event)

    async def _deliver(self, event: events.Key | events.Paste) -> None:
        """Binds any keys that the current view has added to the table, and lets Textual route the event."""
        for row in self.keymap.rows:
            for action in row.actions:
                for binding in action.bindings:
                    if binding.key not in self._bound:
                        self._bound.add(binding.key)
                        self.bind(binding.key, binding.action, show=False)
        await super().on_event(event)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "focus_next":  # with nothing focused, tab is the key table's
            return self.focused is not None
        if action == "run_key":
            return not isinstance(self.focused, Input)
        return True

    async def action_run_key(self, name: str) -> None:
        """Does what the key means in the current view. A held key is drawn only after its last repeat."""
        if action := action_for(name, self.keymap.rows):
            await self.perform(action.run, draw=not self.type_ahead.repeating)

    def action_suspend_process(self, whole_group: bool = True) -> None:
        if not self.is_headless:
            with self.suspend():
                stop_until_resumed(whole_group)
            self._repaint()

    async def perform(self, run: Callable[[], object], draw: bool = True) -> None:
        self.display_state.note_key()
        await self._attempt(run, draw)

    async def _attempt(self, run: Callable[[], object], draw: bool = True) -> None:
        if isawaitable(outcome := self.display_state.attempt(run)):
            await outcome
        if draw:
            self.redraw()

    def redraw(self, patient: bool = True) -> None:
        display = self.display_state
        if not self.screen_stack or self.return_code is not None:
            return
        display.width, display.height = self.size
        display.editing = bool(self.form and self.form.has_focus_within)
        hints = self.keymap.hints
        if display.editing:
            hints = TYPING_HINTS if isinstance(self.focused, Input) else LIST_HINTS
        self._follow_theme()
        self.pane.show(display.draw(hints, patient), display.theme)
        if self.form:
            self.form.display = display.editing
            if display.editing:
                self.form.follow(display.problem)
        if (self.session.running or display.playing) and not self._tick:
            self._tick = later(self, FRAME_SECONDS, self._on_tick)

    async def mounted_form(self) -> Form:
        async with self._mounting:
            if self.form is None:
                form = Form(self.display_state, self.redraw)
                await self.screen_stack[0].mount(form)
                self.form = form
                self.redraw()
            return self.form

    async def toggle_form(self, field: str | None = None) -> None:
        form = await self.mounted_form()
        if form.has_focus_within:
            form.action_leave()
        else:
            form.display = True
            form.follow(self.display_state.problem)
            form.enter(field)

    async def on_mouse_down(self, event: events.MouseDown) -> None:
        if not self._is_on_pane(event):
            return
        self.screen.set_focus(None)
        at = (int(event.screen_x), int(event.screen_y))
        if field := self.display_state.field_at(*at):
            await self.perform(partial(self.toggle_form, field))
        else:
            self._pressed_at = at
            await self.perform(lambda: self.display_state.click(*at))

    async def on_mouse_move(self, event: events.MouseMove) -> None:
        start, at = self._pressed_at, (int(event.screen_x), int(event.screen_y))
        if start and event.button and self._is_on_pane(event) and at != start:
            await self.perform(lambda: self.display_state.drag(start, at))

    def on_mouse_up(self) -> None:
        self._pressed_at = None

    async def on_answered(self, message: Answered) -> None:
        await self._attempt(message.run)

    def _is_on_pane(self, event: events.MouseEvent) -> bool:
        return next(iter(self.screen.get_widgets_at(int(event.screen_x), int(event.screen_y))), (None,))[0] is self.pane

    def _hang_up(self) -> None:
        leave_soon(signal.SIGHUP)
        self.exit(return_code=-signal.SIGHUP)

    def _repaint(self) -> None:
        for screen in self.screen_stack:
            screen.refresh(layout=True)

    def _wake(self) -> None:
        self.post_message(Finished())

    def _on_tick(self) -> None:
        self._tick = None
        if self.display_state.playing:
            self._tick = later(self, FRAME_SECONDS, self._on_tick)  # before drawing, so that the pace is even
            self.display_state.attempt(self.display_state.play_on)
        self.redraw(patient=False)

    def _follow_theme(self) -> None:
        if (theme := self.display_state.theme) != self._theme:
            self._theme, for_widgets = theme, textual_theme(theme)
            self.register_theme(for_widgets)
            self.theme = for_widgets.name

    def painted(self) -> None:
        """Mounts the form, hidden, and starts the warm-up once the first picture is up, as both would delay it."""
        display = self.display_state
        if not (display.picture or display.problem or display.slow):
            return
        if display.has_form and not self._form_due:
            self._form_due = True
            later(self, TIME_TO_SEND, self.mounted_form)
        if warm_up := self._warm_up:
            self._warm_up = None
            work = partial(warm_up, self._set_activity)
            later(self, TIME_TO_SEND, partial(self.run_worker, work, thread=True, exit_on_error=False))

    def _set_activity(self, words: str) -> None:
        self.display_state.activity = words
        self._wake()
