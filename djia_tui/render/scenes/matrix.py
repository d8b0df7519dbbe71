"""The distances between every two points, and matrices of correlations between series."""

from dataclasses import dataclass, replace

import numpy as np

from djia_tui.analysis.diagnostics import block_of
from djia_tui.analysis.stretches import Episode, episodes_of
from djia_tui.distances.protocol import Distances
from djia_tui.formatting import counted, measure
from djia_tui.hierarchy.tree import cluster
from djia_tui.render.colouring import CLUSTER_LETTERS
from djia_tui.render.scenes.dendrogram import fitted_limits, sample_words
from djia_tui.render.ticks import Ticks, date_ticks
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
from djia_tui.series.basket import Basket
from djia_tui.series.correlation import correlation_matrix, mean_correlation
from djia_tui.series.dates import shown
from djia_tui.windows.normalise import NORMALISATIONS
from djia_tui.windows.points import PointSet

MOST_POINTS = 600
_SURVEYED, _BLOCKS_APART, _NEARLY_ALL = 200, 2.5, 0.9


@dataclass(frozen=True, eq=False)
class DistanceScene:
    window_set: PointSet
    order: np.ndarray
    """The points along both axes."""
    clusters: np.ndarray | None
    """Each point's cluster if the matrix is in tree order, or else None."""
    shares: np.ndarray
    """The distances between evenly spaced points, as shares of `far`, at which they are clipped."""
    far: float
    sample: str
    """Describes the sample of points shown; empty if all are."""
    explanation: str

    @property
    def is_one_history(self) -> bool:
        return self.clusters is None and len(self.window_set.names) == 1

    @property
    def groups(self) -> tuple[np.ndarray, tuple[str, ...]]:
        """What each place on an axis belongs to, with the groups' names: clusters, series or periods."""
        points = self.window_set
        if self.clusters is not None:
            return self.clusters[self.order], tuple(CLUSTER_LETTERS)
        if len(points.names) > 1:
            return points.members, points.names
        return points.period_of, tuple(period.letter for period in points.periods.items)

    def ticks(self, characters: int, most: int) -> Ticks:
        """Places on an axis, with labels that take about that many characters in all."""
        points = self.window_set
        if self.is_one_history:
            return date_ticks(points.dates, characters)
        if self.clusters is None:
            every = -(-len(points.names) // max(1, most))
            return {(index + 0.5) * points.per_series: name for index, name in list(enumerate(points.names))[::every]}
        places = np.unique(spread(len(points), most)).tolist()
        return {place: points.grid.brief(points.start(self.order[place])) for place in places}


@dataclass(frozen=True, eq=False)
class CorrelationScene:
    title: str
    names: list[str]
    values: np.ndarray
    """In the order of `names`."""
    remark: str = ""
    episodes: tuple[str, ...] = ()
    """Longest first."""
    limits: tuple[float, float] = (-1, 1)
    """The ends of the colour scale. Matrices that are compared share the whole range."""

    @property
    def mean(self) -> float:
        return mean_correlation(self.values)


def spread(count: int, steps: int) -> np.ndarray:
    """`steps` evenly spaced indices into `count` items."""
    return ((np.arange(steps) + 0.5) * count / max(1, steps)).astype(int)


def pooled(values: np.ndarray, rows: int, columns: int) -> np.ndarray:
    """Resizes a matrix, repeating entries to enlarge it and averaging them to shrink it."""
    for axis, count in enumerate((rows, columns)):
        size = values.shape[axis]
        if count >= size:
            values = values.take(spread(size, count), axis)
        else:
            edges = np.arange(count + 1) * size // count
            values = np.add.reduceat(values, edges[:-1], axis) / np.expand_dims(np.diff(edges), 1 - axis)
    return values


def distance_scene(
    window_set: PointSet,
    distances: Distances,
    order: np.ndarray | None = None,
    clusters: np.ndarray | None = None,
    whole: PointSet | None = None,
    callback: ProgressCallback = no_callback,
) -> DistanceScene:
    """`window_set` may be a sample of `whole`."""
    order = np.arange(len(window_set)) if order is None else order
    some = order[spread(len(order), min(MOST_POINTS, len(order)))]
    block = block_of(distances, some, callback)
    far = float(np.quantile(block, 0.9)) or float(block.max()) or 1.0
    sample = sample_words(len(some), window_set if whole is None else whole)
    survey = spread(len(some), min(_SURVEYED, len(some)))
    explained = clusters is None and len(window_set.names) == 1
    explanation = _two_blocks(window_set, some[survey], block[np.ix_(survey, survey)], far) if explained else ""
    return DistanceScene(window_set, order, clusters, np.minimum(block, far) / far, far, sample, explanation)


def _two_blocks(window_set: PointSet, windows: np.ndarray, block: np.ndarray, far: float) -> str:
    """If one date splits the points into two distant groups, a sentence that says so and why; otherwise empty."""
    if (count := len(windows)) < 20:
        return ""
    sums = (np.minimum(block, 10 * far) / far).cumsum(0).cumsum(1)
    splits = np.arange(count // 6, count - count // 6)
    across, pairs = sums[splits - 1, -1] - sums[splits - 1, splits - 1], splits * (count - splits)
    within = (sums[-1, -1] - 2 * across) / (count * (count - 1) - 2 * pairs)
    ratios = across / pairs / np.maximum(within, 1e-9)
    if not _BLOCKS_APART <= ratios.max() < 1e6:
        return ""
    split, grid = splits[ratios.argmax()], window_set.grid
    when = grid.clock.one(grid.brief(shown(window_set.dates[windows[split]])))
    words = f"Two blocks, split at {when}: pairs across it are {ratios.max():.1f} times as far apart."
    if not (window_set.normalise and NORMALISATIONS[window_set.normalise].by_level):
        return words
    value, (before, after) = grid.quantity.value, np.split(grid.values[window_set.middles[windows]], [split])
    sides = [float(np.mean(part > grid.values.mean())) for part in (before, after)]
    if window_set.normalise == "zscore" and min(sides) < 1 - _NEARLY_ALL and max(sides) > _NEARLY_ALL:
        way = "rises above" if sides[1] > sides[0] else "falls below"
        return f"{words} There the {value} {way} its mean, {measure(grid.values.mean())}, so z-scores change sign."
    return f"{words} The {value} averages {measure(before.mean())} before it and {measure(after.mean())} after."


def series_scene(window_set: PointSet, order: np.ndarray) -> CorrelationScene:
    scene = state_scene(window_set, 0, order)
    return replace(scene, limits=fitted_limits(window_set, scene.values[~np.eye(len(order), dtype=bool)]))


def series_order(basket: Basket) -> np.ndarray:
    """Orders the series by average linkage over the whole span, so that all states' matrices share one order."""
    distances = np.sqrt(np.clip(1 - np.nan_to_num(correlation_matrix(basket.returns)), 0, 2))
    np.fill_diagonal(distances, 0)
    return cluster(distances, "average").order


def state_scene(window_set: PointSet, state: int, order: np.ndarray) -> CorrelationScene:
    dates = f"{window_set.start(state)} → {window_set.end(state)}"
    return _correlations(dates, window_set, window_set.correlations(state), order)


def typical_scenes(
    window_set: PointSet, labels: np.ndarray, order: np.ndarray, callback: ProgressCallback = no_callback
) -> list[CorrelationScene]:
    """Each cluster's mean matrix, with its episodes."""
    sums, counts = np.zeros((2, labels.max() + 1, len(order), len(order)))
    for state, label in enumerate(labels.tolist()):
        callback(Progress("Typical matrices", state / len(labels)))
        correlations = window_set.correlations(state)
        sums[label] += np.nan_to_num(correlations)
        counts[label] += ~np.isnan(correlations)
    means = sums / np.where(counts > 0, counts, np.nan)

    def dates(episode: Episode) -> str:
        ends = (window_set.grid.brief(shown(window_set.grid.dates[row])) for row in (episode.first, episode.last))
        return " → ".join(ends)

    scenes = []
    for label, size in enumerate(np.bincount(labels).tolist()):
        episodes = sorted(episodes_of(window_set, labels == label), key=lambda episode: episode.first - episode.last)
        remark = f"{counted(size, 'state')} in {counted(len(episodes), 'episode')}"
        title, listed = f"Cluster {CLUSTER_LETTERS[label]}", tuple(map(dates, episodes))
        scenes.append(_correlations(title, window_set, means[label], order, remark, listed))
    return scenes


def _correlations(
    title: str,
    window_set: PointSet,
    values: np.ndarray,
    order: np.ndarray,
    remark: str = "",
    episodes: tuple[str, ...] = (),
) -> CorrelationScene:
    names = [window_set.basket.names[index] for index in order]
    return CorrelationScene(title, names, values[np.ix_(order, order)], remark, episodes)
