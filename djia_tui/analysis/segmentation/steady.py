"""The rival to a change of pattern: a few steady cycles, whose beats alter the shapes though nothing changes."""

import numpy as np

from djia_tui.analysis.segmentation.profile import STAGE
from djia_tui.runtime.progress import Progress, ProgressCallback
from djia_tui.series.cycles import cycle_of

_MOST_CYCLES = 4
_NOTHING = 1e-4
_LAGS = 20
_DEVIATIONS = 4


def only_steady_cycles(values: np.ndarray, callback: ProgressCallback) -> bool:
    """Whether a few sine waves leave only white noise, or nothing. `values` are z-scores."""
    rest, rows, slope = values, np.arange(len(values)), np.linspace(-1, 1, len(values))
    for _ in range(_MOST_CYCLES):
        callback(Progress(STAGE))
        if not (cycle := cycle_of(rest)):
            break
        waves = np.array([np.cos(2 * np.pi / cycle * rows), np.sin(2 * np.pi / cycle * rows), np.ones(len(rows))])
        terms = np.vstack([waves, waves * slope])  # the second half absorbs a small error in the cycle's length
        rest = rest - np.linalg.lstsq(terms @ terms.T, terms @ rest)[0] @ terms
        largest = max(abs(rest[lag:] @ rest[:-lag]) for lag in range(1, _LAGS + 1))
        if rest.var() < _NOTHING or largest < _DEVIATIONS / np.sqrt(len(rest)) * (rest @ rest):
            return True
    return False
