"""The rows that windows are cut from: a span of a series, on a weekday grid where it is daily."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from djia_tui.errors import InputError
from djia_tui.formatting import counted
from djia_tui.series.bundled import PAPER_END, PAPER_START
from djia_tui.series.clock import YEAR, Clock, clock_of
from djia_tui.series.cycles import cycle_of, cycle_words
from djia_tui.series.dates import days_between, is_dated, rows_between, shown
from djia_tui.series.detrending import wanders
from djia_tui.series.gaps import gaps_in, usual_steps
from djia_tui.series.quantity import Quantity, quantity_of
from djia_tui.series.series import Kind, Series

LONGEST_FILLED_GAP = 10
_SESSIONS_A_YEAR = 252
_DAYS_A_ROW = {"day": (1, 1.1), "trading day": (1.1, 1.7), "week": (6.5, 7.5), "month": (28, 32), "quarter": (89, 93)}


class RowUnit(StrEnum):
    ROW = "row"
    WEEKDAY = "weekday"


@dataclass(frozen=True, eq=False)
class Grid:
    dates: np.ndarray
    values: np.ndarray
    observed: np.ndarray
    """False for the rows that were interpolated."""
    unit: RowUnit = RowUnit.ROW
    notes: tuple[str, ...] = ()
    kind: Kind = Kind.PRICES
    wanders: bool = True
    """False once `judged` has found that its moves cancel, so that a row's say nothing of a year's."""

    def __len__(self) -> int:
        return len(self.values)

    @property
    def nbytes(self) -> int:
        return 4 * self.values.nbytes

    @property
    def clock(self) -> Clock:
        return clock_of(self.dates)

    @cached_property
    def quantity(self) -> Quantity:
        return quantity_of(self.kind, self.values)

    @property
    def annualised(self) -> bool:
        """Whether its volatilities and mean changes are scaled to a year."""
        return self.clock.has_years and self.wanders

    @property
    def per(self) -> str:
        """The time that a volatility is of."""
        return "a year" if self.annualised else f"a {self.row_noun.removeprefix('trading ')}"

    def judged(self) -> Grid:
        """Annualised only if it wanders, as prices are taken to. This reads every row, so the regimes do without it."""
        return self if self.kind is Kind.PRICES or wanders(self.values[self.observed]) else self.per_row()

    def per_row(self) -> Grid:
        """With nothing annualised."""
        return replace(self, wanders=False)

    @cached_property
    def cycle(self) -> float | None:
        """Its length in rows, if there is one. It is sought only in a lone series of levels."""
        return cycle_of(self.values) if self.kind is Kind.LEVELS and len(self.members) == 1 else None

    @cached_property
    def cycle_phrase(self) -> str:
        return cycle_words(self, self.cycle) if self.cycle else ""

    def brief(self, time: str) -> str:
        return self.clock.brief(time, self.dates)

    @property
    def span_words(self) -> str:
        return self.clock.many(f"{shown(self.dates[0])[:10]} → {shown(self.dates[-1])[:10]}")

    @property
    def size_words(self) -> str:
        rows = counted(len(self), self.unit)
        return f"{rows} ({self.filled:,} filled)" if self.filled else rows

    @property
    def row_noun(self) -> str:
        """What a reader would call one row."""
        if self.dates.dtype != "datetime64[D]":
            return "row"
        days = days_between(self.dates[0], self.dates[-1]) / (len(self) - 1)
        return next((noun for noun, (least, most) in _DAYS_A_ROW.items() if least <= days <= most), "row")

    def names_or(self, name: str) -> tuple[str, ...]:
        """The names of `members`. A lone series' rows do not know its `name`."""
        return (name,)

    @property
    def interpolated(self) -> Grid:
        """With a value for every row, as windows need."""
        return self

    @property
    def members(self) -> tuple[Grid, ...]:
        """The rows of each series on this calendar."""
        return (self,)

    @property
    def filled(self) -> int:
        return len(self) - int(self.observed.sum())

    @property
    def positive(self) -> bool:
        """Whether ratios of values mean anything."""
        return self.quantity.logarithmic

    @cached_property
    def levels(self) -> np.ndarray:
        """The scale on which moves add up: logarithms where they exist."""
        return self.quantity.additive(self.values)

    @cached_property
    def holes(self) -> np.ndarray:
        """Whether each row follows a hole in the record, so that the move into it is not one row's."""
        weekdays, holes = self.unit is RowUnit.WEEKDAY, np.zeros(len(self), bool)
        rows = np.flatnonzero(self.observed | weekdays)  # a weekday grid fills only what is no hole
        holes[rows[1:]] = gaps_in(self.dates[rows], weekdays)
        return holes

    @cached_property
    def annual_moves(self) -> np.ndarray:
        """The move into each row from the last observed one, scaled to a year if the grid is `annualised`.

        NaN for the first row, filled rows, and those after a hole.
        """
        rows = np.flatnonzero(self.observed)
        moves = np.full(len(self), np.nan)
        if len(rows) > 1:
            rate = rows_a_year(self.dates[rows], self.holes[rows[1:]]) if self.annualised else 1
            with np.errstate(over="ignore"):
                moves[rows[1:]] = np.diff(self.levels[rows]) * np.sqrt(rate)
        moves[self.holes] = np.nan
        return moves


