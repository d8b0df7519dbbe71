"""What every kind of point knows about itself. Views ask these, and never which kind they have."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Protocol, Self

import numpy as np

from djia_tui.errors import InputError
from djia_tui.formatting import counted, measure
from djia_tui.series.basket import Basket
from djia_tui.series.calendar import Grid
from djia_tui.series.correlation import correlation_matrix
from djia_tui.series.dates import shown
from djia_tui.series.events import Event, sharpest_event
from djia_tui.series.panel import Dataset
from djia_tui.series.periods import Periods
from djia_tui.windows.points.kind import PointKind
from djia_tui.windows.slicing import (
    USUAL_WINDOW,
    Align,
    alignment,
    default_window,
    step_for,
    suited_window,
    window_count,
)
from djia_tui.windows.statistics import PointStatistics
from djia_tui.windows.window_set import WindowSet

if TYPE_CHECKING:
    from djia_tui.settings import Settings


class Shuffler(Protocol):
    """Makes numbered copies of a span with its moves in another order."""

    def on_grid(self, number: int) -> list[np.ndarray]: ...
    def returns(self, number: int) -> np.ndarray: ...


class PointSet(WindowSet, ABC):
    """The table of one kind of point, with its features and words. The defaults suit stretches of time."""

    kind: ClassVar[PointKind]
    whose_figures: ClassVar[str] = ""
    """Follows "return" where that is not the point's own."""

    # Cutting.

    @classmethod
    @abstractmethod
    def cut(cls, data: Dataset, grid: Grid, periods: Periods, settings: Settings) -> Self:
        """Raises InputError where the settings do not suit the rows."""

    @classmethod
    def _tiled(cls, data: Dataset, grid: Grid, periods: Periods, settings: Settings) -> Self:
        """One after another, over the whole span."""
        rows = len(grid) - cls.rows_before
        window, notes = settings.window or default_window(rows), []
        if settings.window is None and grid.cycle and suited_window(grid) != window:
            window = suited_window(grid)
            cycles = counted(round(window / grid.cycle), "cycle")
            notes.append(f"The series {grid.cycle_phrase}, so the window is {cycles}: {window:,} rows.")
        elif not settings.window and window != USUAL_WINDOW:
            size = "short" if window < USUAL_WINDOW else "long"
            notes.append(f"The series is {size} ({len(grid):,} rows), so the window is {window}, not {USUAL_WINDOW}.")
        step = step_for(window, settings.overlap)
        offset = (rows - window) % step if alignment(data, grid, settings.align) is Align.END else 0
        normalise = settings.normalise if settings.applies("normalise") else ""
        return cls(data, grid, periods, normalise, window, step, offset, window_count(rows, window, step), tuple(notes))

    @classmethod
    def _basket_in(cls, data: Dataset, grid: Grid) -> Basket:
        if not isinstance(grid, Basket):
            raise InputError(
                f"objects {cls.kind.title} needs several series, and {data.name} is one. Name several files, "
                "use --column all, or try --sample currencies.",
                "objects",
            )
        return grid

    def window_setting(self, given: int | None) -> int | None:
        """The value of the `window` setting that would cut these again."""
        return self.window

    def thinned(self, most: int) -> Self:
        """An evenly spaced sample of about `most` points or fewer, which keeps each series' last."""
        if (every := -(-len(self) // most)) == 1:
            return self
        count, spare = divmod(self.per_series - 1, every)
        note = f"This shows one {self.kind.noun} in {every:,}, evenly spaced, as all {len(self):,} would not fit."
        offset, notes = self.offset + spare * self.step, (*self.own_notes, note)
        return replace(self, step=self.step * every, offset=offset, per_series=count + 1, own_notes=notes)

    # Features.

    def width_for(self, window: int) -> int:
        """The length of a feature vector."""
        return window

    @property
    def width(self) -> int:
        return self.width_for(self.window)

    @property
    def feature_work(self) -> int:
        """The cost of making one feature vector, in elements compared."""
        return 0

    @property
    def features(self) -> np.ndarray:
        """N×`width`. Not kept, as heavy overlap makes them large and they are quick to cut."""
        features = self.features_from(self.source)
        features.flags.writeable = False
        return features

    @property
    def source(self) -> Sequence[np.ndarray] | np.ndarray:
        """What the features are cut from, with a row for each series."""
        return self.basket.returns

    def surrogate(self, shuffler: Shuffler, number: int) -> Sequence[np.ndarray] | np.ndarray:
        """`source` with its moves in another order."""
        return shuffler.returns(number)

    @abstractmethod
    def features_from(
        self, source: Sequence[np.ndarray] | np.ndarray, among: Sequence[np.ndarray] | None = None
    ) -> np.ndarray:
        """`among` has, for each of `names`, the places in time to cut; by default, all."""

    @property
    def for_unusual(self) -> Self:
        """The points among which the unusual ones are sought."""
        return self

    def formula(self, distance: str) -> str:
        """The distance to take between the features. Ranks that have lost the market must not be ranked again."""
        return "correlation" if self.ranked else distance

    # Figures.

    @cached_property
    def stats(self) -> PointStatistics:
        return PointStatistics(self)

    def correlations(self, index: int) -> np.ndarray:
        """The correlation matrix of the basket's returns over one point's rows."""
        return correlation_matrix(self.basket.returns[:, self.firsts[index] : self.lasts[index]])

    @property
    def mean_correlations(self) -> np.ndarray | None:
        """One for each point, where that means anything."""
        return None

    @property
    def correlation_limits(self) -> tuple[float, float] | None:
        """A fixed colour scale for `mean_correlations`. None lets the values set it."""
        return None

    def correlation_within(self, points: np.ndarray) -> float | None:
        """The mean correlation of a cluster or a selection."""
        return None

    def own_matrix(self, index: int) -> np.ndarray | None:
        """What to draw of one point in place of its series' path."""
        return None

    def facts(self, index: int) -> dict[str, str]:
        """Its figures beyond the return and the volatility, by label."""
        return {}

    def main_fact(self, index: int) -> str:
        """What to say in place of its return, where there is room for one figure."""
        return ""

    def closeness(self, index: int, other: int, distance: float) -> str:
        """The figure to list beside a neighbour."""
        return measure(distance)

    def returns_at(self, time: str | None, index: int) -> tuple[int, int] | None:
        """The start and stop of the basket's returns that a point has at `time`, if it is about correlations."""
        return None

    @property
    def market_words(self) -> list[str]:
        return ["market taken out"] if self.market == "remove" else []

    # Place in time.

    @property
    def anchors(self) -> np.ndarray:
        """The row at which each point is marked on a time line."""
        return self.middles

    @property
    def shared_rows(self) -> tuple[int, int] | None:
        """The first and last row, where all points have the same."""
        return None

    def period_at(self, index: int) -> int | None:
        return int(self.period_of[index])

    def line(self, member: int) -> tuple[str, Grid]:
        """The series to draw under the points of one of `names`, and what to call it among several."""
        return self.names[member] if len(self.names) > 1 else "equal-weighted", self.grids[member]

    def series_title(self, member: int) -> str:
        return self.names[member]

    def peers(self, index: int) -> range:
        """The point of the same date in each series, where there are several."""
        return range(index % self.per_series, len(self), self.per_series) if len(self.names) > 1 else range(0)

    def pairs_with(self, other: PointSet) -> bool:
        """Whether `counterparts` means anything between the two."""
        return other.kind.in_time and self.grid.clock is other.grid.clock

    def counterpart(self, index: int, other: PointSet) -> int | None:
        """The other set's point of the same series and time, if it has one."""
        time, times = self.dates[index], other.grid.dates
        if not (self.pairs_with(other) and times[0] <= time <= times[-1]):
            return None
        return int(other.windows_at(time, other.member_named(self.name(index))))

    def event_in(self, index: int) -> Event | None:
        return sharpest_event(self.series, self.grid, int(self.firsts[index]), int(self.lasts[index]))

    # Words.

    @property
    def usual_colouring(self) -> str:
        return "correlation"

    def _named(self, index: int, words: str) -> str:
        return f"{self.name(index)} {words}" if len(self.names) > 1 else words

    def label(self, index: int) -> str:
        """What tells a point from the others."""
        return self._named(index, self.start(index))

    def long_label(self, index: int) -> str:
        return f"{self.label(index)} → {self.end(index)}"

    def when(self, index: int) -> str:
        """A rough label, by the point's event if it has one."""
        event, grid = self.event_in(index), self.grid
        time = event.date if event else shown(self.dates[index])
        return self._named(index, grid.clock.one(grid.brief(time)))

    def happening(self, index: int) -> str:
        event = self.event_in(index)
        return f"{self.when(index)} {event.name}" if event else self.when(index)

    def dates_of(self, index: int) -> str:
        start, end = self.start(index), self.end(index)
        same_day = len(end) > 10 and start[:10] == end[:10]
        return self.grid.clock.many(f"{start} → {end[11:] if same_day else end}")

    def title(self, index: int) -> str:
        return self._named(index, self.dates_of(index))

    def headings(self, index: int) -> tuple[str, str]:
        """Of a box about one point: what stands on its frame, and what on its first line."""
        return self.dates_of(index), self.name(index) if len(self.names) > 1 else ""

    @property
    def map_names(self) -> Sequence[str]:
        """One for each point, if a map should name them all."""
        return ()

    @property
    def branch_heading(self) -> str:
        return f"{self.grid.clock.noun}s"

    def branch_phrases(self, leaves: np.ndarray, width: int) -> Iterable[str]:
        """Ever shorter words for a tree's branch. Only an unbroken run gets an arrow between its dates."""
        leaves, grid = np.sort(leaves), self.grid
        start, end = self.start(leaves[self.firsts[leaves].argmin()]), self.end(leaves[self.lasts[leaves].argmax()])
        within = grid.clock.within(start, end, grid.dates)
        if (members := len(np.unique(self.members[leaves]))) > 1:
            return [f"{members:,} series {within}"]
        if (episodes := 1 + np.count_nonzero(np.diff(leaves) > 1)) > 1:
            return [self._named(leaves[0], f"{episodes:,} episodes {within}")]
        spans = f"{start} → {end}", f"{grid.brief(start)} → {grid.brief(end)}"
        return [self._named(leaves[0], span) for span in spans]

    @property
    def span_phrases(self) -> list[str]:
        """What the points are, the most important first."""
        several = [f"{len(self.grid.members):,} series"] if len(self.grid.members) > 1 else []
        points = f"{counted(len(self), self.kind.noun)} of {counted(self.window, self.grid.row_noun)}"
        cycle = [self.grid.cycle_phrase] if self.grid.cycle else []
        overlap = [f"overlap {round(self.overlap, 3):g}"] if self.overlap else []
        return [self.grid.span_words, points, *several, *cycle, *self.market_words, *overlap]

    @property
    def row_phrases(self) -> list[str]:
        """The bookkeeping that `span_phrases` leaves out."""
        return [*([] if self.overlap else ["overlap 0"]), self.grid.size_words, f"{self.left_over:,} left over"]

    @property
    def count_sentence(self) -> str:
        """For a caption."""
        periods = f"{counted(len(self.periods.items), 'period')} ({self.periods.credit})"
        return f"That gives {len(self):,} {self.kind.title}, {counted(self.step, 'row')} apart, in {periods}."

    @abstractmethod
    def mark_sentences(self, mark: str, near: str, distance: str) -> list[str]:
        """What a `mark` is and what it means to be `near`, in ever fewer words."""

    def _stretch_sentences(self, mark: str, near: str, whose: str, alike: str) -> list[str]:
        rows = counted(self.window, self.grid.row_noun)
        return [
            f"Each {mark} is {rows} of {whose}. {near} {alike}.",
            f"Each {mark} is {rows}. {near} {alike}.",
            f"A {mark} is {rows}. Near ones {alike}.",
            f"Near {mark}s {alike}.",
        ]

    @property
    def chance_sentences(self) -> list[str]:
        """The explorer's warning about chance, in ever fewer words."""
        return ["Any data makes some pattern. Press 9 to test this one against chance.", "9 tests it against chance"]
