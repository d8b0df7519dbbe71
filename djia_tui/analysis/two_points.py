"""How far apart any two objects are, beside all other pairs."""

from typing import NamedTuple

import numpy as np

from djia_tui.distances.protocol import Distances

MOST_PAIRS = 50_000  # a percentile's standard error is then at most 0.22 points


class PointPair(NamedTuple):
    first: int
    second: int
    distance: float
    percentile: float
    """The percentage of pairs that are nearer."""


def sampled_distances(distances: Distances) -> np.ndarray:
    """Those of all pairs, or of a seeded sample, in ascending order."""
    count = len(distances)
    if count * (count - 1) // 2 <= MOST_PAIRS:
        return np.sort(distances.pairs(*np.triu_indices(count, 1)))
    rng = np.random.default_rng(0)
    first = rng.integers(count, size=MOST_PAIRS)
    return np.sort(distances.pairs(first, (first + rng.integers(1, count, MOST_PAIRS)) % count))


def compare_points(distances: Distances, sample: np.ndarray, first: int, second: int) -> PointPair:
    distance = distances.pairs(np.array([first]), np.array([second]))[0]
    return PointPair(first, second, float(distance), 100 * int(np.searchsorted(sample, distance)) / max(1, len(sample)))
