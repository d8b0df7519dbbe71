"""What counts as a gap in the record. A move across one is no row's return."""

import numpy as np

from djia_tui.series.dates import days_between, is_dated

LONGEST_HOLIDAY = 15
"""In days from one row to the next. No market closes for longer."""
_TIMES_USUAL = 4


def gaps_in(dates: np.ndarray, weekdays: bool = False) -> np.ndarray:
    """For each step between rows, whether it is far longer than the steps on either side.

    Between `weekdays` the usual step is known, so any that outlasts a holiday is a gap.
    """
    if not is_dated(dates):
        return np.zeros(len(dates) - 1, bool)
    steps = days_between(dates[:-1], dates[1:])
    return _is_gap(steps, 0 if weekdays else usual_steps(steps))


def breaks_in(dates: np.ndarray) -> np.ndarray:
    """Gaps as they were known at the time, by the three steps before. The nights between sessions count too."""
    if not is_dated(dates):
        return np.zeros(len(dates) - 1, bool)
    steps = days_between(dates[:-1], dates[1:])
    earlier = np.append(np.repeat(steps[:1], 3), steps)
    a, b, c = earlier[:-3], earlier[1:-2], earlier[2:-1]
    median = np.clip(a, np.minimum(b, c), np.maximum(b, c))
    return _is_gap(steps, median) | ((median < 0.5) & (steps > _TIMES_USUAL * median))


def usual_steps(steps: np.ndarray) -> np.ndarray:
    """The longer of the steps on either side of each."""
    beside = np.concatenate([[0], steps, [0]])
    return np.maximum(beside[:-2], beside[2:]) if len(steps) > 1 else steps


def _is_gap(steps: np.ndarray, usual: np.ndarray | float) -> np.ndarray:
    return (steps > LONGEST_HOLIDAY) & (steps > _TIMES_USUAL * usual)
