"""Several maps that are meant to be compared."""

from dataclasses import dataclass

import numpy as np

from djia_tui.analysis.comparison import RunSummary
from djia_tui.methods import METHODS
from djia_tui.render.colouring import Colouring, Swatches, period_colouring, time_colouring
from djia_tui.render.scenes.map import MapScene, map_scene
from djia_tui.series.clock import clock_of
from djia_tui.windows.points import PointSet
from djia_tui.windows.selection import Selection


@dataclass(frozen=True, eq=False)
class Facet:
    title: str
    run: RunSummary
    scene: MapScene

    @property
    def measure(self) -> tuple[str, float | None]:
        """The name and value of the quality measure that belongs to this run's method."""
        name = METHODS[self.run.settings.method].measure
        return name, self.run.quality[name]


def facet_of(
    title: str, run: RunSummary, first: RunSummary | None, colouring: Colouring, selection: Selection | None = None
) -> Facet:
    """A panel for `run`, rotated and mirrored to match the `first` run."""
    coordinates = run.aligned_to(first) if first and first is not run else run.coordinates
    return Facet(title, run, map_scene(run.window_set, coordinates, colouring, selection))


def borrowed(colouring: Colouring, owner: PointSet, window_set: PointSet) -> Colouring:
    """The colours of one picture's points, for their counterparts in another of the same data.

    A picture keeps its own periods, which its settings may draw elsewhere.
    """
    if colouring.by_period and "period" not in window_set.kind.lacks:
        return period_colouring(window_set)
    return colouring.of_windows(window_set.counterparts(owner))


def shared_axis(*window_sets: PointSet) -> np.ndarray:
    """The sorted union of the point sets' times, leaving out any set whose kind of clock differs from the first's."""
    clock = window_sets[0].grid.clock
    axes = {id(each.grid): each.grid.dates for each in window_sets if each.grid.clock is clock}
    return np.unique(np.concatenate(list(axes.values())))


def by_shared_time(window_set: PointSet, axis: np.ndarray) -> Colouring:
    """Colours by time on an axis shared between data sets. Points that cannot be placed on it get one colour."""
    if "time" not in window_set.kind.lacks and window_set.grid.clock is clock_of(axis):
        return time_colouring(window_set, axis)
    return Colouring("series", np.zeros(len(window_set)), Swatches(("",)))
