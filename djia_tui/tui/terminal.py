"""Leaving when the terminal does."""

import os
import select
import signal
import sys
import threading


def exit_on_hang_up() -> None:
    """A terminal can close with no SIGHUP, and Textual's input thread would then spin for ever."""

    def wait() -> None:
        terminal = select.poll()
        terminal.register(sys.stdin.fileno(), select.POLLHUP)
        if terminal.poll()[0][1] != select.POLLNVAL:  # which is how macOS says that it cannot poll a terminal
            os._exit(128 + signal.SIGHUP)

    threading.Thread(target=wait, name="hang-up", daemon=True).start()
