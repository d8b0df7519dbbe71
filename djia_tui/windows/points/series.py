"""A point is one whole series, as its returns over a trailing window that all share."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from djia_tui.errors import InputError
from djia_tui.series.basket import Basket
from djia_tui.series.calendar import Grid
from djia_tui.series.correlation import correlation_matrix, mean_correlation, mean_of_known
from djia_tui.series.dates import shown
from djia_tui.series.known import row_on
from djia_tui.series.panel import Dataset
from djia_tui.series.periods import Periods
from djia_tui.text import listed
from djia_tui.windows.points.point_set import PointKind, PointSet

if TYPE_CHECKING:
    from djia_tui.settings import Settings


class WholeSeries(PointSet):
    kind = PointKind(
        title="series",
        noun="series",
        help="A point is one series: which move together?",
        distance="correlation",
        ignores=("normalise", "overlap", "align"),
        fewest_series=2,
        for_more="more series",
        in_time=False,
        chance_test="support",
        groups="members",
        matrices=("correlations",),
        lacks=("time", "period", "period_agreement"),
        unusual="the odd one out",
        most_unusual="Odd ones out",
        starred=1,
        farthest=3,
        hints=("time", "points", "series", "play"),
        next_steps=(("←", "go back in time"), ("/", "find a series"), ("g", "see them on a date")),
    )

    @classmethod
    def cut(cls, data: Dataset, grid: Grid, periods: Periods, settings: "Settings") -> Self:
        basket = cls._basket_in(data, grid)
        last = row_on(basket.dates, settings.as_of)
        window = settings.window or max(last, 2)
        basket.require_returns(window)
        if last < window:
            raise InputError(
                f"These series share dates from {shown(basket.dates[0])}, so a window of {window:,} cannot end before "
                f"{shown(basket.dates[window])}. Choose a later as_of or a shorter window, or give end to leave out "
                "the series that start late.",
                "as_of",
            )
        moving = basket.moving(slice(last - window, last))
        return cls(data, moving, periods, "", window, window, last - window, 1, _closing_time_notes(basket))

    def window_setting(self, given: int | None) -> int | None:
        """None goes on meaning the whole span."""
        return given

    def thinned(self, most: int) -> Self:
        return self

    def features_from(
        self, source: Sequence[np.ndarray] | np.ndarray, among: Sequence[np.ndarray] | None = None
    ) -> np.ndarray:
        return np.array(np.asarray(source)[:, self.offset : self.offset + self.window])

    @cached_property
    def mean_correlations(self) -> np.ndarray:
        return mean_of_known(np.where(np.eye(len(self), dtype=bool), np.nan, self.correlations(0)), axis=1)

    @property
    def correlation_limits(self) -> tuple[float, float] | None:
        """A trailing window keeps one scale as it moves, so that a colour means the same on every date."""
        return (0.0, 0.8) if self.left_over else None

    def correlation_within(self, points: np.ndarray) -> float | None:
        returns = self.basket.returns[points, self.offset : self.offset + self.window]
        return mean_correlation(correlation_matrix(returns)) if len(points) > 1 else None

    def facts(self, index: int) -> dict[str, str]:
        return {"mean r with the others": f"{self.mean_correlations[index]:.2f}"}

    def distance_words(self, distance: float, name: str) -> str:
        return f"r {1 - distance**2:.2f}" if name == "correlation" else super().distance_words(distance, name)

    @property
    def anchors(self) -> np.ndarray:
        return self.lasts

    @property
    def shared_rows(self) -> tuple[int, int]:
        return self.offset, self.offset + self.window

    def period_at(self, index: int) -> None:
        return None

    def line(self, member: int) -> tuple[str, Grid]:
        return "equal-weighted", self.grid

    def peers(self, index: int) -> range:
        return range(0)

    def pairs_with(self, other: PointSet) -> bool:
        return other.kind is self.kind and set(self.names) == set(other.names)

    def counterpart(self, index: int, other: PointSet) -> int | None:
        has_it = other.kind is self.kind and self.name(index) in other.names
        return other.member_named(self.name(index)) if has_it else None

    def event_in(self, index: int) -> None:
        return None

    def label(self, index: int) -> str:
        return self.name(index)

    long_label = when = title = label

    def headings(self, index: int) -> tuple[str, str]:
        return self.name(index), self.dates_of(index)

    @property
    def map_names(self) -> Sequence[str]:
        return self.names

    @property
    def branch_heading(self) -> str:
        return "series"

    def branch_phrases(self, leaves: np.ndarray, width: int) -> Iterable[str]:
        names = [self.name(leaf) for leaf in leaves]
        return (listed(names, most) for most in range(max(1, min(len(names), width // 3)), 0, -1))

    @property
    def span_phrases(self) -> list[str]:
        grid, count = self.grid, f"{len(self):,} series"
        if not self.left_over:
            return [grid.span_words, count, grid.size_words]
        return [
            f"window {self.start(0)[:10]} → {self.end(0)[:10]}",
            count,
            f"out of {grid.span_words}",
            grid.size_words,
        ]

    @property
    def count_sentence(self) -> str:
        return f"That gives {len(self):,} series, each over {self.start(0)} to {self.end(0)}."

    def mark_sentences(self, mark: str, near: str, distance: str) -> list[str]:
        span = f"{self.start(0)} to {self.end(0)}"
        return [
            f"Each {mark} is one series. {near} moved together from {span}.",
            f"A {mark} is a series. Near ones moved together, {span}.",
            "Near series moved together.",
        ]

    @property
    def chance_sentences(self) -> list[str]:
        return [
            "Groups can form by chance: 9 shows which are firm. ← → or space moves a window through time.",
            "9 shows which groups are firm. ← → moves through time.",
            "9 shows which are firm",
        ]


def _closing_time_notes(basket: Basket) -> tuple[str, ...]:
    """A market that closes earlier answers the others' news a row late, which hides part of their correlation."""
    if (late := basket.strongest_lag) is None:
        return ()
    return (
        f"{late.follower} follows {late.leader} a row late (r = {late.lagged:.2f}, against {late.same_row:.2f} on the "
        "same row), as when markets close at different times. That understates their correlation; weekly closes "
        "would not.",
    )
