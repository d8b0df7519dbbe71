"""What the benchmarks share: a row of the report, a timer and the paper's windows."""

import time
from dataclasses import dataclass

import djia_tui as dj

SIZES = {266: (60, 0.0), 1063: (30, 0.5), 3193: (10, 0.5)}
LARGE = (10, 0.9)  # 15,961 windows


@dataclass
class Row:
    """One comparison. It meets its target when peer / ours is at least `target` and `equal_quality` holds."""

    name: str
    ours: float
    peer: float | None
    """None if it takes so long that only --full times it."""
    peer_name: str
    target: float | None
    detail: str = ""
    equal_quality: bool = True
    unit: str = "s"


def timed(function, repeats=3, warm=True):
    """The least time of a few calls, and the last call's result."""
    if warm:
        function()
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - began)
    return min(times), result


def windows(window, overlap):
    from djia_tui.analysis.pipeline import window_set
    from djia_tui.settings import Settings

    return window_set(dj.load(), Settings(window=window, overlap=overlap)).features
