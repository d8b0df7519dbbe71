"""Ending the process, by a signal or otherwise, with no file half written."""

import os
import signal
import threading
from collections.abc import Callable
from typing import NoReturn
lazy from concurrent.futures import ThreadPoolExecutor

GRACE_SECONDS = 5
"""The time allowed for tidying up after a signal, and again for finishing a write that is under way."""
_SIGNALS = signal.SIGTERM, signal.SIGHUP
_writing = threading.Lock()


class Stopped(BaseException):
    """Raised on SIGTERM and SIGHUP, as KeyboardInterrupt is on SIGINT."""

    def __init__(self, number: int) -> None:
        self.number = number


def raise_on_signals() -> None:
    """Makes SIGTERM and SIGHUP raise Stopped, unless they are ignored, as under nohup."""

    def stop(number: int, _: object) -> None:
        for each in _SIGNALS:  # a closing terminal can send SIGHUP twice
            signal.signal(each, signal.SIG_IGN)
        leave_soon(number)
        raise Stopped(number)

    for number in _SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, stop)


def uninterrupted(write: Callable[[], None]) -> None:
    """Runs `write` on a thread of its own, where no signal raises anything. `leave` waits for it."""

    def locked() -> None:
        with _writing:
            write()

    with ThreadPoolExecutor(1, "write") as pool:
        pool.submit(locked).result()


def leave(status: int) -> NoReturn:
    """Ends the process. On the main thread, a negative status ends it by that signal, as its parent expects."""
    try:
        _writing.acquire(timeout=GRACE_SECONDS)
        if status < 0:
            signal.signal(-status, signal.SIG_DFL)
            signal.raise_signal(-status)
    finally:
        # Worker threads may be inside a kernel or its compiler, and a normal exit would wait for them or crash.
        os._exit(128 - status if status < 0 else status)


def leave_soon(number: int) -> None:
    """Ends the process even if tidying up after a signal gets stuck, as it can on a dead terminal."""
    timer = threading.Timer(GRACE_SECONDS, leave, [128 + number])
    timer.daemon = True
    timer.start()
