"""What the colours of the points stand for, for any back end."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from djia_tui.analysis.labels import point_labels
from djia_tui.analysis.lazy_result import LazyResult
from djia_tui.analysis.regimes.labels import NAMES
from djia_tui.analysis.regimes.moves import UNLABELLED
from djia_tui.analysis.regimes.of_points import window_labels
from djia_tui.formatting import measure, plain_label
from djia_tui.render.theme import SHADES, Scale, Theme
from djia_tui.render.ticks import Ticks, date_ticks, log_ticks, round_ticks
from djia_tui.series.clock import clock_of
from djia_tui.series.dates import shown
from djia_tui.series.periods import LETTERS
from djia_tui.windows.points import PointSet

CLUSTER_LETTERS = LETTERS.swapcase()


@dataclass(frozen=True)
class Ramp:
    """The key to a continuous colouring."""

    scale: Scale
    ends: tuple[str, str]
    ticks: Callable[[], Ticks]
    """Gives tick labels, keyed by their position on the ramp from 0 to 1."""
    clipped: tuple[bool, bool] = (False, False)
    """Whether some values lie beyond each end."""
    unit: str = ""
    """What the ticks count, where the colouring's title does not say."""


@dataclass(frozen=True)
class Swatches:
    """The key to a colouring by class."""

    names: tuple[str, ...]
    ranked: bool = False
    """Whether the classes run from low to high, as regimes do."""
    periods: bool = False
    """Whether they are the periods, whose letters need explaining."""

    def style(self, index: int, theme: Theme) -> int:
        return theme.rank(index, len(self.names)) if self.ranked else theme.group(index)


@dataclass(frozen=True, eq=False)
class Colouring:
    title: str
    values: np.ndarray
    """For each point, its share of the way along a ramp or the index of its swatch; NaN where there is none."""
    key: Ramp | Swatches
    own: bool = False
    """Whether it shows the user's labels, whose words are kept as written and whose key explains grey."""

    @cached_property
    def codes(self) -> np.ndarray:
        """For each point, an index into `styles`."""
        ramp = isinstance(self.key, Ramp)
        steps = np.minimum(self.values * SHADES, SHADES - 1) if ramp else self.values
        return np.where(np.isnan(steps), self.count, steps).astype(np.intp)

    @property
    def count(self) -> int:
        """The number of colours, which is also the code of a point with no value."""
        return SHADES if isinstance(self.key, Ramp) else len(self.key.names)

    @property
    def has_unlabelled(self) -> bool:
        return self.own and bool((self.codes == self.count).any())

    @property
    def by_period(self) -> bool:
        return isinstance(self.key, Swatches) and self.key.periods

    def styles(self, theme: Theme) -> np.ndarray:
        if isinstance(self.key, Ramp):
            return np.append(theme.scale(self.key.scale), theme.faint)
        return np.array([*(self.key.style(index, theme) for index in range(self.count)), theme.faint])

    def of_windows(self, windows: np.ndarray) -> Colouring:
        """The colouring of another picture, whose point i takes the colour of this one's point `windows[i]`."""
        return replace(self, values=self.values[windows])


def time_colouring(window_set: PointSet, axis: np.ndarray | None = None) -> Colouring:
    """Several pictures share a scale by sharing `axis`, a sorted array of times."""
    times = window_set.grid.dates if axis is None else axis
    last = max(1, len(times) - 1)
    in_years = (clock := clock_of(times)).in_years(times)
    first_time, last_time = (shown(time)[: 4 if in_years else 16] for time in times[[0, -1]])
    shares = np.minimum(np.searchsorted(times, window_set.dates[: window_set.per_series]) / last, 1)

    def ticks() -> Ticks:
        return {row / last: label for row, label in date_ticks(times, 64).items()}

    ramp = Ramp(Scale.TIME, (first_time, last_time), ticks, unit="year" if in_years else "")
    return Colouring(clock.title, np.tile(shares, len(window_set.names)), ramp)


def period_colouring(window_set: PointSet) -> Colouring:
    letters = tuple(period.letter for period in window_set.periods.items)
    return Colouring("period", window_set.period_of, Swatches(letters, periods=True))


