"""A series' regime on each of its rows, and on the rows and windows of anything cut from it."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np

from djia_tui.analysis.regimes.forecast import Forecast, forecast_of
from djia_tui.analysis.regimes.moves import PEGGED, rows_unchanged, squared_moves
from djia_tui.errors import InputError
from djia_tui.runtime.cache import Cache
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
from djia_tui.series.series import Series
lazy from djia_tui.analysis.regimes.walk_forward import sticky_labels, walk_forward

USUAL_STATES = 3
NAMES = {
    2: ("calm", "stressed"),
    3: ("calm", "normal", "stressed"),
    4: ("calm", "normal", "nervous", "stressed"),
    5: ("calm", "mild", "normal", "nervous", "stressed"),
}
"""By the number of states, from the least volatile to the most."""

_labellings, _forecasts = Cache(200_000_000), Cache(200_000_000)


@dataclass(frozen=True, eq=False)
class Labelling:
    """One entry a row of a series. None depends on a later row."""

    squares: np.ndarray
    probabilities: np.ndarray
    labels: np.ndarray

    @property
    def nbytes(self) -> int:
        return self.squares.nbytes + self.probabilities.nbytes + self.labels.nbytes

    def first(self, rows: int) -> Labelling:
        return Labelling(self.squares[:rows], self.probabilities[:rows], self.labels[:rows])


def forget() -> None:
    _labellings.clear()
    _forecasts.clear()


def labelling_of(series: Series, states: int = USUAL_STATES, callback: ProgressCallback = no_callback) -> Labelling:
    """A series that is too short, or never moves, has no row labelled."""
    if not isinstance(states, Integral) or states not in NAMES:
        raise InputError(f"states must be a whole number from {min(NAMES)} to {max(NAMES)}, not {states!r}.", "states")

    def compute(inner: ProgressCallback) -> Labelling:
        squares = squared_moves(series)
        probabilities = walk_forward(squares, states, inner)
        probabilities[(rows_unchanged(series.values) >= PEGGED) & ~np.isnan(probabilities[:, 0])] = np.eye(states)[0]
        return Labelling(squares, probabilities, sticky_labels(probabilities))

    return _labellings.get((series.key, states), compute, callback)


def forecast_for(series: Series, labelling: Labelling, callback: ProgressCallback = no_callback) -> Forecast:
    """It is the same for any number of states."""
    return _forecasts.get(series.key, lambda inner: forecast_of(series, labelling.squares, inner), callback)


def share_of(callback: ProgressCallback, index: int, count: int) -> ProgressCallback:
    """Reports one series' progress as part of that of several."""
    return lambda progress: callback(Progress(progress.stage, (index + (progress.done or 0)) / count))
