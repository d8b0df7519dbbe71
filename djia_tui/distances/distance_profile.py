"""The distances from the last window of some values to the windows that start on every earlier row."""

import math
from collections.abc import Sequence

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


def distances_to_last(
    values: np.ndarray,
    window: int,
    count: int,
    normalise: str,
    distance: str,
    weights: Sequence[float] | None,
    callback: ProgressCallback,
) -> np.ndarray:
    """For the first `count` windows, a block at a time, so that they are never all in memory."""
    if (normalise, distance) == ("shape", "euclidean"):
        fixed, blocks = read_only(values), row_blocks(count, window, BLOCK_WORK // 4)
        return np.concatenate(
            each_block(lambda some: _between_shapes(fixed, window, some.start, some.stop), blocks, _STAGE, callback)
        )

    rule = NORMALISATIONS[normalise]
    every = sliding_window_view(rule.of_series(values), window)

    def windows(some: slice) -> np.ndarray:
        rows = every[some].copy()
        if rule.of_series is log_returns:
            rows[:, -1] = 0  # the move out of the last window is unknown, so no window is judged by its own
        return rule.of_windows(rows)

    names = [distance]
    if distance == "generalized":
        names = [name for name, weight in zip(GENERALIZED_PARTS, scaled_weights(weights), strict=True) if weight]
    last = windows(slice(-1, None))[0]

    def measure(some: slice) -> list[np.ndarray]:
        rows = windows(some)
        return [distances_from(last, rows, name) for name in names]

    parts = np.hstack(each_block(measure, row_blocks(count, window, BLOCK_WORK // 8), _STAGE, callback))
    if distance == "generalized":
        return generalized(lambda name: parts[names.index(name), :, None], weights, callback)[:, 0]
    return parts[0]


@kernel(fastmath={"reassoc", "contract", "nnan", "nsz"})
def _between_shapes(values: np.ndarray, window: int, start: int, stop: int) -> np.ndarray:
    """`standardised` and the Euclidean distance in one pass, for the usual search."""
    found, shape, last = np.empty(stop - start), np.empty(window), np.empty(window)
    # The last window goes first through the very same code, so that its equals are at exactly 0.
    for i in range(-1, stop - start):
        own = values[len(values) - window :] if i < 0 else values[start + i :]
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
