"""The table of points that are compared: each one's series, first row and last row."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from djia_tui.series.basket import Basket
from djia_tui.series.calendar import Grid
from djia_tui.series.dates import shown, typed_time
from djia_tui.series.notes import notes_between
from djia_tui.series.panel import Dataset
from djia_tui.series.periods import Period, Periods
from djia_tui.series.series import Kind, Series

_OF_CHANGES = "Changes from row to row are compared, not levels: series are near when they move together."


@dataclass(frozen=True, eq=False)
class WindowSet:
    """Points are numbered series by series, and in time order within each. All series share `grid`'s rows."""

    series: Dataset
    grid: Grid
    """The time axis, with the one series' values or the basket's index."""
    periods: Periods
    normalise: str
    window: int
    """The length of a feature vector in time: rows for windows, and returns for series and states."""
    step: int
    offset: int
    """The row on which each series' first point begins."""
    per_series: int
    own_notes: tuple[str, ...] = ()
    market: str = ""
    """`keep` or `remove`, where the features are of a basket's returns."""
    ranked: bool = False
    """Whether those returns are replaced by their ranks."""
    rows_before: ClassVar[int] = 1
    """The rows that a point needs before its window: a first return needs one."""

    def __len__(self) -> int:
        return self.per_series * len(self.grids)

    @cached_property
    def key(self) -> Hashable:
        """Equal for sets with equal features."""
        span = str(self.grid.dates[0]), str(self.grid.dates[-1]), len(self.grid), self.names
        features = type(self).__name__, self.normalise, self.market, self.ranked
        return self.series.key, span, features, self.window, self.step, self.offset

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Those about dates outside the span are left out."""
        of_data = notes_between(self.series, self.grid.dates[0], self.grid.dates[-1])
        if isinstance(self.grid, Basket):  # what concerns them all comes before each series' oddities
            of_changes = self.market and any(member.kind is Kind.LEVELS for member in self.grid.members)
            return self.grid.notes + ((_OF_CHANGES,) if of_changes else ()) + self.own_notes + of_data
        return of_data + self.grid.notes + self.own_notes

    @property
    def names(self) -> tuple[str, ...]:
        """The series that `members` indexes."""
        return self.grid.names_or(self.series.name)

    @property
    def grids(self) -> tuple[Grid, ...]:
        """The rows of each of `names`."""
        return self.grid.members

    def history(self, member: int) -> Series:
        """All the rows of one of `names`, whatever the span."""
        return self.series.member(self.names[member])

    @property
    def basket(self) -> Basket:
        assert isinstance(self.grid, Basket)
        return self.grid

    @property
    def length(self) -> int:
        """The rows that a point covers."""
        return self.window + self.rows_before

    @cached_property
    def members(self) -> np.ndarray:
        """Each point's series."""
        return np.arange(len(self)) // self.per_series

    @cached_property
    def firsts(self) -> np.ndarray:
        return self.offset + np.arange(len(self)) % self.per_series * self.step

    @cached_property
    def lasts(self) -> np.ndarray:
        return self.firsts + self.length - 1

    @cached_property
    def middles(self) -> np.ndarray:
        return self.firsts + self.length // 2

    @cached_property
    def dates(self) -> np.ndarray:
        """Each point's middle on the time axis."""
        return self.grid.dates[self.middles]

    def start(self, index: int) -> str:
        return shown(self.grid.dates[self.firsts[index]])

    def end(self, index: int) -> str:
        return shown(self.grid.dates[self.lasts[index]])

    @property
    def spans(self) -> list[tuple[str, str]]:
        """`start` and `end` for each of one series' points."""
        ends = (self.grid.dates[rows[: self.per_series]].astype(str) for rows in (self.firsts, self.lasts))
        return [(shown(first), shown(last)) for first, last in zip(*ends, strict=True)]

    def name(self, index: int) -> str:
        return self.names[index // self.per_series]

    @cached_property
    def period_of(self) -> np.ndarray:
        return self.periods.holding(self.middles)

    def period(self, index: int) -> Period:
        return self.periods.items[self.period_of[index]]

    # Order in time.

    @property
    def overlap(self) -> float:
        """The overlap really used."""
        return max(0.0, 1 - self.step / self.window)

    @property
    def left_over(self) -> int:
        """The rows that are before the first point or after the last."""
        return self.offset + len(self.grid) - 1 - int(self.lasts[-1])

    @property
    def exclusion_zone(self) -> int:
        """Points i and j of one series overlap when |i − j| is less than this."""
        return -(-self.window // self.step)

    def overlapping(self, index: Any) -> np.ndarray:
        """The first index and the stop of the points that overlap one, itself included; N×2 for an array."""
        base = index // self.per_series * self.per_series
        first = np.maximum(base, index - self.exclusion_zone + 1)
        return np.stack([first, np.minimum(base + self.per_series, index + self.exclusion_zone)], axis=-1)

    @cached_property
    def followed(self) -> np.ndarray:
        """The points i for which i + 1 is the next one in time: the steps of the path."""
        return np.flatnonzero(np.diff(self.members) == 0)

    def territory(self, first: Any, last: Any) -> tuple[Any, Any]:
        """The first and last rows of a run of points, when each row belongs to the point with the nearest middle."""
        margin = self.length // 2 - self.step // 2
        start = self.firsts[first] + margin * (first % self.per_series > 0)
        final = (last + 1) % self.per_series == 0
        return start, np.where(final, self.lasts[last], self.firsts[last] + margin + self.step - 1)

    def runs(self, chosen: np.ndarray) -> np.ndarray:
        """The first and last index of each unbroken run in a mask, as K×2. No run crosses into another series."""
        table = chosen.reshape(-1, self.per_series)
        member, edge = np.nonzero(np.diff(table, prepend=False, append=False))
        return (member * self.per_series + edge).reshape(-1, 2) - [0, 1]

    # From times and names to points.

    def windows_at(self, dates: Any, member: Any = 0) -> np.ndarray:
        """For each time, the point of a series whose middle is nearest."""
        rows = np.searchsorted(self.grid.dates, np.asarray(dates).astype(self.grid.dates.dtype))
        place = (rows - self.offset - self.length // 2 + self.step // 2) // self.step
        return member * self.per_series + np.clip(place, 0, self.per_series - 1)

    def member_named(self, name: str | None) -> int:
        """The first series stands in for one that is not here."""
        return self.names.index(name) if name in self.names else 0

    def locate(self, time: str | None, name: str | None = None) -> int:
        """The point under a cursor. With no time, it is the series' last."""
        at = self.grid.dates[-1] if time is None else typed_time(time, self.grid.dates, "The cursor")
        return int(self.windows_at(at, self.member_named(name)))

    def counterparts(self, other: WindowSet) -> np.ndarray:
        """For each point here, the other set's point of the same series and time."""
        members = np.array([other.member_named(name) for name in self.names])
        return other.windows_at(self.dates, members[self.members])
