"""Scores nested clusterings by their mean silhouette, reading the matrix once for all of them."""

from collections.abc import Sequence

import numpy as np

from djia_tui.distances.matrices import largest, unit_scale
from djia_tui.hierarchy.building import blocks_in_turn
from djia_tui.runtime.progress import Progress, ProgressCallback

STAGE = "Scoring cuts"


def mean_silhouettes(distances: np.ndarray, cuts: Sequence[np.ndarray], callback: ProgressCallback) -> list[float]:
    """One score for each labelling in `cuts`. The last must be the finest: the others only merge its clusters."""
    size, finest = len(distances), cuts[-1]
    scale = np.float64(unit_scale(largest(distances, callback)))
    sums = np.zeros((finest.max() + 1, size))
    for start, stop in blocks_in_turn(size, STAGE, callback):
        for window in range(start, stop):
            sums[finest[window]] += distances[window] * scale
    samples = np.unique(finest, return_index=True)[1]
    scores = []
    for labels in cuts:
        callback(Progress(STAGE, 1.0))
        totals = np.array([sums[labels[samples] == label].sum(axis=0) for label in range(labels.max() + 1)])
        scores.append(_mean_silhouette(totals, labels))
    return scores


def _mean_silhouette(totals: np.ndarray, labels: np.ndarray) -> float:
    """`totals` has each cluster's total distance to each window. A window alone in its cluster scores 0."""
    counts, own = np.bincount(labels), (labels, np.arange(len(labels)))
    within = totals[own] / np.maximum(counts[labels] - 1, 1)
    means = totals / counts[:, None]
    means[own] = np.inf
    nearest = means.min(axis=0)
    larger = np.maximum(within, nearest)
    scores = np.divide(nearest - within, larger, out=np.zeros(len(labels)), where=(larger > 0) & (counts[labels] > 1))
    return float(scores.mean())
