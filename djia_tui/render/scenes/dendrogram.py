"""A tree folded to a number of rows: its branches, their words and colours, and its height scale."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from djia_tui.analysis.lazy_result import LazyResult
from djia_tui.hierarchy.tree import Tree
from djia_tui.render.colouring import CLUSTER_LETTERS, Colouring, Ramp, colouring_of
from djia_tui.render.ticks import Ticks, log_ticks, round_ticks
from djia_tui.render.view_state import ViewState
from djia_tui.render.words import first_fitting
from djia_tui.series.correlation import block_means
from djia_tui.text import listed
from djia_tui.windows.points import PointSet

HINDSIGHT = "Clusters use hindsight: later rows shape them."
MOST_NAMES = 60


@dataclass(frozen=True)
class HeightScale:
    name: str
    """Such as "log scale"; empty if the scale is linear."""
    share: Callable[[float], float]
    """Maps a height to its position on the axis, from 0 at the leaves to 1 at the root."""
    ticks: Callable[[int], Ticks]
    """Gives about the requested number of ticks, at round heights."""


class TreeScene:
    """A dendrogram folded to about `rows` rows.

    `window_set` holds the tree's leaves, and may be a sample of `whole`. `colouring` covers all of `whole`.
    """

    def __init__(
        self,
        tree: Tree,
        window_set: PointSet,
        whole: PointSet,
        clusters: int,
        rows: int,
        refolded: Set[int] = frozenset(),
        colouring: Colouring | None = None,
        support: np.ndarray | None = None,
        selected: np.ndarray | None = None,
    ) -> None:
        self.tree, self.window_set, self.clusters = tree, window_set, clusters
        self.support, self.selected = support, selected
        self.timeline = window_set.kind.in_time
        """Whether the points have dates to show beside each branch. Series have names instead."""
        self.sample = sample_words(len(window_set), whole)
        self.stands_for = window_set.counterparts(whole) if self.sample else np.arange(len(whole))
        """Each leaf's index in `whole`."""
        self.colouring = colouring and colouring.of_windows(self.stands_for)
        self.tips: list[int] = []
        """The folded branches and leaves, from the top down."""
        self.joins: list[int] = []
        """The unfolded internal nodes, parents before their children."""
        opened, waiting = open_joins(tree, clusters, rows, refolded), [tree.root]
        while waiting:
            node = waiting.pop()
            (self.joins if node in opened else self.tips).append(node)
            if node in opened:
                waiting += reversed(self.children(node))
        self.row_of = np.empty(tree.size, int)
        """Each leaf's row."""
        self.row_of[tree.order] = np.repeat(np.arange(len(self.tips)), tree.counts[self.tips])
        self.above_cut = open_joins(tree, clusters, clusters)
        self.cut_height = tree.cut_height(clusters)
        self.scale = _height_scale(tree, self.joins, self.tips)
        self._labels = tree.cut(clusters)

    @cached_property
    def correlations(self) -> np.ndarray:
        """For a tree of series, the mean r between every two tips. NaN where a lone series meets itself."""
        return block_means(self.window_set.correlations(0), self.row_of)

    @cached_property
    def correlation_limits(self) -> tuple[float, float]:
        return fitted_limits(self.window_set, self.correlations)

    def children(self, join: int) -> list[int]:
        return self.tree.children[join - self.tree.size].tolist()

    def is_leaf(self, node: int) -> bool:
        return node < self.tree.size

    def seam(self, join: int) -> int:
        """The last row of a join's upper branch. No two joins share one, so their labels cannot collide."""
        return int(self.row_of[self.tree.leaves(self.children(join)[0])[-1]])

    def cluster(self, node: int) -> int | None:
        return None if node in self.above_cut else int(self._labels[self.tree.leaves(node)[0]])

    def letter(self, node: int) -> str:
        if self.clusters == 1:
            return " "
        return "+" if (cluster := self.cluster(node)) is None else CLUSTER_LETTERS[cluster]

    def support_of(self, node: int) -> float | None:
        """A branch's bootstrap support. None if it is unknown, in a minority of trees, or in every possible one."""
        return float(self.support[node]) if self.support is not None and self.support[node] >= 0.5 else None

    def is_lit(self, node: int) -> bool:
        return self.selected is None or bool(self.selected[self.tree.leaves(node)].any())

    def typical(self, node: int) -> int | None:
        """The leaf whose colour a branch takes: its median on a ramp, or one of its majority class."""
        if self.colouring is None or node in self.above_cut:
            return None
        leaves = self.tree.leaves(node)
        codes = self.colouring.codes[leaves]
        middle = np.argsort(codes)[len(leaves) // 2]
        mixed = not isinstance(self.colouring.key, Ramp) and 2 * np.count_nonzero(codes == codes[middle]) <= len(codes)
        return None if mixed else int(leaves[middle])

    def words(self, node: int, width: int) -> str:
        return first_fitting(self.window_set.branch_phrases(self.tree.leaves(node), width), width)


def fitted_limits(window_set: PointSet, between: np.ndarray) -> tuple[float, float]:
    """A colour scale for the correlations between series. It fits them, but stays fixed for a trailing window."""
    low, high = np.floor(10 * np.fmin.reduce(between, None)) / 10, np.ceil(10 * np.fmax.reduce(between, None)) / 10
    return (float(low), min(float(high), 1)) if 0 <= low < high and not window_set.left_over else (-1, 1)


def sample_words(count: int, whole: PointSet) -> str:
    """Describes a sample of `count` points from `whole`; empty if that is all of them."""
    return f"an even sample of {count:,} of {len(whole):,} {whole.kind.title}" if count < len(whole) else ""


def names_within(names: Sequence[str], width: int) -> str:
    """Lists as many names as fit in `width`, and counts the rest."""
    return first_fitting((listed(names, most) for most in range(max(1, min(len(names), width // 3)), 0, -1)), width)


def tree_scene(lazy: LazyResult, view: ViewState, rows: int) -> TreeScene:
    """The complete scene, for printing. It exceeds `rows` if needed to give up to `MOST_NAMES` series a row each."""
    rows = max(rows, min(len(lazy.window_set.map_names), MOST_NAMES))
    sample = lazy.of_tree.window_set
    selected = view.selection.mask(sample) if view.selection else None
    colouring, clusters = colouring_of(lazy, view.colour, view.clusters), lazy.cluster_count(view.clusters)
    return TreeScene(
        lazy.tree, sample, lazy.window_set, clusters, rows, view.refolded, colouring, lazy.support, selected
    )


def open_joins(tree: Tree, clusters: int, rows: int, refolded: Set[int] = frozenset()) -> frozenset[int]:
    """Chooses which joins to unfold so that the tree has `rows` branches.

    Joins above the cut open first, then high joins between large branches. `refolded` overrides the choice:
    it holds `join` for each that the user opened, and `-join` for each that they closed.
    """
    chosen = set(range(max(tree.size, tree.root + 2 - clusters), tree.root + 1))
    # Measure each join from the mean height of its leaves, which neighbour joining does not put at 0.
    totals, starts = np.append(0, np.cumsum(tree.heights[tree.order])), tree.record.starts
    spreads = tree.heights - (totals[starts + tree.counts] - totals[starts]) / tree.counts
    shows = spreads[tree.size :] * tree.counts[tree.children].prod(1) ** 0.25
    folded = {int(node) for node in tree.cut_nodes(clusters) if node >= tree.size}
    while folded and len(chosen) < rows - 1:
        join = max(folded, key=lambda node: (shows[node - tree.size], node))
        chosen.add(join)
        folded ^= {join, *(child for child in tree.children[join - tree.size].tolist() if child >= tree.size)}
    return frozenset(join for join in chosen | refolded if join >= tree.size and -join not in refolded)


def _height_scale(tree: Tree, joins: list[int], tips: list[int]) -> HeightScale:
    """A linear scale, or a square-root or log one if the top joins would squash the rest against the leaves."""
    heights = tree.heights[joins or tips]
    high, usual, low = float(heights.max()), float(np.median(heights)), float(tree.heights[tips].min())
    if high > 50 * usual > 0:
        floor = float(heights[heights > 0].min()) / 2

        def powers(most: int) -> Ticks:
            return {float(np.exp(at)): text for at, text in log_ticks(np.log(floor), np.log(high), most).items()}

        return HeightScale("log scale", lambda at: np.log(max(at, floor) / floor) / np.log(high / floor), powers)
    if tree.record.branches is None:  # all leaves are at 0, so skip the empty stretch below the lowest join
        first = min((tree.heights[node] for node in joins + tips if node >= tree.size), default=0)
        low = max(low, float(first - (high - first or first) / 12))
    power = 0.5 if high - low > 4 * (usual - low) else 1

    def ticks(most: int) -> Ticks:
        return round_ticks(low, high, most) | (round_ticks(low, low + (high - low) / 8, 3) if power < 1 else {})

    name = "square-root scale" if power < 1 else ""
    return HeightScale(name, lambda at: min(1, max(0, at - low) / (high - low or 1)) ** power, ticks)
