"""A series' regime on each of its rows, and on the rows and windows of anything cut from it."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np

from djia_tui.analysis.regimes.moves import PEGGED, rows_unchanged, squared_moves
from djia_tui.errors import InputError
from djia_tui.runtime.cache import Cache
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
from djia_tui.series.panel import Panel
from djia_tui.series.series import Series
from djia_tui.windows.objects import Objects
from djia_tui.windows.window_set import WindowSet

USUAL_STATES = 3
NAMES = {
    2: ("calm", "stressed"),
    3: ("calm", "normal", "stressed"),
    4: ("calm", "normal", "nervous", "stressed"),
    5: ("calm", "mild", "normal", "nervous", "stressed"),
}
"""By the number of states, from the least volatile to the most."""
LEAVE_BELOW = 0.2
"""A label holds until its probability falls below this."""
UNLABELLED = -1
"""The label of a row in the warm-up."""

_labellings = Cache(200_000_000)


@dataclass(frozen=True, eq=False)
class Labelling:
    """One entry a row of a series. None depends on a later row."""

    squares: np.ndarray
    probabilities: np.ndarray
    labels: np.ndarray

    @property
    def nbytes(self) -> int:
        return self.squares.nbytes + self.probabilities.nbytes + self.labels.nbytes

    def first(self, rows: int) -> "Labelling":
        return Labelling(self.squares[:rows], self.probabilities[:rows], self.labels[:rows])


def forget() -> None:
    _labellings.clear()


def labelling_of(series: Series, states: int = USUAL_STATES, callback: ProgressCallback = no_callback) -> Labelling:
    """A series that is too short, or never moves, has no row labelled."""
    if not isinstance(states, Integral) or states not in NAMES:
        raise InputError(f"states must be a whole number from {min(NAMES)} to {max(NAMES)}, not {states!r}.", "states")

    def compute(inner: ProgressCallback) -> Labelling:
        from djia_tui.analysis.regimes.walk_forward import sticky_labels, walk_forward

        squares = squared_moves(series)
        probabilities = walk_forward(squares, states, inner)
        probabilities[(rows_unchanged(series.values) >= PEGGED) & ~np.isnan(probabilities[:, 0])] = np.eye(states)[0]
        return Labelling(squares, probabilities, sticky_labels(probabilities))

    return _labellings.get((series.key, states), compute, callback)


def row_labels(
    window_set: WindowSet, member: int = 0, states: int = USUAL_STATES, callback: ProgressCallback = no_callback
) -> np.ndarray:
    """For each row of one of a set's grids. They come from the whole series, so the span does not change them."""
    data, grid = window_set.series, window_set.grid
    if window_set.objects is Objects.STATES:
        series = Series(data.name, grid.dates, grid.values, kind=grid.kind)
    else:
        series = data.members[data.names.index(window_set.names[member])] if isinstance(data, Panel) else data
    # A daily grid drops the time of day, if its series has one.
    latest = np.searchsorted(series.dates.astype(grid.dates.dtype, copy=False), grid.dates, "right") - 1
    return labelling_of(series, states, callback).labels[latest]


def window_labels(
    window_set: WindowSet, states: int = USUAL_STATES, callback: ProgressCallback = no_callback
) -> np.ndarray:
    """For each object, the label of its last row."""
    count, lasts = len(window_set.names), window_set.lasts[: window_set.per_series]
    labels = [row_labels(window_set, member, states, share_of(callback, member, count)) for member in range(count)]
    return np.array(labels)[:, lasts].ravel()


def share_of(callback: ProgressCallback, index: int, count: int) -> ProgressCallback:
    """Reports one series' progress as part of that of several."""
    return lambda progress: callback(Progress(progress.stage, (index + (progress.done or 0)) / count))
