"""How well the matches of past queries foretold volatility, walked forward, beside recent volatility."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from djia_tui.analysis.chance.replicates import passes
from djia_tui.analysis.matching import best_apart, moving_deviations, moving_sums
from djia_tui.runtime.progress import Progress, ProgressCallback
from djia_tui.series.calendar import Grid
from djia_tui.settings import Settings
from djia_tui.windows.normalise import normalisation, standardised
lazy from djia_tui.distances.distance_profile import History, Query, distance_profiles

FEWEST_TRIES, MOST_TRIES = 20, 400
_ENOUGH_TRIES = 100
"""Old rows are left out before the tries fall below this many."""
_WARM_UP = 20
"""The windows of history that the first try has."""
_RECENT_SPANS, _SHORTEST_HORIZON = (1 / 3, 1, 4), 20
"""The rival looks back so many horizons, and takes a shorter horizon to be this many rows."""
_WORK = 1_500_000_000
"""Tries × rows × the cost of a pair: a few tenths of a second."""
_BATCH = 50
_ALONE = 8
"""How many times more a try costs when it shares its windows with no other."""
_STAGE = "Trying earlier days"


@dataclass(frozen=True)
class TrackRecord:
    """Each R² is the share of the variance of the horizon's log volatility that a forecast explained."""

    tries: int = 0
    matches_r2: float | None = None
    """Of the matches' median volatility."""
    recent_r2: float | None = None
    """Of a regression on the size of recent moves, fitted to the rows before each try."""
    scope: str = ""
    """What the tries were confined to, if they searched less than the query did."""
    untested: str = ""
    """Why there is no record."""

    @property
    def sentence(self) -> str:
        if self.untested:
            return f"Untested as a volatility forecast: {self.untested}."
        return (
            f"Volatility forecast skill in {self.tries} tries{self.scope}: "
            f"matches {self.matches_r2:z.2f}, recent moves {self.recent_r2:z.2f}."
        )

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("tries", "matches_r2", "recent_r2", "sentence")}


def track_record(
    grid: Grid, settings: Settings, window: int, horizon: int, count: int, alone: str, callback: ProgressCallback
) -> TrackRecord:
    """Scores evenly spaced queries whose horizons do not overlap. `alone` names the series, if it is one of several."""
    cost = (window + 20) * passes(settings) * (_ALONE if _scales_by_span(grid, settings) else 1)
    warm_up = (_WARM_UP + 1) * window + horizon
    needed = warm_up + (FEWEST_TRIES + 1) * horizon
    if needed > len(grid):
        return TrackRecord(untested=f"that takes {needed:,} rows")
    if needed * cost * FEWEST_TRIES > 2 * _WORK:
        return TrackRecord(untested="the window or horizon is too long")
    rows = min(len(grid), max(needed, _WORK // (_ENOUGH_TRIES * cost)))
    begin, most = len(grid) - rows, int(np.clip(_WORK // (rows * cost), FEWEST_TRIES + 1, MOST_TRIES))
    ends = np.arange(len(grid) - 1 - horizon, begin + warm_up - 1, -max(horizon, (rows - warm_up) // most))[:most][::-1]
    observed = np.flatnonzero(grid.observed)  # a filled row knows the next one
    ends = np.unique(observed[observed.searchsorted(ends, "right") - 1])

    with np.errstate(divide="ignore", invalid="ignore"):
        came, *forecasts = logs = np.log(walked_forward(grid, settings, window, horizon, count, begin, ends, callback))
    known = np.isfinite(logs).all(axis=0)
    if known.sum() < FEWEST_TRIES or np.ptp(came[known]) < 1e-9:
        return TrackRecord(untested="too few horizons to compare")
    matches, recent = (1 - float(np.mean((came - each)[known] ** 2) / came[known].var()) for each in forecasts)
    scope = (f" on {alone} alone" if alone else "") + (f" in the last {rows:,} rows" if begin else "")
    return TrackRecord(int(known.sum()), matches, recent, scope)


def walked_forward(
    grid: Grid,
    settings: Settings,
    window: int,
    horizon: int,
    count: int,
    begin: int,
    ends: np.ndarray,
    callback: ProgressCallback,
) -> np.ndarray:
    """The volatility after each of the rows `ends`, and its two forecasts from the rows between `begin` and it."""
    moves, ends = grid.annual_moves[begin:], ends - begin
    after = moving_deviations(moves[1:], horizon)
    rescales, rule = _scales_by_span(grid, settings), normalisation(settings.normalise, grid.kind, grid.holes)
    values = (grid.values if rescales else rule.of_series(grid.values))[begin:]
    by_matches: list[float] = []

    def report(_: Progress) -> None:
        callback(Progress(_STAGE, len(by_matches) / len(ends)))

    for some in np.array_split(ends, len(ends) if rescales else -(-len(ends) // _BATCH)):
        known = rule.of_series(values[: some[-1] + 1]) if rescales else values
        queries = [Query(known[end + 1 - window : end + 1], end + 2 - 2 * window - horizon) for end in some]
        searched = [History(known, queries[-1].count)]
        for found in distance_profiles(
            queries, searched, settings.normalise, settings.distance, settings.weights, report
        ):
            followed = after[np.array(best_apart(found, np.array([0, len(found)]), window, count)) + window - 1]
            by_matches.append(np.nan if np.isnan(followed).all() else float(np.nanmedian(followed)))
    return np.array([after[ends], by_matches, _by_recent(moves, after, horizon, ends)])


def _scales_by_span(grid: Grid, settings: Settings) -> bool:
    """Whether each row's value depends on later rows, so that every try must scale its own history."""
    return normalisation(settings.normalise, grid.kind).of_series is standardised


def _by_recent(moves: np.ndarray, after: np.ndarray, horizon: int, ends: np.ndarray) -> np.ndarray:
    """Regresses log volatility on the log mean size of recent moves, over three spans (after Corsi, 2009).

    The query's own volatility, unfitted, would be a straw man: on noise it loses to any average.
    """
    seen = np.isfinite(moves)
    sizes, columns = np.where(seen, np.abs(moves), 0), [np.ones(len(after))]
    with np.errstate(all="ignore"):
        for share in _RECENT_SPANS:
            span = round(share * max(horizon, _SHORTEST_HORIZON))
            total, counts = (moving_sums(np.append(np.zeros(span - 1), each), span) for each in (sizes, seen))
            columns.append(np.log(total / counts)[: len(after)])
        table = np.column_stack([*columns, np.log(after)])
        known = np.where(np.isfinite(table).all(axis=1, keepdims=True), table, 0)
        products = np.cumsum([rows.T @ rows for rows in np.split(known, ends - horizon + 1)[:-1]], axis=0)
        weights = np.linalg.pinv(products[:, :-1, :-1]) @ products[:, :-1, -1:]
        return np.exp((table[ends, :-1] * weights[..., 0]).sum(axis=1))
