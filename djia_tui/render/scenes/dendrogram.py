"""A tree folded to a number of rows: its branches, their words and colours, and its height scale."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass

import numpy as np
from rich.cells import cell_len

from djia_tui.analysis.chance.bootstrap import FEWEST_RETURNS, branch_support
from djia_tui.analysis.lazy_result import LazyResult
from djia_tui.hierarchy.tree import Tree
from djia_tui.render.colouring import CLUSTER_LETTERS, Colouring, Ramp, colouring_of
from djia_tui.render.ticks import Ticks, log_ticks, round_ticks
from djia_tui.render.view_state import ViewState
from djia_tui.render.words import brief_date
from djia_tui.series.dates import days_between
from djia_tui.text import listed
from djia_tui.windows.window_set import WindowSet

HINDSIGHT = "Clusters use hindsight: later rows shape them."
_IN_YEARS = 3000  # days


@dataclass(frozen=True)
class HeightScale:
    name: str
    """Empty for a linear one."""
    share: Callable[[float], float]
    """How far a height lies from the leaves towards the root."""
    ticks: Callable[[int], Ticks]
    """About that many round heights."""


class TreeScene:
    """`window_set` is the tree's own. `colouring` is of `whole`, of which it may be a sample."""

    def __init__(
        self,
        tree: Tree,
        window_set: WindowSet,
        whole: WindowSet,
        clusters: int,
        rows: int,
        refolded: Set[int] = frozenset(),
        colouring: Colouring | None = None,
        support: np.ndarray | None = None,
        selected: np.ndarray | None = None,
    ) -> None:
        self.tree, self.window_set, self.clusters = tree, window_set, clusters
        self.support, self.selected = support, selected
        self.sample = sample_words(len(window_set), whole)
        self.stands_for = window_set.counterparts(whole) if self.sample else np.arange(len(whole))
        """Each leaf's index in `whole`."""
        self.colouring = colouring and colouring.of_windows(self.stands_for)
        self.tips: list[int] = []
        """The folded branches and leaves, from the top down."""
        self.joins: list[int] = []
        """Parents before their children."""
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
        return "+" if (cluster := self.cluster(node)) is None else CLUSTER_LETTERS[cluster]

    def support_of(self, node: int) -> float | None:
        """None for a branch that every tree has, and until it is known."""
        return None if self.support is None or np.isnan(self.support[node]) else float(self.support[node])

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
        """Its names, or its dates. Only an unbroken run gets an arrow from its first date to its last."""
        points, leaves = self.window_set, np.sort(self.tree.leaves(node))
        if not points.timed:
            return names_within([points.name(leaf) for leaf in self.tree.leaves(node)], width)
        members = np.unique(points.members[leaves])
        start = points.start(leaves[points.firsts[leaves].argmin()])
        end = points.end(leaves[points.lasts[leaves].argmax()])
        if len(members) > 1:
            return f"{len(members):,} series {_within(points, start, end)}"
        name = f"{points.name(leaves[0])} " * (len(points.names) > 1)
        if (episodes := 1 + np.count_nonzero(np.diff(leaves) > 1)) > 1:
            return f"{name}{episodes:,} episodes {_within(points, start, end)}"
        if points.grid.dated and len(f"{name}{start} → {end}") > width:
            start, end = brief_date(points, start), brief_date(points, end)
        return f"{name}{start} → {end}"


def sample_words(count: int, whole: WindowSet) -> str:
    """Nothing, if `count` is all of them."""
    return f"an even sample of {count:,} of {len(whole):,} {whole.kind.title}" * (count < len(whole))


def names_within(names: Sequence[str], width: int) -> str:
    """As many as fit, and a count of the rest."""
    fitting = (listed(names, most) for most in range(min(len(names), width // 3), 1, -1))
    return next((words for words in fitting if cell_len(words) <= width), listed(names, 1))


def tree_scene(lazy: LazyResult, view: ViewState, rows: int) -> TreeScene:
    """Waits for every part, as a printed tree must."""
    sample = lazy.of_tree.window_set
    selected = view.selection.mask(sample) if view.selection else None
    colouring, clusters = colouring_of(lazy, view.colour, view.clusters), lazy.cluster_count(view.clusters)
    return TreeScene(
        lazy.tree, sample, lazy.window_set, clusters, rows, view.refolded, colouring, support_of(lazy), selected
    )


def support_of(lazy: LazyResult) -> np.ndarray | None:
    """Each node's bootstrap support. Only a tree of series has any."""
    if (window_set := lazy.window_set).timed or window_set.window < FEWEST_RETURNS:
        return None
    return lazy.need("support", lambda callback: branch_support(window_set, lazy.settings, callback)).support


def open_joins(tree: Tree, clusters: int, rows: int, refolded: Set[int] = frozenset()) -> frozenset[int]:
    """The joins that make `rows` branches, with the user's own openings and (negative) closings.

    Those above the cut come first, then those that show the most: high ones, between large branches.
    """
    chosen = set(range(max(tree.size, tree.root + 2 - clusters), tree.root + 1))
    # A join's height is taken above its own leaves, which under neighbour joining are not all at 0.
    totals, starts = np.append(0, np.cumsum(tree.heights[tree.order])), tree.record.starts
    spreads = tree.heights - (totals[starts + tree.counts] - totals[starts]) / tree.counts
    shows = spreads[tree.size :] * tree.counts[tree.children].prod(1) ** 0.25
    folded = {int(node) for node in tree.cut_nodes(clusters) if node >= tree.size}
    while folded and len(chosen) < rows - 1:
        join = max(folded, key=lambda node: (shows[node - tree.size], node))
        chosen.add(join)
        folded ^= {join, *(child for child in tree.children[join - tree.size].tolist() if child >= tree.size)}
    return frozenset(join for join in chosen | refolded if join >= tree.size and -join not in refolded)


def _within(window_set: WindowSet, start: str, end: str) -> str:
    if not window_set.grid.dated:
        return f"from row {start}"
    if days_between(*window_set.grid.dates[[0, -1]]) < _IN_YEARS:
        return f"from {brief_date(window_set, start)}"
    return "in " + "–".join(dict.fromkeys((start[:4], end[:4])))


def _height_scale(tree: Tree, joins: list[int], tips: list[int]) -> HeightScale:
    """Linear, unless the top joins would squash the others against the end."""
    heights = tree.heights[joins or tips]
    high, usual, low = float(heights.max()), float(np.median(heights)), float(tree.heights[tips].min())
    if high > 50 * usual > 0:
        floor = float(heights[heights > 0].min()) / 2

        def powers(most: int) -> Ticks:
            return {float(np.exp(at)): text for at, text in log_ticks(np.log(floor), np.log(high), most).items()}

        return HeightScale("log scale", lambda at: np.log(max(at, floor) / floor) / np.log(high / floor), powers)
    if tree.record.branches is None:  # leaves are all at 0, so the way from there to the first join shows nothing
        first = min((tree.heights[node] for node in joins + tips if node >= tree.size), default=0)
        low = max(low, float(first - (high - first or first) / 12))
    power = 0.5 if high - low > 4 * (usual - low) else 1

    def ticks(most: int) -> Ticks:
        return round_ticks(low, high, most) | (round_ticks(low, low + (high - low) / 8, 3) if power < 1 else {})

    name = "square-root scale" * (power < 1)
    return HeightScale(name, lambda at: min(1, max(0, at - low) / (high - low or 1)) ** power, ticks)
