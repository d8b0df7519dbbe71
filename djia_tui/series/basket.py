"""Several series on one calendar."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from djia_tui.errors import InputError
from djia_tui.series.calendar import Grid
from djia_tui.series.dates import days_between, is_dated, rows_between, shown
from djia_tui.series.panel import Panel
from djia_tui.series.series import Kind, Series
from djia_tui.text import listed

LEAST_SHARED = 0.1
"""The shared span's least length, as a share of the median series'."""
QUORUM = 0.9
"""The share of the series that must have a value on a date for it to be kept."""
LEAST_OBSERVED = 2 / 3
"""The share of the kept dates on which a series must have a value. Carried values are returns of 0."""
_PERIODS: tuple[Callable[[np.ndarray], np.ndarray], ...] = (
    lambda dates: dates.astype("datetime64[M]").view(np.int64),
    lambda dates: (dates.astype("datetime64[D]").view(np.int64) + 3) // 7,  # from Monday
    lambda dates: dates.astype("datetime64[D]").view(np.int64),
)
_LONGEST_HOLIDAY = 10  # days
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
        """One row a series: its log returns, or its differences where ratios mean nothing; 0 across a hole."""
        returns = np.empty((len(self.grids), len(self) - 1))
        for row, grid in zip(returns, self.grids, strict=True):
            np.subtract(grid.levels[1:], grid.levels[:-1], out=row)
            row[(grid if grid.filled else self).holes[1:]] = 0
        return returns

    @cached_property
    def strongest_lag(self) -> Lag | None:
        """The pair with the highest lagged correlation, if that is large and beyond chance."""
        returns = self.returns[:, -_LAG_ROWS:]
        centred = returns - returns.mean(axis=1, keepdims=True)
        scores = (centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-300)).astype(np.float32)
        lagged = scores[:, :-1] @ scores[:, 1:].T
        own = lagged.diagonal().copy()  # a series that trends by itself would seem to follow its like
        excess = lagged - np.maximum(own[:, None], own).clip(0)
        leader, follower = np.unravel_index(excess.argmax(), excess.shape)
        if excess[leader, follower] < max(_LARGE_LAG, 7 / scores.shape[1] ** 0.5):
            return None
        same_row = float(scores[leader] @ scores[follower])
        return Lag(self.names[leader], self.names[follower], float(lagged[leader, follower]), same_row)


def basket_of(panel: Panel, start: str | None = None, end: str | None = None) -> Basket:
    panel = _on_like_stamps(panel)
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
    dates = dates[kept]
    latest, present = ({key: table[kept] for key, table in tables.items()} for tables in (latest, present))
    lasting, members = members, [one for one in members if present[id(one.dates)].mean() >= LEAST_OBSERVED]
    grids = tuple(
        Grid(dates, member.values[latest[id(member.dates)]], present[id(member.dates)], kind=member.kind)
        for member in members
    )
    notes = [
        f"Left out, as {reason}: {listed([member.name for member in among if member not in chosen])}."
        for reason, among, chosen in (
            ("they do not cover the span", panel.members, covering),
            ("they would leave too short a shared span", covering, lasting),
            ("they have values on too few of the shared dates", lasting, members),
        )
        if len(chosen) < len(among)
    ]
    if start is None and 2 * np.median([member.dates.searchsorted(first) for member in members]) > len(dates):
        last_in = listed([member.name for member in members if member.dates[0] == first], 3)
        notes.append(f"The span begins on {shown(first)}, when {last_in} joins. An earlier start would leave that out.")
    values, kind = _index(grids)
    names = tuple(member.name for member in members)
    return Basket(dates, values, np.ones(len(dates), bool), notes=tuple(notes), kind=kind, names=names, grids=grids)


def _on_like_stamps(panel: Panel) -> Panel:
    """Monthly, weekly or daily closes are matched by month, week or day, whatever stamp each source gives them."""
    if not is_dated(panel.dates):
        return panel
    for period_of in _PERIODS:
        if all(np.diff(period_of(member.dates)).all() for member in panel.members):
            periods = period_of(days := panel.dates.astype("datetime64[D]"))
            if np.diff(periods).all() and days.dtype == panel.dates.dtype:
                break
            latest = (days[np.searchsorted(periods, period_of(member.dates), "right") - 1] for member in panel.members)
            return replace(panel, members=tuple(map(_redated, panel.members, latest)))
    return panel


def _redated(series: Series, dates: np.ndarray) -> Series:
    return replace(series, dates=dates)


def _covering(panel: Panel, start: str | None, end: str | None) -> list[Series]:
    """Those with values from `start` to `end`. Markets differ in their holidays, so a few days may be missing."""
    span = panel.dates[rows_between(panel.dates, start, end)]
    if len(span) < 2 or not (start or end):
        return list(panel.members) * (len(span) > 1)
    step = float(np.median(days_between(span[:-1], span[1:])))
    slack = min(_LONGEST_HOLIDAY * step, _LONGEST_HOLIDAY + step / 2) if is_dated(span) else 0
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
