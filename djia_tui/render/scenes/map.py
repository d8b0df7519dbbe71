"""What a map or an unrooted tree shows: its points, colours, path and labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache

import numpy as np

from djia_tui.analysis.lazy_result import LazyResult
from djia_tui.analysis.stretches import Jump
from djia_tui.embedding.coordinates import Coordinates
from djia_tui.render.colouring import Colouring, Swatches, colouring_of
from djia_tui.render.ticks import date_ticks
from djia_tui.render.view_state import ViewState
from djia_tui.render.words import distinct
from djia_tui.windows.points import PointSet
from djia_tui.windows.selection import Selection

MOST_STEPS = 20_000
"""The most steps of the path that are drawn. With more, its points already form a line."""
NEIGHBOURLY = 0.25
"""The path is drawn by default if its median step is under this share of the median distance between points."""
FEWEST_STEPS = 100
"""`_in_order` compares points at most 1/100 of the span apart, so that short spans still get a path."""
PATH_INK, SHORT_STEP = 10.0, 0.07
"""The default path's greatest total length, and the longest step that counts as short, in map widths."""
DISTRICTS = 6
"""`_untangled` cuts the map into this many districts each way: enough that each island has its own."""
TURBULENT = 3
TURBULENCE = 2.0
"""A volatility peak is labelled only above this multiple of the median volatility."""
NAME_WIDTHS = (28, 16, 8)
"""A name is tried at each of these lengths, until one fits."""
_NO_STEPS = np.empty(0, np.intp)


class Role(Enum):
    """What a label says about its point."""

    UNUSUAL = auto()
    TURBULENT = auto()
    NAME = auto()
    GROUP = auto()
    PERIOD = auto()
    DATE = auto()


@dataclass(frozen=True)
class Label:
    point: int
    texts: tuple[str, ...]
    """Longest first: the first that fits is drawn."""
    role: Role


@dataclass(frozen=True, eq=False)
class MapScene:
    window_set: PointSet
    coordinates: Coordinates
    colouring: Colouring
    selected: np.ndarray | None
    """Where there is a selection, the other points are faint."""
    steps: np.ndarray
    """The points that the path joins to the next in time."""
    jumps: np.ndarray
    """The points from which one of the path's biggest jumps starts."""
    labels: tuple[Label, ...]
    """The most important first. A back end leaves out those that it has no room for."""

    @property
    def points(self) -> np.ndarray:
        return self.coordinates.points


