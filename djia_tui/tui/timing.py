"""Doing something after a delay."""

import asyncio
from collections.abc import Callable

from textual.message_pump import MessagePump


def later(pump: MessagePump, seconds: float, then: Callable[[], object]) -> asyncio.TimerHandle:
    """Textual's one-off timers skip their only tick if the process is held up just as they start."""
    return asyncio.get_running_loop().call_later(seconds, pump.call_later, then)
