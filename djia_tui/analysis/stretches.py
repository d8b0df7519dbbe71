"""Questions about windows and sets of them: neighbours, jumps, and dated episodes."""

from dataclasses import dataclass

import numpy as np

from djia_tui.analysis.cut import Cut
from djia_tui.series.summary import Summary, summarise, volatility_of

LISTED = 5
MOST_SAMPLED = 150


def nearest_windows(cut: Cut, distances: np.ndarray, window: int) -> np.ndarray:
    """The windows nearest to one by the true distance, leaving out those that overlap it."""
    others = np.flatnonzero(np.abs(np.arange(len(cut)) - window) >= cut.reach)
    row = distances[window, others]
    close = np.flatnonzero(row <= np.partition(row, LISTED)[LISTED]) if len(row) > LISTED else np.arange(len(row))
    return others[close[np.argsort(row[close], kind="stable")[:LISTED]]]


def likest_periods(cut: Cut, distances: np.ndarray, selected: np.ndarray) -> list[int]:
    """The periods outside a selection, nearest first by energy distance, which compares two sets as wholes."""

    def sample(members: np.ndarray) -> np.ndarray:
        return np.flatnonzero(members)[:: -(-members.sum() // MOST_SAMPLED)]

    def energy(period: int) -> float:
        theirs = sample(cut.period_of == period)
        # The selection's own spread is left out, being the same for every period.
        return 2 * distances[np.ix_(sample(selected), theirs)].mean() - distances[np.ix_(theirs, theirs)].mean()

    return sorted(np.setdiff1d(cut.period_of, cut.period_of[selected]).tolist(), key=energy) if selected.any() else []


@dataclass(frozen=True)
class Jump:
    window: int
    """The window before it."""
    drawn: float
    true: float
    """Its length on the map and by the true distance, each as a multiple of the median step."""


def biggest_jumps(points: np.ndarray, distances: np.ndarray) -> list[Jump]:
    """The longest steps of the path through a map, by date."""
    if len(points) < 2:
        return []
    steps = np.hypot.reduce(np.diff(points, axis=0), axis=1), distances.diagonal(1)
    drawn, true = (step / (np.median(step) or step.mean() or 1) for step in steps)
    return [Jump(int(i), float(drawn[i]), float(true[i])) for i in np.sort(np.argsort(-drawn)[:LISTED]) if drawn[i]]


def episodes_of(cut: Cut, selected: np.ndarray) -> list[tuple[int, int]]:
    """The first and last rows of each run of selected windows."""
    edges = np.flatnonzero(np.diff(selected, prepend=False, append=False))
    return list(zip(cut.firsts[edges[::2]].tolist(), cut.lasts[edges[1::2] - 1].tolist(), strict=True))


@dataclass(frozen=True)
class Group:
    """A cluster or a selection."""

    windows: np.ndarray
    episodes: list[tuple[int, int]]
    mean_change: float
    """Over one window."""
    volatility: float

    @classmethod
    def of(cls, cut: Cut, selected: np.ndarray) -> "Group":
        episodes, within = episodes_of(cut, selected), np.zeros(len(cut.grid), bool)
        for first, last in episodes:
            within[first + 1 : last + 1] = True
        volatility = float(volatility_of(cut.grid.annual_moves[within]))
        return cls(np.flatnonzero(selected), episodes, float(cut.changes[selected].mean()), volatility)

    def longest(self, cut: Cut, count: int) -> list[Summary]:
        """Summaries of its longest episodes, by date."""
        chosen = sorted(sorted(self.episodes, key=lambda rows: rows[0] - rows[1])[:count])
        return [summarise(cut.grid, first, last) for first, last in chosen]


def clusters_of(cut: Cut, labels: np.ndarray) -> list[Group]:
    return [Group.of(cut, labels == label) for label in range(labels.max() + 1)]
