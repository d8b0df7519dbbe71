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
from djia_tui.windows.normalise import NORMALISATIONS, log_returns, standardised

_STAGE = "Searching"
FFT_WINDOW = 500
"""From this length, transforms are quicker than sums."""
_CHUNK = 512  # windows whose moments stay in the nearest cache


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
    search = _by_fft if fused and window >= FFT_WINDOW else _between_shapes
    work = 7 * window**2 if search is _by_fft else BLOCK_WORK // (1 if fused else 8)
    blocks = [(read_only(each.values), some) for each in histories for some in row_blocks(each.count, window, work)]
    query = read_only(histories[0].values)[-window:]
    if fused:
        found = each_block(
            lambda block: search(query, block[0], block[1].start, block[1].stop), blocks, _STAGE, callback
        )
        return np.concatenate(found)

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


def _by_fft(query: np.ndarray, values: np.ndarray, start: int, stop: int) -> np.ndarray:
    """`_between_shapes` by MASS (Mueen's algorithm for similarity search), but for windows that its rounding spoils."""
    window, count = len(query), stop - start
    wanted, some = standardised(query), standardised(values[start : stop + window - 1])
    size = 1 << (len(some) - 1).bit_length()
    products = np.fft.irfft(np.fft.rfft(some, size) * np.fft.rfft(wanted, size).conj(), size)[:count]
    sums, squares = (np.append(0, np.cumsum(power)) for power in (some, some**2))
    variances = (squares[window:] - squares[:count] - (sums[window:] - sums[:count]) ** 2 / window) / (window - 1)
    gaps = wanted @ wanted + (window - 1) - 2 * products / np.sqrt(variances.clip(1e-6))
    found, doubtful = np.sqrt(gaps.clip(0)), (variances <= 1e-6) | (gaps < 1e-4 * window)
    for first, last in np.flatnonzero(np.diff(doubtful, prepend=False, append=False)).reshape(-1, 2).tolist():
        found[first:last] = _between_shapes(query, values, start + first, start + last)
    return found


@kernel()
def _between_shapes(query: np.ndarray, values: np.ndarray, start: int, stop: int) -> np.ndarray:
    """`standardised` and the Euclidean distance fused, for the usual search.

    Inner loops run across windows, so they vectorise with no sum reordered, and the query's equals are at exactly 0.
    """
    window, found = len(query), np.zeros(stop - start)
    scale, mean, factor = _moments(query, window)
    wanted = np.empty(window)
    for k in range(window):
        wanted[k] = ((query[k] - query[0]) * scale[0] - mean[0]) * factor[0]
    for first in range(start, stop, _CHUNK):
        some, gaps = values[first : min(first + _CHUNK, stop) + window - 1], found[first - start :]
        scale, mean, factor = _moments(some, window)
        for k in range(window):
            later, target = some[k:], wanted[k]
            for i in range(len(scale)):
                gap = ((later[i] - some[i]) * scale[i] - mean[i]) * factor[i] - target
                gaps[i] += gap * gap
    for i in range(len(found)):
        found[i] = math.sqrt(found[i])
    return found


@kernel()
def _moments(values: np.ndarray, window: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each window: a scale that keeps its squares in range; and, less its first value, its mean and 1 / sd."""
    count = len(values) - window + 1
    scale, mean, factor = np.zeros(count), np.zeros(count), np.zeros(count)
    for k in range(window):
        later = values[k:]
        for i in range(count):
            scale[i] += abs(later[i]) * (1 / window)
    for i in range(count):
        scale[i] = 1 / (scale[i] + 1e-300)
    for k in range(window):
        later = values[k:]
        for i in range(count):
            gap = (later[i] - values[i]) * scale[i]
            mean[i] += gap
            factor[i] += gap * gap
    for i in range(count):
        spread = math.sqrt(max(0.0, factor[i] - mean[i] * mean[i] / window) / (window - 1))
        mean[i], factor[i] = mean[i] / window, 1 / spread if spread > 1e-14 else 0.0
    return scale, mean, factor
