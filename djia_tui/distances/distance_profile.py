"""The distance profile of a query: its distance to the window that starts on each row of some series."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from djia_tui.distances.dense import distances_from, generalized
from djia_tui.distances.matrices import read_only
from djia_tui.distances.registry import GENERALIZED_PARTS, scaled_weights
from djia_tui.runtime.blocks import BLOCK_WORK, each_block, row_blocks
from djia_tui.runtime.jit import kernel
from djia_tui.runtime.progress import ProgressCallback
from djia_tui.windows.normalise import NORMALISATIONS, log_returns

_STAGE = "Searching"


@dataclass(frozen=True)
class History:
    values: np.ndarray
    """After the normalisation of the series as a whole."""
    count: int
    """How many of its windows are searched, from the first."""


def distance_profile(
    histories: Sequence[History],
    window: int,
    normalise: str,
    distance: str,
    weights: Sequence[float] | None,
    callback: ProgressCallback,
) -> np.ndarray:
    """From the last window of the first history. Windows are made a block at a time, and never all held."""
    rule, of_moves = NORMALISATIONS[normalise], NORMALISATIONS[normalise].of_series is log_returns
    fused = (normalise, distance) == ("shape", "euclidean")
    scaled = [read_only(history.values) for history in histories]
    blocks = [
        (values, some)
        for values, history in zip(scaled, histories, strict=True)
        for some in row_blocks(history.count, window, BLOCK_WORK // (4 if fused else 8))
    ]
    query = scaled[0][-window:]
    if fused:
        return np.concatenate(
            each_block(
                lambda block: _between_shapes(query, block[0], block[1].start, block[1].stop), blocks, _STAGE, callback
            )
        )

    def windows(values: np.ndarray, some: slice) -> np.ndarray:
        rows = sliding_window_view(values, window)[some].copy()
        if of_moves:
            rows[:, -1] = 0  # the move out of the query is unknown, so no window is judged by its own
        return rule.of_windows(rows)

    names = [distance]
    if distance == "generalized":
        names = [name for name, weight in zip(GENERALIZED_PARTS, scaled_weights(weights), strict=True) if weight]
    features = windows(query, slice(1))[0]

    def measure(block: tuple[np.ndarray, slice]) -> list[np.ndarray]:
        rows = windows(*block)
        return [distances_from(features, rows, name) for name in names]

    parts = np.hstack(each_block(measure, blocks, _STAGE, callback))
    if distance == "generalized":
        return generalized(lambda name: parts[names.index(name), :, None], weights, callback)[:, 0]
    return parts[0]


@kernel(fastmath={"reassoc", "contract", "nnan", "nsz"})
def _between_shapes(query: np.ndarray, values: np.ndarray, start: int, stop: int) -> np.ndarray:
    """`standardised` and the Euclidean distance in one pass, for the usual search: several times as fast."""
    window = len(query)
    found, shape, last = np.empty(stop - start), np.empty(window), np.empty(window)
    # The query goes first through the very same code, so that its equals are at exactly 0.
    for i in range(-1, stop - start):
        own = query if i < 0 else values[start + i :]
        size, total, squares, gaps = 1e-300, 0.0, 0.0, 0.0
        for k in range(window):
            size += abs(own[k]) * 2.0**-24
        scale = math.ldexp(2.0**-24, -math.frexp(size)[1])
        for k in range(window):
            shape[k] = (own[k] - own[0]) * scale
            total += shape[k]
        for k in range(window):
            shape[k] -= total / window
            squares += shape[k] * shape[k]
        spread = math.sqrt(squares / (window - 1))
        factor = 1 / spread if spread * window > 1e-14 else 0.0
        for k in range(window):
            shape[k] *= factor
        for k in range(window):
            if i < 0:
                last[k] = shape[k]
            gaps += (shape[k] - last[k]) ** 2
        found[max(i, 0)] = math.sqrt(gaps)
    return found
