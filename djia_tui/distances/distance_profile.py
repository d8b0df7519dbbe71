"""The distance profile of a query: its distance to the window that starts on each row of some series."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from djia_tui.distances.dense import distances_from_first, measure_distance
from djia_tui.distances.registry import weighted_parts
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


def distance_profile(
    histories: Sequence[History],
    window: int,
    normalise: str,
    distance: str,
    weights: Sequence[float] | None,
    callback: ProgressCallback,
) -> np.ndarray:
    """The distance from the query to each searched window of each history, in order.

    The query is the last window of the first history. Windows are made a block at a time, so memory is linear in rows.
    """
    rule = NORMALISATIONS[normalise]
    query = histories[0].values[-window:]
    names = list(weighted_parts(distance, weights)) or [distance]

    def measure_block(block: np.ndarray) -> list[np.ndarray]:
        windows = np.concatenate([query[None], block], dtype=float)
        if rule.of_series is log_returns:
            windows[:, -1] = 0  # the move after the query is unknown, so every window's last move is left out
        windows = rule.of_windows(windows)
        return [distances_from_first(windows, name)[1:] for name in names]

    blocks = [
        sliding_window_view(history.values, window)[rows]
        for history in histories
        for rows in row_blocks(history.count, window, _BLOCK_VALUES)
    ]
    profiles = dict(zip(names, np.hstack(each_block(measure_block, blocks, _STAGE, callback)), strict=True))
    return measure_distance(distance, weights, lambda name: profiles[name][:, None], callback)[:, 0]
