"""Neighbour joining (Saitou and Nei, 1987): exact, without searching the whole matrix at each join.

Each join takes the pair with the least d(i, j) - u(i) - u(j), where u is a node's total distance over n - 2. A row
remembers its least d(i, j) - u(j). That can have fallen by no more than the largest rises in u since, so most rows
are ruled out unread. The bound does not need the triangle inequality.
"""

from typing import NamedTuple

import numpy as np

from djia_tui.distances.matrices import largest, unit_scale
from djia_tui.hierarchy.building import CELLS_PER_REPORT, assemble, blocks_in_turn, least_difference
from djia_tui.hierarchy.record import TreeRecord
from djia_tui.hierarchy.rooting import rooted_at_midpoint
from djia_tui.runtime.jit import kernel
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback


class _JoinState(NamedTuple):
    """A joined pair takes over the lower of its two slots."""

    triangle: np.ndarray  # row after row, each slot's distances to the slots before it
    live: np.ndarray  # the slots in use, ascending
    totals: np.ndarray
    means: np.ndarray  # u; minus infinity for a slot out of use
    lower_bounds: np.ndarray  # by slot i: no more than the least d(i, j) - u(j) in its row
    node_of: np.ndarray
    children: np.ndarray
    branches: np.ndarray


def neighbour_joining(distances: np.ndarray, *, callback: ProgressCallback = no_callback) -> TreeRecord:
    size = len(distances)
    if size == 1:
        return assemble(np.empty((0, 2), np.int64), np.zeros(1), np.zeros(1))
    scale = unit_scale(largest(distances, callback))
    triangle, totals = np.empty(size * (size - 1) // 2), np.zeros(size)
    for start, stop in blocks_in_turn(size, "Reading distances", callback):
        _pack(distances, scale, start, stop, triangle, totals)
    state = _JoinState(
        triangle=triangle,
        live=np.arange(size),
        totals=totals,
        means=totals / max(size - 2, 1),
        lower_bounds=np.empty(size),
        node_of=np.arange(size),
        children=np.empty((size - 1, 2), np.int64),
        branches=np.zeros(2 * size - 1),
    )
    for start, stop in blocks_in_turn(size, "Ranking pairs", callback):
        _set_lower_bounds(state, start, stop)
    rounding = 16 * np.finfo(float).eps * totals.mean()
    left = size
    while left > 2:
        callback(Progress("Joining neighbours", 1 - (left / size) ** 2))
        left = _join_some(state, left)
    last = state.node_of[state.live[:2]]
    state.children[-1], state.branches[last] = last, triangle[_cell(*state.live[:2])] / 2
    state.branches[(state.branches < 0) & (state.branches > -rounding)] = 0.0  # negative only through rounding
    callback(Progress("Rooting the tree"))
    return rooted_at_midpoint(state.children, state.branches / scale)


@kernel(inline="always")
def _cell(i: int, j: int) -> int:
    row = max(i, j)
    return (row * (row - 1) >> 1) + min(i, j)


@kernel()
def _pack(distances: np.ndarray, scale: float, start: int, stop: int, triangle: np.ndarray, totals: np.ndarray) -> None:
    for i in range(start, stop):
        source, row, total = distances[i], triangle[_cell(i, 0) :], 0.0
        for j in range(i):
            row[j] = source[j] * scale
            totals[j] += row[j]
            total += row[j]
        totals[i] = total


@kernel()
def _row_minimum(triangle: np.ndarray, means: np.ndarray, i: int) -> float:
    return least_difference(triangle[_cell(i, 0) :][:i], means)


@kernel()
def _set_lower_bounds(state: _JoinState, start: int, stop: int) -> None:
    for i in range(start, stop):
        state.lower_bounds[i] = _row_minimum(state.triangle, state.means, i)


@kernel()
def _best_pair(state: _JoinState, left: int) -> tuple[int, int, int]:
    """The lower and higher slots to join, and how many distances were read to find them."""
    triangle, live, means, lower_bounds = state.triangle, state.live, state.means, state.lower_bounds
    high, promising = live[1], np.inf
    for place in range(1, left):
        i = live[place]
        if lower_bounds[i] - means[i] < promising:
            high, promising = i, lower_bounds[i] - means[i]
    lower_bounds[high] = _row_minimum(triangle, means, high)
    best, read = lower_bounds[high] - means[high], high
    for place in range(1, left):
        i = live[place]
        if lower_bounds[i] - means[i] < best:
            lower_bounds[i] = _row_minimum(triangle, means, i)
            read += i
            if lower_bounds[i] - means[i] < best:
                high, best = i, lower_bounds[i] - means[i]
    low, row = 0, triangle[_cell(high, 0) :]
    while row[low] - means[low] != lower_bounds[high]:
        low += 1
    return low, high, read


@kernel()
def _join_some(state: _JoinState, left: int) -> int:
    triangle, live, totals = state.triangle, state.live, state.totals
    means, lower_bounds = state.means, state.lower_bounds
    size, cost = len(live), 0
    while left > 2 and cost < 8 * CELLS_PER_REPORT:
        low, high, read = _best_pair(state, left)
        cost += read + 32 * left  # a column costs far more to visit than a row
        gap, a, b = triangle[_cell(low, high)], state.node_of[low], state.node_of[high]
        state.branches[a] = (gap + (means[low] - means[high])) / 2
        state.branches[b] = gap - state.branches[a]
        state.children[size - left, 0], state.children[size - left, 1] = a, b
        state.node_of[low] = 2 * size - left

        kept, total, rise, share = 0, 0.0, -np.inf, 1 / max(left - 3, 1)
        for place in range(left):
            other = live[place]
            if other == high:
                continue
            live[kept] = other
            kept += 1
            if other != low:
                both = triangle[_cell(low, other)] + triangle[_cell(high, other)]
                triangle[_cell(low, other)] = (both - gap) / 2
                total += (both - gap) / 2
                totals[other] -= (both + gap) / 2
                rise = max(rise, totals[other] * share - means[other])
                means[other] = totals[other] * share
        left = kept
        totals[low], means[low], means[high] = total, total * share, -np.inf

        for place in range(left):
            other = live[place]
            lower_bounds[other] -= rise
            if other > low:
                lower_bounds[other] = min(lower_bounds[other], triangle[_cell(low, other)] - means[low])
        lower_bounds[low] = _row_minimum(triangle, means, low)
    return left
