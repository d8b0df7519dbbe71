"""Stress, trustworthiness and continuity: exact with the matrix, and from seeded samples without it."""

import math
from collections.abc import Callable

import numpy as np
lazy from scipy.spatial import KDTree

from djia_tui.distances.kernels import squared_gaps
from djia_tui.distances.knn import nearest_in, only_themselves
from djia_tui.distances.matrices import largest, read_only, unit_scale
from djia_tui.distances.protocol import Distances
from djia_tui.distances.selection import count_ranks
from djia_tui.distances.tiles import Tile
from djia_tui.embedding.mds.landmarks import stratified_sample
from djia_tui.embedding.mds.stress_gradient import stress_terms
from djia_tui.runtime.blocks import BLOCK_WORK, each_block, row_blocks
from djia_tui.runtime.progress import ProgressCallback

_STRESS_SAMPLE, _RANKED_PAIRS, _REFERENCES = 3000, 50_000_000, 128
_KD_TREE_PAYS = 5000  # below this, importing SciPy takes longer than comparing all pairs


def stress(
    distances: Distances, points: np.ndarray, sammon: bool, free_scale: bool, callback: ProgressCallback
) -> tuple[float, float | None]:
    """The root of the weighted squared error, and that error divided by Σ w d² (None if that sum is 0)."""
    some = _sample(distances, _STRESS_SAMPLE)
    matrix = read_only(distances.dense() if distances.has_matrix else distances.pairs(some[:, None], some))
    scale = unit_scale(largest(matrix, callback))
    axes = points[some].T * (unit_scale(np.abs(points).max()) if free_scale else scale)
    found = stress_terms(matrix, scale, axes, sammon, callback)
    error = found.least_error if free_scale else found.error
    return math.sqrt(error) / scale * len(points) / len(some), error / found.total if found.total else None


def map_neighbours(points: np.ndarray, k: int, callback: ProgressCallback) -> np.ndarray:
    n = len(points)
    if n > _KD_TREE_PAYS:
        return _by_kd_tree(points, k, callback)
    squares, excluded = _squared_distances(points), only_themselves(np.arange(n))

    def find(rows: slice) -> np.ndarray:
        return nearest_in(squares(np.arange(n)[rows]), excluded[rows], k).indices

    return np.concatenate(each_block(find, row_blocks(n, n, BLOCK_WORK // 4), "Map neighbours", callback))


def rank_errors(distances: Distances, points: np.ndarray, k: int, callback: ProgressCallback) -> np.ndarray:
    """Each point's rank errors, as shares of the worst possible, in two rows. Needs k < N / 2.

    Row 0 is how far its k neighbours on the map rank beyond k by true distance, and row 1 is the reverse. The rows'
    means are 1 − trustworthiness and 1 − continuity (Venna and Kaski, 2001).
    """
    n, squares = len(points), _squared_distances(points)
    judged, everyone = _sample(distances, min(2000, max(200, _RANKED_PAIRS // n))), np.arange(n)

    def excess(rows: slice) -> np.ndarray:
        some = judged[rows]
        true = distances.dense()[rows] if distances.has_matrix else distances.pairs(some[:, None], everyone)
        mapped = squares(some)
        ranks = [
            count_ranks(read_only(judge), some, nearest_in(chooser, only_themselves(some), k).indices)
            for judge, chooser in ((true, mapped), (mapped, true))
        ]
        return np.maximum(np.array(ranks) - k, 0).sum(axis=2)

    blocks = row_blocks(len(judged), 1, max(8, BLOCK_WORK // 4 // n))
    return np.concatenate(each_block(excess, blocks, "Neighbour ranks", callback), axis=1) / _worst_excess(n, k)


def estimated_rank_errors(
    distances: Distances, points: np.ndarray, on_map: np.ndarray, callback: ProgressCallback
) -> np.ndarray:
    """`rank_errors` for every point, each rank estimated from the share of some reference points that are nearer."""
    (n, k), references = on_map.shape, _sample(distances, _REFERENCES)
    in_truth = distances.neighbours(k, callback).indices

    def excess(rows: slice) -> np.ndarray:
        some = np.arange(n)[rows, None]
        true = distances.pairs(some, references), distances.pairs(some, on_map[rows])
        mapped = [np.square(points[some] - points[others]).sum(axis=2) for others in (references, in_truth[rows])]
        nearer = [(among[:, None] < chosen[:, :, None]).mean(axis=2) for among, chosen in (true, mapped)]
        return n * np.sum(nearer, axis=2)

    found = each_block(excess, row_blocks(n, 1, 1024), "Neighbour ranks", callback)
    return np.minimum(1, np.concatenate(found, axis=1) / _worst_excess(n, k))


def _worst_excess(n: int, k: int) -> float:
    return k * (2 * n - 3 * k - 1) / 2


def _sample(distances: Distances, size: int) -> np.ndarray:
    return np.arange(len(distances)) if distances.has_matrix else stratified_sample(len(distances), size)


def _by_kd_tree(points: np.ndarray, k: int, callback: ProgressCallback) -> np.ndarray:
    # A k-d tree takes quadratic time on points that coincide, so they are parted by less than could ever be seen.
    parted = points * unit_scale(np.abs(points).max()) + np.random.default_rng(0).normal(0, 1e-12, points.shape)
    tree = KDTree(parted, balanced_tree=False)
    blocks = row_blocks(len(points), 1, 20_000)
    return np.concatenate(
        each_block(lambda rows: tree.query(parted[rows], k + 1)[1][:, 1:], blocks, "Map neighbours", callback)
    )


def _squared_distances(points: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    squares, everyone = squared_gaps(points * unit_scale(np.abs(points).max())), np.arange(len(points))
    return lambda some: squares(Tile(some, everyone))
