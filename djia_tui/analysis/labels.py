"""The user's labels on the points, and how well the clusters agree with them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from djia_tui.series.dates import shown
from djia_tui.series.detrending import wanders
from djia_tui.series.labels import Labels, is_known
from djia_tui.text import listed
from djia_tui.windows.points import PointSet

REARRANGEMENTS = 999
LEVEL = 0.05


@dataclass(frozen=True, eq=False)
class PointLabels:
    title: str
    values: np.ndarray
    """One a point: text, empty where it has none; or float64, NaN where it has none."""
    by_name: bool
    weights: np.ndarray | None = None
    """One for each of the points' `names`, as given, and 0 for a series without one."""
    notes: tuple[str, ...] = ()

    @property
    def numeric(self) -> bool:
        return self.values.dtype.kind == "f"

    @cached_property
    def known(self) -> np.ndarray:
        return is_known(self.values)

    @property
    def cells(self) -> list[str | float | None]:
        """For a CSV column."""
        values = [float(f"{value:.12g}") for value in self.values] if self.numeric else self.values.tolist()
        return [value if known else None for value, known in zip(values, self.known, strict=True)]


_made: WeakKeyDictionary[PointSet, PointLabels] = WeakKeyDictionary()


def point_labels(points: PointSet) -> PointLabels | None:
    """None if the data has no labels. Where they do not suit these points, none is `known` and a note says why."""
    if (labels := points.series.labels) is None:
        return None
    if points not in _made:  # every drawing asks which colourings apply
        _made[points] = (_by_name if labels.by_name else _by_time)(points, labels)
    return _made[points]


def _by_name(points: PointSet, labels: Labels) -> PointLabels:
    positions = labels.find_names(points.names)
    values = labels.at(positions)
    if not is_known(values).any():
        return _unsuited(points, labels, "series")
    notes, weights = labels.notes_for(points.series.names, points.grid.dates), None
    if bare := [name for name, known in zip(points.names, is_known(values), strict=True) if not known]:
        notes += (f"No {labels.title} is given for {listed(bare, 5)}.",)
    if labels.weights is not None:
        given = np.append(labels.weights, np.nan)[positions]
        weights = np.nan_to_num(given) if np.nan_to_num(given).any() else None
        if weights is None:
            notes += ("No series here has a weight, so they count equally.",)
        elif np.isnan(given).any():
            notes += (
                f"With no weight given, 0 is used for {listed(np.array(points.names)[np.isnan(given)].tolist(), 5)}.",
            )
    return PointLabels(labels.title, values[points.members], True, weights, notes)


def _by_time(points: PointSet, labels: Labels) -> PointLabels:
    if not points.kind.in_time:
        return _unsuited(points, labels, f"{points.grid.clock.noun}s")
    rows = labels.on_rows(points.grid.dates)
    starts, stops = points.firsts[: points.per_series], points.lasts[: points.per_series] + 1
    values = np.tile((_means if labels.numeric else _commonest)(rows, starts, stops), len(points.names))
    notes = labels.notes_for(points.series.names, points.grid.dates)
    if len(bare := np.flatnonzero(~is_known(values))):
        count, first = f"{len(bare):,} of the {len(points):,} {points.kind.title}", points.grid.dates[starts[bare[0]]]
        notes += (f"No {labels.title} is given for {count}, the first of which starts at {shown(first)}.",)
    return PointLabels(labels.title, values, False, None, notes)


def _unsuited(points: PointSet, labels: Labels, owners: str) -> PointLabels:
    note = f"The labels ({labels.title}) are for {owners}, and none applies to these {points.kind.title}."
    return PointLabels(labels.title, labels.at(np.full(len(points), -1)), labels.by_name, None, (*labels.notes, note))


