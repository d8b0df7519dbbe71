"""A walk whose steps are taken in another order."""

import numpy as np

from djia_tui.runtime.jit import kernel


@kernel()
def shuffled_walk(
    steps: np.ndarray, places: np.ndarray, ends: np.ndarray, draws: np.ndarray, most: float
) -> np.ndarray:
    """The running total, cut off at ±`most`, after a Fisher–Yates shuffle within each group of `places`.

    The groups stop at `ends`, and each place has one uniform draw from [0, 1).
    """
    walk, start, total = steps.copy(), 0, 0.0
    for end in ends:
        for k in range(start, end):
            here, other = np.uint64(places[k]), np.uint64(places[start + int(draws[k] * (k - start + 1))])
            walk[here], walk[other] = walk[other], walk[here]
        start = end
    for k in range(len(walk)):
        total += walk[k]
        walk[k] = min(max(total, -most), most)
    return walk
