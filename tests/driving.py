"""Driving the explorer with Textual's Pilot."""

import asyncio
import functools
from contextlib import asynccontextmanager
from types import SimpleNamespace

from textual import events
from textual.keys import _character_to_key

import djia_tui as dj
from djia_tui.render.terminal.parts.ascii import to_ascii
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.theme import Theme, from_rich
from djia_tui.render.view_state import ViewState
from djia_tui.settings import Settings
from djia_tui.tui.app import Explorer
from djia_tui.tui.display import Display
from djia_tui.tui.input.binding import action_for
from djia_tui.tui.input.keymap import AppActions, Keymap
from djia_tui.tui.input.prompts import Prompts
from djia_tui.tui.session import Session
from djia_tui.tui.textual_internals import visible_lines

SMALL = (80, 24)
"""Quicker, as it has no form and less to paint."""


def in_loop(test):
    return functools.wraps(test)(lambda *arguments, **named: asyncio.run(test(*arguments, **named)))


def panel_of(canvas, title):
    """The inside of the frame whose top border has this title."""
    lines = str(canvas).splitlines()
    top = next(y for y, line in enumerate(lines) if "╭" in line.partition(title)[0] and title in line)
    left = lines[top].rindex("╭", 0, lines[top].index(title))
    right = lines[top].index("╮", left)
    bottom = next(y for y in range(top, len(lines)) if lines[y][left] in "├╰")
    inside = Canvas(right - left - 1, bottom - top - 1)
    inside.characters[:] = canvas.characters[top + 1 : bottom, left + 1 : right]
    inside.styles[:] = canvas.styles[top + 1 : bottom, left + 1 : right]
    return inside


def _event(key):
    return events.Key(_character_to_key(key), key) if len(key) == 1 else events.Key(key, None)


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app, self.session = pilot, pilot.app, pilot.app.session
        self.display, self.keymap = pilot.app.display_state, pilot.app.keymap

    @property
    def view(self):
        return self.session.view

    @property
    def canvas(self):
        """All that is on screen, the form and dialogs included."""
        canvas = Canvas(*self.app.size)
        for y, strip in enumerate(visible_lines(self.app.screen)):
            canvas.line(0, y, [(segment.text, from_rich(segment.style)) for segment in strip])
        return canvas

    @property
    def text(self):
        return str(self.canvas)

    @property
    def refusal(self):
        """What an open prompt says is wrong."""
        return self.app.screen.query_one(".error").content.plain

    def post(self, *keys):
        """Sends keys all at once, as they come over a slow link."""
        for key in keys:
            self.app.post_message(_event(key))

    async def bunch(self, *keys):
        self.post(*keys)
        await self.pilot.pause(0)
        await self.app.type_ahead.queue.join()
        await self.settle()

    async def send(self, *keys):
        """Presses keys in turn, without waiting for the work that they start. Only the last screen is painted."""
        with self.app.batch_update():
            for key in keys:
                if self.app.return_code is None:
                    await self.app.on_event(_event(key))
                    await asyncio.wait_for(self.app.type_ahead.queue.join(), 120)
        await self.pilot.pause(0)

    async def press(self, *keys):
        await self.send(*keys)
        await self.settle()

    async def export(self, folder):
        """Exports with `e`, and gives the folder."""
        await self.press("e", *str(folder), "enter")
        assert "Wrote" in self.text, self.text
        return folder

    async def settle(self):
        quiet = 0
        while quiet < 3 and self.app.return_code is None:
            if self.session.opened and self.display.has_form:
                await self.app.mounted_form()
            await self.pilot.pause(0)
            running = self.session.running
            quiet = 0 if running else quiet + 1
            for task in running[:1]:
                assert await asyncio.to_thread(task.done.wait, 300)


@asynccontextmanager
async def explorer(series=None, size=(160, 45), theme=None, view=None, origin=None, **settings):
    session = Session(view or ViewState(Settings(**settings)))
    if origin:
        session.start_opening(origin)
    else:
        session.open(series or dj.load())
    theme = theme or Theme()
    app = Explorer(session, theme.dark, theme.ascii)
    app.display_state.theme = theme
    try:
        async with app.run_test(size=size) as pilot:
            driver = Driver(pilot)
            await driver.settle()
            yield driver
    finally:
        session.jobs.clear()


class Bare:
    """The key table and the display with no Textual app, which is far quicker. It cannot open a dialog."""

    def __init__(self, data, theme=None, tab="map", size=(160, 45), **options):
        self.session = Session(ViewState(Settings.of(data, **options), tab))
        self.session.open(data)
        self.view, self.display = self.session.view, Display(self.session, theme or Theme())
        self.keymap = Keymap(Prompts(SimpleNamespace(exit=None), self.display), AppActions(None, None, None, None))
        self.resize(*size)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.session.jobs.clear()

    @property
    def text(self):
        return to_ascii(str(self._screen)) if self.display.theme.ascii else str(self._screen)

    def resize(self, width, height):
        self.display.width, self.display.height = width, height
        self.redraw()

    def press(self, *keys):
        for key in keys:
            self.display.note_key()
            if action := action_for(key, self.keymap.rows):
                self.display.attempt(action.run)
            self.redraw()

    def redraw(self):
        """Draws until the picture lacks nothing."""
        while True:
            self._screen = self.display.draw(self.keymap.hints, patient=True)
            if not self.session.jobs.lacking:
                return
            assert self.session.jobs.lacking[0].done.wait(300)
