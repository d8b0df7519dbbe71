"""Takes keys and pastes in turn, for the key table or else for Textual's widgets.

Over a slow link keys come in bunches, and each must meet the screen that the last one left. Only the repeats of a held
key are not drawn one by one.
"""

import asyncio
from collections.abc import Awaitable, Callable

from textual.app import App
from textual.events import Key, Paste
from textual.widgets import Input

from djia_tui.errors import Problem
from djia_tui.tui.input.binding import Run, action_for
from djia_tui.tui.input.keymap import Keymap

TURNS_FOR_WIDGETS = 100  # of the event loop: a key and its answer each bubble up one widget a turn
TURNS_FOR_KEYS = 4  # to get from the input thread to the queue
_FORM_KEYS = ("left", "right", "up", "down", "enter", " ", "tab", "escape")


async def dispatch(
    typed: asyncio.Queue[Key | Paste],
    app: App[Problem],
    keymap: Keymap,
    perform: Callable[[Run, bool], Awaitable[None]],
) -> None:
    """`perform` takes an action, and whether to draw afterwards."""
    while True:
        bunch = [await typed.get(), *(typed.get_nowait() for _ in range(typed.qsize()))]
        for event, following in zip(bunch, [*bunch[1:], None], strict=True):
            if isinstance(event, Key) and (run := _action(event, app, keymap)):
                await perform(run, not (isinstance(following, Key) and following.key == event.key))
            else:
                await App.on_event(app, event)
            for _ in range(TURNS_FOR_WIDGETS if app.focused else TURNS_FOR_KEYS):
                await asyncio.sleep(0)
            typed.task_done()


def _action(event: Key, app: App[Problem], keymap: Keymap) -> Run | None:
    """What the key table does with a key, unless the key is a widget's."""
    name = event.character if event.is_printable and event.character else event.key
    if len(app.screen_stack) > 1 or isinstance(app.focused, Input) or (app.focused and name in _FORM_KEYS):
        return None
    action = action_for(name, keymap.rows)
    return action.run if action else None
