"""Discords: the objects that are farthest from their nearest neighbours."""

from dataclasses import dataclass

import numpy as np

from djia_tui.distances.protocol import Distances
from djia_tui.runtime.progress import ProgressCallback, no_callback
from djia_tui.windows.window_set import WindowSet

NEIGHBOURS = LISTED = 5


@dataclass(frozen=True, eq=False)
class Unusual:
    scores: np.ndarray
    """Each object's mean distance to its five nearest that do not overlap it; 0 if all others do."""
    top: tuple[int, ...]
    """The highest scores, passing over any that overlaps one already listed."""


def unusual_of(window_set: WindowSet, distances: Distances, callback: ProgressCallback = no_callback) -> Unusual:
    count = len(window_set)
    excluded = window_set.overlapping(np.arange(count))
    near = distances.neighbours(min(NEIGHBOURS, count - 1), callback, excluded).distances
    found = np.isfinite(near)
    scores = np.where(found, near, 0).sum(axis=1, dtype=float) / np.maximum(found.sum(axis=1), 1)
    left, top = scores.copy(), list[int]()
    while len(top) < LISTED and left.max() > 0:
        top.append(int(left.argmax()))
        left[slice(*excluded[top[-1]])] = 0
    return Unusual(scores, tuple(top))
