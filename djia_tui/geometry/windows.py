"""Cutting values into windows."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from djia_tui.geometry.normalise import NORMALISATIONS


def step_for(window: int, overlap: float) -> int:
    return max(1, round((1 - overlap) * window))


def window_count(length: int, window: int, step: int) -> int:
    return max(0, 1 + (length - window) // step)


def windows_of(values: np.ndarray, window: int, step: int, normalise: str = "none") -> np.ndarray:
    """One normalised window a row. The result may be a view of `values`."""
    rule = NORMALISATIONS[normalise]
    return rule.of_windows(sliding_window_view(rule.of_series(values), window)[::step])
