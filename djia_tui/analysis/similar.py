"""Earlier stretches that look like a given one, and what came after them."""

from dataclasses import asdict, dataclass
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np

from djia_tui.analysis.matching import best_apart, what_followed
from djia_tui.analysis.result import FORMAT
from djia_tui.analysis.similar_record import TrackRecord, track_record
from djia_tui.errors import InputError, require_one_of
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
from djia_tui.series.calendar import Grid, grid_of
from djia_tui.series.dates import days_between, rows_between, shown
from djia_tui.series.known import known_on
from djia_tui.series.notes import notes_between
from djia_tui.series.panel import Dataset, Panel
from djia_tui.series.quantity import Quantity
from djia_tui.settings import Settings
from djia_tui.text import listed
from djia_tui.windows.normalise import normalisation
from djia_tui.windows.points.windows import require_windows
from djia_tui.windows.slicing import default_window
lazy from djia_tui.distances.distance_profile import History, Query, distance_profiles

BY_SHAPE = Settings(normalise="shape", distance="euclidean")
"""The defaults of a search."""
SETTINGS_USED = ("normalise", "window", "distance", "weights", "start", "end")
CAVEAT = "This is history, not a forecast: look-alikes say little about what is next."


@dataclass(frozen=True)
class Match:
    first: int
    """Its first row in its series' grid."""
    start: str
    end: str
    distance: float
    next_return: float
    """From its last row to the end of the horizon; a difference where ratios mean nothing."""
    next_volatility: float | None
    """Over the same rows, if two of them have a move."""
    series: str


