"""The Textual app: it passes keys and clicks to the key table and the views, and shows what they draw."""

import asyncio
import os
import signal
import threading
from collections.abc import Callable, Sequence
from inspect import isawaitable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.filter import LineFilter
from textual.message import Message
from textual.widgets import Input

from djia_tui.errors import Problem
from djia_tui.render.theme import Theme
from djia_tui.runtime.stopping import leave_soon
from djia_tui.tui.display import Display
from djia_tui.tui.input.dispatch import dispatch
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

TIME_TO_SEND = 0.02  # another thread writes to the terminal, and must not have to fight for the interpreter


class Finished(Message):
    """Some background work is done."""

    def can_replace(self, message: Message) -> bool:
        return isinstance(message, Finished)


class Explorer(TrimmingApp[Problem]):
    """Its result is what went wrong, if it had to give up."""

    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False  # `:` opens a Pick, which filters before the next key and not on a worker
    BINDINGS: ClassVar[list[BindingType]] = []
    AUTO_FOCUS = None
    ALLOW_SELECT = False

    def __init__(
        self,
        session: Session,
        dark: bool = True,
        ascii: bool = False,
        warm_up: Callable[[Callable[[str], None]], None] | None = None,
    ) -> None:
        """`warm_up` runs on a thread once the first picture is up, and may say what it is doing."""
        self._ascii_filters = [AsciiOnly()] * ascii
        super().__init__(ansi_color="NO_COLOR" in os.environ or None)  # or Textual would draw in greys
        theme = Theme(dark, 0, ascii) if self.no_color else Theme.of(self.console, dark, ascii)
        self.session, self.display_state = session, Display(session, theme)
        self.prompts = Prompts(self, self.display_state)
        self._opener = Opener(self, self.display_state)
        self.keymap = Keymap(self.prompts, AppActions(self.toggle_form, self._opener.pick_file, self.suspend_job))
        self.pane = Pane()
        self.form: Form | None = None
        self.animation_level = "none"
        self.typed: asyncio.Queue[events.Key | events.Paste] = asyncio.Queue()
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
        self.run_worker(dispatch(self.typed, self, self.keymap, self.perform))
        if not self.is_headless:
            # Textual's own handlers leave the screen blank, and stop a program that no shell could resume.
            loop = asyncio.get_running_loop()
            loop.add_signal_handler(signal.SIGTERM, self.exit)
            if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
                loop.add_signal_handler(signal.SIGHUP, self._hang_up)
            loop.add_signal_handler(signal.SIGTSTP, self.call_later, self.suspend_job, False)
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
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
        elif isinstance(event, events.Paste):
            self.typed.put_nowait(event)
        elif event.key == "ctrl+c":  # these two do not wait their turn
            self.exit()
        elif event.key == "ctrl+z":
            self.suspend_job()
        else:
            self.typed.put_nowait(event)

    def suspend_job(self, whole_group: bool = True) -> None:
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
            self.form.display = display.has_form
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

    async def toggle_form(self) -> None:
        form = await self.mounted_form()
        if form.has_focus_within:
            form.action_leave()
        else:
            form.display = True
            form.follow(self.display_state.problem)
            form.enter()

    async def on_mouse_down(self, event: events.MouseDown) -> None:
        if self._is_on_pane(event):
            self.screen.set_focus(None)
            self._pressed_at = at = (int(event.screen_x), int(event.screen_y))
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
        """What would delay the first picture waits until it is up."""
        display = self.display_state
        if not (display.picture or display.problem or display.slow):
            return
        if display.has_form and not self._form_due:
            self._form_due = True
            later(self, TIME_TO_SEND, self.mounted_form)
        if warm_up := self._warm_up:
            self._warm_up = None
            thread = threading.Thread(target=warm_up, args=(self._set_activity,), name="warm-up", daemon=True)
            later(self, TIME_TO_SEND, thread.start)

    def _set_activity(self, words: str) -> None:
        self.display_state.activity = words
        self._wake()
