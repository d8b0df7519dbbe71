"""From any exception to what the user is told. A bug's traceback goes to a log file."""

import errno
import os
import sys
import time
import traceback
from pathlib import Path

lazy import platformdirs

from djia_tui import __version__
from djia_tui.errors import OUT_OF_MEMORY, Fault, InputError, Problem
from djia_tui.text import printable

_SHORTAGES = errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EMFILE, errno.ENFILE, errno.ENOMEM
"""Errors of the machine, such as a full disk. They can occur anywhere, and are not bugs."""
LOG_BYTES = 250_000
"""A log larger than this is renamed to faults.log.1, replacing the previous one."""


def explained(error: BaseException) -> Problem:
    """An InputError for what the user can put right; otherwise a Fault, whose message names the log."""
    if isinstance(error, Problem):
        return error.with_traceback(None)  # its frames may hold large arrays
    if isinstance(error, MemoryError):
        return InputError(OUT_OF_MEMORY)
    if isinstance(error, OSError) and error.errno in _SHORTAGES:
        return InputError(f"{error.strerror}.")
    cause = traceback.format_exception_only(error)[0].strip()
    try:
        where = f"The details are in {_logged(error)}."
    except OSError as refusal:
        where = f"Its details could not be logged: {refusal.strerror}."
    return Fault(printable(f"This is a fault in djia-tui, not in your input ({cause:.200}). {where}"))


def log_path() -> Path:
    return platformdirs.user_log_path("djia-tui") / "faults.log"


def _logged(error: BaseException) -> Path:
    path = log_path()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if path.exists() and path.stat().st_size > LOG_BYTES:
        path.replace(path.with_suffix(".log.1"))
    heading = f"{time.strftime('%Y-%m-%d %H:%M:%S')} djia-tui {__version__}, Python {sys.version.split()[0]}"
    details = "".join(traceback.format_exception(error))[-LOG_BYTES:]
    # Tracebacks may quote the user's data, so only they may read the file.
    with open(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "ab") as file:
        file.write(f"{heading}\n{details}\n".encode(errors="backslashreplace"))
    return path
