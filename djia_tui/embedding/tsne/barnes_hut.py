"""t-SNE's repulsion in about linear time: Barnes-Hut over a binary tree of the points in Morton (Z) order.

A cell that is far from its target acts as one mass at its centre. Targets share the work at two sizes. A *block* sums
its far cells once, as a Taylor series about its own centre (Dehnen, 2002). Each *group* within it then lists the cells
and points that are left, and sums that list for each of its points in a vectorised loop (Barnes, 1990).
"""

import math
from typing import NamedTuple

import numpy as np

from djia_tui.embedding.tsne.gradient import ONE, ZERO
from djia_tui.runtime.jit import kernel

_LEAF, _GROUP, _BLOCK = 16, 64, 512
"""The most points in a leaf, a group and a block."""
_THETA, _TAYLOR_THETA = np.float32(0.5), np.float32(0.35)
"""A cell is far when its radius is under this share of √(_CORE + distance²)."""
_CORE = np.float32(0.15)
"""The kernel is flat near 0, so a small enough cell is far from everything, itself included."""
_LANES = 64
"""Lists are padded to a multiple of this, so that the vectorised loop has no slow remainder."""
_INDEX_BITS, _CODE_BITS = 21, 42
_START, _STOP, _AFTER = range(3)
_RADIUS = _MASS = 3


class CellTree(NamedTuple):
    """Cells are in depth-first order: a cell's first child is the next one."""

    order: np.ndarray
    """The points' indices, in Morton order."""
    points: np.ndarray
    """Their coordinates in that order, one row an axis. In 2-D the third row is 0."""
    spans: np.ndarray
    """For each cell: the start and stop of its points, and the first cell after its descendants."""
    spheres: np.ndarray
    """For each cell: its centre of mass, and a radius that holds its points."""
    blocks: np.ndarray
    dims: int


def cell_tree(axes: np.ndarray) -> CellTree:
    dims, n = axes.shape
    low, keys = axes.min(axis=1), np.empty(n, np.int64)
    _morton_keys(axes, low, float((axes.max(axis=1) - low).max()) or 1.0, keys)
    keys.sort()
    spans, spheres = np.empty((2 * n, 3), np.uint32), np.empty((2 * n, 4), np.float32)
    tree = CellTree(
        keys & (2**_INDEX_BITS - 1), np.zeros((3, n + _LEAF), np.float32), spans, spheres, np.empty(n, int), dims
    )
    cells, blocks = _build(axes, keys, tree, np.empty((64, 2), np.int64))
    return tree._replace(spans=spans[:cells], spheres=spheres[:cells], blocks=tree.blocks[:blocks])


def barnes_hut_repulsion(tree: CellTree, blocks: np.ndarray, repulsion: np.ndarray) -> float:
    """Sets the repulsion of the points in some of the tree's blocks. Returns their part of z."""
    sources = np.empty((4, len(tree.order) + _LEAF + _LANES), np.float32)
    return _repel(tree, blocks, repulsion, np.empty(len(tree.spans), np.uint32), sources)


