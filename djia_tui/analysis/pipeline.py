"""From a series and settings to a result, with each stage cached by its own inputs."""

from collections.abc import Hashable

import numpy as np

from djia_tui.analysis.cache import Cache
from djia_tui.analysis.cut import Cut, default_window, require_windows
from djia_tui.analysis.limits import MATRIX_CACHE, require_few_enough, require_memory
from djia_tui.analysis.result import Result
from djia_tui.errors import InputError
from djia_tui.geometry.distances import distance_matrix, generalized, scaled_weights
from djia_tui.geometry.maps.layout import Layout, Record, embed
from djia_tui.geometry.methods import MAPS
from djia_tui.geometry.trees.tree import Tree, cluster
from djia_tui.geometry.windows import step_for
from djia_tui.progress import Watch, unwatched
from djia_tui.series.calendar import Grid, grid_of, span_of
from djia_tui.series.dated import Series
from djia_tui.series.periods import periods_of
from djia_tui.settings import Settings

# Apart, so that a few large matrices cannot push out the many small pictures that took longer to make.
_matrices = Cache(MATRIX_CACHE)
_pictures = Cache(100_000_000)
_grids = Cache(200_000_000)


def forget() -> None:
    for cache in (_matrices, _pictures, _grids):
        cache.clear()


def grid(series: Series, settings: Settings) -> Grid:
    span = span_of(series, settings.start, settings.end)
    return _grids.get((series.fingerprint, span), lambda _: grid_of(series, *span))


def cut(series: Series, settings: Settings) -> Cut:
    rows = grid(series, settings)
    window = settings.window or default_window(len(rows))
    require_windows(rows, window, settings.normalise)
    require_few_enough(len(rows), window, settings)
    choice = (settings.periods, settings.period_count)
    if settings.periods not in (None, "paper", "auto"):
        periods = periods_of(series, rows, *choice)  # a file may have been edited
    else:
        key = (_grid_key(series, rows), series.bundled, choice)
        periods = _grids.get(key, lambda _: periods_of(series, rows, *choice))
    step = step_for(window, settings.overlap)
    return Cut(series, rows, periods, window, step, settings.normalise, settings.window is None)


def distances(windows: Cut, settings: Settings, watch: Watch = unwatched) -> np.ndarray:
    """The distance matrix, unless it and the method's working copies would not fit in memory."""
    key = matrix_key(windows, settings)
    try:
        require_memory(len(windows.grid), windows.window, settings, key in _matrices)
    except InputError:
        _matrices.release()
        require_memory(len(windows.grid), windows.window, settings, key in _matrices)
    return _matrix(windows, settings, watch)


def compute(series: Series, settings: Settings, watch: Watch = unwatched) -> Result:
    windows = cut(series, settings)
    matrix = distances(windows, settings, watch)
    is_map = settings.method in MAPS
    record = _pictures.get(
        (matrix_key(windows, settings), settings.method, *settings.parameters.values()),
        lambda inner: (
            (embed if is_map else cluster)(matrix, settings.method, watch=inner, **settings.parameters).record
        ),
        watch,
    )
    picture = Layout(matrix, record) if isinstance(record, Record) else Tree(matrix, record)
    return Result(settings.changed(window=windows.window), windows, matrix, picture)


def matrix_key(windows: Cut, settings: Settings) -> Hashable:
    """Equal for settings that share a distance matrix."""
    weights = scaled_weights(settings.weights) if settings.applies("weights") else None
    shape = (windows.normalise, windows.window, windows.step)
    return _grid_key(windows.series, windows.grid), shape, settings.distance, weights


def _grid_key(series: Series, rows: Grid) -> Hashable:
    return series.fingerprint, str(rows.dates[0]), str(rows.dates[-1])


def _matrix(windows: Cut, settings: Settings, watch: Watch) -> np.ndarray:
    def measure(inner: Watch) -> np.ndarray:
        def part(name: str) -> np.ndarray:
            return _matrix(windows, settings.changed(distance=name), inner)

        if settings.applies("weights"):
            matrix = generalized(part, settings.weights, inner)
        else:
            matrix = distance_matrix(windows.rows, settings.distance, watch=inner)
        matrix.flags.writeable = False
        return matrix

    return _matrices.get(matrix_key(windows, settings), measure, watch)
