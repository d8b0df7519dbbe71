"""Agglomerative linkage, by the algorithms that Müllner (2011) recommends. The matrix is never copied.

Single linkage comes from Prim's minimum spanning tree, and the others from the nearest-neighbour chain.
"""

from typing import NamedTuple

import numpy as np

from djia_tui.hierarchy.building import CELLS_PER_REPORT, assemble, least_difference
from djia_tui.hierarchy.record import TreeRecord
from djia_tui.runtime.jit import kernel
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback

_STAGE = "Joining groups"
_COMPLETE, _AVERAGE, _WARD = range(3)


class _ChainState(NamedTuple):
    """A cluster lives in the slot of its last window. Only clusters of two or more windows have one of the `rows`."""

    rows: np.ndarray  # by row: its cluster's distance to each slot
    slot_of: np.ndarray  # by row: its cluster's slot
    in_use: np.ndarray  # the row numbers, with those in use first
    counts: np.ndarray  # by slot: its cluster's size, or 0 once merged away
    node_of: np.ndarray  # by slot: its cluster's node in the tree
    row_of: np.ndarray  # by slot: its cluster's row
    joined: np.ndarray  # by slot: 0 for a lone window, else −∞
    links: np.ndarray  # by slot: its distance to its predecessor in the chain, or -1 if it is not in the chain
    chain: np.ndarray  # slots, each the nearest neighbour of the one before


def single(distances: np.ndarray, *, callback: ProgressCallback = no_callback) -> TreeRecord:
    size = len(distances)
    gaps, nearest, taken = np.zeros(size - 1), np.zeros(size), np.zeros(size)
    order, steps = np.zeros(size, np.int64), CELLS_PER_REPORT // size + 1
    for start in range(0, size - 1, steps):
        callback(Progress(_STAGE, start / size))
        _prim(distances, order, gaps, nearest, taken, start, min(start + steps, size - 1))
    children, heights = np.empty((size - 1, 2), np.int64), np.zeros(2 * size - 1)
    _join_runs(order, gaps, gaps.argsort(kind="stable"), np.empty(size, np.int64), children, heights)
    return assemble(children, heights)


def complete(distances: np.ndarray, *, callback: ProgressCallback = no_callback) -> TreeRecord:
    return _by_chain(distances, _COMPLETE, callback)


def average(distances: np.ndarray, *, callback: ProgressCallback = no_callback) -> TreeRecord:
    return _by_chain(distances, _AVERAGE, callback)


def ward(distances: np.ndarray, *, callback: ProgressCallback = no_callback) -> TreeRecord:
    return _by_chain(distances, _WARD, callback)


