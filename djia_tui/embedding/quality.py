"""The measures that every map has, exact at any size."""

import math
from collections.abc import Callable

import numpy as np

from djia_tui.distances.kernels import squared_gaps
from djia_tui.distances.knn import nearest_in, ranks_in
from djia_tui.distances.matrices import largest, unit_scale
from djia_tui.embedding.mds.stress_gradient import misfit
from djia_tui.runtime.blocks import BLOCK_WORK, Tile, each_block, row_blocks
from djia_tui.runtime.progress import ProgressCallback


def stress(
    distances: np.ndarray, points: np.ndarray, sammon: bool, free_scale: bool, callback: ProgressCallback
) -> tuple[float, float | None]:
    """The root of the weighted squared error, and that error as a share of the most it need be (None if that is 0)."""
    scale = unit_scale(largest(distances, callback))
    axes = points.T * (unit_scale(np.abs(points).max()) if free_scale else scale)
    found = misfit(distances, scale, axes, sammon, callback)
    error = max(0.0, found.total - found.overlap * found.best_factor) if free_scale else found.error
    return math.sqrt(error) / scale, error / found.total if found.total else None


def map_neighbours(points: np.ndarray, k: int, callback: ProgressCallback) -> np.ndarray:
    n, squares = len(points), _squared_distances(points)
    blocks = row_blocks(n, n, BLOCK_WORK // 4)
    return np.concatenate(
        each_block(lambda rows: nearest_in(squares(rows), rows.start, k), blocks, "Map neighbours", callback)
    )


def rank_errors(distances: np.ndarray, points: np.ndarray, k: int, callback: ProgressCallback) -> np.ndarray:
    """2×N shares of the worst possible: how far each point's k map neighbours rank beyond k in truth, and the reverse.

    Their means are 1 − trustworthiness and 1 − continuity. It takes k < N / 2.
    """
    n, squares = len(points), _squared_distances(points)

    def excess(rows: slice) -> np.ndarray:
        true, mapped = distances[rows], squares(rows)
        ranks = [
            ranks_in(judge, rows.start, nearest_in(chooser, rows.start, k))
            for judge, chooser in ((true, mapped), (mapped, true))
        ]
        return np.maximum(np.array(ranks) - k, 0).sum(axis=2)

    found = each_block(excess, row_blocks(n, n, BLOCK_WORK // 4), "Neighbour ranks", callback)
    return np.concatenate(found, axis=1) / (k * (2 * n - 3 * k - 1) / 2)


def _squared_distances(points: np.ndarray) -> Callable[[slice], np.ndarray]:
    squares = squared_gaps(points * unit_scale(np.abs(points).max()))
    return lambda rows: squares(Tile(rows, slice(0, len(points))))