def cluster_colouring(labels: np.ndarray) -> Colouring:
    return Colouring("cluster", labels, Swatches(tuple(CLUSTER_LETTERS[: labels.max() + 1])))


def series_colouring(window_set: PointSet) -> Colouring:
    return Colouring("series", window_set.members, Swatches(window_set.names))


def regime_colouring(labels: np.ndarray) -> Colouring:
    return Colouring("regime", np.where(labels == UNLABELLED, np.nan, labels), Swatches(NAMES[3], ranked=True))


def return_colouring(window_set: PointSet) -> Colouring:
    quantity, changes = window_set.grid.quantity, window_set.stats.changes
    reach = float(np.quantile(np.abs(changes), 0.95))
    return _ramped(quantity.change, changes, Scale.SIGNED, -reach, reach, quantity.signed, quantity.tick)


def volatility_colouring(window_set: PointSet) -> Colouring:
    grid, quantity = window_set.grid, window_set.grid.quantity
    made = _by_size(quantity.volatility, window_set.stats.volatilities, quantity.unsigned, quantity.tick, top=0.98)
    assert isinstance(made.key, Ramp)
    return replace(made, key=replace(made.key, unit=f"{quantity.volatility} {grid.per}"))


def unusual_colouring(scores: np.ndarray) -> Colouring:
    return _by_size("unusual", scores, measure)


def distortion_colouring(distortion: np.ndarray) -> Colouring:
    return _ramped("distortion", distortion, Scale.SIZE, 0, float(np.quantile(distortion, 0.98)), measure)


def correlation_colouring(window_set: PointSet) -> Colouring:
    values = window_set.mean_correlations
    assert values is not None
    low, high = window_set.correlation_limits or (np.fmin.reduce(values), np.fmax.reduce(values))
    return _ramped("mean correlation", values, Scale.SIZE, low, high, "{:.2f}".format)


def labels_colouring(window_set: PointSet) -> Colouring:
    """The commonest words come first, since a legend may have no room for the last."""
    labels = point_labels(window_set)
    assert labels is not None
    given = labels.values[labels.known]
    if labels.numeric:
        low, high = np.quantile(given, 0.02, method="lower"), np.quantile(given, 0.98, method="higher")
        low, high = (low, high) if low < high else (given.min(), given.max())
        scale = Scale.SIZE
        if min(-low, high) > max(-low, high) / 4:  # well on both sides of 0
            scale, low, high = Scale.SIGNED, min(low, -high), max(-low, high)
        return replace(_ramped(labels.title, labels.values, scale, low, high, _own_number, _own_tick), own=True)
    words, codes, counts = np.unique(given, return_inverse=True, return_counts=True)
    order, values = np.argsort(-counts, kind="stable"), np.full(len(window_set), np.nan)
    values[labels.known] = np.argsort(order)[codes]
    return Colouring(labels.title, values, Swatches(tuple(words[order].tolist())), own=True)


def _own_number(value: float) -> str:
    return _own_tick(round(value)) if abs(value) >= 1000 or value.is_integer() else measure(value)


def _own_tick(value: float) -> str:
    """With no comma under 10,000, as it may be a year."""
    return plain_label(value).replace(",", "") if abs(value) < 10_000 else plain_label(value)


def _has_labels(window_set: PointSet) -> bool:
    return (labels := point_labels(window_set)) is not None and bool(labels.known.any())


def pending_colouring(window_set: PointSet, name: str) -> Colouring:
    """A placeholder for a colouring that is still being computed."""
    if name == "time":
        return time_colouring(window_set)
    return Colouring(f"{name} …", np.full(len(window_set), np.nan), Swatches(("",)))


def _by_size(
    title: str,
    values: np.ndarray,
    words: Callable[[float], str],
    tick: Callable[[float], str] = plain_label,
    top: float = 1.0,
) -> Colouring:
    """On a logarithmic scale, which has room for the crashes without flattening the rest."""
    positive = values[values > 0]
    if not len(positive):
        return _ramped(title, values, Scale.SIZE, 0, 0, words, tick)
    low, high = np.quantile(positive, [0.02, top])
    return _ramped(title, values, Scale.SIZE, low, high, words, tick, log=True)


