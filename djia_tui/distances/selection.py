"""Kernels that keep each window's k nearest without sorting its distances, and that rank others among them."""

import numpy as np

from djia_tui.runtime.jit import kernel

_RUN = 64


@kernel(inline="always")
def _insert(indices: np.ndarray, kept: np.ndarray, row: int, other: int, distance: float) -> None:
    """Into a sorted list, unless it is too far. Ties go to the earlier window, and -1 is an empty place."""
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
    """Fills empty lists from whole rows of distances."""
    runs, last = (rows.shape[1] + _RUN - 1) // _RUN, kept.shape[1] - 1
    for i in range(len(rows)):
        first, stop = excluded[i, 0], excluded[i, 1]
        # Outwards from the window itself: those near in time are often near, and then most runs can be passed over.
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
def offer_pairs(
    distances: np.ndarray, some: np.ndarray, others: np.ndarray, indices: np.ndarray, kept: np.ndarray
) -> None:
    last = kept.shape[1] - 1
    for pair in range(len(some)):
        if distances[pair] < kept[some[pair], last] and not _holds(indices, some[pair], others[pair]):
            _insert(indices, kept, some[pair], others[pair], distances[pair])


@kernel()
def reverse_links(forward: np.ndarray, joined: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each window's links and then as many of those that point to it, with whether each is missing from `joined`."""
    n, k = forward.shape
    links, fresh = np.full((n, 2 * k), -1, np.int32), np.zeros((n, 2 * k), np.bool_)
    filled = np.full(n, k, np.int32)
    for i in range(n):
        for place in range(k):
            other = links[i, place] = forward[i, place]
            if other >= 0 and filled[other] < 2 * k and not _holds(forward, other, i):
                links[other, filled[other]] = i
                filled[other] += 1
    for i in range(n):
        for place in range(2 * k):
            fresh[i, place] = links[i, place] >= 0 and not _holds(joined, i, links[i, place])
    return links, fresh


@kernel()
def candidate_pairs(
    some: np.ndarray, links: np.ndarray, fresh: np.ndarray, excluded: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each of some windows with the links of its links, where either link is fresh.

    Also, as in SCRIMP (Zhu et al., 2018): if window j is like i, then j + 1 may be like i + 1.
    """
    n, width = links.shape
    firsts = np.empty(len(some) * (width + 3) * width, np.int64)
    seconds, count = np.empty_like(firsts), 0
    seen = np.full(4096, -1, np.int64)  # a small hash table; a collision costs one repeated distance
    for i in some:
        for place in range(width // 2):
            seen[links[i, place] & 4095] = i * n + links[i, place]
        for route in range(-3, width):
            shift = route + 2 if route < 0 else 0
            via = i - shift if route < 0 else links[i, route]
            if not 0 <= via < n:
                continue
            every = route >= 0 and fresh[i, route]
            for place in range(width):
                other = links[via, place] + shift
                if (every or fresh[via, place]) and 0 <= other < n and seen[other & 4095] != i * n + other:
                    seen[other & 4095] = i * n + other
                    firsts[count], seconds[count] = i, other
                    count += not excluded[i, 0] <= other < excluded[i, 1]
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
            # The window itself was counted, and so stands in for the 1, unless it tied and came later.
            ranks[i, place] = ahead + (distance == 0 and own[i] > other)
    return ranks