@dataclass(frozen=True)
class Outcomes:
    """What followed some stretches. `volatility` is the median."""

    count: int
    median: float
    low: float
    high: float
    share_up: float
    volatility: float | None
    coverage: float
    """The share of new outcomes that `low` to `high` should hold."""

    @classmethod
    def of(cls, changes: np.ndarray, volatilities: np.ndarray, matches: int) -> Outcomes:
        """The range has the coverage of the lowest to the highest of so many `matches`."""
        # The k-th of n values is the k / (n + 1) point. NumPy's vectorised sort is quicker than its selection.
        ordered, count = np.sort(changes), len(changes)
        ranks = (count + 1) * np.array([(matches + 1) / 2, 1, matches]) / (matches + 1)
        median, low, high = np.interp(ranks, np.arange(1, count + 1), ordered).tolist()
        known = np.sort(volatilities[np.isfinite(volatilities)])
        volatility = float(known[[(len(known) - 1) // 2, len(known) // 2]].mean()) if len(known) else None
        return cls(count, median, low, high, float(np.mean(changes > 0)), volatility, (matches - 1) / (matches + 1))


@dataclass(frozen=True, eq=False)
class Similar:
    name: str
    """The query's series."""
    settings: Settings
    grids: dict[str, Grid]
    """Of each series that was searched. None goes past the query's last day."""
    window: int
    horizon: int
    matches: tuple[Match, ...]
    typical: Outcomes
    baseline: Outcomes
    """Over every stretch that could have been a match."""
    data_notes: tuple[str, ...]
    warnings: tuple[str, ...]
    """About this search."""

    def __repr__(self) -> str:
        return f"<Similar: {len(self.matches)} stretches like {self.name} from {self.start} to {self.end}>"

    @property
    def grid(self) -> Grid:
        return self.grids[self.name]

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.data_notes, *self.warnings, CAVEAT)

    @property
    def several(self) -> bool:
        return len(self.grids) > 1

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
    def quantity(self) -> Quantity:
        return self.grid.quantity

    def levels(self, match: Match) -> np.ndarray:
        """Over a match and its horizon."""
        return self.grids[match.series].levels[match.first : match.first + self.window + self.horizon]

    def record(self, callback: ProgressCallback = no_callback) -> TrackRecord:
        """How well such matches foretold this series' volatility on earlier days. It takes many searches."""
        alone = self.name if self.several else ""
        return track_record(self.grid, self.settings, self.window, self.horizon, len(self.matches), alone, callback)

    def to_dict(self, record: TrackRecord | None = None) -> dict[str, Any]:
        """`record` is worked out unless it is given."""
        settings, change = self.settings.to_dict(), f"next_{self.quantity.keys.change}"
        return {
            "format": FORMAT,
            "settings": {name: settings[name] for name in SETTINGS_USED} | {"horizon": self.horizon},
            "series": {"name": self.name, "first": shown(self.grid.dates[0]), "last": self.end},
            "searched": list(self.grids),
            "query": {"start": self.start, "end": self.end},
            "ratios": self.quantity.logarithmic,
            "matches": [
                {"series": match.series, "start": match.start, "end": match.end, "distance": match.distance}
                | {"next_return": None, change: match.next_return, "next_volatility": match.next_volatility}
                for match in self.matches
            ],
            "typical": asdict(self.typical),
            "baseline": asdict(self.baseline),
            "record": (record or self.record()).to_dict(),
            "notes": list(self.notes),
        }


def similar_stretches(
    data: Dataset,
    settings: Settings,
    date: object = None,
    horizon: int | None = None,
    count: int = 10,
    callback: ProgressCallback = no_callback,
    query: str | None = None,
) -> Similar:
    """The stretches most like the window that ends on `date`, or on the last observed row before it.

    Of several series, the window is that of `query` or the first, and every one's history is searched.
    """
    query = data.names[0] if query is None else query
    require_one_of("query", query, data.names)
    series = known_on(data.member(query), date, settings.end)
    grid = grid_of(series, settings.start).judged()
    window = settings.window or default_window(len(grid))
    horizon = window if horizon is None else _at_least_one("horizon", horizon)
    count = _at_least_one("count", count)

    others, warnings = dict[str, Grid](), list[str]()
    if isinstance(data, Panel):
        others, warnings = _others(known_on(data, date, settings.end), query, grid, settings.start, callback)
    grids, begins = {query: grid} | others, grid.dates[max(0, len(grid) - window)]
    # A match and its horizon end before the query begins, in whichever series.
    eligible = [max(0, int(np.searchsorted(each.dates, begins)) - window - horizon + 1) for each in grids.values()]
    if window > len(grid) or not any(eligible):
        raise InputError(
            f"A query, a match and its horizon take {2 * window + horizon:,} rows, and there are {len(grid):,} up to "
            f"{shown(grid.dates[-1])}. Choose a later date, or a shorter window or horizon.",
            "window",
        )
    require_windows(grid, window, settings.normalise)
    histories = [
        History(normalisation(settings.normalise, each.kind, each.holes).of_series(each.values), starts)
        for each, starts in zip(grids.values(), eligible, strict=True)
    ]
    queries = [Query(histories[0].values[-window:], sum(eligible))]
    [distances] = distance_profiles(
        queries, histories, settings.normalise, settings.distance, settings.weights, callback
    )

    followed: list[tuple[np.ndarray, np.ndarray]] = []
    for each, starts in zip(grids.values(), eligible, strict=True):
        callback(Progress("Measuring what followed", len(followed) / len(grids)))
        followed.append(what_followed(each, window - 1, starts, horizon))
    changes, volatilities = map(np.concatenate, zip(*followed, strict=True))
    names, edges = list(grids), np.cumsum([0, *eligible])
    best = best_apart(distances, edges, window, count)

    def match(index: int) -> Match:
        member = int(np.searchsorted(edges, index, "right")) - 1
        first, volatility = index - int(edges[member]), float(volatilities[index])
        start, end = map(shown, grids[names[member]].dates[[first, first + window - 1]])
        figures = float(distances[index]), float(changes[index]), volatility if np.isfinite(volatility) else None
        return Match(first, start, end, *figures, names[member])

    matches = tuple(map(match, best))
    notes = tuple(dict.fromkeys((*notes_between(data, None, series.dates[-1]), *series.notes, *grid.notes)))
    warnings += _warnings(grids, grid, distances, matches, window, count)
    outcomes = Outcomes.of(changes[best], volatilities[best], len(best)), Outcomes.of(changes, volatilities, len(best))
    used = settings.changed(window=window)
    return Similar(query, used, grids, window, horizon, matches, *outcomes, notes, tuple(warnings))


def _others(
    panel: Panel, query: str, own: Grid, start: str | None, callback: ProgressCallback
) -> tuple[dict[str, Grid], list[str]]:
    """The other series up to the query's last day, if their windows can be set beside its own; and a warning."""

    def step(grid: Grid) -> float:
        latest = grid.dates[-100:]
        return float(np.median(days_between(latest[:-1], latest[1:])))

    grids, unlike, last = {}, [], shown(own.dates[-1])
    for index, member in enumerate(members := panel.members):
        callback(Progress("Reading the other series", index / len(members)))
        if member.name != query and len(member.dates[rows_between(member.dates, start, last)]) > 1:
            grid = grid_of(member, start, last)
            if grid.quantity is own.quantity and 0.5 < step(grid) / step(own) < 2:
                grids[member.name] = grid if own.wanders else grid.per_row()
            else:
                unlike.append(member.name)
    left_out = f"Not searched, as their frequency or kind of value is not that of {query}: {listed(unlike)}."
    return grids, [left_out] if unlike else []


def _at_least_one(name: str, value: object) -> int:
    if not (isinstance(value, Integral) and int(value) >= 1):
        raise InputError(f"{name} must be a whole number, at least 1, not {value!r}.", name)
    return int(value)


def _warnings(
    grids: dict[str, Grid], own: Grid, distances: np.ndarray, matches: tuple[Match, ...], window: int, wanted: int
) -> list[str]:
    notes = []
    if len(matches) < wanted:
        notes.append(
            f"The history before the query has room for only {len(matches)} of the {wanted} matches asked for."
        )
    if len(distances) > 1 and np.ptp(distances) <= 1e-9 * distances.max():
        notes.append("Every stretch is equally far from the query, so these matches are no better than any others.")
    spans = sorted(tuple(grids[match.series].dates[[match.first, match.first + window - 1]]) for match in matches)
    if repeats := sum(later[0] <= earlier[1] for earlier, later in pairwise(spans)):
        notes.append(
            f"Some matches share their dates, so these {len(matches)} are {len(matches) - repeats} cases in time."
        )
    if own.quantity.caveat:
        notes.append(own.quantity.caveat)
    return notes
