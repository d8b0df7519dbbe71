"""Hands keys and pastes to Textual one at a time.

Over a slow link keys arrive in a bunch. Textual would send them all to the widget that has the focus now, even if the
first opens a dialog for the rest. So each waits here until the one before has been handled.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable

from textual.app import App
from textual.events import Key, Paste
from textual.message_pump import MessagePump

from djia_tui.errors import Problem

MESSAGES_IN_A_CHAIN = 3
"""The longest chain that a key starts in a widget: escape causes a Blur, which causes an Input.Blurred."""


class TypeAhead:
    def __init__(self, app: App[Problem], deliver: Callable[[Key | Paste], Awaitable[None]]) -> None:
        self._app, self._deliver = app, deliver
        self.queue: asyncio.Queue[Key | Paste] = asyncio.Queue()
        self.repeating = False
        """Whether the next key in the queue is the same as the one being handled, as when a key is held."""

    def put(self, event: Key | Paste) -> None:
        """Escape and a letter that arrive together are read as alt+letter. No key here uses alt, so they are split."""
        if isinstance(event, Key) and event.key.startswith("alt+") and event.character and event.character.isalnum():
            self.queue.put_nowait(Key("escape", None))
            event = Key(event.character, event.character)
        self.queue.put_nowait(event)

    async def run(self) -> None:
        while True:
            bunch = [await self.queue.get(), *(self.queue.get_nowait() for _ in range(self.queue.qsize()))]
            for event, following in zip(bunch, [*bunch[1:], None], strict=True):
                self.repeating = isinstance(event, Key) and isinstance(following, Key) and following.key == event.key
                await self._handle(event)
                self.queue.task_done()

    async def _handle(self, event: Key | Paste) -> None:
        focused = self._app.focused
        path = (focused or self._app.screen).ancestors_with_self
        await self._deliver(event)
        for _ in range(MESSAGES_IN_A_CHAIN if focused else 1):
            await _drain(path)
        await _drain([self._app.screen])  # a dialog that has just opened must take the focus first


async def _drain(nodes: Iterable[MessagePump]) -> None:
    """Waits for each node in turn to handle the messages that it has now. This follows a message as it bubbles up."""
    for node in nodes:
        reached = asyncio.Event()
        if node.call_later(reached.set):  # False if the node has been removed
            await reached.wait()
