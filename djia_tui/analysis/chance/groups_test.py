"""Whether a tree of series has groups: its best cut beside those of copies that share nothing but the market."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from djia_tui.analysis import pipeline
from djia_tui.analysis.chance.copy_distances import copy_distances
from djia_tui.distances.matrices import read_only
from djia_tui.formatting import counted
from djia_tui.hierarchy.tree import Tree
from djia_tui.methods import TREES
from djia_tui.runtime.cache import Cache
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
from djia_tui.series.correlation import z_scores
from djia_tui.series.market import market_part
from djia_tui.settings import Settings
from djia_tui.windows.points import PointSet
from djia_tui.windows.points.series import WholeSeries

COPIES, MARGIN = 19, 1.1
"""The real silhouette must be this many times that of each of this many copies."""
FEWEST_COPIES, CLEAR = 3, 3.0
"""After this many, a silhouette this many times the highest so far needs no more."""

_known = Cache(1_000_000)


@dataclass(frozen=True)
class GroupsTest:
    count: int
    """The clusters of the best cut."""
    silhouette: float
    rival: float
    """The highest silhouette among the copies."""
    copies: int
    alone: int = 0
    """The clusters of one series."""
    nbytes = 200

    @property
    def real(self) -> bool:
        return self.silhouette > MARGIN * self.rival

    @property
    def suggested_cut(self) -> tuple[int, float] | None:
        return (self.count, self.silhouette) if self.real else None

    @property
    def verdict(self) -> str:
        if not self.real:
            return "No groups"
        return counted(self.count - self.alone, "group") + (f" and {self.alone} alone" if self.alone else "")

    @property
    def sentence(self) -> str:
        if not self.copies:
            return "No groups: no cut of the tree sets any series apart."
        return (
            f"{self.verdict}: the best cut has a silhouette of {self.silhouette:.3f}, and copies that share only the "
            f"market reach {self.rival:.3f}."
        )

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("real", "silhouette", "rival", "copies", "sentence")}


def groups_test(points: PointSet, settings: Settings, callback: ProgressCallback = no_callback) -> GroupsTest:
    """For the tree of `settings.method`, or of average linkage where that is a map."""
    assert isinstance(points, WholeSeries)
    settings = settings.as_tree
    key = pipeline.distances_key(points, settings), settings.method, settings.seed
    return _known.get(key, lambda inner: _test(points, settings, inner), callback)


def _test(points: WholeSeries, settings: Settings, callback: ProgressCallback) -> GroupsTest:
    """A copy gives each residual a random sign. Unlike a shuffle, that keeps the stormy days, which blur every r."""
    tree = pipeline.result_of(points, settings, callback).tree
    assert tree is not None
    if (best := tree.suggested_cut(callback)) is None:
        return GroupsTest(1, 0.0, 0.0, 0)
    (count, silhouette), formula = best, points.formula(settings.distance)
    returns, removed = points.compared(points.basket.returns), points.market == "remove"
    scores = z_scores(returns).astype(np.float32)
    common = market_part(scores)
    residuals, random, rival = scores - common, np.random.default_rng(settings.seed), 0.0
    for number in range(1, COPIES + 1):
        callback(Progress("Looking for groups", (number - 1) / COPIES))
        copy = residuals * (2 * random.integers(2, size=scores.shape, dtype=np.int8) - 1)
        copy += common
        if removed:
            copy -= market_part(copy)
        elif formula != "correlation":  # other distances feel each series' size
            copy = copy * np.nanstd(returns, axis=1, keepdims=True) + np.nanmean(returns, axis=1, keepdims=True)
        matrix = read_only(copy_distances(copy, formula, settings.weights, callback))
        cut = Tree(matrix, TREES[settings.method].load()(matrix, callback=callback)).suggested_cut(callback)
        rival = max(rival, cut[1] if cut else 0.0)
        if silhouette <= MARGIN * rival or (number >= FEWEST_COPIES and silhouette > CLEAR * rival):
            break
    return GroupsTest(count, silhouette, rival, number, int(np.count_nonzero(np.bincount(tree.cut(count)) == 1)))
