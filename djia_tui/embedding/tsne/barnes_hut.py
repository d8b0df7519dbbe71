"""t-SNE's repulsion by Barnes-Hut: a far cell of points acts as one mass at its centre."""

import math
from typing import NamedTuple

import numpy as np

from djia_tui.embedding.tsne.gradient import ONE, ZERO
from djia_tui.runtime.jit import kernel

_LEAF_SIZE = 64
_THETA = 0.35
"""A cell is far when its radius is less than this share of its distance."""


class Cells(NamedTuple):
    """Scratch space. Coordinates are one row an axis, with z = 0 on a flat map."""

    order: np.ndarray
    """The points, cell by cell."""
    members: np.ndarray
    """Their coordinates, in that order."""
    starts: np.ndarray
    pending: np.ndarray
    centres: np.ndarray
    radii: np.ndarray
    sources: np.ndarray
    masses: np.ndarray


def empty_cells(n: int) -> Cells:
    order, starts, pending = np.zeros((3, n + 1), np.int64)
    members, centres, sources = np.zeros((3, 3, n), np.float32)
    radii, masses = np.zeros((2, n), np.float32)
    return Cells(order, members, starts, pending, centres, radii, sources, masses)


@kernel(fastmath=True)
def barnes_hut_repulsion(axes: np.ndarray, repulsion: np.ndarray, cells: Cells) -> float:
    """`exact_repulsion` to within about 1%, from about a thousand terms a point."""
    order, members, starts, _, _, _, sources, masses = cells
    x, y, z, in_3d = sources[0], sources[1], sources[2], len(axes) == 3
    count, total = _divide(axes, cells), 0.0
    for cell in range(count):
        felt = _gather(cells, count, cell)
        for i in range(starts[cell], starts[cell + 1]):
            xi, yi, zi = members[0, i], members[1, i], members[2, i]
            sum_x = sum_y = sum_z = z_sum = ZERO
            for j in range(felt):
                dx, dy, dz = xi - x[j], yi - y[j], zi - z[j] if in_3d else ZERO
                w = ONE / (ONE + dx * dx + dy * dy + dz * dz)
                weight = w * masses[j]
                z_sum += weight
                sum_x += weight * w * dx
                sum_y += weight * w * dy
                sum_z += weight * w * dz
            repulsion[0, order[i]] += sum_x
            repulsion[1, order[i]] += sum_y
            repulsion[-1, order[i]] += sum_z
            total += float(z_sum) - 1  # less the point itself
    return total


@kernel()
def _divide(axes: np.ndarray, cells: Cells) -> int:
    """Halves boxes across their longest side until each holds few points, or only coinciding ones. Counts them."""
    order, members, starts, pending, centres, radii, _, _ = cells
    dims, n = axes.shape
    for i in range(n):
        order[i] = i
        for axis in range(dims):
            members[axis, i] = axes[axis, i]
    count, depth, pending[0] = 0, 1, n
    while depth:
        start, stop = starts[count], pending[depth - 1]
        split = _halve(members[:dims], order, start, stop) if stop - start > _LEAF_SIZE else start
        if start < split < stop:
            pending[depth] = split
            depth += 1
            continue
        for axis in range(dims):
            centre = 0.0
            for i in range(start, stop):
                centre += members[axis, i]
            centres[axis, count] = centre / (stop - start)
        farthest = 0.0
        for i in range(start, stop):
            square = _squared_gap(members, i, centres, count)
            farthest = square if square > farthest else farthest
        radii[count] = math.sqrt(farthest)
        count, depth = count + 1, depth - 1
        starts[count] = stop
    return count


@kernel(inline="always")
def _halve(members: np.ndarray, order: np.ndarray, start: int, stop: int) -> int:
    longest, middle, across = ZERO, 0.0, 0
    for axis in range(len(members)):
        low = high = members[axis, start]
        for i in range(start, stop):
            low = members[axis, i] if members[axis, i] < low else low
            high = members[axis, i] if members[axis, i] > high else high
        if high - low > longest:
            longest, middle, across = high - low, low + (high - low) / 2, axis
    split = start
    for i in range(start, stop):
        if members[across, i] < middle:
            order[i], order[split] = order[split], order[i]
            for axis in range(len(members)):
                members[axis, i], members[axis, split] = members[axis, split], members[axis, i]
            split += 1
    return split


@kernel(inline="always")
def _gather(cells: Cells, count: int, cell: int) -> int:
    """Lists what pushes on one cell: the centres of far cells and the members of near ones. Counts them."""
    _, members, starts, _, centres, radii, sources, masses = cells
    felt = 0
    for other in range(count):
        start, stop = starts[other], starts[other + 1]
        gap = math.sqrt(_squared_gap(centres, cell, centres, other)) - radii[cell]
        if radii[other] < _THETA * gap:
            for axis in range(3):
                sources[axis, felt] = centres[axis, other]
            masses[felt] = stop - start
            felt += 1
        else:
            for i in range(start, stop):
                for axis in range(3):
                    sources[axis, felt] = members[axis, i]
                masses[felt] = 1
                felt += 1
    return felt


@kernel(inline="always")
def _squared_gap(these: np.ndarray, i: int, those: np.ndarray, j: int) -> float:
    dx, dy, dz = these[0, i] - those[0, j], these[1, i] - those[1, j], these[2, i] - those[2, j]
    return dx * dx + dy * dy + dz * dz
