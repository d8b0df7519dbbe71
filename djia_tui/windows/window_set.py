"""The table of objects that are compared: each one's series, first row, last row and feature vector."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from djia_tui.errors import InputError
from djia_tui.series.basket import Basket
from djia_tui.series.calendar import Grid
from djia_tui.series.correlation import basket_correlation, correlation_matrix, mean_of_known
from djia_tui.series.dates import shown, tick, typed_time
from djia_tui.series.panel import Dataset
from djia_tui.series.periods import Period, Periods, events_between
from djia_tui.series.series import Kind
from djia_tui.series.summary import Summary, change_between, summarise, volatility_of
from djia_tui.windows.normalise import NORMALISATIONS, normalisation
from djia_tui.windows.objects import OBJECTS, ObjectKind, Objects
from djia_tui.windows.slicing import EVERY, windows_of


def require_windows(grid: Grid, window: int, normalise: str, name: str = "") -> None:
    """Refuses a window or normalisation that these rows cannot have. `name` tells one of several series."""
    if window > len(grid):
        raise InputError(
            f"A window of {window:,} is longer than the span, which has {len(grid):,} rows. Choose a shorter window.",
            "window",
        )
    if normalisation(normalise, grid.kind).needs_positive and grid.values.min() <= 0:
        row = int(np.argmax((grid.values <= 0) & grid.observed))
        usable = ", ".join(other for other in NORMALISATIONS if not normalisation(other, grid.kind).needs_positive)
        as_levels = " Or take differences, with --kind levels." * (normalise != "log")
        raise InputError(
            f"normalise {normalise} takes logarithms, but the value{f' of {name}' * bool(name)} on "
            f"{shown(grid.dates[row])} is {grid.values[row]:g}. These would work: {usable}.{as_levels}",
            "normalise",
        )


@dataclass(frozen=True, eq=False)
class WindowSet:
    """Objects are numbered series by series, and in time order within each. All series share `grid`'s rows."""

    series: Dataset
    grid: Grid
    """The time axis, with the one series' values or the basket's index."""
    periods: Periods
    objects: Objects
    normalise: str
    window: int
    """The length of a feature vector in time: rows for windows, and returns for series and states."""
    step: int
    offset: int
    """The row on which each series' first object begins."""
    per_series: int
    own_notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return self.per_series * len(self.grids)

    @property
    def kind(self) -> ObjectKind:
        return OBJECTS[self.objects]

    @cached_property
    def key(self) -> Hashable:
        """Equal for sets with equal features."""
        span = str(self.grid.dates[0]), str(self.grid.dates[-1]), len(self.grid), self.names
        return self.series.key, span, self.objects, self.normalise, self.window, self.step, self.offset

    @property
    def notes(self) -> tuple[str, ...]:
        if isinstance(self.grid, Basket):  # what concerns them all comes before each series' oddities
            return self.grid.notes + self.own_notes + self.series.notes
        return self.series.notes + self.grid.notes + self.own_notes

    # The table.

    @property
    def names(self) -> tuple[str, ...]:
        """The series that `members` indexes. States belong to the basket as a whole."""
        several = isinstance(self.grid, Basket) and self.objects is not Objects.STATES
        return self.basket.names if several else (self.series.name,)

    @property
    def grids(self) -> tuple[Grid, ...]:
        """The rows of each of `names`."""
        return (self.grid,) if self.objects is Objects.STATES else self.grid.members

    @property
    def basket(self) -> Basket:
        assert isinstance(self.grid, Basket)
        return self.grid

    @property
    def length(self) -> int:
        """The rows that an object covers. Its first return needs the row before."""
        return self.window + (self.objects is not Objects.WINDOWS)

    @cached_property
    def members(self) -> np.ndarray:
        """Each object's series."""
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
        """Each object's middle on the time axis."""
        return self.grid.dates[self.middles]

    def start(self, index: int) -> str:
        return shown(self.grid.dates[self.firsts[index]])

    def end(self, index: int) -> str:
        return shown(self.grid.dates[self.lasts[index]])

    @property
    def spans(self) -> list[tuple[str, str]]:
        """`start` and `end` for each of one series' objects."""
        ends = (self.grid.dates[rows[: self.per_series]].astype(str) for rows in (self.firsts, self.lasts))
        return [(shown(first), shown(last)) for first, last in zip(*ends, strict=True)]

    def name(self, index: int) -> str:
        return self.names[index // self.per_series]

    def label(self, index: int) -> str:
        """What tells an object from the others: its series' name, its first date, or both."""
        if self.objects is Objects.SERIES:
            return self.name(index)
        return f"{self.name(index)} " * (len(self.names) > 1) + self.start(index)

    # Features.

    @property
    def width(self) -> int:
        """The length of a feature vector."""
        count = len(self.grid.members)
        return count * (count - 1) // 2 if self.objects is Objects.STATES else self.window

    @property
    def features(self) -> np.ndarray:
        """N×`width`. Not kept, as heavy overlap makes them large and they are quick to cut."""
        if self.objects is Objects.WINDOWS:
            parts = [self.features_of(grid.values, member) for member, grid in enumerate(self.grids)]
            features = np.ascontiguousarray(parts[0]) if len(parts) == 1 else np.concatenate(parts)
        else:
            features = self.features_of_returns(self.basket.returns)
        features.flags.writeable = False
        return features

    def features_of(self, values: np.ndarray, member: int = 0, among: slice | np.ndarray = EVERY) -> np.ndarray:
        """The windows that one series would have with other values, such as a surrogate's."""
        rule = normalisation(self.normalise, self.grids[member].kind, self.grids[member].holes)
        return windows_of(values, self.window, self.step, self.offset, rule, among)

    def features_of_returns(self, returns: np.ndarray, among: slice | np.ndarray = EVERY) -> np.ndarray:
        """The series or the states that a basket would have with these returns."""
        if self.objects is Objects.SERIES:
            return returns[:, self.offset : self.offset + self.window].copy()
        firsts = self.firsts[among]
        features, upper = np.empty((len(firsts), self.width)), ~np.tri(len(returns), dtype=bool)
        for row, first in zip(features, firsts, strict=True):
            row[:] = correlation_matrix(returns[:, first : first + self.window])[upper]
        return features

    def correlations(self, index: int) -> np.ndarray:
        """The correlation matrix of the basket's returns over one object's rows."""
        return correlation_matrix(self.basket.returns[:, self.firsts[index] : self.lasts[index]])

    # Order in time.

    @property
    def timed(self) -> bool:
        """Whether objects follow one another in time. Series do not."""
        return self.objects is not Objects.SERIES

    @property
    def overlap(self) -> float:
        """The overlap really used."""
        return max(0.0, 1 - self.step / self.window)

    @property
    def left_over(self) -> int:
        """The rows that are before the first object or after the last."""
        return self.offset + len(self.grid) - 1 - int(self.lasts[-1])

    @property
    def exclusion_zone(self) -> int:
        """Objects i and j of one series overlap when |i − j| is less than this."""
        return -(-self.window // self.step)

    def overlapping(self, index: Any) -> np.ndarray:
        """The first index and the stop of the objects that overlap one, itself included; N×2 for an array."""
        base = index // self.per_series * self.per_series
        first = np.maximum(base, index - self.exclusion_zone + 1)
        return np.stack([first, np.minimum(base + self.per_series, index + self.exclusion_zone)], axis=-1)

    @cached_property
    def followed(self) -> np.ndarray:
        """The objects i for which i + 1 is the next one in time: the steps of the path."""
        return np.flatnonzero(np.diff(self.members) == 0)

    def territory(self, first: Any, last: Any) -> tuple[Any, Any]:
        """The first and last rows of a run of objects, when each row belongs to the object with the nearest middle."""
        margin = self.length // 2 - self.step // 2
        start = self.firsts[first] + margin * (first % self.per_series > 0)
        final = (last + 1) % self.per_series == 0
        return start, np.where(final, self.lasts[last], self.firsts[last] + margin + self.step - 1)

    def runs(self, chosen: np.ndarray) -> np.ndarray:
        """The first and last index of each unbroken run in a mask, as K×2. No run crosses into another series."""
        table = chosen.reshape(-1, self.per_series)
        member, edge = np.nonzero(np.diff(table, prepend=False, append=False))
        return (member * self.per_series + edge).reshape(-1, 2) - [0, 1]

    def thinned(self, most: int) -> Self:
        """An evenly spaced sample of about `most` objects or fewer, which keeps each series' last."""
        every = -(-len(self) // most)
        if every == 1 or not self.timed:
            return self
        count, spare = divmod(self.per_series - 1, every)
        note = f"This shows one {self.kind.noun} in {every:,}, evenly spaced, as all {len(self):,} would not fit."
        offset, notes = self.offset + spare * self.step, (*self.own_notes, note)
        return replace(self, step=self.step * every, offset=offset, per_series=count + 1, own_notes=notes)

    # From times and names to objects.

    def windows_at(self, dates: Any, member: Any = 0) -> np.ndarray:
        """For each time, the object of a series whose middle is nearest."""
        rows = np.searchsorted(self.grid.dates, np.asarray(dates).astype(self.grid.dates.dtype))
        place = (rows - self.offset - self.length // 2 + self.step // 2) // self.step
        return member * self.per_series + np.clip(place, 0, self.per_series - 1)

    def member_named(self, name: str | None) -> int:
        """The first series stands in for one that is not here."""
        return self.names.index(name) if name in self.names else 0

    def locate(self, time: str | None, name: str | None = None) -> int:
        """The object under a cursor. With no time, it is the series' last."""
        at = self.grid.dates[-1] if time is None else typed_time(time, self.grid.dates, "The cursor")
        return int(self.windows_at(at, self.member_named(name)))

    def counterparts(self, other: "WindowSet") -> np.ndarray:
        """For each object here, the other set's object of the same series and time."""
        members = np.array([other.member_named(name) for name in self.names])
        return other.windows_at(self.dates, members[self.members])

    # What happened in them.

    @cached_property
    def reported(self) -> tuple[Grid, ...]:
        """`grids` for summaries, which share a heading: if any series has no ratios, all go by their own units."""
        return self.grids if self.grid.positive else tuple(replace(grid, kind=Kind.LEVELS) for grid in self.grids)

    @cached_property
    def changes(self) -> np.ndarray:
        firsts, lasts = self.firsts[: self.per_series], self.lasts[: self.per_series]
        return np.concatenate([change_between(grid, firsts, lasts) for grid in self.reported])

    @cached_property
    def volatilities(self) -> np.ndarray:
        moves = (
            sliding_window_view(grid.annual_moves, self.length)[self.offset :: self.step] for grid in self.reported
        )
        pieces = -(-self.per_series * self.length // 2**20)  # so that no temporary is large
        blocks = (block for table in moves for block in np.array_split(table[: self.per_series, 1:], pieces))
        return np.concatenate([volatility_of(block) for block in blocks])

    @cached_property
    def mean_correlations(self) -> np.ndarray:
        """A state's mean correlation, or a series' mean correlation with the others."""
        if self.objects is Objects.STATES:
            return np.array([basket_correlation(self.basket.returns[:, at : at + self.window]) for at in self.firsts])
        return mean_of_known(np.where(np.eye(len(self), dtype=bool), np.nan, self.correlations(0)), axis=1)

    def summary(self, index: int) -> Summary:
        return summarise(self.reported[index // self.per_series], int(self.firsts[index]), int(self.lasts[index]))

    @cached_property
    def period_of(self) -> np.ndarray:
        return self.periods.holding(self.middles)

    def period(self, index: int) -> Period:
        return self.periods.items[self.period_of[index]]

    @cached_property
    def period_summaries(self) -> list[Summary]:
        return [summarise(self.grid, period.first, period.last) for period in self.periods.items]

    @cached_property
    def period_sizes(self) -> np.ndarray:
        return np.bincount(self.period_of, minlength=len(self.periods.items))

    def events(self, first: int, last: int) -> list[tuple[str, str]]:
        """The events on rows `first` to `last`; one on a day with no row counts for the row before."""
        dates = self.grid.dates
        end = dates[last + 1] - tick(dates[last]) if last + 1 < len(dates) else dates[last]
        return events_between(self.series, dates[first], end)

    def period_events(self, period: Period) -> list[tuple[str, str]]:
        return self.events(period.first, period.last - (period is not self.periods.items[-1]))

    def period_records(self) -> list[dict[str, Any]]:
        return [
            {"name": period.name, "letter": period.letter, "windows": int(size)}
            | summary.to_dict()
            | {"events": [{"date": date, "event": event} for date, event in self.period_events(period)]}
            for period, size, summary in zip(self.periods.items, self.period_sizes, self.period_summaries, strict=True)
        ]
