"""Questions about windows and sets of them: neighbours, jumps, and dated episodes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from djia_tui.distances.protocol import Distances
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
from djia_tui.series.summary import volatility_of
from djia_tui.windows.points import PointSet

LISTED = 5
MOST_SAMPLED = 150
_MOST_PAIRS, _FEWEST_SAMPLED = 3_000_000, 12


def nearest_windows(window_set: PointSet, distances: Distances, window: int) -> np.ndarray:
    """The windows nearest to one by the true distance, leaving out those that overlap it."""
    first, stop = window_set.overlapping(window)
    others = np.r_[:first, stop : len(window_set)]
    row = distances.row(window)[others]
    close = np.flatnonzero(row <= np.partition(row, LISTED)[LISTED]) if len(row) > LISTED else np.arange(len(row))
    return others[close[np.argsort(row[close], kind="stable")[:LISTED]]]


class Nearest(NamedTuple):
    windows: np.ndarray
    distances: np.ndarray


def likest_windows(
    window_set: PointSet, distances: Distances, selected: np.ndarray, callback: ProgressCallback = no_callback
) -> Nearest:
    """The windows with the least mean distance to a selection. None overlaps the selection or another of them."""
    sample = _spaced(selected, min(MOST_SAMPLED, max(_FEWEST_SAMPLED, _MOST_PAIRS // len(window_set))))
    means = np.zeros(len(window_set))
    for done, window in enumerate(sample.tolist()):
        callback(Progress("Comparing with the selection", done / len(sample)))
        means += distances.row(window) / len(sample)
    left, chosen = means.copy(), list[int]()
    for first, last in window_set.runs(selected):
        left[window_set.overlapping(first)[0] : window_set.overlapping(last)[1]] = np.inf
    while len(sample) and len(chosen) < LISTED and left.min() < np.inf:
        chosen.append(int(left.argmin()))
        left[slice(*window_set.overlapping(chosen[-1]))] = np.inf
    return Nearest(np.array(chosen, int), means[chosen])


def _spaced(chosen: np.ndarray, most: int = MOST_SAMPLED) -> np.ndarray:
    """At most `most` evenly spaced indices of a mask."""
    indices = np.flatnonzero(chosen)
    return indices[:: -(-len(indices) // most) or 1]


def likest_periods(window_set: PointSet, distances: Distances, selected: np.ndarray) -> list[int]:
    """The periods outside a selection, nearest first by energy distance, which compares two sets as wholes."""

    ours = _spaced(selected)

    def energy(period: int) -> float:
        theirs = _spaced(window_set.period_of == period)
        # The selection's own spread is left out, being the same for every period.
        return 2 * distances.pairs(ours[:, None], theirs).mean() - distances.pairs(theirs[:, None], theirs).mean()

    others = np.setdiff1d(window_set.period_of, window_set.period_of[selected]).tolist()
    return sorted(others, key=energy) if len(ours) else []


@dataclass(frozen=True)
class Jump:
    window: int
    """The window before it."""
    drawn: float
    true: float
    """Its length on the map and by the true distance, each as a multiple of the median step."""


def biggest_jumps(window_set: PointSet, points: np.ndarray, distances: Distances) -> list[Jump]:
    """The longest steps of the path through a map, by date."""
    before = window_set.followed
    if not len(before):
        return []
    steps = np.hypot.reduce(points[before + 1] - points[before], axis=1), distances.pairs(before, before + 1)
    drawn, true = (step / (np.median(step) or step.mean() or 1) for step in steps)
    return [
        Jump(int(before[i]), float(drawn[i]), float(true[i])) for i in np.sort(np.argsort(-drawn)[:LISTED]) if drawn[i]
    ]


class Episode(NamedTuple):
    """An unbroken run of windows. Overlapping windows share out their rows, so no two episodes overlap."""

    first: int
    last: int
    member: int


def episodes_of(window_set: PointSet, selected: np.ndarray) -> list[Episode]:
    first, last = window_set.runs(selected).T
    columns = (*window_set.territory(first, last), window_set.members[first])
    return [Episode(*row) for row in np.column_stack(columns).tolist()]


@dataclass(frozen=True)
class Cluster:
    """A cluster or a selection."""

    windows: np.ndarray
    episodes: list[Episode]
    mean_change: float
    """Over one window."""
    volatility: float

    @classmethod
    def of(cls, window_set: PointSet, selected: np.ndarray) -> Cluster:
        episodes = episodes_of(window_set, selected)
        moves = [window_set.stats.grids[member].annual_moves[first + 1 : last + 1] for first, last, member in episodes]
        volatility = float(volatility_of(np.concatenate([[], *moves])))
        return cls(np.flatnonzero(selected), episodes, float(window_set.stats.changes[selected].mean()), volatility)

    def longest(self, count: int) -> list[Episode]:
        """Its longest episodes, series by series and by date."""
        chosen = sorted(self.episodes, key=lambda episode: episode.first - episode.last)[:count]
        return sorted(chosen, key=lambda episode: (episode.member, episode.first))


def clusters_of(window_set: PointSet, labels: np.ndarray) -> list[Cluster]:
    return [Cluster.of(window_set, labels == label) for label in range(labels.max() + 1)]
