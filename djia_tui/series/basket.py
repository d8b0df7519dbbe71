"""Several series on one calendar."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Self

import numpy as np

from djia_tui.errors import InputError
from djia_tui.series.calendar import LONGEST_FILLED_GAP, Grid, rows_a_year
from djia_tui.series.correlation import FEWEST_SHARED, varies, z_scores
from djia_tui.series.dates import days_between, is_dated, rows_between, shown
from djia_tui.series.frequency import at_slowest_frequency
from djia_tui.series.market import has_market
from djia_tui.series.panel import Panel
from djia_tui.series.series import Kind, Series
from djia_tui.text import listed

LEAST_SHARED = 0.1
"""The shared span's least length, as a share of the median series'."""
QUORUM = 0.9
"""The share of the series that must have a value on a date for it to be kept."""
LEAST_OBSERVED = 0.25
"""The share of the kept dates into which a series must have a return."""
_SLACK = 10
"""The days by which a series may miss a given start or end."""
_LARGE_LAG, _LAG_ROWS = 0.2, 2000


@dataclass(frozen=True)
class Lag:
    leader: str
    follower: str
    lagged: float
    """The correlation of the follower's return with the leader's on the row before."""
    same_row: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Basket(Grid):
    """As a Grid, it is the series' equal-weighted index."""

    names: tuple[str, ...]
    grids: tuple[Grid, ...]

    @property
    def members(self) -> tuple[Grid, ...]:
        return self.grids

    @property
    def nbytes(self) -> int:
        return 3 * self.values.nbytes * (1 + len(self.grids))

    @cached_property
    def returns(self) -> np.ndarray:
        """One row a series: its log returns, or its differences where ratios mean nothing.

        A return is NaN unless the series has a value on both of its dates, and they have no hole between them.
        """
        returns = np.empty((len(self.grids), len(self) - 1))
        for row, grid in zip(returns, self.grids, strict=True):
            np.subtract(grid.levels[1:], grid.levels[:-1], out=row)
            row[self.holes[1:] | ~(grid.observed[1:] & grid.observed[:-1])] = np.nan
        return returns

    def names_or(self, name: str) -> tuple[str, ...]:
        return self.names

    def per_row(self) -> Self:
        """Its series too, since their figures share a heading."""
        return replace(self, wanders=False, grids=tuple(grid.per_row() for grid in self.grids))

    def require_returns(self, count: int) -> None:
        if count >= len(self):
            raise InputError(
                f"A window of {count:,} is longer than the shared span, which has {len(self) - 1:,} returns from "
                f"{shown(self.dates[0])} to {shown(self.dates[-1])}. Choose a shorter window.",
                "window",
            )

    def only(self, kept: Sequence[int] | np.ndarray, reason: str = "") -> Self:
        """With some of its series, on the same dates. With a `reason`, a note names the others."""
        if len(kept) == len(self.names):
            return self
        names, grids = tuple(self.names[i] for i in kept), tuple(self.grids[i] for i in kept)
        notes = _left_out(self.names, names, reason) if reason else []
        if len(names) < 2:
            raise InputError(f"Fewer than two series remain. {' '.join(notes)}")
        values, kind = _index(grids)
        return replace(self, names=names, grids=grids, values=values, kind=kind, notes=(*self.notes, *notes))

    def moving(self, returns: slice = slice(None)) -> Self:
        """Without the series that have no correlation over these returns."""
        some = self.returns[:, returns]
        moves = np.count_nonzero(~np.isnan(some), axis=1) >= min(FEWEST_SHARED, some.shape[1])
        moves &= varies(some)
        return self.only(np.flatnonzero(moves), "they never move, so have no correlation")

    @cached_property
    def interpolated(self) -> Self:
        """For cutting into windows, which need every row. Short gaps are filled as those of a lone series are."""
        if not any(grid.filled for grid in self.grids):
            return self
        rows = np.arange(len(self))
        grids = tuple(
            replace(grid, values=np.interp(rows, rows[grid.observed], grid.values[grid.observed]))
            for grid in self.grids
        )
        gaps = [np.diff(np.r_[-1, rows[grid.observed], len(self)]).max() - 1 for grid in grids]
        whole = np.flatnonzero(np.array(gaps) <= LONGEST_FILLED_GAP)
        return replace(self, grids=grids).only(whole, f"windows cannot span a gap of over {LONGEST_FILLED_GAP} rows")

    @cached_property
    def annual_scales(self) -> np.ndarray:
        """For each column of `returns`, what scales it as `annual_moves` are."""
        rate = rows_a_year(self.dates, self.holes[1:]) if self.annualised else 1
        return np.broadcast_to(np.sqrt(rate), len(self) - 1)

    @cached_property
    def has_market(self) -> bool:
        return has_market(self.returns)

    @cached_property
    def strongest_lag(self) -> Lag | None:
        """The pair with the highest lagged correlation, if that is large and beyond chance."""
        scores = np.nan_to_num(z_scores(self.returns[:, -_LAG_ROWS:])).astype(np.float32)
        scores /= np.float32(scores.shape[1] ** 0.5)
        lagged = scores[:, :-1] @ scores[:, 1:].T
        own = lagged.diagonal().copy()  # a series that trends by itself would seem to follow its like
        excess = lagged - np.maximum(own[:, None], own).clip(0)
        leader, follower = np.unravel_index(excess.argmax(), excess.shape)
        if excess[leader, follower] < max(_LARGE_LAG, 7 / scores.shape[1] ** 0.5):
            return None
        same_row = float(scores[leader] @ scores[follower])
        return Lag(self.names[leader], self.names[follower], float(lagged[leader, follower]), same_row)


