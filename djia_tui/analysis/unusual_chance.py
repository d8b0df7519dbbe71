"""Is the most unusual point beyond those of shuffled copies? Even noise has a most unusual point."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from djia_tui.analysis.chance.replicates import SIGNIFICANT, passes
from djia_tui.analysis.unusual import unusual_of
from djia_tui.distances.dense import DenseDistances, matrix_of
from djia_tui.errors import InputError
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
from djia_tui.settings import Settings
from djia_tui.windows.points import PointSet
lazy from djia_tui.analysis.chance.surrogates import Surrogates

COPIES = 99
_HOPELESS = round(SIGNIFICANT * (COPIES + 1)) - 1
"""With this many copies as high, p cannot come out below `SIGNIFICANT`."""
_MOST_WORK = 400_000_000
"""The most elements that one copy may compare."""
_VALUE_WORK = 200
"""Shuffling a value, or making one of a feature vector, costs about as much as comparing this many."""
_ROUNDING = 1e-9
_STAGE = "Shuffling"

Source = Sequence[np.ndarray] | np.ndarray


@dataclass(frozen=True)
class UnusualChance:
    noun: str
    copies: int = 0
    """How many were made before the verdict was sure; 0 if it was not tested."""
    as_high: int = 0
    """The copies whose top score is at least the real one."""
    untested: str = ""
    """Why not, if it was not tested."""

    @property
    def p(self) -> float | None:
        """Stopping early can only overstate it (Besag and Clifford, 1991)."""
        return (1 + self.as_high) / (1 + self.copies) if self.copies else None

    @property
    def real(self) -> bool:
        return self.p is not None and self.p < SIGNIFICANT

    @property
    def sentence(self) -> str:
        if self.p is None:
            return f"Not tested against chance: {self.untested}."
        verdict = "More than chance" if self.real else "No sign of more than chance"
        return (
            f"{verdict}: {self.as_high or 'none'} of {self.copies} shuffled copies had a {self.noun} as unusual as "
            f"the first (p = {self.p:.2f})."
        )

    @property
    def brief(self) -> str:
        """At most 26 characters."""
        if self.p is None:
            return "not tested against chance"
        return f"top beats chance, p {self.p:.2f}" if self.real else "could be chance"

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("real", "p", "copies", "as_high", "sentence")}


def unusual_chance(points: PointSet, settings: Settings, callback: ProgressCallback = no_callback) -> UnusualChance:
    """Compares the top score with those of shuffled copies, and stops once it cannot pass."""
    points, noun, count, as_high = points.for_unusual, points.kind.noun, len(points), 0
    comparing = count * (count * (points.width + 20) * passes(settings) + points.feature_work)
    if comparing + _VALUE_WORK * max(len(points.grid) * len(points.grid.members), count * points.width) > _MOST_WORK:
        return UnusualChance(noun, untested="there is too much to shuffle quickly")

    def top_score(source: Source, done: float) -> float:
        def report(_: Progress) -> None:
            callback(Progress(_STAGE, done))

        matrix = matrix_of(points.features_from(source), points.formula(settings.distance), settings.weights, report)
        return float(unusual_of(points, DenseDistances(matrix), settings.distance, report).scores.max())

    if count < 3 or not (real := top_score(points.source, 0.0)):
        return UnusualChance(noun, untested=f"no {noun} stands apart")
    try:
        copy = _reordered(points, settings) if points.kind.in_time else _exchanged(points, settings.seed)
        for number in range(1, COPIES + 1):
            as_high += top_score(copy(number), number / COPIES) >= real * (1 - _ROUNDING)
            if as_high == _HOPELESS:
                break
    except InputError:
        return UnusualChance(noun, untested="its shuffled copies leave the range of numbers")
    return UnusualChance(noun, number, as_high)


def _reordered(points: PointSet, settings: Settings) -> Callable[[int], Source]:
    surrogates = Surrogates(points.grid, settings)
    return lambda number: points.surrogate(surrogates, number)


def _exchanged(points: PointSet, seed: int) -> Callable[[int], Source]:
    """Copies in which each date's returns are dealt out afresh among the series, each keeping its size and its gaps.

    They keep the common market, but no series is odder than another. Reordering the dates would change no distance.
    """
    returns, rows = np.asarray(points.source), slice(points.offset, points.offset + points.window)
    by_date = np.ma.masked_invalid(returns[:, rows].T)
    means, sizes = by_date.mean(axis=0).filled(0), by_date.std(axis=0).filled(0)
    scores, missing = (by_date.data - means) / np.where(sizes > 0, sizes, 1), np.ma.getmaskarray(by_date)
    dealt = np.arange(len(returns)) < (~missing).sum(axis=1, keepdims=True)

    def copy(number: int) -> np.ndarray:
        order = (np.random.default_rng([seed, number]).random(scores.shape) + missing).argsort(axis=1)
        exchanged, whole = np.full(scores.shape, np.nan), returns.copy()
        exchanged[~missing] = np.take_along_axis(scores, order, axis=1)[dealt]
        whole[:, rows] = (means + sizes * exchanged).T
        return whole

    return copy
