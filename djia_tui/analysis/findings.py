"""Everything that can be shown about one series under one set of settings, computed when first asked for."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from djia_tui.analysis import pipeline
from djia_tui.analysis.cut import Cut
from djia_tui.analysis.result import Result
from djia_tui.analysis.shape import Shape
from djia_tui.geometry.maps.fit import Fit
from djia_tui.geometry.maps.layout import Layout, Record
from djia_tui.geometry.methods import TREES
from djia_tui.geometry.trees.tree import Tree
from djia_tui.progress import Watch, unwatched
from djia_tui.series.dated import Series
from djia_tui.settings import Settings

T = TypeVar("T")
Need = Callable[[Hashable, Callable[[Watch], Any]], Any]
"""Gives the value of some work, known by a key. The explorer's raises while the work runs in the background."""


def on_the_spot(watch: Watch = unwatched) -> Need:
    known: dict[Hashable, Any] = {}
    return lambda key, work: known[key] if key in known else known.setdefault(key, work(watch))


@dataclass(frozen=True)
class Findings:
    series: Series
    settings: Settings
    needs: Need

    def need(self, name: Hashable, work: Callable[[Watch], T]) -> T:
        return self.needs((self.settings, name), work)

    @property
    def cut(self) -> Cut:
        return self.need("cut", lambda _: pipeline.cut(self.series, self.settings))

    @property
    def distances(self) -> np.ndarray:
        cut = self.cut
        return self.need("distances", lambda watch: pipeline.distances(cut, self.settings, watch))

    @property
    def result(self) -> Result:
        return self.need("result", lambda watch: pipeline.compute(self.series, self.settings, watch))

    @property
    def shape(self) -> Shape:
        result = self.result
        return result.shape if result.tree is None else self.need("shape", lambda _: result.shape)

    def measure(self, name: str) -> float | None:
        result = self.result
        return self.need(name, lambda watch: result.measure(name, watch))

    @property
    def quality(self) -> dict[str, float | None]:
        result = self.result
        self.measure(result.own_measure)
        return self.need("quality", result.measures)

    @property
    def distortion(self) -> np.ndarray:
        result, shape = self.result, self.shape
        drawn = (
            result.picture
            if isinstance(result.picture, Layout)
            else Layout(result.distances, Record(Fit(shape.points)))
        )
        return self.need("distortion", drawn.distortion)

    @property
    def of_tree(self) -> "Findings":
        """The same distances under average linkage, unless the method is a tree already."""
        if self.settings.method in TREES:
            return self
        return Findings(self.series, self.settings.changed(method="average"), self.needs)

    @property
    def tree(self) -> Tree:
        tree = self.of_tree.result.tree
        assert tree is not None
        return tree

    @property
    def suggested_cut(self) -> tuple[int, float] | None:
        return self.of_tree.need("suggested cut", self.tree.suggested_cut)

    def cluster_count(self, asked: int | None) -> int:
        return min(self.tree.size, asked or (self.suggested_cut or (1,))[0])

    def labels(self, asked: int | None) -> np.ndarray:
        tree, count = self.tree, self.cluster_count(asked)
        return self.of_tree.need(("labels", count), lambda _: tree.cut(count))
