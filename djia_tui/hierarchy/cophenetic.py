"""Cophenetic distances, a row at a time, and the correlation and neighbours that come from them."""

from typing import NamedTuple

import numpy as np

from djia_tui.distances.matrices import largest, unit_scale
from djia_tui.hierarchy.record import TreeRecord, sum_from_root
from djia_tui.runtime.blocks import each_block, row_blocks
from djia_tui.runtime.jit import kernel
from djia_tui.runtime.progress import ProgressCallback, no_callback

FLAT = 1e-12
"""Values whose spread is below this share of their size are constant, up to rounding."""


class LeafPaths(NamedTuple):
    """The distance between two leaves is the `depth` of each plus the `level` of their lowest common ancestor.

    `joints[p]` is that ancestor for the leaves at places p and p + 1 of `order`. For any two leaves, it is the
    highest-numbered joint between their `places`.
    """

    order: np.ndarray
    places: np.ndarray
    joints: np.ndarray
    depth: np.ndarray
    level: np.ndarray


def paths_of(record: TreeRecord) -> LeafPaths:
    size = len(record.order)
    joints = np.zeros(size, np.uint32)
    joints[record.starts[record.children[:, 1]] - 1] = np.arange(size, 2 * size - 1)
    if record.branches is None:
        depth, level = np.zeros(size), record.heights.copy()
    else:
        depths = sum_from_root(record.children, record.branches)
        depth, level = depths[:size], -2 * depths
    return LeafPaths(record.order.astype(np.uint32), record.starts[:size], joints, depth, level)


def all_distances(paths: LeafPaths) -> np.ndarray:
    size = len(paths.order)
    matrix = np.empty((size, size))
    for leaf in range(size):
        _from_leaf(paths, leaf, matrix[leaf])
    return matrix


def pair_distances(paths: LeafPaths, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    low, high = np.minimum(paths.places[i], paths.places[j]), np.maximum(paths.places[i], paths.places[j])
    # A sparse table: row r holds the highest of each run of 2**r joints, and two such runs cover any range.
    runs = np.tile(paths.joints, (len(paths.joints).bit_length(), 1))
    for row in range(1, len(runs)):
        half = 1 << (row - 1)
        runs[row, :-half] = np.maximum(runs[row - 1, :-half], runs[row - 1, half:])
    rows = np.frexp(np.maximum(high - low, 1))[1] - 1
    meeting = np.maximum(runs[rows, low], runs[rows, high - (1 << rows)])
    return np.where(low == high, 0.0, paths.depth[i] + paths.depth[j] + paths.level[meeting])


def correlation(paths: LeafPaths, distances: np.ndarray, callback: ProgressCallback = no_callback) -> float | None:
    """Pearson's r between the distances and the tree's, over all pairs; None where either is constant."""
    size = len(distances)
    if size < 3:
        return None
    scale = unit_scale(largest(distances, callback))
    scaled = paths._replace(depth=paths.depth * scale, level=paths.level * scale)
    moments = np.zeros((size, 5))

    def measure(rows: slice) -> None:
        _row_moments(scaled, distances, scale, rows.start, rows.stop, np.empty(size), moments)

    each_block(measure, row_blocks(size, size), "Measuring the tree", callback)
    pairs = np.arange(size)
    means = np.average(moments[:, :2], axis=0, weights=pairs)
    d, t = (moments[:, :2] - means).T
    dd, tt, dt = (moments[:, 2:] + pairs[:, None] * np.column_stack([d * d, t * t, d * t])).sum(axis=0)
    spreads = np.sqrt([dd, tt])
    if (spreads <= FLAT * np.abs(means) * size).any():
        return None
    return float(np.clip(dt / spreads.prod(), -1, 1))


def nearest_leaves(paths: LeafPaths, count: int, callback: ProgressCallback = no_callback) -> np.ndarray:
    """Each leaf's `count` nearest, nearest first. Ties are common in a tree, and a seeded draw breaks them."""
    size = len(paths.order)
    found = np.empty((size, count), np.int64)
    random = np.random.default_rng(0)
    shuffled, offsets = np.tile(random.permutation(size).astype(np.uint32), 2), random.integers(size, size=size)

    def find(rows: slice) -> None:
        _nearest(paths, shuffled, offsets, rows.start, rows.stop, np.empty(size), np.empty(count), found)

    if count:
        each_block(find, row_blocks(size, size), "Finding neighbours in the tree", callback)
    return found


@kernel()
def _from_leaf(paths: LeafPaths, leaf: int, row: np.ndarray) -> None:
    order, places, joints, depth, level = paths
    own, later, earlier = depth[leaf], np.uint32(0), np.uint32(0)
    for place in range(places[leaf] + 1, len(order)):
        later = max(later, joints[np.uint32(place - 1)])
        other = order[np.uint32(place)]
        row[other] = own + depth[other] + level[later]
    for place in range(places[leaf] - 1, -1, -1):
        earlier = max(earlier, joints[np.uint32(place)])
        other = order[np.uint32(place)]
        row[other] = own + depth[other] + level[earlier]
    row[leaf] = 0.0


@kernel(fastmath={"reassoc"})
def _row_moments(
    paths: LeafPaths, distances: np.ndarray, scale: float, start: int, stop: int, row: np.ndarray, moments: np.ndarray
) -> None:
    """For each leaf's pairs with earlier ones: the two means, then the centred sums of squares and of products."""
    for leaf in range(max(start, 1), stop):
        _from_leaf(paths, leaf, row)
        source = distances[leaf]
        d_sum = t_sum = dd = tt = dt = 0.0
        for other in range(leaf):
            d_sum += source[other] * scale
            t_sum += row[other]
        d_mean, t_mean = d_sum / leaf, t_sum / leaf
        for other in range(leaf):
            d, t = source[other] * scale - d_mean, row[other] - t_mean
            dd, tt, dt = dd + d * d, tt + t * t, dt + d * t
        out = moments[leaf]
        out[0], out[1], out[2], out[3], out[4] = d_mean, t_mean, dd, tt, dt


@kernel()
def _nearest(
    paths: LeafPaths,
    shuffled: np.ndarray,
    offsets: np.ndarray,
    start: int,
    stop: int,
    row: np.ndarray,
    best: np.ndarray,
    found: np.ndarray,
) -> None:
    last = len(best) - 1
    for leaf in range(start, stop):
        _from_leaf(paths, leaf, row)
        row[leaf] = farthest = np.inf
        for rank in range(len(best)):
            best[rank] = np.inf
        for other in shuffled[offsets[leaf] : offsets[leaf] + len(row)]:
            if row[other] < farthest:
                rank = last
                while rank and best[rank - 1] > row[other]:
                    best[rank], found[leaf, rank] = best[rank - 1], found[leaf, rank - 1]
                    rank -= 1
                best[rank], found[leaf, rank] = row[other], other
                farthest = best[last]
