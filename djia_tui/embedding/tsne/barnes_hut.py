"""t-SNE's push at large N, where a far group of points may stand in for its members."""

import math
from typing import NamedTuple

import numpy as np

from djia_tui.embedding.tsne.repulsion import ONE, ZERO
from djia_tui.runtime.jit import kernel

_LARGEST_GROUP = 64
_WIDEST_ANGLE = 0.35
"""A group is far when its radius is less than this share of its distance."""


class Groups(NamedTuple):
    """Scratch space. Coordinates are one row an axis, with z = 0 on a flat map."""

    order: np.ndarray
    """The points, group by group."""
    members: np.ndarray
    """Their coordinates, in that order."""
    starts: np.ndarray
    pending: np.ndarray
    centres: np.ndarray
    radii: np.ndarray
    sources: np.ndarray
    masses: np.ndarray


def room_for_groups(n: int) -> Groups:
    order, starts, pending = np.zeros((3, n + 1), np.int64)
    members, centres, sources = np.zeros((3, 3, n), np.float32)
    radii, masses = np.zeros((2, n), np.float32)
    return Groups(order, members, starts, pending, centres, radii, sources, masses)


@kernel(fastmath=True)
def grouped_repulsion(axes: np.ndarray, push: np.ndarray, groups: Groups) -> float:
    """`exact_repulsion` to within about 1%, from about a thousand terms a point."""
    order, members, starts, _, _, _, sources, masses = groups
    x, y, z, solid = sources[0], sources[1], sources[2], len(axes) == 3
    count, total = _divide(axes, groups), 0.0
    for group in range(count):
        felt = _gather(groups, count, group)
        for i in range(starts[group], starts[group + 1]):
            xi, yi, zi = members[0, i], members[1, i], members[2, i]
            sum_x = sum_y = sum_z = closeness = ZERO
            for j in range(felt):
                dx, dy, dz = xi - x[j], yi - y[j], zi - z[j] if solid else ZERO
                w = ONE / (ONE + dx * dx + dy * dy + dz * dz)
                weight = w * masses[j]
                closeness += weight
                sum_x += weight * w * dx
                sum_y += weight * w * dy
                sum_z += weight * w * dz
            push[0, order[i]] += sum_x
            push[1, order[i]] += sum_y
            push[-1, order[i]] += sum_z
            total += float(closeness) - 1  # less the point itself
    return total


@kernel()
def _divide(axes: np.ndarray, groups: Groups) -> int:
    """Halves boxes across their longest side until each holds few points, or only coinciding ones. Counts them."""
    order, members, starts, pending, centres, radii, _, _ = groups
    dims, n = axes.shape
    for i in range(n):
        order[i] = i
        for axis in range(dims):
            members[axis, i] = axes[axis, i]
    count, depth, pending[0] = 0, 1, n
    while depth:
        start, stop = starts[count], pending[depth - 1]
        split = _halve(members[:dims], order, start, stop) if stop - start > _LARGEST_GROUP else start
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
def _gather(groups: Groups, count: int, group: int) -> int:
    """Lists what pushes on one group: the centres of far groups and the members of near ones. Counts them."""
    _, members, starts, _, centres, radii, sources, masses = groups
    felt = 0
    for other in range(count):
        start, stop = starts[other], starts[other + 1]
        gap = math.sqrt(_squared_gap(centres, group, centres, other)) - radii[group]
        if radii[other] < _WIDEST_ANGLE * gap:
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
