"""Similar stretches beside plain NumPy, the fused kernel beside the general search, and drawing beside searching."""

from unittest.mock import patch

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

import djia_tui as dj
from djia_tui.distances.distance_profile import History, distance_profile
from djia_tui.render.terminal.canvas import Canvas
from djia_tui.render.terminal.similar import matches_table, similar_panel
from djia_tui.render.theme import Theme
from djia_tui.runtime.progress import no_callback
from djia_tui.series.calendar import grid_of
from djia_tui.windows.normalise import NORMALISATIONS
from tests.benchmarks.harness import Row, simulated, three_series, timed

WINDOW, HORIZON = 60, 20_000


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


def drawn(found):
    return similar_panel(found, 120, 20, Theme()), Canvas.of(matches_table(found, 120, Theme()), 120)


def rows(full):
    for name, series in three_series().items():
        values = grid_of(series).values
        ours, found = timed(lambda series=series: dj.similar(series, window=WINDOW), 9)
        peer, (best, *_) = timed(lambda values=values: plain_similar(values), 9)
        same = best == [match.first for match in found.matches]
        yield Row("similar, all history", ours, peer, "NumPy and pandas", 2, "same matches" * same, same, case=name)

    history = [History(values := dj.load().values, len(values) - 3 * WINDOW)]
    ours, fused = timed(lambda: distance_profile(history, WINDOW, "shape", "euclidean", None, no_callback), 9)
    with patch.dict(NORMALISATIONS, unfused=NORMALISATIONS["shape"]):
        peer, general = timed(lambda: distance_profile(history, WINDOW, "unfused", "euclidean", None, no_callback), 9)
    yield Row("similar, the fused shape kernel", ours, peer, "the shared kernels", 2, "", np.allclose(fused, general))

    # So long a horizon leaves little of the Dow to search, while drawing has a fixed cost, so it has no target.
    for name, series, target in (("200,000 rows", simulated(200_000), 1), ("the Dow", dj.load(), None)):
        search, found = timed(lambda series=series: dj.similar(series, horizon=HORIZON), 5)
        drawing, _ = timed(lambda found=found: drawn(found), 5)
        yield Row(f"similar, drawing a horizon of {HORIZON:,} in {name}", drawing, search, "the search", target)