def map_scene(
    window_set: PointSet,
    coordinates: Coordinates,
    colouring: Colouring,
    selection: Selection | None = None,
    path: bool | None = None,
    landmarks: Sequence[Label] = (),
    jumps: Sequence[Jump] = (),
) -> MapScene:
    """With `path` None, the path is drawn only if successive points lie close together."""
    points, followed = coordinates.points, window_set.followed
    sample = followed[:: -(-len(followed) // MOST_STEPS) or 1]
    key, alone = colouring.key, len(window_set.names) == 1
    in_order, steps = alone and _in_order(window_set, points, sample), _NO_STEPS
    if path:
        steps = sample
    elif path is None and in_order and coordinates.parents is None and len(sample) == len(followed):
        steps = _untangled(points, followed)
    labels = list(landmarks)
    if window_set.map_names:
        labels += _names(window_set.map_names, points, {label.point for label in landmarks})
    elif alone and isinstance(key, Swatches) and not key.ranked:
        labels += _group_labels(points, colouring.codes, key.names)
    elif in_order:
        labels += _dates(window_set, points, steps if path is None else _NO_STEPS)
    selected = selection.mask(window_set) if selection else None
    before_jumps = np.array([jump.window for jump in jumps], np.intp)
    return MapScene(window_set, coordinates, colouring, selected, steps, before_jumps, tuple(labels))


def scene_of(lazy: LazyResult, view: ViewState) -> MapScene:
    """The whole scene, with nothing left to arrive later."""
    colouring, jumps = colouring_of(lazy, view.colour, view.clusters), lazy.jumps if view.path else ()
    coordinates = view.faced(lazy.coordinates)
    return map_scene(lazy.window_set, coordinates, colouring, view.selection, view.path, landmarks_of(lazy), jumps)


def lettered(scene: MapScene) -> MapScene:
    """Replaces date labels with period letters, as in the paper. A figure's colour bar shows the years."""
    if not any(label.role is Role.DATE for label in scene.labels):
        return scene
    window_set, others = scene.window_set, [label for label in scene.labels if label.role is not Role.DATE]
    letters = _group_labels(scene.points, window_set.period_of, [period.letter for period in window_set.periods.items])
    return replace(scene, labels=(*others, *(replace(label, role=Role.PERIOD) for label in letters)))


def landmarks_of(lazy: LazyResult) -> tuple[Label, ...]:
    """The most unusual points, and the most turbulent, by which a reader finds the crashes on any map."""
    window_set, found = lazy.window_set, lazy.unusual
    # A star on an artefact of the distance would be read as an event.
    unusual = () if found.caveat else found.top[: window_set.kind.starred]

    def label(point: int, role: Role) -> Label:
        brief, event = window_set.when(point), window_set.event_in(point)
        why = f" high {window_set.grid.quantity.volatility}" if role is Role.TURBULENT else ""
        texts = (window_set.happening(point), f"{event.date[:4]} {event.name}") if event else (brief + why,)
        name = window_set.name(point)
        short = _shortenings(window_set.names)[window_set.names.index(name)] if name in window_set.names else (name,)
        cut = *(text.replace(name, short[0]) for text in texts), *(brief.replace(name, each) for each in short)
        return Label(point, tuple(dict.fromkeys(cut)), role)

    def labels(_: object) -> tuple[Label, ...]:
        turbulent = _turbulent(window_set, unusual) if len(window_set.names) == 1 else ()
        made = *(label(i, Role.UNUSUAL) for i in unusual), *(label(i, Role.TURBULENT) for i in turbulent)
        return tuple(sorted(made, key=lambda each: window_set.event_in(each.point) is None))

    return lazy.need(landmarks_of, labels)


def _group_labels(points: np.ndarray, groups: np.ndarray, names: Sequence[str]) -> Iterator[Label]:
    """Each group's name at its medoid, which is taken from a sample."""
    every = -(-len(points) // MOST_STEPS)
    sample, size = groups[::every], float(np.abs(points[::every]).max()) or 1
    for group, texts in enumerate(_shortenings(tuple(names))):
        if len(members := every * np.flatnonzero(sample == group)):
            members = members[:: -(-len(members) // 25)]
            spread = np.sqrt(np.abs(points[members, None] / size - points[members] / size).sum(2)).sum(1)
            yield Label(int(members[spread.argmin()]), texts, Role.GROUP)


def _in_order(window_set: PointSet, points: np.ndarray, steps: np.ndarray) -> bool:
    """Whether points typically lie near the next non-overlapping one. Overlapping windows are always near."""
    gap = min(window_set.exclusion_zone, max(1, len(points) // FEWEST_STEPS))
    steps = steps[steps + gap < len(points)]
    if len(steps) < 2:
        return False
    others = np.random.default_rng(0).permutation(steps)
    step, anyhow = (np.median(np.abs(points[ends] - points[steps]).sum(1)) for ends in (steps + gap, others))
    return bool(step < NEIGHBOURLY * anyhow)


def _untangled(points: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """The steps to draw: each first entry into a district, then the short steps, up to a total length of `PATH_INK`.

    Returns to a district are what tangle a path. Without them it is a tree that still reaches every island.
    """
    places = (points - points.min(0)) / np.ptp(points, axis=0).max()
    districts = (places * DISTRICTS).astype(int) @ (DISTRICTS + 1) ** np.arange(points.shape[1])
    entering = np.isin(steps + 1, np.unique(districts, return_index=True)[1])
    lengths = np.linalg.norm(places[steps + 1] - places[steps], axis=1)
    order = np.lexsort((lengths, ~entering))
    order = order[entering[order] | (lengths[order] < SHORT_STEP)]
    return np.sort(steps[order[np.cumsum(lengths[order]) <= PATH_INK]])


def _turbulent(window_set: PointSet, labelled: Sequence[int]) -> Iterator[int]:
    """The peaks of volatility, well apart in time, less those that are labelled already."""
    left = np.nan_to_num(window_set.stats.volatilities)
    least, apart = TURBULENCE * np.median(left), max(window_set.exclusion_zone, len(left) // 50)
    for _ in range(TURBULENT):
        if left[peak := int(left.argmax())] <= least:
            return
        if all(abs(peak - other) >= window_set.exclusion_zone for other in labelled):
            yield peak
        left[max(0, peak - apart) : peak + apart + 1] = 0


def _dates(window_set: PointSet, points: np.ndarray, steps: np.ndarray) -> Iterator[Label]:
    """Round dates, the roundest first; then the dates on which the path reaches somewhere far."""
    times = window_set.grid.dates
    ticks = date_ticks(times, 60) | date_ticks(times, 120)
    dated = {text: int(window_set.windows_at(times[int(row)])) for row, text in ticks.items()}
    if (
        len(steps)
        and dated
        and window_set.grid.clock.has_years
        and (digits := len(next(reversed(dated)))) <= len("2008-10")
    ):
        lengths = np.abs(points[steps + 1] - points[steps]).max(1) / np.ptp(points, axis=0).max()
        for point in steps[lengths > 3 * SHORT_STEP].tolist():
            dated.setdefault(str(window_set.dates[point + 1])[:digits], point + 1)
    return (Label(point, (text,), Role.DATE) for text, point in dated.items())


def _names(names: Sequence[str], points: np.ndarray, labelled: set[int]) -> Iterator[Label]:
    """Name labels, outermost point first, so that outliers are named when not all names fit."""
    centred, texts = points - points.mean(0), _shortenings(tuple(names))
    for point in np.argsort(-np.abs(centred).sum(1), kind="stable").tolist():
        if point not in labelled:
            yield Label(point, texts[point], Role.NAME)


@lru_cache(8)
def _shortenings(names: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Ever shorter forms of each name. One of up to ten characters is whole or absent."""
    forms = zip(*(distinct(names, width) for width in NAME_WIDTHS), strict=True)
    return [tuple(dict.fromkeys(each)) if len(name) > 10 else (name,) for name, each in zip(names, forms, strict=True)]
