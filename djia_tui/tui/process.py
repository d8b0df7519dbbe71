"""The explorer as a process: leaving with its terminal, suspending, and what waits for the first picture."""

import gc
import os
import select
import signal
import sys
import termios
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from djia_tui.runtime.stopping import leave
lazy from djia_tui.embedding.umap.process import driver


def exit_on_hang_up() -> None:
    """Exits when the terminal closes. That may send no SIGHUP, and Textual's input thread would spin for ever."""

    def wait() -> None:
        terminal = select.poll()
        terminal.register(sys.stdin.fileno(), select.POLLHUP)
        if terminal.poll()[0][1] != select.POLLNVAL:  # which is how macOS says that it cannot poll a terminal
            leave(128 + signal.SIGHUP)

    threading.Thread(target=wait, name="hang-up", daemon=True).start()


def stop_until_resumed(whole_group: bool) -> None:
    """Stops until `fg`. Ctrl+z must stop the whole process group, or under `make` the shell would not take over."""
    handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
    os.kill(0 if whole_group else os.getpid(), signal.SIGTSTP)
    signal.signal(signal.SIGTSTP, handler)
    with suppress(termios.error):
        termios.tcdrain(sys.stdin.fileno())  # after `bg`, this stops us again until `fg`


def after_first_picture(say: Callable[[str], None]) -> None:
    _favour_keys()
    _warm_umap(say)


def _favour_keys() -> None:
    # A key needs the interpreter many times, and would wait Python's usual 5 ms for each.
    sys.setswitchinterval(0.0005)
    # Collections become short: small, and blind to the libraries' objects.
    gc.freeze()
    gc.set_threshold(10_000, 10, 10)


def _warm_umap(say: Callable[[str], None]) -> None:
    """Starts umap-learn and waits for it. The status line says so only if it has to compile, which is slow."""
    driver.warm_up()
    while driver.status() == "starting":
        time.sleep(0.25)
    if driver.status() == "compiling":
        say("compiling UMAP, once")
        driver.wait_ready()
        say("")