def span_of(series: Series, start: str | None, end: str | None) -> tuple[str | None, str | None]:
    """The bundled data's span is the paper's at each end that is not given, unless that would leave nothing."""
    if not series.bundled:
        return start, end
    return (
        start or (PAPER_START if end is None or end >= PAPER_START else None),
        end or (PAPER_END if start is None or start <= PAPER_END else None),
    )


def grid_of(series: Series, start: str | None = None, end: str | None = None) -> Grid:
    rows = rows_between(series.dates, start, end)
    dates, values = series.dates[rows], series.values[rows]
    if len(dates) < 2:
        raise InputError(
            f"Only {len(dates)} of the rows of {series.name} lie between start and end, and at least 2 are needed. "
            f"It runs from {shown(series.dates[0])} to {shown(series.dates[-1])}.",
            "start",
        )
    days = dates.astype("datetime64[D]")
    if is_dated(dates) and np.is_busday(days).all():
        position = np.busday_count(days[0], days)
        gaps = np.diff(position)
        if gaps.min() == 1 and 2 * np.count_nonzero(gaps == 1) >= len(gaps):
            return replace(_weekday_grid(days, values, gaps), kind=series.kind)
    return Grid(dates, values, np.ones(len(dates), bool), kind=series.kind)


def _weekday_grid(days: np.ndarray, values: np.ndarray, gaps: np.ndarray) -> Grid:
    closed_up = gaps - 1 > LONGEST_FILLED_GAP
    rows_each = np.append(np.where(closed_up, 1, gaps), 1)
    observed_rows = np.cumsum(rows_each) - rows_each
    rows = np.arange(observed_rows[-1] + 1)
    since_observed = rows - np.repeat(observed_rows, rows_each)
    notes = []
    if closed_up.any():
        longest = int(gaps.argmax())
        which = "A gap" if closed_up.sum() == 1 else f"{closed_up.sum()} long gaps, the longest"
        notes.append(f"{which} of {gaps[longest] - 1} weekdays after {days[longest]}: closed up, not filled.")
    dates = np.busday_offset(np.repeat(days, rows_each), since_observed)
    return Grid(dates, np.interp(rows, observed_rows, values), since_observed == 0, RowUnit.WEEKDAY, tuple(notes))


def rows_a_year(dates: np.ndarray, holes: np.ndarray) -> np.ndarray | float:
    """For each step between rows, the data's frequency over the year around it."""
    gaps = days_between(dates[:-1], dates[1:])
    # A hole in the record says nothing about how often the rest was observed.
    clock = np.append(0, np.cumsum(np.where(holes, usual_steps(gaps), gaps)))
    if clock[-1] < YEAR / 2 and np.median(gaps) <= 1:
        return _rows_a_trading_year(dates)
    first = np.searchsorted(clock, clock[:-1] - YEAR / 2)
    last = np.searchsorted(clock, clock[1:] + YEAR / 2, "right") - 1
    return YEAR * (last - first) / (clock[last] - clock[first])


def _rows_a_trading_year(dates: np.ndarray) -> float:
    """Rows a session times sessions a year, for a span too short to hold its share of nights and weekends."""
    days, counts = np.unique(dates.astype("datetime64[D]"), return_counts=True)
    weekdays = set((days.view(np.int64) + 3) % 7)  # Monday is 0
    days_a_week = 7 if weekdays >= {5, 6} else len(weekdays)
    whole = counts[1:-1].mean() if len(days) > 2 else counts.max()  # the first and last may be cut short
    return float(whole * (YEAR * days_a_week / 7 if days_a_week > 5 else _SESSIONS_A_YEAR))
