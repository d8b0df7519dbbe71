"""What is listed of each cluster: its totals, and its dated episodes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from djia_tui.analysis.stretches import Cluster, clusters_of
from djia_tui.render.colouring import CLUSTER_LETTERS
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
from djia_tui.series.summary import Summary, summarise
from djia_tui.windows.points import PointSet

_FEWEST_LISTED = 3


@dataclass(frozen=True, eq=False)
class Listing:
    letter: str
    cluster: Cluster
    episodes: list[tuple[str, Summary]]
    """The episodes to list, as (series name, summary). In a cluster of series, each member counts as an episode."""
    correlation: float | None
    """The mean correlation within the cluster, where points are states or series."""


def listings(
    window_set: PointSet, labels: np.ndarray, rows: int | None = None, callback: ProgressCallback = no_callback
) -> list[Listing]:
    """With `rows`, each cluster keeps only as many of its longest episodes as let all fit in that many lines."""
    clusters = clusters_of(window_set, labels)
    counts = np.array([len(cluster.episodes) for cluster in clusters])
    most = int(counts.max())
    if rows is not None:
        fitting = (n for n in range(rows, _FEWEST_LISTED, -1) if (1 + np.minimum(counts, n + 1)).sum() <= rows)
        most = next(fitting, _FEWEST_LISTED)
    found: list[Listing] = []
    for letter, cluster in zip(CLUSTER_LETTERS, clusters, strict=False):
        # List a single leftover episode too: it takes no more room than "and 1 shorter".
        longest = cluster.longest(most + (len(cluster.episodes) == most + 1))
        episodes = []
        for first, last, member in longest:
            callback(Progress("Summarising episodes", len(found) / len(clusters)))
            episodes.append((window_set.names[member], summarise(window_set.grids[member], first, last)))
        found.append(Listing(letter, cluster, episodes, window_set.correlation_within(cluster.windows)))
    return found


def episode_records(window_set: PointSet, labels: np.ndarray) -> list[dict[str, Any]]:
    return [
        {"cluster": listing.letter, "series": name} | summary.to_dict()
        for listing in listings(window_set, labels)
        for name, summary in listing.episodes
    ]
