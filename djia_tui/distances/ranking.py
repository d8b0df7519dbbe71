"""Kernels that order a row of distances as far as is needed, without sorting it."""

import numpy as np

from djia_tui.runtime.jit import kernel

_RUN = 64


@kernel()
def select_nearest(rows: np.ndarray, first: int, indices: np.ndarray, kept: np.ndarray) -> None:
    """Fills `indices` by insertion into each row's short list, whose distances are in the scratch array `kept`."""
    n, last = rows.shape[1], len(kept) - 1
    runs = (n + _RUN - 1) // _RUN
    for i in range(len(rows)):
        best, own = indices[i], first + i
        for place in range(last + 1):
            kept[place], best[place] = np.inf, n
        # Outwards from the window itself: those near in time are often near, and then most runs can be passed over.
        for turn in range(runs):
            away = (turn + 1) // 2
            start = (own // _RUN + (away if turn % 2 else runs - away)) % runs * _RUN
            run, worst, candidates = rows[i, start : start + _RUN], kept[last], 0
            for j in range(len(run)):
                candidates += run[j] <= worst
            if not candidates:
                continue
            for j in range(len(run)):
                distance, other, place = run[j], start + j, last + 1
                if other == own:
                    continue
                while place and (
                    distance < kept[place - 1] or (distance == kept[place - 1] and other < best[place - 1])
                ):
                    place -= 1
                    if place < last:
                        kept[place + 1], best[place + 1] = kept[place], best[place]
                if place <= last:
                    kept[place], best[place] = distance, other


@kernel()
def count_ranks(rows: np.ndarray, first: int, chosen: np.ndarray, ranks: np.ndarray) -> None:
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
            ranks[i, place] = ahead + (distance == 0 and first + i > other)
