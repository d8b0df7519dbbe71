"""The regimes of a series, on the rows and points that were cut from it."""

import numpy as np

from djia_tui.analysis.regimes.labels import USUAL_STATES, labelling_of, share_of
from djia_tui.runtime.progress import ProgressCallback, no_callback
from djia_tui.windows.points import PointSet


def row_labels(
    window_set: PointSet, member: int = 0, states: int = USUAL_STATES, callback: ProgressCallback = no_callback
) -> np.ndarray:
    """For each row of one of a set's grids. They come from the whole series, so the span does not change them."""
    series, grid = window_set.history(member), window_set.grid
    # A daily grid drops the time of day, if its series has one.
    latest = np.searchsorted(series.dates.astype(grid.dates.dtype, copy=False), grid.dates, "right") - 1
    return labelling_of(series, states, callback).labels[latest]


def window_labels(
    window_set: PointSet, states: int = USUAL_STATES, callback: ProgressCallback = no_callback
) -> np.ndarray:
    """For each object, the label of its last row."""
    count, lasts = len(window_set.names), window_set.lasts[: window_set.per_series]
    labels = [row_labels(window_set, member, states, share_of(callback, member, count)) for member in range(count)]
    return np.array(labels)[:, lasts].ravel()
