"""Where t-SNE and UMAP start: each window close to the nearest of a few landmark windows."""

import math

import numpy as np

from djia_tui.distances.protocol import Distances
from djia_tui.runtime.progress import Progress, ProgressCallback
lazy from djia_tui.embedding.mds.classical import principal_coordinates

_CLASSICAL_LANDMARKS = 64
_RANDOM_LANDMARKS = 8
"""More would cut the data into pieces too small to find each other again, and give worse maps than seed 0."""
_JITTER = 0.02


def initial_points(
    distances: Distances, dims: int, seed: int, random: np.random.Generator, callback: ProgressCallback
) -> np.ndarray:
    """Seed 0 lays evenly spaced landmarks out by classical MDS. Any other puts random ones in random places.

    So maps from different seeds share no arrangement but what the data gives them. The first axis has unit variance.
    """
    n = len(distances)
    if seed:
        landmarks = random.choice(n, min(n, _RANDOM_LANDMARKS), replace=False)
        places = random.normal(size=(len(landmarks), dims))
    else:
        landmarks = np.arange(0, n, math.ceil(n / _CLASSICAL_LANDMARKS))
        places = _classical_places(distances.pairs(landmarks[:, None], landmarks), dims, callback)
    points = places[_nearest_landmarks(distances, landmarks, callback)]
    return points / (points[:, 0].std() or 1) + random.normal(0, _JITTER, points.shape)


def _classical_places(matrix: np.ndarray, dims: int, callback: ProgressCallback) -> np.ndarray:
    # Capping the largest tenth keeps a few huge distances from deciding the axes.
    ceiling = float(np.sort(matrix, axis=None)[int(0.9 * matrix.size)])
    places = principal_coordinates(matrix, dims, callback, ceiling or None)
    return places / (np.abs(places).max() or 1)


def _nearest_landmarks(distances: Distances, landmarks: np.ndarray, callback: ProgressCallback) -> np.ndarray:
    nearest, least = np.zeros(len(distances), int), np.full(len(distances), np.inf)
    for number, landmark in enumerate(landmarks):
        row = distances.row(landmark)
        nearest[row < least] = number
        np.minimum(least, row, out=least)
        callback(Progress("Starting places", number / len(landmarks)))
    return nearest
