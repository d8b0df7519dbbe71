"""The kNN graph without the matrix: random Voronoi partitions, refined by NN-descent (Dong, Charikar and Li, 2011).

Each round searches some partitions, then descends while that pays. Nothing here assumes the triangle inequality.
Rounds go on until a seeded sample shows that the recall is high enough.
"""

import math
import threading

import numpy as np

from djia_tui.distances.protocol import NeighbourGraph
from djia_tui.distances.selection import both_ways, improvements, local_join, offer_block, offer_pairs
from djia_tui.distances.tiles import Pairwise, Tile
from djia_tui.runtime.blocks import each_block, row_blocks
from djia_tui.runtime.progress import Progress, ProgressCallback

RECALL = 0.965
"""Above the promised 0.95, to allow for the error of the sample."""
LINKS = 15
"""How many of a window's neighbours NN-descent follows."""
_STAGE = "Nearest windows"
_LEAF, _MOST_PIVOTS, _SAMPLE, _MOST_ROUNDS = 768, 64, 300, 10
_ROWS, _COLUMNS = 256, 512
# Work is counted in elements compared, of which a core does about 1e10 a second. An exact search is used below
# _QUICK_WORK. Up to _BEARABLE_WORK, it is the fallback when the approximate search misses its recall.
_QUICK_WORK, _BEARABLE_WORK = 4e9, 1.5e12


class NeighbourSearch:
    def __init__(self, between: Pairwise, cost: int, k: int, excluded: np.ndarray, callback: ProgressCallback) -> None:
        """`cost` is the elements in one pair. Window i may not choose from `range(*excluded[i])`."""
        self.between, self.excluded, self.callback = between, np.array(excluded, np.int64), callback
        self.n, self.k, self.cost = len(excluded), k, cost + 6
        self.random, self.recall = np.random.default_rng(0), 0.0

    def run(self) -> NeighbourGraph:
        """Finds the graph and sets `recall`, which is 1 if the search was exact."""
        everyone, work = np.arange(self.n), self.n**2 * self.cost
        if work > _QUICK_WORK and self.n > 100 * self.k:
            graph = self._approximate(_MOST_ROUNDS if work > _BEARABLE_WORK else 3 + int(work**0.5 / 3e5))
            if self.recall >= RECALL or work > _BEARABLE_WORK:
                return graph
        self.recall = 1.0
        return self.exact(everyone)

    def exact(self, some: np.ndarray) -> NeighbourGraph:
        """The true neighbours of some windows."""
        graph = self._empty(len(some))

        def search(rows: slice) -> None:
            places = np.arange(rows.start, rows.stop)
            for first in range(0, self.n, _COLUMNS):
                others = np.arange(first, min(first + _COLUMNS, self.n))
                block = self.between(Tile(some[rows], others))
                offer_block(block, places, others, excluded, *graph)
                if first % (64 * _COLUMNS) == 0:
                    self.callback(Progress(_STAGE, rows.start / len(some)))

        excluded = self.excluded[some]
        each_block(search, row_blocks(len(some), 1, min(_ROWS, len(some) // 4 + 1)), _STAGE, self.callback)
        return graph

    def _empty(self, rows: int) -> NeighbourGraph:
        return NeighbourGraph(np.full((rows, self.k), -1), np.full((rows, self.k), np.inf))

    def _report(self, _: Progress) -> None:
        self.callback(Progress(_STAGE, min(1.0, self.recall / RECALL) ** 4))

    def _approximate(self, rounds: int) -> NeighbourGraph:
        sample = self.random.choice(self.n, _SAMPLE, replace=False)
        # Recall is judged by distance, so that ties count as found. The margin allows for the kernels' rounding.
        reach = self.exact(sample).distances[:, -1:] * (1 + 1e-9)
        graph, joined = self._empty(self.n), np.full((self.n, 1), -1, np.int32)

        def is_good_enough() -> bool:
            self.recall = float(np.mean(graph.distances[sample] <= reach))
            return self.recall >= RECALL

        for _ in range(rounds):
            for _ in range(round(math.log2(self.n / _LEAF) / 2) + 1):
                order = self._search_leaves(graph)
                if is_good_enough():
                    return graph
            while True:
                before, joined = self.recall, self._descend(graph, order, joined)
                if is_good_enough() or 1 - self.recall > 0.6 * (1 - before):
                    break
            if self.recall >= RECALL:
                break
        return graph

    def _search_leaves(self, graph: NeighbourGraph) -> np.ndarray:
        """Compares all pairs within each leaf of a new partition. Returns the windows in leaf order."""
        leaves = self._partition()

        def search(some: slice) -> None:
            for leaf in leaves[some]:
                offer_block(self.between(Tile(leaf, leaf)), leaf, leaf, self.excluded, *graph)

        each_block(search, row_blocks(len(leaves), 1, 8), _STAGE, self._report)
        return np.concatenate(leaves)

    def _partition(self) -> list[np.ndarray]:
        """Splits each large cell among random pivots, by which is nearest, until all are small."""
        most = max(_LEAF, 4 * self.k)
        leaves, cells = [], [np.arange(self.n)]
        while cells:
            counts = [min(_MOST_PIVOTS, 2 * len(cell) // most + 1) for cell in cells]
            pivots = [self.random.choice(cell, count, replace=False) for cell, count in zip(cells, counts, strict=True)]
            parts = self._split(cells, pivots)
            leaves += [part for part in parts if len(part) <= most]
            cells = [part for part in parts if len(part) > most]
        return leaves

    def _split(self, cells: list[np.ndarray], pivots: list[np.ndarray]) -> list[np.ndarray]:
        def split(some: slice) -> list[np.ndarray]:
            parts = []
            for cell, centres in zip(cells[some], pivots[some], strict=True):
                nearest = np.empty(len(cell), np.uint8)
                for rows in row_blocks(len(cell), 1, _COLUMNS):
                    nearest[rows] = self.between(Tile(centres, cell[rows])).argmin(axis=0)
                    self._report(Progress(_STAGE))
                sizes = np.bincount(nearest)
                if sizes.max() > 0.98 * len(cell):  # equal windows, which no pivot can tell apart
                    parts += np.array_split(np.random.default_rng(centres).permutation(cell), 2)
                else:
                    parts += np.split(cell[np.argsort(nearest, kind="stable")], np.cumsum(sizes[sizes > 0])[:-1])
            return parts

        blocks = row_blocks(len(cells), 1, len(cells) // 64 + 1)
        return [part for parts in each_block(split, blocks, _STAGE, self._report) for part in parts]

    def _descend(self, graph: NeighbourGraph, order: np.ndarray, joined: np.ndarray) -> np.ndarray:
        """Compares each window's neighbours with each other, unless both are in `joined`. Gives the links used."""
        links = graph.indices[:, :LINKS].astype(np.int32)
        one_at_a_time = threading.Lock()
        undirected = both_ways(links, joined)

        def improve(rows: slice) -> None:
            some, others = local_join(order[rows], links.shape[1], *undirected, self.excluded)
            distances = self.between(Tile(some, others[:, None])).ravel()
            better = improvements(distances, some, others, *graph)
            with one_at_a_time:
                offer_pairs(distances[better], some[better], others[better], *graph)

        each_block(improve, row_blocks(self.n, 1, 128), _STAGE, self._report)
        return links
