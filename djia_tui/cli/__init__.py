"""The command line. Each command's module imports what is heavy only when the command runs."""

import gc
import os
import sys
from contextlib import suppress
from typing import NoReturn

BAD_INPUT, INTERRUPTED, CLOSED_PIPE = 2, 130, 1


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
    from djia_tui.errors import OUT_OF_MEMORY, InputError

    try:
        try:
            app(prog_name="djia-tui")
        finally:
            sys.stdout.flush()
    except SystemExit as stop:
        return int(stop.code or 0)
    except BrokenPipeError:
        return CLOSED_PIPE
    except InputError as error:
        problem = str(error)
    except MemoryError:
        problem = OUT_OF_MEMORY
    except OSError as error:
        problem = f"{error.strerror or error}."
    else:
        return 0
    print(f"djia-tui: {problem}", file=sys.stderr)
    return BAD_INPUT
