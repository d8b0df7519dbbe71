"""The command line. Each command's module imports what is heavy only when the command runs."""

import gc
import os
import sys
from contextlib import suppress
from typing import NoReturn

CLOSED_PIPE, BAD_INPUT, FAULT, INTERRUPTED = 1, 2, 70, 130


def main() -> NoReturn:
    # Start-up makes many objects and no garbage; looking for it there costs a tenth of the launch.
    gc.set_threshold(200_000, 20, 20)
    try:
        status = _status_of_command()
    except KeyboardInterrupt:
        status = INTERRUPTED
    with suppress(OSError):
        sys.stderr.flush()
    # Worker threads may be inside a kernel or its compiler, and a normal exit would wait for them or crash.
    os._exit(status)


def _status_of_command() -> int:
    from djia_tui.cli.commands import app
    from djia_tui.errors import Fault, InputError, Problem

    try:
        try:
            app(prog_name="djia-tui")
        finally:
            sys.stdout.flush()
    except SystemExit as stop:
        return int(stop.code or 0)
    except BrokenPipeError:
        return CLOSED_PIPE
    except OSError as error:  # such as a full disk behind standard output
        problem: Problem = InputError(f"{error.strerror or error}.")
    except Exception as error:
        from djia_tui.runtime.faults import explained

        problem = explained(error)
    else:
        return 0
    print(f"djia-tui: {problem}", file=sys.stderr)
    return FAULT if isinstance(problem, Fault) else BAD_INPUT
