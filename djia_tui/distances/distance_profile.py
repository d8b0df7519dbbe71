"""The distance profile of a query: its distance to the window that starts on each row of some series."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from djia_tui.distances.dense import measure_distance, metric, require_in_range
from djia_tui.distances.registry import weighted_parts
from djia_tui.distances.tiles import Tile
from djia_tui.runtime.blocks import BLOCK_WORK, each_block, row_blocks
from djia_tui.runtime.progress import ProgressCallback
from djia_tui.windows.normalise import NORMALISATIONS, log_returns

_STAGE = "Searching"
_BLOCK_VALUES = BLOCK_WORK // 4  # few enough for a block of windows to stay in the processor's cache


@dataclass(frozen=True)
class History:
    """One series to search."""

    values: np.ndarray
    """The series after `Normalisation.of_series`."""
    count: int
    """The search covers the windows that start on the first `count` rows."""


@dataclass(frozen=True)
class Query:
    values: np.ndarray
    """One window of a series after `Normalisation.of_series`."""
    count: int
    """Its profile covers the first `count` of the searched windows."""


def distance_profiles(
    queries: Sequence[Query],
    histories: Sequence[History],
    normalise: str,
    distance: str,
    weights: Sequence[float] | None,
    callback: ProgressCallback,
) -> list[np.ndarray]:
    """For each query, its distance to the searched windows of each history, in order.

    Windows are made a block at a time, once for all the queries, so memory is linear in rows.
    """
    rule = NORMALISATIONS[normalise]
    asked = np.array([query.values for query in queries])
    count, window = asked.shape
    names = list(weighted_parts(distance, weights)) or [distance]

    def measure_block(block: np.ndarray) -> np.ndarray:
        windows = np.concatenate([asked, block], dtype=float)
        if rule.of_series is log_returns:
            windows[:, -1] = 0  # the move after the query is unknown, so every window's last move is left out
        windows = rule.of_windows(windows)
        tile = Tile(np.arange(count), np.tile(np.arange(count, len(windows)), (count, 1)))
        with np.errstate(over="ignore", invalid="ignore"):
            return np.array([metric(name)(windows)(tile) for name in names])

    blocks = [
        every[rows]
        for history in histories
        if history.count
        for every in [sliding_window_view(history.values, window)]
        for rows in row_blocks(history.count, window, _BLOCK_VALUES)
    ]
    plain = dict(zip(names, np.concatenate(each_block(measure_block, blocks, _STAGE, callback), axis=2), strict=True))
    for name, found in plain.items():
        require_in_range(found.max(), found.dtype, name, found.shape[1])

    def profile(index: int, stop: int) -> np.ndarray:
        return measure_distance(distance, weights, lambda name: plain[name][index, :stop, None], callback)[:, 0]

    return [profile(index, query.count) for index, query in enumerate(queries)]
