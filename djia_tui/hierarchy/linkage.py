"""Single, complete and average linkage, by the nearest-neighbour chain algorithm (Murtagh, 1983).

The matrix is never copied. A cluster gets a working row only when the chain reaches it, and brings that row up to
date by replaying the merges that it has missed. So no column is ever written, and every access stays within a row.
"""

from typing import NamedTuple

import numpy as np

from djia_tui.hierarchy.record import TreeRecord, assemble
from djia_tui.hierarchy.scanning import CELLS_PER_REPORT, VECTOR_MINIMUM
from djia_tui.runtime.jit import kernel
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback

SINGLE, COMPLETE, AVERAGE = range(3)


class _ChainState(NamedTuple):
    """A cluster lives in the slot of its last window."""

    rows: np.ndarray
    spare: np.ndarray  # a stack of the unused rows
    row_of: np.ndarray  # by slot; -1 for a window that has none
    replayed: np.ndarray  # by slot: how many merges its row reflects
    counts: np.ndarray  # by slot; 0 once merged away
    node_of: np.ndarray  # by slot
    chain: np.ndarray
    links: np.ndarray  # by slot: the distance to its predecessor in the chain; -1 outside the chain
    merged: np.ndarray  # by merge: the slot given up and the slot kept
    shares: np.ndarray  # by merge: the part of its windows that the slot given up held
    children: np.ndarray
    heights: np.ndarray


def single(distances: np.ndarray, *, callback: ProgressCallback = no_callback) -> TreeRecord:
    return _link(distances, SINGLE, callback)


def complete(distances: np.ndarray, *, callback: ProgressCallback = no_callback) -> TreeRecord:
    return _link(distances, COMPLETE, callback)


def average(distances: np.ndarray, *, callback: ProgressCallback = no_callback) -> TreeRecord:
    return _link(distances, AVERAGE, callback)


def _link(distances: np.ndarray, rule: int, callback: ProgressCallback) -> TreeRecord:
    size = len(distances)
    most_rows = size // 2 + 3  # every cluster of two or more, and the end of the chain; few are ever touched
    state = _ChainState(
        rows=np.empty((most_rows, size)),
        spare=np.arange(most_rows),
        row_of=np.full(size, -1),
        replayed=np.zeros(size, np.int64),
        counts=np.ones(size, np.int64),
        node_of=np.arange(size),
        chain=np.empty(size, np.int64),
        links=np.full(size, -1.0),
        merged=np.empty((size - 1, 2), np.uint32),
        shares=np.empty(size - 1),
        children=np.empty((size - 1, 2), np.int64),
        heights=np.zeros(2 * size - 1),
    )
    merges, length, spares = 0, 0, most_rows
    while merges < size - 1:
        callback(Progress("Joining groups", merges / size))
        merges, length, spares = _follow_chain(distances, state, rule, merges, length, spares)
    return assemble(state.children, state.heights)


@kernel(inline="always")
def _combined(given_up: float, kept: float, share: float, rule: int) -> float:
    if rule == SINGLE:
        return min(given_up, kept)
    if rule == COMPLETE:
        return max(given_up, kept)
    # This form of the mean keeps ties exact.
    return np.inf if max(given_up, kept) == np.inf else kept + share * (given_up - kept)


@kernel()
def _bring_up_to_date(distances: np.ndarray, state: _ChainState, rule: int, slot: int, merges: int, spares: int) -> int:
    if state.row_of[slot] < 0:
        spares -= 1
        state.row_of[slot], state.replayed[slot] = state.spare[spares], 0
        fresh, source = state.rows[state.row_of[slot]], distances[slot]
        for other in range(len(fresh)):
            fresh[other] = source[other]
        fresh[slot] = np.inf
    row, merged, shares = state.rows[state.row_of[slot]], state.merged, state.shares
    for merge in range(state.replayed[slot], merges):
        given_up, kept = merged[merge, 0], merged[merge, 1]
        row[kept] = _combined(row[given_up], row[kept], shares[merge], rule)
        row[given_up] = np.inf
    state.replayed[slot] = merges
    return spares


@kernel(fastmath=VECTOR_MINIMUM)
def _first_least(row: np.ndarray) -> int:
    least = np.inf
    for slot in range(len(row)):
        least = min(least, row[slot])
    slot = 0
    while row[slot] != least:
        slot += 1
    return slot


@kernel()
def _follow_chain(
    distances: np.ndarray, state: _ChainState, rule: int, merges: int, length: int, spares: int
) -> tuple[int, int, int]:
    size, chain, links, counts = len(distances), state.chain, state.links, state.counts
    for _ in range(CELLS_PER_REPORT // size + 1):
        if merges == size - 1:
            break
        if length == 0:
            first = 0
            while counts[first] == 0:
                first += 1
            chain[0], links[first], length = first, np.inf, 1
        end = chain[length - 1]
        spares = _bring_up_to_date(distances, state, rule, end, merges, spares)
        row = state.rows[state.row_of[end]]
        nearest = _first_least(row)
        # Two rows can round one average differently, so the chain is kept from running into itself.
        if links[nearest] < 0 and row[nearest] < links[end]:
            chain[length], links[nearest] = nearest, row[nearest]
            length += 1
            if length < 3 or counts[chain[length - 3]] > 1 or state.row_of[chain[length - 3]] < 0:
                continue
            released = chain[length - 3]  # a single window's row can be made again
        else:
            previous = chain[length - 2]
            length -= 2
            spares = _bring_up_to_date(distances, state, rule, previous, merges, spares)
            released, kept = min(end, previous), max(end, previous)
            share = counts[released] / (counts[released] + counts[kept])
            source, target = state.rows[state.row_of[released]], state.rows[state.row_of[kept]]
            for other in range(size):
                target[other] = _combined(source[other], target[other], share, rule)
            target[released] = target[kept] = np.inf
            state.merged[merges, 0], state.merged[merges, 1], state.shares[merges] = released, kept, share
            state.children[merges, 0], state.children[merges, 1] = state.node_of[released], state.node_of[kept]
            state.heights[size + merges], state.node_of[kept] = links[end], size + merges
            merges += 1
            counts[kept] += counts[released]
            counts[released], links[kept], state.replayed[kept] = 0, -1.0, merges
        state.spare[spares], state.row_of[released] = state.row_of[released], -1
        spares += 1
    return merges, length, spares
