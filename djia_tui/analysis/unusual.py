"""Discords: the objects that are farthest from their nearest neighbours."""

from dataclasses import dataclass

import numpy as np

from djia_tui.distances.dense import DenseDistances, matrix_of
from djia_tui.distances.knn import nearest_in
from djia_tui.distances.protocol import Distances, NeighbourGraph
from djia_tui.distances.registry import DISTANCES
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
from djia_tui.windows.points import PointSet

NEIGHBOURS = LISTED = 5
_CHECKED, _JUDGED = 15, 3
_NEAR_ZERO = 0.15  # standard deviations


@dataclass(frozen=True, eq=False)
class Unusual:
    scores: np.ndarray
    """Each object's mean distance to its five nearest that do not overlap it; 0 if all others do."""
    top: tuple[int, ...]
    """The highest scores, passing over any that overlaps one already listed."""
    caveat: str = ""
    """Why they may stand out only through the way they were measured."""


def unusual_of(
    window_set: PointSet, distances: Distances, metric: str, callback: ProgressCallback = no_callback
) -> Unusual:
    if (own := window_set.for_unusual) is not window_set:
        distances = DenseDistances(matrix_of(own.features, own.formula(metric), callback=callback))
    count = len(window_set)
    excluded = window_set.overlapping(np.arange(count))
    k = min(NEIGHBOURS, count - 1)
    scores = _mean_distances(distances.neighbours(k, callback, excluded))
    left, top, exact = scores.copy(), list[int](), np.full(count, distances.has_matrix)
    while len(top) < LISTED and left.max() > 0:
        if exact[highest := int(left.argmax())]:
            top.append(highest)
            left[slice(*excluded[highest])] = 0
            continue
        # An approximate search can only overstate a score, so the highest are checked until one holds.
        callback(Progress("Unusual windows"))
        some = np.argpartition(-np.where(exact, 0, left), min(_CHECKED, count) - 1)[:_CHECKED]
        some = np.append(some[left[some] > 0], highest)
        graph = nearest_in(distances.pairs(some[:, None], np.arange(count)), excluded[some], k)
        scores[some] = left[some] = _mean_distances(graph)
        exact[some] = True
    return Unusual(scores, tuple(top), _caveat(window_set, metric, top[:_JUDGED]))


def _caveat(window_set: PointSet, metric: str, top: list[int]) -> str:
    if window_set.normalise != "zscore" or not DISTANCES[metric].relative or not top:
        return ""
    members, places = np.divmod(top, window_set.per_series)
    features = window_set.features_from(window_set.source, [places[members == m] for m in range(len(window_set.names))])
    nearest_to_zero = np.abs(features).min(axis=1)
    if np.median(nearest_to_zero) > _NEAR_ZERO:
        return ""
    return (
        f"These lie near the span's mean, where z-scores cross 0 and {DISTANCES[metric].title} magnifies every gap. "
        "For the turbulent times, ask the regime question."
    )


def _mean_distances(graph: NeighbourGraph) -> np.ndarray:
    found = graph.indices >= 0
    return np.where(found, graph.distances, 0).sum(axis=1, dtype=float) / np.maximum(found.sum(axis=1), 1)