def basket_of(panel: Panel, start: str | None = None, end: str | None = None) -> Basket:
    panel, resampling = at_slowest_frequency(panel, _long_enough(list(panel.members), panel.dates))
    covering = _covering(panel, start, end)
    members = _long_enough(covering, panel.dates[rows_between(panel.dates, start, end)])
    if len(members) < 2:
        raise InputError(
            f"Fewer than two of the {len(panel.members):,} series cover one span. "
            f"Together they run from {shown(panel.dates[0])} to {shown(panel.dates[-1])}; choose another start or end.",
            "start",
        )
    first, last = max(member.dates[0] for member in members), min(member.dates[-1] for member in members)
    dates = panel.dates[rows_between(panel.dates, start, end)]
    dates = dates[(dates >= first) & (dates <= last)]
    # Series from one table share their dates, so each distinct calendar is searched once.
    calendars = {id(member.dates): member.dates for member in members}
    latest = {key: np.searchsorted(own, dates, "right") - 1 for key, own in calendars.items()}
    present = {key: own[latest[key]] == dates for key, own in calendars.items()}
    kept = np.mean([present[id(member.dates)] for member in members], axis=0) >= QUORUM - 1e-9
    if kept.sum() < 3:
        raise InputError(
            f"These series have only {kept.sum()} dates in common. Check that they have one frequency and time of day."
        )
    dropped, dates = dates[~kept], dates[kept]
    latest, present = ({key: table[kept] for key, table in tables.items()} for tables in (latest, present))
    with_returns = {key: np.mean(seen[1:] & seen[:-1]) for key, seen in present.items()}
    observed = [member for member in members if with_returns[id(member.dates)] >= LEAST_OBSERVED]
    # A missing value is the last known price, which `returns` never takes for a day without change.
    grids = tuple(
        Grid(dates, member.values[latest[id(member.dates)]], present[id(member.dates)], kind=member.kind)
        for member in observed
    )
    everyone, covers, lasting, names = (
        tuple(member.name for member in each) for each in (panel.members, covering, members, observed)
    )
    notes = [
        *resampling,
        *_left_out(everyone, covers, "they do not cover the span"),
        *_left_out(covers, lasting, "they would leave too short a shared span"),
        *_left_out(lasting, names, "they have values on too few of the shared dates"),
        *_span_notes(members, first, last, start, end),
    ]
    if len(dropped):
        days = "1 date is" if len(dropped) == 1 else f"{len(dropped):,} dates are"
        notes.append(f"{days} left out, as under {QUORUM:.0%} of the series have a value then.")
    values, kind = _index(grids)
    return Basket(dates, values, np.ones(len(dates), bool), notes=tuple(notes), kind=kind, names=names, grids=grids)


def _left_out(among: Sequence[str], kept: Sequence[str], reason: str) -> list[str]:
    chosen = set(kept)
    others = [name for name in among if name not in chosen]
    return [f"Left out, as {reason}: {listed(others)}."] if others else []


def _span_notes(
    members: Sequence[Series], first: np.generic, last: np.generic, start: str | None, end: str | None
) -> list[str]:
    """Names the series that cut the others' span by more than a holiday."""
    notes = []
    if start is None and np.median([one.dates.searchsorted(first) for one in members]) > LONGEST_FILLED_GAP:
        late = listed([one.name for one in members if one.dates[0] == first], 3)
        notes.append(f"The span begins on {shown(first)}, when {late} joins. An earlier start would leave that out.")
    if end is None and np.median([np.count_nonzero(one.dates > last) for one in members]) > LONGEST_FILLED_GAP:
        early = listed([one.name for one in members if one.dates[-1] == last], 3)
        notes.append(f"The span ends on {shown(last)}, when {early} stops. A later end would leave that out.")
    return notes


def _covering(panel: Panel, start: str | None, end: str | None) -> list[Series]:
    """Those with values from `start` to `end`. Markets differ in their holidays, so a few days may be missing."""
    span = panel.dates[rows_between(panel.dates, start, end)]
    if len(span) < 2 or not (start or end):
        return list(panel.members) if len(span) > 1 else []
    step = float(np.median(days_between(span[:-1], span[1:])))
    slack = min(_SLACK * step, _SLACK + step / 2) if is_dated(span) else 0
    return [
        member
        for member in panel.members
        if days_between(span[0], member.dates[0]) <= (slack if start else days_between(span[0], span[-1]))
        and days_between(member.dates[-1], span[-1]) <= (slack if end else days_between(span[0], span[-1]))
    ]


def _long_enough(members: list[Series], span: np.ndarray) -> list[Series]:
    """Leaves out the shortest series until the span that the rest share is long enough."""
    if not members:
        return members
    firsts = np.searchsorted(span, [member.dates[0] for member in members])
    stops = np.searchsorted(span, [member.dates[-1] for member in members], "right")
    least, by_length = LEAST_SHARED * np.median(stops - firsts), np.argsort(stops - firsts, kind="stable")
    while len(by_length) and stops[by_length].min() - firsts[by_length].max() < least:
        by_length = by_length[1:]
    return [members[index] for index in np.sort(by_length)]


def _index(grids: tuple[Grid, ...]) -> tuple[np.ndarray, Kind]:
    """The geometric mean, from 100; where some series has no ratios, the mean of the values."""
    if all(grid.positive for grid in grids):
        mean = reduce(np.add, (grid.levels for grid in grids)) / len(grids)
        return 100 * np.exp(mean - mean[0]), Kind.PRICES
    return np.mean([grid.values for grid in grids], axis=0), Kind.LEVELS