def _by_chain(distances: np.ndarray, rule: int, callback: ProgressCallback) -> TreeRecord:
    size = len(distances)
    state = _ChainState(
        rows=np.empty((size // 2 + 1, size)),  # room for the worst case; untouched rows take no memory
        slot_of=np.empty(size, np.int64),
        in_use=np.arange(size),
        counts=np.ones(size, np.int64),
        node_of=np.arange(size),
        row_of=np.empty(size, np.int64),
        joined=np.zeros(size),
        links=np.full(size, -1.0),
        chain=np.empty(size, np.int64),
    )
    children, heights = np.empty((size - 1, 2), np.int64), np.zeros(2 * size - 1)
    merges = length = clusters = 0
    while merges < size - 1:
        callback(Progress(_STAGE, merges / size))
        merges, length, clusters = _follow_chain(distances, rule, state, children, heights, merges, length, clusters)
    return assemble(children, heights)


@kernel()
def _first_least(row: np.ndarray, barred: np.ndarray) -> tuple[int, float]:
    """The index and value of the row's first least entry. `barred` is −∞ at the entries to skip, and 0 elsewhere."""
    least, first = least_difference(row, barred), len(row)
    for j in range(len(row)):  # with no early exit, so that it vectorises
        first = min(first, j if row[j] - barred[j] == least else len(row))
    return first, least


@kernel()
def _prim(
    distances: np.ndarray,
    order: np.ndarray,
    gaps: np.ndarray,
    nearest: np.ndarray,
    taken: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Adds windows to `order`, nearest first, and records in `gaps` how far each was from those before it.

    `nearest` holds each window's distance to the tree so far, and `taken` is −∞ for the windows already in it.
    """
    for step in range(start, stop):
        row, taken[order[step]] = distances[order[step]], -np.inf
        for j in range(len(row)):
            nearest[j] = min(nearest[j], row[j]) if step else row[j]
        order[step + 1], gaps[step] = _first_least(nearest, taken)


@kernel()
def _join_runs(
    nodes: np.ndarray, gaps: np.ndarray, ranked: np.ndarray, ends: np.ndarray, children: np.ndarray, heights: np.ndarray
) -> None:
    """Turns Prim's order into merges, by closing its gaps from the smallest up.

    Each cluster is a run of that order. At either end of a run, `nodes` holds its node and `ends` its other end.
    """
    size = len(nodes)
    for place in range(size):
        ends[place] = place
    for merge in range(size - 1):
        gap = ranked[merge]
        first, last = ends[gap], ends[gap + 1]
        children[merge, 0], children[merge, 1], heights[size + merge] = nodes[gap], nodes[gap + 1], gaps[gap]
        ends[first], ends[last] = last, first
        nodes[first] = nodes[last] = size + merge


@kernel(inline="always")
def _lance_williams(given_up: float, kept: float, other: int, merge: tuple[int, int, float], rule: int) -> float:
    """The merged cluster's distance to one of `other` windows, from those of its two parts.

    `merge` has the sizes of the part that is given up and of the one that is kept, and their distance.
    """
    size_given_up, size_kept, height = merge
    if rule == _AVERAGE:  # this form of the mean keeps ties exact
        return kept + size_given_up / (size_given_up + size_kept) * (given_up - kept)
    larger = max(given_up, kept)
    if rule == _COMPLETE or larger == 0:
        return larger
    a, b, c = given_up / larger, kept / larger, min(height / larger, 1.0)  # so that no square overflows
    total = (size_given_up + other) * a * a + (size_kept + other) * b * b - other * c * c
    return larger * np.sqrt(total / (size_given_up + size_kept + other))


@kernel()
def _follow_chain(
    distances: np.ndarray,
    rule: int,
    state: _ChainState,
    children: np.ndarray,
    heights: np.ndarray,
    merges: int,
    length: int,
    clusters: int,
) -> tuple[int, int, int]:
    """Follows the chain for a while, and returns the new counts of merges, slots in the chain, and rows in use.

    A distance to a cluster is read from that cluster's row, so a merge writes one row and one entry in each other row.
    """
    size = len(distances)
    rows, slot_of, in_use, counts, node_of, row_of, joined, links, chain = state
    for _ in range(2 * CELLS_PER_REPORT // size + 1):
        if merges == size - 1:
            break
        if length == 0:
            first = 0
            while counts[first] == 0:
                first += 1
            chain[0], links[first], length = first, np.inf, 1
        end = chain[length - 1]
        if counts[end] == 1:
            joined[end] = -np.inf
            nearest, least = _first_least(distances[end], joined)
            joined[end] = 0.0
        else:
            nearest, least = _first_least(rows[row_of[end]], joined)
        for row in in_use[:clusters]:
            slot, distance = slot_of[row], rows[row, end]
            if slot != end and (distance < least or (distance == least and slot < nearest)):
                nearest, least = slot, distance
        # A matrix may differ from its transpose by rounding, so the chain is kept from running into itself.
        if links[nearest] < 0 and least < links[end]:
            chain[length], links[nearest] = nearest, least
            length += 1
            continue

        length -= 2
        released, kept = min(end, chain[length]), max(end, chain[length])
        for slot in (released, kept):
            if counts[slot] == 1:
                row_of[slot], slot_of[in_use[clusters]], joined[slot] = in_use[clusters], slot, -np.inf
                clusters += 1
                own, raw = rows[row_of[slot]], distances[slot]
                for j in range(size):
                    own[j] = raw[j]
        merge = counts[released], counts[kept], links[end]
        source, target = rows[row_of[released]], rows[row_of[kept]]
        for j in range(size):
            target[j] = _lance_williams(source[j], target[j], 1, merge, rule)
        clusters -= 1
        for place in range(clusters):
            if in_use[place] == row_of[released]:
                in_use[place], in_use[clusters] = in_use[clusters], in_use[place]
            row = in_use[place]
            merged = _lance_williams(rows[row, released], rows[row, kept], counts[slot_of[row]], merge, rule)
            rows[row, kept] = target[slot_of[row]] = merged
        children[merges, 0], children[merges, 1] = node_of[released], node_of[kept]
        heights[size + merges], node_of[kept] = links[end], size + merges
        counts[kept], counts[released], links[kept] = counts[kept] + counts[released], 0, -1.0
        merges += 1
    return merges, length, clusters