def _ramped(
    title: str,
    values: np.ndarray,
    scale: Scale,
    low: float,
    high: float,
    words: Callable[[float], str],
    tick: Callable[[float], str] = plain_label,
    log: bool = False,
) -> Colouring:
    warp: Any = np.log if log else np.asarray
    start, stop = float(warp(low)), float(warp(high))
    shares = (warp(values.clip(low, high)) - start) / (stop - start) if stop > start else 0.5 + 0 * values

    def ticks() -> Ticks:
        found = log_ticks(start, stop, 7) if log else round_ticks(start, stop, 6)
        return {(at - start) / (stop - start or 1): tick(float(np.exp(at)) if log else at) for at in found}

    under, over = bool((values < low).any()), bool((values > high).any())
    ends = ("≤" if under else "") + words(float(low)), ("≥" if over else "") + words(float(high))
    return Colouring(title, shares, Ramp(scale, ends, ticks, (under, over)))


@dataclass(frozen=True)
class Scheme:
    help: str
    build: Callable[[LazyResult, int | None], Colouring]
    """Takes the number of clusters asked for. In the explorer it raises Waiting until its inputs are ready."""
    applies: Callable[[PointSet], bool] = lambda points: True


def _of(colour: Callable[[Any], Colouring], source: Callable[[LazyResult], Any] = lambda lazy: lazy.window_set) -> Any:
    def build(lazy: LazyResult, clusters: int | None) -> Colouring:
        known = source(lazy)
        return lazy.need(colour, lambda _: colour(known))

    return build


def _by_cluster(lazy: LazyResult, clusters: int | None) -> Colouring:
    labels = lazy.labels(clusters)
    return lazy.need((cluster_colouring, clusters), lambda _: cluster_colouring(labels))


def _by_regime(lazy: LazyResult, clusters: int | None) -> Colouring:
    window_set = lazy.window_set
    return lazy.need(regime_colouring, lambda callback: regime_colouring(window_labels(window_set, callback=callback)))


COLOURINGS = {
    "time": Scheme("Early points are dark, late ones light.", _of(time_colouring)),
    "period": Scheme("Each period has a colour and a letter.", _of(period_colouring)),
    "cluster": Scheme("The clusters of the tree's cut, which view 2 moves. They use hindsight.", _by_cluster),
    "return": Scheme("Each point's change from its first row to its last.", _of(return_colouring)),
    "volatility": Scheme("How turbulent each point was.", _of(volatility_colouring)),
    "distortion": Scheme(
        "Where the picture misplaces a point's neighbours. Lower is better.",
        _of(distortion_colouring, lambda lazy: lazy.distortion),
    ),
    "unusual": Scheme(
        "How far each point is from the five most like it.", _of(unusual_colouring, lambda lazy: lazy.unusual.scores)
    ),
    "regime": Scheme("The regime on each point's last day, as it was known then. Grey is too early.", _by_regime),
    "correlation": Scheme(
        "How closely the series moved together.",
        _of(correlation_colouring),
    ),
    "series": Scheme(
        "Each series has a colour.",
        _of(series_colouring),
        lambda points: len(points.names) > 1,
    ),
    "labels": Scheme("Your own, from --labels or the # key. Grey has none.", _of(labels_colouring), _has_labels),
}


def colourings_for(window_set: PointSet) -> tuple[str, ...]:
    """The names of the colourings that apply to these points."""
    return tuple(
        name for name, scheme in COLOURINGS.items() if name not in window_set.kind.lacks and scheme.applies(window_set)
    )


def colour_name(window_set: PointSet, asked: str | None = None) -> str:
    """The colouring asked for if it applies to these points, or else their default."""
    if asked and asked in colourings_for(window_set):
        return asked
    return "labels" if _has_labels(window_set) else window_set.usual_colouring


def colouring_of(lazy: LazyResult, asked: str | None = None, clusters: int | None = None) -> Colouring:
    return COLOURINGS[colour_name(lazy.window_set, asked)].build(lazy, clusters)
