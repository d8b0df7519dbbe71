"""A series' cycle: the highest peak of its spectrum that stands clear of red noise."""

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from djia_tui.series.clock import YEAR
from djia_tui.series.dates import days_between
from djia_tui.series.detrending import detrended

if TYPE_CHECKING:
    from djia_tui.series.calendar import Grid

FEWEST_REPEATS = 4

_FEWEST_ROWS = 16
_SLACK = 0.25
"""How far a peak may be misplaced, in repeats."""
_FALSE_ALARMS = 0.005
"""The chance of a clear peak in noise, were its spectrum known. Fitting the spectrum about doubles it."""
_MOST_PEAKS = 40
_BANDS = 30
_DAYS_IN = {"year": YEAR, "month": YEAR / 12, "week": 7, "day": 1, "hour": 1 / 24, "minute": 1 / 1440}
_DAYS_IN["second"] = 1 / 86_400


def cycle_of(values: np.ndarray) -> float | None:
    """The length in rows of the strongest cycle that repeats at least four times; None if there is none.

    Give prices as logarithms (`Grid.levels`). A trend does not hide a cycle.
    """
    rows = len(values)
    if rows < _FEWEST_ROWS or not (rest := detrended(values)).any():
        return None
    padded = 2 ** int(np.ceil(np.log2(2 * rows)))
    power = np.abs(np.fft.rfft(rest * np.hanning(rows + 2)[1:-1], padded)) ** 2
    power = np.append(power, power[-2]) + 1e-12 * power.max()  # mirrored, so that a cycle of two rows is a peak too
    repeat = padded / rows  # places in `power` from one number of repeats to the next
    margin = np.log(rows / _FALSE_ALARMS)  # noise's power is exponential about its spectrum

    peaks = 1 + np.flatnonzero((power[1:-1] > power[:-2]) & (power[1:-1] >= power[2:]))
    peaks = peaks[peaks >= (FEWEST_REPEATS - _SLACK) * repeat - 0.5]
    peaks = peaks[power[peaks] > margin * _red_noise(power, repeat, peaks)]
    highest = peaks[np.argsort(-power[peaks])[:_MOST_PEAKS]]
    top = next((peak for peak in highest if _stands_out(power, repeat, peak, margin)), None)
    if top is None:
        return None
    # A train of pulses has harmonics as high as its own peak.
    strong = peaks[power[peaks] > power[top] / 2]
    multiples = np.rint(top / strong)
    top = strong[(multiples > 1) & (np.abs(top - multiples * strong) <= multiples)].min(initial=top)
    before, at, after = np.log(power[top - 1 : top + 2])
    return float(padded / (top + (before - after) / (2 * (before - 2 * at + after))))


def cycle_words(grid: Grid, cycle: float) -> str:
    """Such as "repeats about every 11 years", for a cycle of so many of the grid's rows."""
    count, unit = cycle, "row"
    if grid.clock.has_years:
        steps = days_between(grid.dates[:-1], grid.dates[1:])
        days = cycle * steps[~grid.holes[1:]].mean()
        unit = next((unit for unit, size in _DAYS_IN.items() if _suits(days / size)), "second")
        count = days / _DAYS_IN[unit]
    if abs(count - 1) < 0.05:
        return f"repeats about every {unit}"
    whole = count >= 10 or abs(count - round(count)) < 0.03 * count
    return f"repeats about every {count:,.0f} {unit}s" if whole else f"repeats about every {count:.2g} {unit}s"


def _suits(count: float) -> bool:
    """Whether a unit reads well: one of it or several, so 18 months and not 1.5 years."""
    return abs(count - 1) < 0.05 or count > 1.95


def _red_noise(power: np.ndarray, repeat: float, places: np.ndarray) -> np.ndarray:
    """The spectrum, at `places`, of the AR(1) plus white noise that fits best. A random walk is one such.

    The fit is to the medians of bands of frequency, which a peak barely moves (after Mann and Lees, 1996).
    """
    edges = np.unique(np.geomspace(1, (len(power) - 2) / repeat, _BANDS).round() * repeat).astype(int)
    bands = [power[first : stop : 1 + (stop - first) // 500] for first, stop in pairwise(edges)]
    observed, weights = np.log([np.median(band) / np.log(2) for band in bands]), np.sqrt(np.diff(edges))

    def red(at: np.ndarray, corner: np.ndarray) -> np.ndarray:
        return 1 / (corner + np.sin(np.pi / 2 * at / (len(power) - 2)) ** 2)

    lowest = (repeat / len(power)) ** 2
    corners = np.geomspace(lowest / 4, 100, 30)[:, None, None]
    whites = np.geomspace(0.01, 1 / lowest, 30)[:, None]
    misfits = observed - np.log(red(np.sqrt(edges[:-1] * edges[1:]), corners) + whites)
    scales = misfits @ weights / weights.sum()
    errors = np.abs(misfits - scales[..., None]) @ weights
    corner, white = np.unravel_index(errors.argmin(), errors.shape)
    return np.exp(scales[corner, white]) * (red(places, corners[corner, 0]) + whites[white])


def _stands_out(power: np.ndarray, repeat: float, peak: int, margin: float) -> bool:
    """Whether a peak is clear of its own flanks: a guard for noise that AR(1) fits badly, such as a moving mean."""
    lobe = round(2 * repeat)  # half the width of a pure cycle's peak
    slower = power[peak // 3 : max(0, peak - lobe) + 1]
    sides = power[peak // 2 : max(0, peak - lobe)], power[peak + lobe : 2 * peak]
    background = max((np.median(side) for side in sides if len(side) > lobe), default=0) / np.log(2)
    return bool(power[peak] > max(margin * background, slower.max(initial=0)))
