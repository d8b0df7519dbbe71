"""Distances computed from the windows as they are asked for, in memory linear in N."""

import hashlib
from collections.abc import Sequence
from functools import cached_property, reduce

import numpy as np

from djia_tui.distances.dense import MOST_DENSE, distance_notes, matrix_of, metric, require_in_range
from djia_tui.distances.knn import only_themselves, require_neighbours
from djia_tui.distances.matrices import read_only
from djia_tui.distances.protocol import Distances, NeighbourGraph
from djia_tui.distances.registry import weighted_parts
from djia_tui.distances.tiles import Pairwise, Tile
from djia_tui.errors import InputError
from djia_tui.runtime.blocks import each_block, row_blocks
from djia_tui.runtime.cache import Cache
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
lazy from djia_tui.distances.nn_descent import LINKS, NeighbourSearch

_SAMPLE = 500
_COLUMNS = 512


class MatrixFreeDistances:
    has_matrix = False

    def __init__(
        self,
        windows: np.ndarray,
        name: str,
        weights: Sequence[float] | None = None,
        callback: ProgressCallback = no_callback,
    ) -> None:
        callback(Progress("Distances"))
        self._windows, self._name, self._weights = windows, name, weights
        self._shares = weighted_parts(name, weights)
        self._between = self._blend(callback) if self._shares else _quiet(metric(name)(windows))
        require_in_range(self.row(0).max(), np.dtype(float), name, len(self))
        self._graphs = Cache(3 * 16 * 16 * len(self))
        self._recall = 1.0
        self.nbytes = windows.nbytes * (4 if self._shares else 2) + self._graphs.budget // 3

    def __len__(self) -> int:
        return len(self._windows)

    @property
    def notes(self) -> tuple[str, ...]:
        notes = list(self._sample_notes)
        if self._shares:
            notes.append(
                f"The {self._name} distance scales each part by the largest that a search found, not that of all pairs."
            )
        if self._recall < 1:
            notes.append(
                f"Nearest windows come from an approximate search, which found {self._recall:.0%} of a sample's."
            )
        return tuple(notes)

    def row(self, i: int) -> np.ndarray:
        return self._between(Tile(np.array([i]), np.arange(len(self))[None]))[0]

    def pairs(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        i, j = np.asarray(i, np.int64), np.asarray(j, np.int64)
        if i.ndim == 2 and i.shape[1] == 1 and j.shape in ((j.size,), (1, j.size)):
            return self._block(i.ravel(), j.ravel())
        i, j = np.broadcast_arrays(i, j)
        return self._between(Tile(i.ravel(), j.reshape(-1, 1))).reshape(i.shape)

    def neighbours(
        self, k: int, callback: ProgressCallback = no_callback, excluded: np.ndarray | None = None
    ) -> NeighbourGraph:
        require_neighbours(k, len(self))
        ranges = only_themselves(np.arange(len(self))) if excluded is None else excluded
        kept = min(max(k, LINKS + 1), len(self) - 1)

        def search(inner: ProgressCallback) -> _Found:
            cost = self._windows.shape[1] * max(1, len(self._shares))
            searcher = NeighbourSearch(self._between, cost, kept, ranges, inner)
            graph = searcher.run()
            self._recall = min(self._recall, searcher.recall)
            return _Found(graph)

        graph = self._graphs.get((kept, hashlib.sha256(ranges.tobytes()).digest()), search, callback).graph
        return NeighbourGraph(*(read_only(table[:, :k]) for table in graph))

    def subset(self, indices: np.ndarray) -> Distances:
        return MatrixFreeDistances(self._windows[indices], self._name, self._weights)

    def dense(self, callback: ProgressCallback = no_callback) -> np.ndarray:
        if len(self) > MOST_DENSE:
            raise InputError(
                f"The matrix of distances is made for at most {MOST_DENSE:,} windows, and there are {len(self):,}. "
                "Ask for their neighbours instead, or use less overlap.",
                "overlap",
            )
        return read_only(matrix_of(self._windows, self._name, self._weights, callback))

    @cached_property
    def _sample_notes(self) -> list[str]:
        some = np.random.default_rng(0).choice(len(self), min(len(self), _SAMPLE), replace=False)
        block = self._block(some, some)
        return distance_notes(block) if block.any() or not self.row(0).any() else []

    def _block(self, some: np.ndarray, others: np.ndarray) -> np.ndarray:
        """The distances from each of `some` to each of `others`, in tiles that fit the processor's cache."""
        block = np.empty((len(some), len(others)))
        for rows in row_blocks(len(some), 1, _COLUMNS):
            for columns in row_blocks(len(others), 1, max(_COLUMNS, 2**15 // len(some))):
                block[rows, columns] = self._between(Tile(some[rows], others[columns]))
        return block

    def _blend(self, callback: ProgressCallback) -> Pairwise:
        """Like `measure_distance` for a blend, but with each part's maximum estimated, as no matrix holds it."""
        parts = []
        for name, share in self._shares.items():
            between = _quiet(metric(name)(self._windows))
            if most := _diameter(between, len(self), callback):
                parts.append((between, most, share))
        if not parts:  # every distance is 0
            return between
        return lambda tile: reduce(np.add, (np.minimum(part(tile) / most, 1) * share for part, most, share in parts))


class _Found:
    """A neighbour graph with the `nbytes` that `Cache` needs."""

    def __init__(self, graph: NeighbourGraph) -> None:
        self.graph, self.nbytes = graph, graph.indices.nbytes + graph.distances.nbytes


def _quiet(between: Pairwise) -> Pairwise:
    """Silences NumPy's overflow warnings, because `require_in_range` reports overflow to the user."""
    return np.errstate(over="ignore", invalid="ignore")(between)


def _diameter(between: Pairwise, n: int, callback: ProgressCallback) -> float:
    """Estimates the largest distance from below, by hopping three times from random windows to their farthest."""
    random, most = np.random.default_rng(0), 0.0
    some = random.choice(n, min(n, max(16, 4_000_000 // n)), replace=False)
    for _ in range(3):

        def farthest(columns: slice, some: np.ndarray = some) -> tuple[np.ndarray, np.ndarray]:
            block = between(Tile(some, np.arange(columns.start, columns.stop)))
            return block.max(axis=1), columns.start + block.argmax(axis=1)

        far, places = map(
            np.array, zip(*each_block(farthest, row_blocks(n, 1, 2048), "Distances", callback), strict=True)
        )
        most, some = max(most, float(far.max())), np.unique(places[far.argmax(axis=0), np.arange(len(some))])
    return most
