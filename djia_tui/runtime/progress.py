"""How long work reports to whoever waits for it, and how they stop it."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

compiling = threading.Event()
"""Set while numba compiles a kernel, which it does once for an install and cannot report on."""


class Cancelled(Exception):
    """Raised by a callback that no longer wants the result."""


@dataclass(frozen=True)
class Progress:
    stage: str
    done: float | None = None
    """The share finished, where that is known."""
    frame: Callable[[], np.ndarray] | None = None
    """Gives an optimiser's points so far; valid only during the report, and free unless called."""


ProgressCallback = Callable[[Progress], None]
"""Called every few hundredths of a second, on the working thread. It raises Cancelled to stop the work."""


def no_callback(progress: Progress) -> None:
    """For work that nobody follows."""
