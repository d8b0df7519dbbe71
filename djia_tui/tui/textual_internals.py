"""Every use of Textual's private parts, and the ways round its faults."""

import asyncio
import codecs
from collections.abc import Callable
from functools import partial
from typing import Any

from rich.console import RenderableType
from textual._compositor import ChopsUpdate
from textual.app import App
from textual.message_pump import MessagePump
from textual.screen import Screen
from textual.strip import Strip
lazy from textual.drivers import linux_driver


class TrimmingApp[T](App[T]):
    """Sends the terminal only the cells that changed. Textual would resend each line from its widget's left edge."""

    def painted(self) -> None:
        """Called after each update that is sent to the terminal."""

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        super()._display(screen, _trimmed(renderable) if isinstance(renderable, ChopsUpdate) else renderable)
        if renderable:
            self.painted()


def later(pump: MessagePump, seconds: float, then: Callable[[], object]) -> asyncio.TimerHandle:
    """Like `set_timer`, which never fires if the process is held up just as the timer starts."""
    return asyncio.get_running_loop().call_later(seconds, pump.call_later, then)


def read_keys_as(encoding: str) -> None:
    """Decodes keys in the terminal's encoding. Textual assumes UTF-8, and crashes on a Latin-1 accent."""
    vars(linux_driver)["getincrementaldecoder"] = lambda _: partial(codecs.getincrementaldecoder(encoding), "replace")


def visible_lines(screen: Screen[Any]) -> list[Strip]:
    return screen._compositor.render_strips()


def _trimmed(update: ChopsUpdate) -> ChopsUpdate:
    chops: list[dict[int, Strip | None]] = [{} for _ in update.chops]
    ends: list[list[int]] = [[] for _ in update.chops]
    for y, first, stop in update.spans:
        for end, (x, strip) in zip(update.chop_ends[y], update.chops[y].items(), strict=True):
            left, right = max(x, first), min(end, stop)
            if strip is not None and left < right:
                chops[y][left] = strip.crop(left - x, right - x)
                ends[y].append(right)
    return ChopsUpdate(chops, update.spans, ends)
