"""Kernels that keep each window's k nearest without sorting its distances, and that rank others among them."""

import numpy as np

from djia_tui.runtime.jit import kernel

_RUN = 64


@kernel(inline="always")
def _insert(indices: np.ndarray, kept: np.ndarray, row: int, other: int, distance: float) -> None:
    """Inserts `other` into a row's sorted neighbours, if near enough. Ties go to the earlier; -1 is an empty place."""
    last = kept.shape[1] - 1
    place = last + 1
    while place and (
        distance < kept[row, place - 1] or (distance == kept[row, place - 1] and other < indices[row, place - 1])
    ):
        place -= 1
        if place < last:
            kept[row, place + 1], indices[row, place + 1] = kept[row, place], indices[row, place]
    if place <= last:
        kept[row, place], indices[row, place] = distance, other


@kernel(inline="always")
def _holds(table: np.ndarray, row: int, other: int) -> bool:
    found = False
    for place in range(table.shape[1]):
        found |= table[row, place] == other
    return found


@kernel()
def select_nearest(rows: np.ndarray, excluded: np.ndarray, indices: np.ndarray, kept: np.ndarray) -> None:
    """Fills the empty neighbour lists, `indices` and `kept`, from whole rows of distances."""
    runs, last = (rows.shape[1] + _RUN - 1) // _RUN, kept.shape[1] - 1
    for i in range(len(rows)):
        first, stop = excluded[i, 0], excluded[i, 1]
        # Search outwards from the window itself. Neighbours in time are often close, so most later runs are skipped.
        for turn in range(runs):
            away = (turn + 1) // 2
            start = (first // _RUN + (away if turn % 2 else runs - away)) % runs * _RUN
            run, worst, candidates = rows[i, start : start + _RUN], kept[i, last], 0
            for j in range(len(run)):
                candidates += run[j] <= worst
            for j in range(len(run) if candidates else 0):
                if run[j] <= kept[i, last] and not first <= start + j < stop:
                    _insert(indices, kept, i, start + j, run[j])


@kernel()
def offer_block(
    block: np.ndarray, some: np.ndarray, others: np.ndarray, excluded: np.ndarray, indices: np.ndarray, kept: np.ndarray
) -> None:
    """Improves the lists numbered `some` from their distances to `others`, which they may hold already."""
    last = kept.shape[1] - 1
    for place in range(len(some)):
        i, row = some[place], block[place]
        for start in range(0, len(row), _RUN):
            run, worst, candidates = row[start : start + _RUN], kept[i, last], 0
            for j in range(len(run)):
                candidates += run[j] < worst
            for j in range(len(run) if candidates else 0):
                other = others[start + j]
                if run[j] < kept[i, last] and not (
                    excluded[i, 0] <= other < excluded[i, 1] or _holds(indices, i, other)
                ):
                    _insert(indices, kept, i, other, run[j])


@kernel()
def improvements(
    distances: np.ndarray, some: np.ndarray, others: np.ndarray, indices: np.ndarray, kept: np.ndarray
) -> np.ndarray:
    """The pairs that would enter the list of either window. It only reads, so threads may share the lists."""
    chosen, count, last = np.empty(len(some), np.int64), 0, kept.shape[1] - 1
    for pair in range(len(some)):
        i, j, distance = some[pair], others[pair], distances[pair]
        if (distance <= kept[i, last] and not _holds(indices, i, j)) or (
            distance <= kept[j, last] and not _holds(indices, j, i)
        ):
            chosen[count] = pair
            count += 1
    return chosen[:count]


@kernel()
def offer_pairs(
    distances: np.ndarray, some: np.ndarray, others: np.ndarray, indices: np.ndarray, kept: np.ndarray
) -> None:
    """Improves both windows' lists. The result does not depend on the order of the offers."""
    for pair in range(len(some)):
        for i, j in ((some[pair], others[pair]), (others[pair], some[pair])):
            if distances[pair] <= kept[i, kept.shape[1] - 1] and not _holds(indices, i, j):
                _insert(indices, kept, i, j, distances[pair])


@kernel()
def both_ways(forward: np.ndarray, joined: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each window's k outgoing links, then its incoming ones, in CSR form.

    Returns the row starts, the links, and whether each link is new, meaning absent from `joined`.
    """
    n, k = forward.shape
    sizes, one_way = np.full(n + 1, k), np.zeros((n, k), np.bool_)
    for i in range(n):
        for place in range(k):
            if forward[i, place] >= 0 and not _holds(forward, forward[i, place], i):
                one_way[i, place] = True
                sizes[forward[i, place] + 1] += 1
    starts = np.cumsum(sizes) - k
    links, fresh, free = np.empty(starts[n], np.int32), np.empty(starts[n], np.bool_), starts + k
    for i in range(n):
        for place in range(k):
            j, new = forward[i, place], not _holds(joined, i, forward[i, place])
            links[starts[i] + place], fresh[starts[i] + place] = j, new
            if one_way[i, place]:
                links[free[j]], fresh[free[j]] = i, new
                free[j] += 1
    return starts, links, fresh


@kernel()
def local_join(
    some: np.ndarray, k: int, starts: np.ndarray, links: np.ndarray, fresh: np.ndarray, excluded: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The pairs to compare next: two windows linked to the same one, where at least one of the links is new.

    To bound the work, an incoming link is paired with at most k other incoming links. Where windows overlap, a link
    (i, j) also proposes (i − 1, j − 1) and (i + 1, j + 1), as in SCRIMP (Zhu et al., 2018).
    """
    firsts = np.empty((starts[some + 1] - starts[some]).sum() * (2 * k + 2), np.int64)
    seconds, count = np.empty_like(firsts), 0
    for i in some:
        own = starts[i] + k
        for place in range(starts[i], starts[i + 1]):
            j = links[place]
            if j < 0:
                continue
            low, high, every = excluded[j, 0], excluded[j, 1], fresh[place]
            for first, stop in ((starts[i], min(place, own)), (max(own, place - k), place)):
                for earlier in range(first, stop):
                    other = links[earlier]
                    firsts[count], seconds[count] = j, other
                    count += (every | fresh[earlier]) & (other >= 0) & ((other < low) | (other >= high))
            for shift in (-1, 1):
                if (
                    every
                    and place < own
                    and high - low > 1
                    and 0 <= min(i, j) + shift <= max(i, j) + shift < len(excluded)
                ):
                    firsts[count], seconds[count] = i + shift, j + shift
                    count += not excluded[i + shift, 0] <= j + shift < excluded[i + shift, 1]
    return firsts[:count], seconds[:count]


@kernel()
def count_ranks(rows: np.ndarray, own: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """The place of each chosen window in its row's order of neighbours, from 1. Row i is that of window `own[i]`."""
    ranks = np.empty(chosen.shape, np.int64)
    for i in range(len(rows)):
        for place in range(chosen.shape[1]):
            other = chosen[i, place]
            distance, earlier, later = rows[i, other], rows[i, :other], rows[i, other:]
            ahead = 0
            for j in range(len(earlier)):
                ahead += earlier[j] <= distance
            for j in range(len(later)):
                ahead += later[j] < distance
            # Ranks start at 1 because `ahead` counts the window itself. It is missed only if it ties and comes later.
            ranks[i, place] = ahead + (distance == 0 and own[i] > other)
    return ranks