def _means(rows: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    # Extended precision, since a window's sum is the difference of two far larger ones.
    sums, counts = (
        np.append(0, np.cumsum(each, dtype=np.longdouble)) for each in (np.nan_to_num(rows), is_known(rows))
    )
    with np.errstate(invalid="ignore"):
        return ((sums[stops] - sums[starts]) / (counts[stops] - counts[starts])).astype(float)


def _commonest(rows: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """A tie goes to the first in the alphabet."""
    order = np.argsort(rows, kind="stable")
    words, edges = np.unique(rows[order], return_index=True)
    best, most = np.full(len(starts), "", rows.dtype), np.zeros(len(starts), int)
    for word, own in zip(words, np.split(order, edges[1:]), strict=True):
        if word:
            near = np.arange(np.searchsorted(stops, own[0], "right"), np.searchsorted(starts, own[-1], "right"))
            counts = np.searchsorted(own, stops[near]) - np.searchsorted(own, starts[near])
            ahead = counts > most[near]
            best[near[ahead]], most[near[ahead]] = word, counts[ahead]
    return best


@dataclass(frozen=True)
class LabelAgreement:
    title: str
    measure: str
    agreement: float | None
    """None, as is `p`, where the labels do not vary."""
    p: float | None
    labelled: int
    """How many points were compared."""
    sentence: str

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("title", "measure", "agreement", "p", "labelled")}


def agreement(points: PointSet, labels: PointLabels, clusters: np.ndarray, seed: int = 0) -> LabelAgreement:
    """Over the labelled points. p is from shuffling names, or from circular shifts in time, which keep runs whole."""
    title, known = labels.title, labels.known
    measure = "share of variance" if labels.numeric else "adjusted Rand index"

    def outcome(sentence: str, value: float | None = None, p: float | None = None) -> LabelAgreement:
        return LabelAgreement(title, measure, value, p, int(known.sum()), sentence)

    # A unit is what carries a label: a series, or a place in time.
    units = points.members if labels.by_name else np.arange(len(points)) % points.per_series
    _, firsts, units = np.unique(units[known], return_index=True, return_inverse=True)
    values, groups = labels.values[known][firsts], np.unique(np.asarray(clusters)[known], return_inverse=True)[1]
    if not len(values):
        return outcome(
            f"None of these {points.kind.title} has a label, so the clusters cannot be compared with {title}."
        )
    if np.allclose(values, values[0], 1e-12, 0) if labels.numeric else (values == values[0]).all():
        return outcome(f"Every labelled {points.kind.noun} has the same {title}, so there is nothing to compare.")
    if not groups.any():
        return outcome(
            f"The labelled {points.kind.title} are all in one cluster, which says nothing of {title}.", 0.0, 1.0
        )

    cells, sizes = np.unique(units * (count := groups.max() + 1) + groups, return_counts=True)
    units, groups = np.divmod(cells, count)
    if labels.numeric:
        values, score = values - values.mean(), _variance_share(groups, sizes)
    else:
        values, score = np.unique(values, return_inverse=True)[1], _adjusted_rand(groups, sizes)
    found = score(values[units])
    by_chance = np.array([score(moved[units]) for moved in _rearranged(values, labels, seed)])
    p = (1 + int(np.count_nonzero(by_chance >= found - 1e-9))) / (1 + len(by_chance))

    if labels.numeric:
        size = f"The clusters explain {found:.0%} of the variance of {title}"
    else:
        size = (
            f"The clusters agree with {title} at {round(found, 2) + 0:.2f} (adjusted Rand index; 1 is the same groups)"
        )
    rival = "shuffled labels" if labels.by_name else "labels shifted in time"
    if 1 / (1 + len(by_chance)) > LEVEL:
        return outcome(f"{size}, but too few {points.kind.title} have labels to rule out chance.", found, p)
    verdict = f"more than with {rival}" if p <= LEVEL else "which could be chance"
    return outcome(f"{size}, {verdict} (p = {p:.{3 if p < 0.1 else 2}f}).", found, p)


def _rearranged(values: np.ndarray, labels: PointLabels, seed: int) -> Iterator[np.ndarray]:
    random = np.random.default_rng(seed)
    if labels.by_name:
        return (random.permutation(values) for _ in range(REARRANGEMENTS))
    if labels.numeric and wanders(values):
        # Joining its ends would make a leap unlike anything in it, so its steps are shifted and added up again.
        return (np.append(0, steps.cumsum()) for steps in _shifted(np.diff(values), random))
    return _shifted(values, random)


def _shifted(values: np.ndarray, random: np.random.Generator) -> Iterator[np.ndarray]:
    return (np.roll(values, shift) for shift in 1 + random.permutation(len(values) - 1)[:REARRANGEMENTS])


def _variance_share(groups: np.ndarray, sizes: np.ndarray) -> Callable[[np.ndarray], float]:
    """Scores the numbers of cells, where cell i holds `sizes[i]` points of cluster `groups[i]`."""
    totals, count = np.bincount(groups, sizes), sizes.sum()

    def score(values: np.ndarray) -> float:
        sums = np.bincount(groups, weighted := sizes * values)
        of_mean = sums.sum() ** 2 / count
        return float(
            np.clip(((sums**2 / totals).sum() - of_mean) / (np.einsum("i,i", weighted, values) - of_mean), 0, 1)
        )

    return score


def _adjusted_rand(groups: np.ndarray, sizes: np.ndarray) -> Callable[[np.ndarray], float]:
    """As `_variance_share`, for numbered words (Hubert and Arabie, 1985)."""

    def pairs(counts: np.ndarray) -> float:
        return float((counts * (counts - 1)).sum() / 2)

    weights, count = sizes.astype(float), groups.max() + 1
    in_clusters, in_all = pairs(np.bincount(groups, weights)), pairs(weights.sum())

    def score(words: np.ndarray) -> float:
        table = np.bincount(words * count + groups, weights, (words.max() + 1) * count).reshape(-1, count)
        in_words = pairs(table.sum(axis=1))
        expected, most = in_words * in_clusters / in_all, (in_words + in_clusters) / 2
        return (pairs(table) - expected) / (most - expected) if most > expected else 1.0

    return score
