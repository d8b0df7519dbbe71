"""What looks wrong in a series, as notes with their dates. Nothing is repaired here."""

from itertools import groupby, pairwise

import numpy as np

from djia_tui.series.dates import is_dated
from djia_tui.series.gaps import LONGEST_HOLIDAY, gaps_in
from djia_tui.series.notes import DatedNote, dated, summarised

_DAY = 86400
_STEADY_ROWS = 5
_NEARBY = np.r_[-10:0, 1:11]
_SPLITS = np.array([2, 3, 4, 5, 6, 7, 8, 10, 15, 20, 25, 30, 40, 50, 100, 1000, 1.5])
_FREQUENCIES = {
    "daily": (0.8, 4.5),
    "weekly": (4.5, 10),
    "monthly": (25, 36),
    "quarterly": (84, 98),
    "yearly": (355, 376),
}


def calendar_notes(dates: np.ndarray) -> list[str]:
    """Notes on long gaps and on changes of frequency."""
    if not is_dated(dates) or len(dates) < 3:
        return []
    days = np.diff(dates.view(np.int64)) if dates.dtype == "M8[D]" else None
    if days is not None and days.max() <= LONGEST_HOLIDAY and np.count_nonzero(days > 4) < 5:
        return []  # daily throughout, as nearly all of a panel's series are
    steps = _steps(dates)
    return _gap_notes(dates, steps, np.flatnonzero(gaps_in(dates))) + _frequency_notes(dates, steps)


def _steps(dates: np.ndarray) -> np.ndarray:
    """The seconds from each row to the next, or 1 where there are no dates."""
    tick = np.diff(np.array([0, 1], dates.dtype))[0]
    return np.diff(dates.view(np.int64)) * float(tick / np.timedelta64(1, "s") if is_dated(dates) else 1)


def _on(date: np.generic) -> str:
    return f"On {date}" if is_dated(date) else f"At row {date}"


def _around(steps: np.ndarray, positions: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The steps at some offsets from each position, mirrored at the ends of the series."""
    near = positions[:, None] + offsets
    near = np.where((near < 0) | (near >= len(steps)), positions[:, None] - offsets, near)
    return steps[near % len(steps)]


def jump_notes(dates: np.ndarray, values: np.ndarray) -> list[str]:
    """Notes on jumps in a price that look like a split, a slip or a change of units."""
    with np.errstate(all="ignore"):
        ratios = values[1:] / values[:-1]
        jumps = np.flatnonzero((ratios > 1.45) | (ratios < 1 / 1.45))
        if len(values) < 3 or not len(jumps):
            return []
        jumps = jumps[~gaps_in(dates)[jumps] & (ratios[jumps] > 0) & np.isfinite(ratios[jumps])]
        if (
            not 0 < len(jumps) <= max(20, len(values) / 50) or np.count_nonzero(values < 0) / len(values) > 0.01
        ):  # not a price
            return []
        moves = np.fmin(np.abs(np.log(_around(ratios, jumps, _NEARBY))), np.inf)
        factors = np.maximum(ratios[jumps], 1 / ratios[jumps])
    # A split is a round fraction amid ordinary moves; a crash comes amid other large ones.
    # A series that otherwise stands still is a rate that someone sets.
    moves.sort(axis=1)
    usual = (moves[:, 9] + moves[:, 10]) / 2  # the median
    sudden = (np.log(factors) / 15 > usual) & (usual > 0)
    three_for_two = (np.abs(factors / 1.5 - 1) < 0.02) & (moves[:, -1] < 0.06)
    jumps = jumps[sudden & ((np.abs(factors / 2 - 1) < 0.035) | (factors > 2.85) | three_for_two)]
    slips = {a for a, b in pairwise(jumps.tolist()) if b == a + 1 and abs(np.log(ratios[a : b + 1]).sum()) < 0.2}

    def note(jump: int) -> DatedNote:
        move = f"{_on(dates[jump + 1])} the value goes from {values[jump]:.6g} to {values[jump + 1]:.6g}"
        if jump in slips:
            return dated(f"{move} and then back, which looks like a slip.", dates[jump + 2])
        return dated(f"{move}, which looks like {_cause(ratios[jump])}.", dates[jump + 1])

    return summarised([note(jump) for jump in jumps.tolist() if jump - 1 not in slips], "such jumps")


def _cause(ratio: float) -> str:
    misses = np.abs(np.log(_SPLITS) - abs(np.log(ratio)))
    if misses.min() > 0.07:
        return "an unadjusted split or a change of units"
    new, old = _SPLITS[misses.argmin()].as_integer_ratio()
    return f"an unadjusted {new}-for-{old} split" if ratio < 1 else f"an unadjusted {old}-for-{new} reverse split"


def zero_notes(dates: np.ndarray, skipped: bool) -> list[str]:
    """Notes on the dates of zeros among prices, which some sources write for a missing price."""
    meaning = "was taken for" if skipped else "may stand for"
    return summarised(
        [dated(f"{_on(day)} the value is 0, which {meaning} a missing price.", day) for day in dates], "zeros"
    )


def _gap_notes(dates: np.ndarray, steps: np.ndarray, gaps: np.ndarray) -> list[str]:
    notes = [
        dated(
            f"There is a gap of {steps[gap] / _DAY:,.0f} days between {dates[gap]} and {dates[gap + 1]}.",
            dates[gap + 1],
        )
        for gap in gaps
    ]
    return summarised(notes, "long gaps")


def _frequency_notes(dates: np.ndarray, steps: np.ndarray) -> list[str]:
    starts = np.flatnonzero(np.append(True, steps[1:] != steps[:-1]))
    kinds = steps[starts]
    for low, high in _FREQUENCIES.values():
        kinds[(kinds >= low * _DAY) & (kinds < high * _DAY)] = -low
    changes = np.append(True, kinds[1:] != kinds[:-1])
    starts, kinds = starts[changes], kinds[changes]
    lengths = np.diff(starts, append=len(steps))
    steady = lengths >= _STEADY_ROWS
    eras = []
    for kind, alike in groupby(zip(kinds[steady], starts[steady], lengths[steady], strict=True), lambda run: run[0]):
        runs = list(alike)
        count, extent = sum(run[2] for run in runs), runs[-1][1] + runs[-1][2] - runs[0][1]
        # Bars of a thinly traded share fall into step for a while by chance.
        if kind < 0 or (count >= 30 and 2 * count > extent):
            eras.append((kind, runs[0][1]))
    turns = [(old, new, start) for (old, _), (new, start) in pairwise(eras) if old != new]
    notes = [
        dated(f"The rows change from {_frequency(old)} to {_frequency(new)} on {dates[start]}.", dates[start + 1])
        for old, new, start in turns
    ]
    return summarised(notes, "changes of frequency")


def _frequency(kind: float) -> str:
    """Words for a step: a number of seconds, or, if negative, the lower bound in days of one of _FREQUENCIES."""
    if kind < 0:
        return next(name for name, (low, _) in _FREQUENCIES.items() if low == -kind)
    units = (("day", _DAY), ("hour", 3600), ("minute", 60))
    unit, size = next(((unit, size) for unit, size in units if kind % size == 0), ("second", 1))
    return f"every {unit}" if kind == size else f"every {kind / size:g} {unit}s"
