"""The window for finding changes of pattern, chosen from the data."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

SHORTEST, _LONGEST = 10, 100
_RESEMBLANCE = 0.11
_SAMPLE = 400
_WINDOWS_A_CYCLE = 6


def window_for(values: np.ndarray, cycle: float | None) -> int:
    """The shortest window whose mean, deviation and range resemble the whole series' (SuSS; Ermshaus et al., 2023).

    It is lengthened to suit a slow cycle, whose rises and falls would otherwise pass for two behaviours.
    """
    whole = np.array([values.mean(), values.std(), np.ptp(values)])

    def unlikeness(window: int) -> float:
        every = sliding_window_view(values, min(window, len(values)))
        some = every[np.linspace(0, len(every) - 1, _SAMPLE).astype(int)]
        figures = np.column_stack([some.mean(1), some.std(1), np.ptp(some, axis=1)])
        return float(np.linalg.norm(figures - whole, axis=1).mean() / np.sqrt(window))

    most, windows = _RESEMBLANCE * unlikeness(1), range(SHORTEST, _LONGEST, 2)
    shortest = next((window for window in windows if unlikeness(window) <= most), _LONGEST)
    return max(shortest, round((cycle or 0) / _WINDOWS_A_CYCLE))
