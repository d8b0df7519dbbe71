"""Earlier stretches that look like a given one, and what came after them."""

from dataclasses import asdict, dataclass
from numbers import Integral
from typing import Any

import numpy as np

from djia_tui.analysis.result import FORMAT
from djia_tui.errors import InputError
from djia_tui.runtime.progress import ProgressCallback, no_callback
from djia_tui.series.as_of import as_of
from djia_tui.series.calendar import Grid, grid_of
from djia_tui.series.dates import shown
from djia_tui.series.series import Series
from djia_tui.series.summary import change_between
from djia_tui.settings import Settings
from djia_tui.windows.slicing import default_window
from djia_tui.windows.window_set import require_windows

DEFAULTS = {"normalise": "shape", "distance": "euclidean"}
SETTINGS_USED = ("normalise", "window", "distance", "weights", "start", "end")
CAVEAT = "This is history, not a forecast: look-alikes say little about what is next."


@dataclass(frozen=True)
class Match:
    first: int
    start: str
    end: str
    distance: float
    next_return: float
    """From its last row to the end of the horizon; a difference where ratios mean nothing."""


@dataclass(frozen=True)
class Outcomes:
    """What followed some stretches. `low` and `high` are the 5% and 95% points."""

    count: int
    median: float
    low: float
    high: float
    share_up: float

    @classmethod
    def of(cls, changes: np.ndarray) -> "Outcomes":
        median, low, high = np.quantile(changes, (0.5, 0.05, 0.95)).tolist()
        return cls(len(changes), median, low, high, float(np.mean(changes > 0)))


@dataclass(frozen=True, eq=False)
class Similar:
    name: str
    settings: Settings
    grid: Grid
    """It ends on the query's last day."""
    window: int
    horizon: int
    matches: tuple[Match, ...]
    typical: Outcomes
    baseline: Outcomes
    """Over every stretch that could have been a match."""
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Similar: {len(self.matches)} stretches of {self.name} like {self.start} to {self.end}>"

    @property
    def query(self) -> int:
        return len(self.grid) - self.window

    @property
    def start(self) -> str:
        return shown(self.grid.dates[self.query])

    @property
    def end(self) -> str:
        return shown(self.grid.dates[-1])

    @property
    def ratios(self) -> bool:
        return self.grid.positive

    def to_dict(self) -> dict[str, Any]:
        settings, change = self.settings.to_dict(), "next_return" if self.ratios else "next_change"
        return {
            "format": FORMAT,
            "settings": {name: settings[name] for name in SETTINGS_USED} | {"horizon": self.horizon},
            "series": {"name": self.name, "first": shown(self.grid.dates[0]), "last": self.end},
            "query": {"start": self.start, "end": self.end},
            "ratios": self.ratios,
            "matches": [
                {"start": match.start, "end": match.end, "distance": match.distance, "next_return": None}
                | {change: match.next_return}
                for match in self.matches
            ],
            "typical": asdict(self.typical),
            "baseline": asdict(self.baseline),
            "notes": [*self.notes, CAVEAT],
        }


def similar_stretches(
    series: Series,
    settings: Settings,
    date: str | None = None,
    horizon: int | None = None,
    count: int = 10,
    callback: ProgressCallback = no_callback,
) -> Similar:
    """The stretches most like the window that ends on `date`, or on the last observed row before it."""
    from djia_tui.distances.distance_profile import distances_to_last

    series = as_of(series, date, settings.end)
    grid = grid_of(series, settings.start)
    window = settings.window or default_window(len(grid))
    horizon = window if horizon is None else _at_least_one("horizon", horizon)
    count = _at_least_one("count", count)
    eligible = len(grid) - 2 * window - horizon + 1
    if eligible < 1:
        raise InputError(
            f"A query, a match and its horizon take {2 * window + horizon:,} rows, and there are {len(grid):,} up to "
            f"{shown(grid.dates[-1])}. Choose a later date, or a shorter window or horizon.",
            "window",
        )
    require_windows(grid, window, settings.normalise)
    distances = distances_to_last(
        grid.values, window, eligible, settings.normalise, settings.distance, settings.weights, callback
    )
    lasts = np.arange(eligible) + window - 1
    with np.errstate(over="ignore"):
        changes = change_between(grid, lasts, lasts + horizon)
    if not np.isfinite(changes).all():
        place = shown(grid.dates[lasts[np.isfinite(changes).argmin()]])
        raise InputError(f"The change after {place} is too large to store. Check the values there.")
    best = _best_apart(distances, window, count)
    matches = tuple(
        Match(i, shown(grid.dates[i]), shown(grid.dates[lasts[i]]), float(distances[i]), float(changes[i]))
        for i in best
    )
    notes = (*series.notes, *grid.notes, *_notes(grid, distances, len(best), count))
    outcomes = Outcomes.of(changes[best]), Outcomes.of(changes)
    return Similar(series.name, settings.changed(window=window), grid, window, horizon, matches, *outcomes, notes)


def _at_least_one(name: str, value: object) -> int:
    if not (isinstance(value, Integral) and int(value) >= 1):
        raise InputError(f"{name} must be a whole number, at least 1, not {value!r}.", name)
    return int(value)


def _best_apart(distances: np.ndarray, window: int, count: int) -> list[int]:
    """The nearest start, then the nearest that overlaps none before it, and so on. The earlier wins a tie."""
    needed = min(len(distances), count * (2 * window - 1)) - 1  # as each match rules out fewer than 2 windows of starts
    near = np.flatnonzero(distances <= np.partition(distances, needed)[needed])
    free = np.ones(len(distances), bool)
    best: list[int] = []
    for first in near[np.argsort(distances[near], kind="stable")[: needed + 1]].tolist():
        if free[first] and len(best) < count:
            best.append(first)
            free[max(0, first - window + 1) : first + window] = False
    return best


def _notes(grid: Grid, distances: np.ndarray, found: int, wanted: int) -> list[str]:
    notes = []
    if found < wanted:
        notes.append(f"The history before the query has room for only {found} of the {wanted} matches asked for.")
    if len(distances) > 1 and np.ptp(distances) <= 1e-9 * distances.max():
        notes.append("Every stretch is equally far from the query, so these matches are no better than any others.")
    if not grid.positive:
        notes.append("Values reach 0 or below, so changes are in the series' own units.")
    return notes
