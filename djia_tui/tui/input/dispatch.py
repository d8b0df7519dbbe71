"""Takes keys one at a time, for the key table or else for Textual's widgets.

Over a slow link keys come in bunches, and each must meet the screen that the last one left.
"""

import asyncio
from collections.abc import Awaitable, Callable

from textual.app import App
from textual.events import Key
from textual.widgets import Input

from djia_tui.tui.input.binding import action_for
from djia_tui.tui.input.keymap import Keymap

TURNS_FOR_WIDGETS = 100  # of the event loop: a key and its answer each bubble up one widget a turn
_FORM_KEYS = ("left", "right", "up", "down", "enter", " ", "tab", "escape")


async def dispatch(
    typed: asyncio.Queue[Key], app: App[str], keymap: Keymap, perform: Callable[[Callable[[], object]], Awaitable[None]]
) -> None:
    while True:
        event = await typed.get()
        name = event.character if event.is_printable and event.character else event.key
        for_a_widget = (
            len(app.screen_stack) > 1 or isinstance(app.focused, Input) or (app.focused and name in _FORM_KEYS)
        )
        if (name == "ctrl+c" or not for_a_widget) and (action := action_for(name, keymap.rows)):
            await perform(action.run)
        else:
            await App.on_event(app, event)
        for _ in range(TURNS_FOR_WIDGETS if app.focused else 1):
            await asyncio.sleep(0)
        typed.task_done()
