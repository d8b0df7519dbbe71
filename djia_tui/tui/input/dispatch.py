"""Takes keys one at a time, for the key table or else for Textual's widgets.

Over a slow link keys come in bunches, and each must meet the screen that the last one left.
"""

import asyncio
from typing import TYPE_CHECKING

from textual.app import App
from textual.widgets import Input

from djia_tui.tui.input.binding import Action, action_for

if TYPE_CHECKING:
    from djia_tui.tui.app import Explorer

TURNS_FOR_WIDGETS = 100  # of the event loop: a key and its answer each bubble up one widget a turn
_FORM_KEYS = ("left", "right", "up", "down", "enter", " ", "tab", "escape")


async def take_keys(app: "Explorer") -> None:
    while True:
        event = await app.typed.get()
        if action := _action_for(app, event.character if event.is_printable and event.character else event.key):
            await app.perform(action.run)
        else:
            await App.on_event(app, event)
        for _ in range(TURNS_FOR_WIDGETS if app.focused else 1):
            await asyncio.sleep(0)
        app.typed.task_done()


def _action_for(app: "Explorer", name: str) -> Action | None:
    in_dialog, typing = len(app.screen_stack) > 1, isinstance(app.focused, Input)
    for_a_widget = in_dialog or typing or not app.session.opened or (app.focused and name in _FORM_KEYS)
    return None if for_a_widget and name != "ctrl+c" else action_for(name, app.rows)