@kernel()
def _morton_keys(axes: np.ndarray, low: np.ndarray, width: float, keys: np.ndarray) -> None:
    """Each point's index, below the interleaved bits of its coordinates."""
    dims, n = axes.shape
    scale = (2 ** (_CODE_BITS // dims) - 1) / width * (1 - 1e-6)
    for i in range(n):
        keys[i] = i
    for axis in range(dims):
        for i in range(n):
            bits = int((axes[axis, i] - low[axis]) * scale)
            if dims == 2:
                bits = (bits | bits << 16) & 0x0000FFFF0000FFFF
                bits = (bits | bits << 8) & 0x00FF00FF00FF00FF
                bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0F
                bits = (bits | bits << 2) & 0x3333333333333333
                bits = (bits | bits << 1) & 0x5555555555555555
            else:
                bits = (bits | bits << 16) & 0x0000FF0000FF
                bits = (bits | bits << 8) & 0x00F00F00F00F
                bits = (bits | bits << 4) & 0x0C30C30C30C3
                bits = (bits | bits << 2) & 0x249249249249
            keys[i] |= bits << (_INDEX_BITS + axis)


@kernel(fastmath=True)
def _build(axes: np.ndarray, keys: np.ndarray, tree: CellTree, pending: np.ndarray) -> tuple[int, int]:
    """Splits each cell at the highest bit in which its keys differ. Returns the numbers of cells and of blocks."""
    order, points, spans, spheres, blocks, dims = tree
    for axis in range(dims):
        for i in range(len(order)):
            points[axis, i] = axes[axis, order[i]]
    cells = count = start = covered = 0
    depth, pending[0, 0] = 1, len(order)
    while depth:
        stop = pending[depth - 1, 0]
        spans[cells, _START], spans[cells, _STOP] = start, stop
        if start >= covered and stop - start <= _BLOCK:
            blocks[count], count, covered = cells, count + 1, stop
        if stop - start > _LEAF:
            pending[depth, 0] = _split(keys, start, stop)
            depth += 1
        else:
            start, depth = stop, depth - 1
        cells += 1
    for cell in range(cells - 1, -1, -1):
        start, stop = int(spans[cell, _START]), int(spans[cell, _STOP])
        if stop - start > _LEAF:
            left, right = cell + 1, int(spans[cell + 1, _AFTER])
            spans[cell, _AFTER] = spans[right, _AFTER]
            share = np.float32(spans[left, _STOP] - start) / np.float32(stop - start)
            for axis in range(3):
                spheres[cell, axis] = share * spheres[left, axis] + (ONE - share) * spheres[right, axis]
        else:
            spans[cell, _AFTER] = cell + 1
            x = y = z = ZERO
            for i in range(np.uint64(start), np.uint64(stop)):
                x, y, z = x + points[0, i], y + points[1, i], z + points[2, i]
            size = np.float32(stop - start)
            spheres[cell, 0], spheres[cell, 1], spheres[cell, 2] = x / size, y / size, z / size
        x, y, z, farthest = spheres[cell, 0], spheres[cell, 1], spheres[cell, 2], ZERO
        for i in range(np.uint64(start), np.uint64(stop)):
            dx, dy, dz = points[0, i] - x, points[1, i] - y, points[2, i] - z
            square = dx * dx + dy * dy + dz * dz
            farthest = square if square > farthest else farthest
        spheres[cell, _RADIUS] = math.sqrt(farthest)
    return cells, count


@kernel(inline="always")
def _split(keys: np.ndarray, start: int, stop: int) -> int:
    """By bisection: the first key that has a 1 in the highest bit in which the first and last differ."""
    low, high = start, stop - 1
    while high - low > 1:
        middle = (low + high) >> 1
        later = keys[middle] ^ keys[start] > keys[middle] ^ keys[stop - 1]
        low, high = (low, middle) if later else (middle, high)
    return high


@kernel(fastmath=True)
def _repel(tree: CellTree, blocks: np.ndarray, repulsion: np.ndarray, near: np.ndarray, sources: np.ndarray) -> float:
    order, points, spans, spheres, _, dims = tree
    xs, ys, zs, masses, in_3d = sources[0], sources[1], sources[2], sources[_MASS], dims == 3
    total = 0.0
    for block in blocks:
        count, potential, fx, fy, fz, xx, xy, xz, yy, yz, zz = _far_field(spans, spheres, block, near)
        group = block
        while group < spans[block, _AFTER]:
            if spans[group, _STOP] - spans[group, _START] > _GROUP:
                group += 1
                continue
            listed = _list_sources(points, spans, spheres, group, near, count, sources)
            for i in range(spans[group, _START], spans[group, _STOP]):
                x, y, z = points[0, i], points[1, i], points[2, i]
                dx, dy, dz = x - spheres[block, 0], y - spheres[block, 1], z - spheres[block, 2]
                sum_x = fx + xx * dx + xy * dy + xz * dz
                sum_y = fy + xy * dx + yy * dy + yz * dz
                sum_z = fz + xz * dx + yz * dy + zz * dz
                # The repulsion is −½ the gradient of Σ w, and linear here, so the trapezium rule is exact.
                sum_w = potential - (fx + sum_x) * dx - (fy + sum_y) * dy - (fz + sum_z) * dz
                for j in range(listed):
                    dx, dy, dz = x - xs[j], y - ys[j], z - zs[j] if in_3d else ZERO
                    w = ONE / (ONE + dx * dx + dy * dy + dz * dz)
                    weight = w * masses[j]
                    sum_w += weight
                    weight *= w
                    sum_x += weight * dx
                    sum_y += weight * dy
                    if in_3d:
                        sum_z += weight * dz
                repulsion[0, order[i]], repulsion[1, order[i]] = sum_x, sum_y
                if in_3d:
                    repulsion[2, order[i]] = sum_z
                total += sum_w - ONE  # less the point itself
            group = int(spans[group, _AFTER])
    return total


@kernel(inline="always")
def _far_field(spans: np.ndarray, spheres: np.ndarray, block: int, near: np.ndarray) -> tuple:
    """Lists the cells near a block. Returns their number, then the others' Σ w, repulsion and its derivatives."""
    count, cell, radius = 0, np.uint32(0), spheres[block, _RADIUS]
    potential = fx = fy = fz = xx = xy = xz = yy = yz = zz = ZERO
    while cell < len(spans):
        dx, dy, dz = _offset(spheres, block, cell)
        square, reach = dx * dx + dy * dy + dz * dz, radius + spheres[cell, _RADIUS]
        size = spans[cell, _STOP] - spans[cell, _START]
        if reach * reach < _TAYLOR_THETA * _TAYLOR_THETA * (_CORE + square):
            w = ONE / (ONE + square)
            weight = np.float32(size) * w * w
            slope = np.float32(4) * weight * w
            potential += np.float32(size) * w
            fx, fy, fz = fx + weight * dx, fy + weight * dy, fz + weight * dz
            xx, yy, zz = xx + weight - slope * dx * dx, yy + weight - slope * dy * dy, zz + weight - slope * dz * dz
            xy, xz, yz = xy - slope * dx * dy, xz - slope * dx * dz, yz - slope * dy * dz
        elif size > _LEAF and spheres[cell, _RADIUS] > radius:
            cell = np.uint32(cell + 1)
            continue
        else:
            near[count] = cell
            count += 1
        cell = spans[cell, _AFTER]
    return count, potential, fx, fy, fz, xx, xy, xz, yy, yz, zz


@kernel(inline="always")
def _list_sources(
    points: np.ndarray,
    spans: np.ndarray,
    spheres: np.ndarray,
    group: int,
    near: np.ndarray,
    count: int,
    sources: np.ndarray,
) -> int:
    """Lists the centres of the cells that are far from a group, and the points of the rest. Returns their number."""
    listed = np.uint64(0)
    for top in range(count):
        cell = near[top]
        end = spans[cell, _AFTER]
        while cell < end:
            dx, dy, dz = _offset(spheres, group, cell)
            gap = math.sqrt(dx * dx + dy * dy + dz * dz) - spheres[group, _RADIUS]
            gap = gap if gap > ZERO else ZERO
            start, radius = np.uint64(spans[cell, _START]), spheres[cell, _RADIUS]
            size = spans[cell, _STOP] - start
            if radius * radius < _THETA * _THETA * (_CORE + gap * gap):
                for axis in range(3):
                    sources[axis, listed] = spheres[cell, axis]
                sources[_MASS, listed] = size
                listed, cell = listed + np.uint64(1), spans[cell, _AFTER]
                continue
            if size <= _LEAF:
                for i in range(size):
                    for axis in range(3):
                        sources[axis, listed + i] = points[axis, start + i]
                    sources[_MASS, listed + i] = 1
                listed += size
            cell = np.uint32(cell + 1)
    padded = (int(listed) + _LANES - 1) // _LANES * _LANES
    for axis in range(4):
        for i in range(listed, np.uint64(padded)):
            sources[axis, i] = 0
    return padded


@kernel(inline="always")
def _offset(spheres: np.ndarray, to: int, origin: int) -> tuple[float, float, float]:
    return spheres[to, 0] - spheres[origin, 0], spheres[to, 1] - spheres[origin, 1], spheres[to, 2] - spheres[origin, 2]
