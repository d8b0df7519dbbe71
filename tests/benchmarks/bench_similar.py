"""Similar stretches beside plain NumPy."""

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

import djia_tui as dj
from djia_tui.series.calendar import grid_of
from tests.benchmarks.harness import Row, simulated, three_series, timed

WINDOW = 60


def plain_similar(values):
    """The matches, and the change and volatility that followed every stretch."""
    shapes = sliding_window_view(values, WINDOW)
    shapes = (shapes - shapes.mean(1, keepdims=True)) / shapes.std(1, ddof=1, keepdims=True)
    distances, best = np.linalg.norm(shapes[: -2 * WINDOW] - shapes[-1], axis=1), []
    for _ in range(10):
        best.append(int(distances.argmin()))
        distances[max(0, best[-1] - WINDOW + 1) : best[-1] + WINDOW] = np.inf
    closes = pd.Series(values)
    return (
        best,
        closes.pct_change(WINDOW).quantile([0.05, 0.5, 0.95]),
        np.log(closes).diff().rolling(WINDOW).std().median(),
    )


def beside_numpy(name, series, repeats, case=""):
    values = grid_of(series).values
    ours, found = timed(lambda: dj.similar(series, window=WINDOW), repeats)
    peer, (best, *_) = timed(lambda: plain_similar(values), repeats)
    same = best == [match.first for match in found.matches]
    return Row(name, ours, peer, "NumPy and pandas", None, "same matches" if same else "", same, case=case)


def rows(full):
    for case, series in three_series().items():
        yield beside_numpy("similar, all history", series, 9, case)
    if full:
        yield beside_numpy("similar, a million rows", simulated(1_000_000), 1)
