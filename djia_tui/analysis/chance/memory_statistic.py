"""The memory statistic: how near each window is to its successor, as a rank among the others."""

from typing import NamedTuple

import numpy as np

from djia_tui.runtime.jit import kernel
from djia_tui.windows.window_set import WindowSet

BATCH = 64
"""How many sampled windows are ranked together."""


class Batch(NamedTuple):
    """Windows whose distances are taken together."""

    windows: np.ndarray
    """Their indices, ascending."""
    anchors: np.ndarray
    """The places, among those, of the windows whose successors are ranked."""
    overlapping: np.ndarray
    """For each anchor, the first place and the stop of the windows that overlap it. Its successor is at the stop."""


def batches_of(window_set: WindowSet, most: int | None = None, seed: int = 0) -> list[Batch]:
    """One batch of all the windows, or small ones that hold a seeded sample of `most` and their successors.

    Each batch ranks its anchors among its own windows, so every sampled window is compared with equally often.
    """
    every, zone = np.arange(len(window_set)), window_set.exclusion_zone
    followed = every[every % window_set.per_series + zone < window_set.per_series]

    def batch(windows: np.ndarray, anchors: np.ndarray) -> Batch:
        return Batch(windows, windows.searchsorted(anchors), windows.searchsorted(window_set.overlapping(anchors)))

    if most is None:
        return [batch(every, followed)]
    sample = np.random.default_rng(seed).choice(followed, min(most, len(followed)), replace=False)
    return [batch(np.union1d(some, some + zone), some) for some in np.array_split(sample, -(-len(sample) // BATCH))]


@kernel()
def shares_farther(distances: np.ndarray, anchors: np.ndarray, overlapping: np.ndarray) -> float:
    """The sum, over the anchors, of the share of other windows that are farther than the successor. Ties count half."""
    total = 0.0
    for place in range(len(anchors)):
        row, first, stop = distances[anchors[place]], overlapping[place, 0], overlapping[place, 1]
        successor, halves, others = row[stop], 0, 0
        for side in (row[:first], row[stop + 1 :]):
            others += len(side)
            for j in range(len(side)):
                halves += (side[j] > successor) + (side[j] >= successor)
        total += halves / (2 * others)
    return total
