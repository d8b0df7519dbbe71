"""Clusters a distance matrix into a tree, and answers questions about that tree."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from djia_tui.distances.dense import as_distances
from djia_tui.distances.matrices import read_only
from djia_tui.distances.protocol import Distances
from djia_tui.errors import InputError, require_one_of
from djia_tui.hierarchy.equal_angle import equal_angle
from djia_tui.hierarchy.newick import newick
from djia_tui.hierarchy.record import TreeRecord
from djia_tui.methods import TREES
from djia_tui.runtime.progress import ProgressCallback, no_callback
lazy from djia_tui.hierarchy import cophenetic
lazy from djia_tui.hierarchy.silhouette import mean_silhouettes

MOST_SUGGESTED = 20
NO_STRUCTURE = 1e-9  # a silhouette that only rounding lifts above zero


def cluster(
    distances: Distances | ArrayLike, method: str = "average", *, callback: ProgressCallback = no_callback
) -> Tree:
    """Clusters the objects of a square distance matrix into a `Tree`. The matrix is left unchanged.

    `method` is `average`, `single`, `complete` or `ward` linkage (heights as in SciPy), `nj` (neighbour joining,
    rooted at its midpoint) or `divisive` (DIANA).
    `tree.cut(k)` gives cluster labels, `tree.cophenetic()` the tree's distances, `tree.quality` their correlation with
    the given ones, and `tree.newick(labels)` the tree as text. Raises InputError unless the matrix is finite, symmetric
    and not negative, with a zero diagonal.
    """
    require_one_of("method", method, TREES)
    matrix = as_distances(distances, callback).dense(callback)
    return Tree(matrix, TREES[method].load()(matrix, callback=callback))


class Tree:
    """Nodes are numbered as in SciPy: the leaves are 0…N-1, children come before parents, and the root is 2N-2."""

    measure_names = ("cophenetic",)

    def __init__(self, distances: np.ndarray, record: TreeRecord) -> None:
        self._distances = read_only(distances)
        self.record = record
        """The tree and its computed measures, without the distances."""
        self.size = len(record.order)
        self.root = 2 * self.size - 2
        self.children = record.children
        """Row n - N holds node n's two children, the earlier in mean time first."""
        self.parents = record.parents
        self.heights = record.heights
        """For drawing: never above the parent's, and 0 at the deepest leaf."""
        self.counts = record.counts
        self.order = record.order
        self.notes = record.notes

    def leaves(self, node: int) -> np.ndarray:
        start = self.record.starts[node]
        return self.order[start : start + self.counts[node]]

    def cut_nodes(self, k: int) -> np.ndarray:
        """The roots of the min(k, N) subtrees left by undoing the highest joins, in order of their earliest window."""
        lowest_undone = self._lowest_undone(k)
        above = self.parents[:lowest_undone]
        nodes = np.flatnonzero((above >= lowest_undone) | (above < 0))
        nodes = nodes[np.argsort(self.record.starts[nodes])]
        return nodes[np.argsort(np.minimum.reduceat(self.order, self.record.starts[nodes]))]

    def cut(self, k: int) -> np.ndarray:
        """Each window's cluster, numbered in the order of `cut_nodes`."""
        labels = np.empty(self.size, np.int64)
        for label, node in enumerate(self.cut_nodes(k)):
            labels[self.leaves(node)] = label
        return labels

    def cut_height(self, k: int) -> float:
        """Halfway between the lowest join that the cut undoes and the highest that it keeps."""
        lowest_undone = self._lowest_undone(k)
        kept = self.heights[lowest_undone - 1] if lowest_undone > self.size else 0.0
        return float(kept + (self.heights[min(lowest_undone, self.root)] - kept) / 2)

    def suggested_cut(self, callback: ProgressCallback = no_callback) -> tuple[int, float] | None:
        """The number of clusters with the best mean silhouette, and that score; None if no cut scores above zero."""
        measured = self.record.measured
        if "cut" not in measured:
            cuts = [self.cut(k) for k in range(2, min(MOST_SUGGESTED, self.size - 1) + 1)]
            scores = mean_silhouettes(self._distances, cuts, callback) if cuts else []
            measured["cut"] = (
                (2 + int(np.argmax(scores)), max(scores)) if max(scores, default=0) > NO_STRUCTURE else None
            )
        return measured["cut"]

    def cophenetic(self) -> np.ndarray:
        """The N×N tree distances: the height at which two leaves join or, for `nj`, the length of their path."""
        return cophenetic.all_distances(cophenetic.paths_of(self.record))

    def pair_distances(self, i: ArrayLike, j: ArrayLike) -> np.ndarray:
        """`cophenetic()[i, j]`, without that matrix."""
        return cophenetic.pair_distances(
            cophenetic.paths_of(self.record), np.asarray(i, np.intp), np.asarray(j, np.intp)
        )

    def neighbours(self, k: int = 5, callback: ProgressCallback = no_callback) -> np.ndarray:
        """Each leaf's min(k, N - 1) nearest by tree distance. Ties are broken by a seeded draw."""
        measured, key = self.record.measured, f"{k} neighbours"
        if key not in measured:
            measured[key] = read_only(
                cophenetic.nearest_leaves(cophenetic.paths_of(self.record), min(k, self.size - 1), callback)
            )
        return measured[key]

    def measure(self, name: str, callback: ProgressCallback = no_callback) -> float | None:
        require_one_of("measure", name, self.measure_names)
        measured = self.record.measured
        if name not in measured:
            measured[name] = cophenetic.correlation(cophenetic.paths_of(self.record), self._distances, callback)
        return measured[name]

    @property
    def quality(self) -> dict[str, float | None]:
        return {name: self.measure(name) for name in self.measure_names}

    def newick(self, labels: Sequence[object], support: np.ndarray | None = None) -> str:
        """The tree as Newick text, with a label for each leaf. `support`, one share per node, is shown in percent."""
        return newick(self.record, labels, support)

    def unrooted(self) -> np.ndarray:
        """A position in the plane for each node; a branch joins each to its parent."""
        return equal_angle(self.record)

    def _lowest_undone(self, k: int) -> int:
        if not isinstance(k, Integral) or k < 1:
            raise InputError(f"A tree cannot be cut into {k!r} clusters. Give a whole number, 1 or more.")
        return self.root + 2 - min(k, self.size)
