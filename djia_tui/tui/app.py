"""The Textual app: it passes keys and clicks to the key table and the views, and shows what they draw."""

import asyncio
import os
import signal
import threading
import time
from collections.abc import Callable, Sequence
from inspect import isawaitable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.binding import BindingType
from textual.filter import LineFilter
from textual.message import Message
from textual.widgets import Input

from djia_tui.errors import ChoiceNeeded
from djia_tui.render.theme import Theme
from djia_tui.series.panel import Dataset
from djia_tui.series.series import Origin
from djia_tui.tui.display import Display
from djia_tui.tui.input.dispatch import dispatch
from djia_tui.tui.input.keymap import LIST_HINTS, TYPING_HINTS, Keymap
from djia_tui.tui.input.prompts import Prompts
from djia_tui.tui.jobs import FRAME_SECONDS, problem_of
from djia_tui.tui.session import Session
from djia_tui.tui.textual_internals import TrimmingApp, later
from djia_tui.tui.theme import AsciiOnly, textual_theme
from djia_tui.tui.widgets.form import Form
from djia_tui.tui.widgets.pane import Pane

TIME_TO_SEND = 0.02  # another thread writes to the terminal, and must not have to fight for the interpreter


class Finished(Message):
    """Some background work is done."""

    def can_replace(self, message: Message) -> bool:
        return isinstance(message, Finished)


class Explorer(TrimmingApp[str]):
    """Its result is the reason, if it had to give up."""

    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False  # `:` opens a Pick, which filters before the next key and not on a worker
    BINDINGS: ClassVar[list[BindingType]] = []
    AUTO_FOCUS = None
    ALLOW_SELECT = False

    def __init__(
        self,
        session: Session,
        read: Callable[[Origin], Dataset],
        dark: bool = True,
        ascii: bool = False,
        question: tuple[Origin, ChoiceNeeded] | None = None,
        warm_up: Callable[[Callable[[str], None]], None] | None = None,
    ) -> None:
        """`warm_up` runs on a thread once the first picture is up, and may say what it is doing."""
        self._ascii_filters = [AsciiOnly()] * ascii
        super().__init__(ansi_color="NO_COLOR" in os.environ or None)  # or Textual would draw in greys
        theme = Theme(dark, 0, ascii) if self.no_color else Theme.of(self.console, dark, ascii)
        self.session, self.display_state = session, Display(session, theme)
        self.prompts = Prompts(self, self.display_state, read)
        self.keymap = Keymap(self.prompts, self.toggle_form, self.perform)
        self.pane = Pane()
        self.form: Form | None = None
        self.animation_level = "none"
        self.typed: asyncio.Queue[events.Key] = asyncio.Queue()
        self._question, self._warm_up = question, warm_up
        self._form_due, self._mounting = False, asyncio.Lock()
        self._theme: Theme | None = None
        self._tick: asyncio.TimerHandle | None = None
        self._pressed_at: tuple[int, int] | None = None
        self._follow_theme()

    canvas_theme = property(lambda self: self.display_state.theme)
    playing = property(lambda self: self.display_state.playing)
    running = property(lambda self: self.session.jobs.running)

    def compose(self) -> ComposeResult:
        yield self.pane

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._ascii_filters]

    def on_mount(self) -> None:
        self.session.jobs.finished = self._wake
        self.run_worker(dispatch(self.typed, self, self.keymap, self.perform))
        if not self.is_headless:
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.exit)
        if self._question:
            self.prompts.for_choice(*self._question)
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def on_finished(self) -> None:
        self.session.jobs.finish_chores()
        self.redraw(patient=False)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            self.typed.put_nowait(event)
        else:
            await super().on_event(event)

    async def perform(self, run: Callable[[], object]) -> None:
        self.session.say("")
        self.session.touched = time.monotonic()
        try:
            if isawaitable(outcome := run()):
                await outcome
        except Exception as error:
            self.session.say(str(problem_of(error)), warns=True)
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
        if (self.session.jobs.running or display.playing) and not self._tick:
            self._tick = later(self, FRAME_SECONDS, self._on_tick)

    async def mounted_form(self) -> Form:
        async with self._mounting:
            if self.form is None:
                form = Form(self.session, self.redraw)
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

    def pop_screen(self) -> AwaitComplete:
        self._wake()  # a dialog may have changed something
        return super().pop_screen()

    def _is_on_pane(self, event: events.MouseEvent) -> bool:
        return next(iter(self.screen.get_widgets_at(int(event.screen_x), int(event.screen_y))), (None,))[0] is self.pane

    def _wake(self) -> None:
        self.post_message(Finished())

    def _on_tick(self) -> None:
        self._tick = None
        if self.display_state.playing:
            self.display_state.play_on()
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
