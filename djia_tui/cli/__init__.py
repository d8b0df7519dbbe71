"""The command line. Each command's module imports what is heavy only when the command runs."""

import gc
import os
import sys
from contextlib import suppress
from io import TextIOWrapper
from typing import NoReturn

from djia_tui.runtime.stopping import Stopped, leave, raise_on_signals

CLOSED_PIPE, BAD_INPUT, FAULT, INTERRUPTED = 1, 2, 70, 130


def main() -> NoReturn:
    # Start-up makes many objects and no garbage; looking for it there costs a tenth of the launch.
    gc.set_threshold(200_000, 20, 20)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # the help has characters that some locales lack
    # Figures only go to files. A notebook passes on its own backend, which Matplotlib refuses if it is not installed.
    os.environ["MPLBACKEND"] = "agg"
    try:
        raise_on_signals()
        status = status_of(sys.argv[1:])
    except Stopped as stop:
        status = -stop.number
    except KeyboardInterrupt:
        status = INTERRUPTED
    with suppress(OSError):
        sys.stderr.flush()
    leave(status)


def status_of(arguments: list[str]) -> int:
    """Runs a command, and reports what went wrong in one line."""
    from djia_tui.errors import Fault

    try:
        try:
            from djia_tui.cli.commands import app

            app(arguments, prog_name="djia-tui")
        finally:
            sys.stdout.flush()
    except SystemExit as stop:
        return int(stop.code or 0)
    except BrokenPipeError:
        return CLOSED_PIPE
    except Exception as error:
        from djia_tui.runtime.faults import explained

        problem = explained(error)
    else:
        return 0
    print(f"djia-tui: {problem}", file=sys.stderr)
    return FAULT if isinstance(problem, Fault) else BAD_INPUT
