"""How many windows some rows hold, and their feature vectors."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from djia_tui.windows.normalise import Normalisation

EVERY = slice(None)
USUAL_WINDOW = 60
FEWEST_USEFUL, MOST_USEFUL = 30, 3000


def default_window(length: int) -> int:
    """The paper's 60 rows, unless that gives too few windows for a map or too many for a quick one."""
    if length > USUAL_WINDOW * MOST_USEFUL:
        return USUAL_WINDOW * -(-length // (USUAL_WINDOW * MOST_USEFUL))
    shortest = min(5, max(2, length // 12))
    return next((window for window in (USUAL_WINDOW, 30, 20, 10) if length // window >= FEWEST_USEFUL), shortest)


def step_for(window: int, overlap: float) -> int:
    return max(1, round((1 - overlap) * window))


def window_count(length: int, window: int, step: int) -> int:
    return max(0, 1 + (length - window) // step)


def windows_of(
    values: np.ndarray, window: int, step: int, offset: int, rule: Normalisation, among: slice | np.ndarray = EVERY
) -> np.ndarray:
    """One normalised window a row, the first at `offset`. The result may be a view of `values`."""
    return rule.of_windows(sliding_window_view(rule.of_series(values), window)[offset::step][among])
