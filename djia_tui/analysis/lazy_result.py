"""Everything that can be shown about one series under one set of settings, computed when first asked for."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Protocol

import numpy as np

from djia_tui.analysis import pipeline
from djia_tui.analysis.chance.bootstrap import FEWEST_RETURNS, branch_support, support_is_known
from djia_tui.analysis.chance.groups_test import GroupsTest, groups_test
from djia_tui.analysis.chance.tests import ChanceResult, chance_test, tested
from djia_tui.analysis.groups import Groups, groups_of
from djia_tui.analysis.labels import LabelAgreement, agreement, point_labels
from djia_tui.analysis.result import Result
from djia_tui.analysis.stretches import Jump, biggest_jumps
from djia_tui.analysis.unusual import Unusual, unusual_of
from djia_tui.analysis.unusual_chance import UnusualChance, unusual_chance
from djia_tui.distances.dense import MOST_DENSE
from djia_tui.distances.protocol import Distances
from djia_tui.embedding.coordinates import Coordinates
from djia_tui.embedding.embedding import Embedding, EmbeddingRecord
from djia_tui.embedding.fit import Fit
from djia_tui.hierarchy.tree import Tree
from djia_tui.methods import TREES
from djia_tui.runtime.progress import ProgressCallback, no_callback
from djia_tui.series.panel import Dataset
from djia_tui.settings import Settings
from djia_tui.windows.points import PointSet

SAMPLE_SIZE = 5000
SUPPORT_UNASKED = 100
"""The most series whose branches get their support before anyone asks for the chance test."""


class Need(Protocol):
    """Gives the value of some work, known by a key. The explorer's raises while the work runs in the background.

    A `lasting` value is small, and worth keeping when it is no longer on screen.
    """

    def __call__[T](self, key: Hashable, work: Callable[[ProgressCallback], T], lasting: bool = False) -> T: ...


@dataclass(frozen=True, eq=False)
class _OnTheSpot:
    callback: ProgressCallback
    known: dict[Hashable, Any] = field(default_factory=dict)

    def __call__[T](self, key: Hashable, work: Callable[[ProgressCallback], T], lasting: bool = False) -> T:
        if key not in self.known:
            self.known[key] = work(self.callback)
        return self.known[key]


def on_the_spot(callback: ProgressCallback = no_callback) -> Need:
    return _OnTheSpot(callback)


@dataclass(frozen=True)
class Provisional:
    """A Need whose results do not wait for their periods. They are kept apart from the final ones."""

    needs: Need

    def __call__[T](self, key: Hashable, work: Callable[[ProgressCallback], T], lasting: bool = False) -> T:
        return self.needs(key, work, lasting)


@dataclass(frozen=True)
class LazyResult:
    series: Dataset
    settings: Settings
    needs: Need
    thinned: bool = False
    """Whether it is of an evenly spaced sample of the windows."""

    @property
    def provisional(self) -> bool:
        return isinstance(self.needs, Provisional)

    def need[T](self, name: Hashable, work: Callable[[ProgressCallback], T]) -> T:
        labels = self.series.labels and self.series.labels.fingerprint
        return self.needs((self.series.key, labels, self.settings, self.thinned, self.provisional, name), work)

    @property
    def window_set(self) -> PointSet:
        if self.thinned:
            whole = replace(self, settings=self.settings.changed(method=None), thinned=False).window_set
            return self.need("windows", lambda _: whole.thinned(SAMPLE_SIZE))
        if self.provisional:
            return self.need("windows", lambda _: pipeline.points(self.series, self.settings))
        return self.need("windows", partial(pipeline.finished_set, self.series, self.settings))

    @property
    def distances(self) -> Distances:
        window_set = self.window_set
        return self.need("distances", lambda callback: pipeline.distances(window_set, self.settings, callback))

    @property
    def result(self) -> Result:
        if self.thinned or self.provisional:
            return self.need("result", partial(pipeline.result_of, self.window_set, self.settings))
        return self.need("result", lambda callback: pipeline.compute(self.series, self.settings, callback))

    @property
    def unusual(self) -> Unusual:
        window_set, distances = self.window_set, self.distances
        return self.need(
            "unusual", lambda callback: unusual_of(window_set, distances, self.settings.distance, callback)
        )

    @property
    def unusual_chance(self) -> UnusualChance:
        return self.need("unusual chance", partial(unusual_chance, self.window_set, self.settings))

    @property
    def jumps(self) -> list[Jump]:
        inputs = self.window_set, self.coordinates.points, self.distances
        return self.need("jumps", lambda _: biggest_jumps(*inputs))

    @property
    def chance(self) -> ChanceResult:
        return self.needs(tested(self.settings), partial(chance_test, self.series, self.settings), lasting=True)

    @property
    def support(self) -> np.ndarray | None:
        """The bootstrap support of each node of `tree`, where points have any."""
        points = self.window_set
        if points.kind.chance_test != "support" or points.window < FEWEST_RETURNS:
            return None
        if len(points) > SUPPORT_UNASKED and not support_is_known(points, self.settings):
            return None
        return self.need("support", partial(branch_support, points, self.settings)).support

    @property
    def coordinates(self) -> Coordinates:
        result = self.result
        return result.coordinates if result.tree is None else self.need("shape", lambda _: result.coordinates)

    def measure(self, name: str) -> float | None:
        result = self.result
        return self.need(name, lambda callback: result.measure(name, callback))

    @property
    def quality(self) -> dict[str, float | None]:
        result = self.result
        self.measure(result.own_measure)
        return self.need("quality", result.measures)

    @property
    def distortion(self) -> np.ndarray:
        result, coordinates = self.result, self.coordinates
        drawn = (
            result.embedding
            if isinstance(result.embedding, Embedding)
            else Embedding(result.pairwise, EmbeddingRecord(Fit(coordinates.points)))
        )
        return self.need("distortion", drawn.distortion)

    @property
    def of_tree(self) -> LazyResult:
        """The same distances under average linkage, unless the method is a tree already.

        Above the trees' limit it is of a sample, so its indices are those of its own `window_set`.
        """
        if self.settings.method in TREES:
            return self
        too_many = len(self.window_set) > MOST_DENSE
        return replace(self, settings=self.settings.as_tree, thinned=too_many)

    @property
    def tree(self) -> Tree:
        tree = self.of_tree.result.tree
        assert tree is not None
        return tree

    @property
    def groups_test(self) -> GroupsTest | None:
        """None unless a cluster is a group of series."""
        if self.settings.kind.groups != "members":
            return None
        return self.of_tree.need("groups test", partial(groups_test, self.window_set, self.settings))

    @property
    def suggested_cut(self) -> tuple[int, float] | None:
        if test := self.groups_test:
            return test.suggested_cut
        return self.of_tree.need("suggested cut", self.tree.suggested_cut)

    def cluster_count(self, asked: int | None) -> int:
        return min(self.tree.size, asked or (self.suggested_cut or (1,))[0])

    def labels(self, asked: int | None) -> np.ndarray:
        tree, count = self.tree, self.cluster_count(asked)
        ours, theirs = self.window_set, self.of_tree.window_set
        return self.need(("labels", count), lambda _: tree.cut(count)[ours.counterparts(theirs)])

    def groups(self, asked: int | None) -> Groups | None:
        """None unless a cluster is a group of series."""
        if self.settings.kind.groups != "members":
            return None
        points, labels = self.window_set, self.labels(asked)
        return self.need(("groups", labels.max()), lambda _: groups_of(points, labels))

    def agreement(self, asked: int | None) -> LabelAgreement | None:
        """Of the clusters with the user's labels, if there are any."""
        if (own := point_labels(points := self.window_set)) is None:
            return None
        clusters = self.labels(asked)
        return self.need(("agreement", clusters.max()), lambda _: agreement(points, own, clusters, self.settings.seed))
