"""A permutation test: do windows resemble their successors more than they would if the moves came in any order?"""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from djia_tui.analysis import pipeline
from djia_tui.analysis.chance.replicates import SIGNIFICANT, each_copy
from djia_tui.errors import InputError
from djia_tui.runtime.blas import one_blas_thread
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
from djia_tui.series.panel import Dataset, Panel
from djia_tui.series.series import Series
from djia_tui.settings import Settings
from djia_tui.windows.points import PointSet
lazy from djia_tui.analysis.chance.memory_statistic import MemoryStatistic
lazy from djia_tui.analysis.chance.surrogates import Surrogates

FEWEST_WINDOWS = 6

_STAGE = "Shuffling"
_ROUNDING = 1e-13
_SIGNIFICANT_BELOW = 0.01
"""Stricter than `SIGNIFICANT`, so that looking on the other side too adds few false alarms."""
_MOST_SERIES = 64
_ROW_WORK = 200
"""Shuffling a row costs about as much as comparing this many elements."""


@dataclass(frozen=True, eq=False)
class Chance:
    memory: float
    shuffled: np.ndarray
    """The memory of each shuffled copy."""
    objects: str = "windows"
    notes: tuple[str, ...] = ()
    cycle: str = ""
    """The series' cycle in words, if the windows start whole cycles apart. Their memory is then blind to it."""

    def __repr__(self) -> str:
        return f"<Chance: {self.sentence}>"

    @property
    def shuffled_median(self) -> float:
        return float(np.median(self.shuffled))

    @property
    def low(self) -> float:
        return float(np.quantile(self.shuffled, 0.05))

    @property
    def high(self) -> float:
        return float(np.quantile(self.shuffled, 0.95))

    @property
    def as_high(self) -> int:
        """How many copies have at least the real memory."""
        return int(np.count_nonzero(self.shuffled >= self.memory - _ROUNDING))

    @property
    def p(self) -> float:
        return (1 + self.as_high) / (1 + len(self.shuffled))

    @property
    def real(self) -> bool:
        return self.p < SIGNIFICANT

    @property
    def as_low(self) -> int:
        """How many copies have at most the real memory."""
        return int(np.count_nonzero(self.shuffled <= self.memory + _ROUNDING))

    @property
    def p_below(self) -> float:
        return (1 + self.as_low) / (1 + len(self.shuffled))

    @property
    def below(self) -> bool:
        """Whether it lies beyond its copies on the other side, as a series that cycles does."""
        return self.p_below <= _SIGNIFICANT_BELOW

    @property
    def sentence(self) -> str:
        copies = f"of {len(self.shuffled)} random walks made by shuffling the moves"
        if self.below:
            most = f"all but {self.as_low}" if self.as_low else "each"
            return (
                f"Not a random walk: {self.objects} resemble the next one less than in {most} {copies} "
                f"(p = {self.p_below:g} on that side). That is structure too, as from a cycle or a steady level."
            )
        count = "none" if not self.as_high else f"only {self.as_high}" if self.real else self.as_high
        verdict = "More than chance" if self.real else "No sign of more than chance"
        if self.cycle and not self.real:
            verdict = f"Not a random walk: it {self.cycle}. Besides that cycle, there is no sign of more than chance"
        return f"{verdict}: {self.objects} resemble the next one this closely in {count} {copies} (p = {self.p:g})."

    @property
    def answer(self) -> str:
        """To "beats chance?"."""
        return "yes" if self.real else "far below" if self.below else "only its cycle" if self.cycle else "no"

    @property
    def brief(self) -> tuple[str, str]:
        """A label and a verdict, for one line."""
        return "beats chance?", self.answer if self.below or self.cycle else f"{self.answer}, p {self.p:g}"

    @property
    def figures(self) -> dict[str, float]:
        """What a sweep compares."""
        return {"memory": self.memory, "shuffled_median": self.shuffled_median, "p": self.p}

    def to_dict(self) -> dict[str, Any]:
        names = "memory", "shuffled_median", "low", "high", "p", "real", "p_below", "below"
        figures = {name: getattr(self, name) for name in names}
        return figures | {"copies": len(self.shuffled), "sentence": self.sentence, "notes": list(self.notes)}


def shuffled_copy(data: Dataset, settings: Settings, number: int) -> Dataset:
    """A copy of the span with its moves in another order, numbered from 1 as in the test of memory."""
    grid, title = pipeline.points(data, settings.changed(method=None)).grid, f"shuffled {number}"
    surrogates, names = Surrogates(grid, settings), grid.names_or(title)
    members = tuple(
        Series(name, surrogates.dates, values, kind=member.kind)
        for name, values, member in zip(names, surrogates.observed(number), grid.members, strict=True)
    )
    return Panel(title, members) if len(members) > 1 else members[0]


def memory_test(whole: PointSet, settings: Settings, callback: ProgressCallback = no_callback) -> Chance:
    """The real series and every copy are measured on the same sample, so p is as true for a sample as for all."""
    _require_enough(whole)
    callback(Progress(_STAGE, 0.0))
    points = _few_series(whole, settings.seed)
    statistic, surrogates = MemoryStatistic(points, settings), Surrogates(points.grid, settings)
    work = statistic.work + _ROW_WORK * len(points.grid) * len(points.grid.members)

    def of_copy(number: int, inner: ProgressCallback) -> float:
        return statistic.of(points.surrogate(surrogates, number), inner)

    with one_blas_thread() if points.feature_work else nullcontext():  # the copies share the cores already
        memory = statistic.of(points.source, lambda _: callback(Progress(_STAGE, 0.0)))
        shuffled = each_copy(of_copy, work, _STAGE, callback)
    sample = f"The test is of a seeded sample of {_MOST_SERIES} of the {len(whole.grid.members):,} series."
    notes = statistic.notes if points is whole else (sample, *statistic.notes)
    return Chance(memory, np.array(shuffled), whole.kind.title, notes)


def _few_series(window_set: PointSet, seed: int) -> PointSet:
    if len(window_set.grid.members) <= _MOST_SERIES:
        return window_set
    basket = window_set.basket
    kept = np.sort(np.random.default_rng(seed).choice(len(basket.names), _MOST_SERIES, replace=False))
    return replace(window_set, grid=basket.only(kept))


def _require_enough(window_set: PointSet) -> None:
    apart, whose = (
        -(-window_set.per_series // window_set.exclusion_zone),
        " of each series" if len(window_set.names) > 1 else "",
    )
    if apart < (fewest := max(2, -(-FEWEST_WINDOWS // len(window_set.names)))):
        raise InputError(
            f"The chance test needs at least {fewest} {window_set.kind.title}{whose} that do not "
            f"overlap, and there {'is' if apart == 1 else 'are'} {apart}. Choose a shorter window or a longer span.",
            "window",
        )
