"""A point is one whole series, as its returns over a trailing window that all share."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from djia_tui.errors import InputError
from djia_tui.series.basket import Basket
from djia_tui.series.calendar import Grid
from djia_tui.series.correlation import mean_correlation, mean_of_known, ranks
from djia_tui.series.dates import rows_between, shown
from djia_tui.series.known import row_on
from djia_tui.series.market import without_market
from djia_tui.series.panel import Dataset
from djia_tui.series.periods import Periods
from djia_tui.text import listed
from djia_tui.windows.points.kind import PointKind
from djia_tui.windows.points.point_set import PointSet

if TYPE_CHECKING:
    from djia_tui.settings import Settings

MARKET_TAKEN_OUT = "The market, the move that all series share, was taken out before comparing them; r is as it was."


class WholeSeries(PointSet):
    kind = PointKind(
        title="series",
        noun="series",
        help="A point is one series: which move together?",
        distance="rank",
        ignores=("normalise", "overlap", "align"),
        fewest_series=2,
        few=40,
        first_view="tree",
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
    )

    @classmethod
    def cut(cls, data: Dataset, grid: Grid, periods: Periods, settings: Settings) -> Self:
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
        # Judged on the whole span, so that it holds still as a trailing window moves.
        market = settings.market or ("remove" if basket.has_market else "keep")
        notes, ranked = _closing_time_notes(basket), settings.distance == "rank"
        return cls(data, moving, periods, "", window, window, last - window, 1, notes, market, ranked)

    def window_setting(self, given: int | None) -> int | None:
        """None goes on meaning the whole span."""
        return given

    def thinned(self, most: int) -> Self:
        return self

    @property
    def feature_work(self) -> int:
        return 2000 * self.window

    def features_from(
        self, source: Sequence[np.ndarray] | np.ndarray, among: Sequence[np.ndarray] | None = None
    ) -> np.ndarray:
        returns = self.compared(np.asarray(source))
        return without_market(returns) if self.market == "remove" else np.array(returns)

    def compared(self, source: np.ndarray) -> np.ndarray:
        """The window's returns or their ranks, with the market still in."""
        returns = source[:, self.offset : self.offset + self.window]
        return ranks(returns) if self.ranked else returns

    @property
    def for_unusual(self) -> Self:
        """With the market in, since the oddest series is the one that does not follow it."""
        return replace(self, market="keep") if self.market == "remove" else self

    @cached_property
    def _correlations(self) -> np.ndarray:
        return super().correlations(0)

    def correlations(self, index: int) -> np.ndarray:
        return self._correlations

    @cached_property
    def mean_correlations(self) -> np.ndarray:
        return mean_of_known(np.where(np.eye(len(self), dtype=bool), np.nan, self._correlations), axis=1)

    @property
    def correlation_limits(self) -> tuple[float, float] | None:
        """A trailing window keeps one scale as it moves, so that a colour means the same on every date."""
        return (0.0, 0.8) if self.left_over else None

    def correlation_within(self, points: np.ndarray) -> float | None:
        return mean_correlation(self._correlations[np.ix_(points, points)]) if len(points) > 1 else None

    def facts(self, index: int) -> dict[str, str]:
        return {"mean r with the others": f"{self.mean_correlations[index]:.2f}"}

    def closeness(self, index: int, other: int, distance: float) -> str:
        return f"r {self._correlations[index, other]:.2f}"

    def returns_at(self, time: str | None, index: int) -> tuple[int, int] | None:
        last = self.offset + self.window if time is None else rows_between(self.grid.dates, None, time).stop - 1
        return (last - self.window, last) if last >= self.window else None

    @property
    def usual_colouring(self) -> str:
        """Clusters change their letters as a trailing window moves, so their colours would flicker."""
        return "correlation" if self.left_over else "cluster"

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
        when = f"window {self.start(0)[:10]} → {self.end(0)[:10]}" if self.left_over else grid.span_words
        return [when, count, *self.market_words]

    @property
    def row_phrases(self) -> list[str]:
        return [*([f"out of {self.grid.span_words}"] if self.left_over else []), self.grid.size_words]

    @property
    def count_sentence(self) -> str:
        sentence = f"That gives {len(self):,} series, each over {self.start(0)} to {self.end(0)}."
        return f"{sentence} {MARKET_TAKEN_OUT}" if self.market_words else sentence

    def mark_sentences(self, mark: str, near: str, distance: str) -> list[str]:
        span = f"{self.start(0)} to {self.end(0)}"
        moved = "moved together, the market aside" if self.market_words else "moved together"
        return [
            f"Each {mark} is one series. {near} {moved}, {span}.",
            f"A {mark} is a series. Near ones {moved}.",
            "Near series moved together.",
        ]

    @property
    def chance_sentences(self) -> list[str]:
        return [
            "Groups can form by chance: press 9 to see which are firm.",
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
