"""The memory statistic: how near each window is to its successor, as a rank among the others."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from djia_tui.analysis.chance.replicates import passes
from djia_tui.distances.dense import matrix_of
from djia_tui.runtime.jit import kernel
from djia_tui.runtime.progress import Progress, ProgressCallback
from djia_tui.settings import Settings
from djia_tui.windows.points import PointSet

_BATCH, _MOST_SAMPLED = 64, 4096
"""How many sampled windows are ranked together, and the most in all."""
_MOST_WORK = 320_000_000
"""The most elements that one copy's distances may compare."""


class Batch(NamedTuple):
    """Windows whose distances are taken together."""

    rows: np.ndarray | slice
    """Their places among the features that are cut, ascending."""
    anchors: np.ndarray
    """The places, within the batch, of the windows whose successors are ranked."""
    overlapping: np.ndarray
    """For each anchor, the first place and the stop of the windows that overlap it. Its successor is at the stop."""


class MemoryStatistic:
    """Ranks every window among all the others or, where that is too slow, a seeded sample in small batches.

    A batch holds its anchors and their successors, so every sampled window is compared with equally often.
    """

    def __init__(self, window_set: PointSet, settings: Settings) -> None:
        self._window_set, self._settings = window_set, settings
        count, zone, per_series = len(window_set), window_set.exclusion_zone, window_set.per_series
        per_pair, per_window = window_set.width + 20, window_set.feature_work
        used = np.arange(count)
        anchors = used[used % per_series + zone < per_series]
        groups = [(used, anchors)]
        self.notes: tuple[str, ...] = ()
        if count > 2 * _BATCH and count * (count * per_pair + per_window) > _MOST_WORK:
            affordable = max(_BATCH, _MOST_WORK // (2 * (2 * _BATCH * per_pair + per_window)))
            anchors = np.random.default_rng(settings.seed).permutation(anchors)[: min(affordable, _MOST_SAMPLED)]
            used = np.union1d(anchors, anchors + zone)
            groups = [
                (np.union1d(some, some + zone), some) for some in np.array_split(anchors, -(-len(anchors) // _BATCH))
            ]
            self.notes = (
                f"Memory is from a seeded sample: {len(anchors):,} of the {count:,} {window_set.kind.title}, each "
                f"ranked among about {len(groups[0][0])} others. The copies use the same sample.",
            )
        self._batches = [
            Batch(
                slice(None) if windows is used else used.searchsorted(windows),
                windows.searchsorted(some),
                windows.searchsorted(window_set.overlapping(some)),
            )
            for windows, some in groups
        ]
        self._ranked = len(anchors)
        self._of_each = np.split(used % per_series, used.searchsorted(np.arange(per_series, count, per_series)))
        self.work = passes(settings) * per_pair * sum(len(windows) ** 2 for windows, _ in groups)
        """About how many elements `of` compares."""

    def of(self, series: Sequence[np.ndarray] | np.ndarray, callback: ProgressCallback) -> float:
        """Takes the points' `source`, or a surrogate of it."""
        features, total = self._window_set.features_from(series, self._of_each), 0.0
        for rows, anchors, overlapping in self._batches:
            callback(Progress("Memory"))
            distances = matrix_of(features[rows], self._settings.distance, self._settings.weights, callback)
            total += _shares_farther(distances, anchors, overlapping)
        return total / self._ranked


@kernel()
def _shares_farther(distances: np.ndarray, anchors: np.ndarray, overlapping: np.ndarray) -> float:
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
