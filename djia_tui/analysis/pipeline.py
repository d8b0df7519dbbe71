"""From a series and settings to a result, with each stage cached by its own inputs."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from djia_tui.analysis.limits import MATRIX_CACHE, needs_matrix, require_few_enough, require_memory
from djia_tui.analysis.result import Result
from djia_tui.analysis.windowing import resolved
from djia_tui.distances.dense import DenseDistances, matrix_of, measure_distance
from djia_tui.distances.matrix_free import MatrixFreeDistances
from djia_tui.distances.protocol import Distances
from djia_tui.distances.registry import weighted_parts
from djia_tui.embedding.embedding import Embedding, EmbeddingRecord, embed
from djia_tui.errors import InputError, TooFewPoints
from djia_tui.hierarchy.record import TreeRecord
from djia_tui.hierarchy.tree import Tree, cluster
from djia_tui.methods import MAPS
from djia_tui.runtime.cache import Cache
from djia_tui.runtime.progress import ProgressCallback, no_callback
from djia_tui.series.basket import basket_of
from djia_tui.series.calendar import Grid, grid_of, span_of
from djia_tui.series.panel import Dataset, Panel
from djia_tui.series.periods import Periods, names_a_file, periods_of, seeks_changes
from djia_tui.settings import Settings
from djia_tui.windows.points import POINT_SETS, PointSet
lazy from djia_tui.analysis.segmentation.periods import changes_of

# Apart, so that a few large matrices cannot push out the many small pictures that took longer to make.
_matrices = Cache(MATRIX_CACHE)
_embeddings = Cache(250_000_000)
_grids = Cache(200_000_000)


def forget() -> None:
    for cache in (_matrices, _embeddings, _grids):
        cache.clear()


def grid(data: Dataset, settings: Settings) -> Grid:
    if isinstance(data, Panel):
        span = settings.start, settings.end
        return _grids.get((data.key, span), lambda _: basket_of(data, *span).judged())
    span = span_of(data, settings.start, settings.end)
    return _grids.get((data.key, span), lambda _: grid_of(data, *span).judged())


def periods_key(data: Dataset, settings: Settings) -> Hashable:
    """Equal for settings that share their periods."""
    return data.key, settings.start, settings.end, data.bundled, settings.periods, settings.period_count


def periods(data: Dataset, settings: Settings, callback: ProgressCallback = no_callback) -> Periods:
    rows, choice, count = grid(data, settings), settings.periods, settings.period_count

    def find(inner: ProgressCallback) -> Periods:
        if not seeks_changes(data, choice):
            return periods_of(data, rows, choice, count)
        return changes_of(rows, count, inner)

    # A file may have been edited.
    return find(callback) if names_a_file(choice) else _grids.get(periods_key(data, settings), find, callback)


def points(data: Dataset, settings: Settings) -> PointSet:
    """With its periods pending, for work that needs none."""
    rows = grid(data, settings)
    windows = POINT_SETS[settings.objects].cut(data, rows, Periods.pending_on(rows), settings)
    require_few_enough(windows, settings)
    return windows


def finished_set(data: Dataset, settings: Settings, callback: ProgressCallback = no_callback) -> PointSet:
    """With its periods, however long they take."""
    return replace(points(data, settings), periods=periods(data, settings, callback))


def window_set(data: Dataset, settings: Settings) -> PointSet:
    """With its periods if they are quick to find. Changes of behaviour are left pending."""
    return points(data, settings) if seeks_changes(data, settings.periods) else finished_set(data, settings)


def distances(windows: PointSet, settings: Settings, callback: ProgressCallback = no_callback) -> Distances:
    """The distances, unless they and the method's working copies would not fit in memory."""
    key = distances_key(windows, settings)
    try:
        require_memory(windows, settings, key in _matrices)
    except InputError:
        _matrices.release()
        require_memory(windows, settings, key in _matrices)
    return _distances(windows, settings, callback)


def compute(data: Dataset, settings: Settings, callback: ProgressCallback = no_callback) -> Result:
    return result_of(finished_set(data, settings, callback), settings, callback)


def result_of(windows: PointSet, settings: Settings, callback: ProgressCallback = no_callback) -> Result:
    settings = resolved(settings, windows)
    pairwise = distances(windows, settings, callback)

    def fit(inner: ProgressCallback) -> EmbeddingRecord | TreeRecord:
        if settings.method in MAPS:
            return embed(pairwise, settings.method, callback=inner, **settings.parameters).record
        return cluster(pairwise, settings.method, callback=inner).record

    key = (distances_key(windows, settings), settings.method, *settings.parameters.values())
    try:
        record = _embeddings.get(key, fit, callback)
    except TooFewPoints as error:
        raise error.about(windows.kind.title, windows.kind.for_more) from None
    embedding = Embedding(pairwise, record) if isinstance(record, EmbeddingRecord) else Tree(pairwise.dense(), record)
    return Result(settings, windows, pairwise, embedding)


def distances_key(windows: PointSet, settings: Settings) -> Hashable:
    """Equal for settings that share their distances."""
    parts = tuple(weighted_parts(settings.distance, settings.weights).items())
    return windows.key, settings.distance, parts, needs_matrix(len(windows), settings)


def _distances(windows: PointSet, settings: Settings, callback: ProgressCallback) -> Distances:
    def measure(inner: ProgressCallback) -> Distances:
        def plain(name: str) -> np.ndarray:
            """The parts of a blend are cached as distances in their own right."""
            if name == settings.distance:
                return matrix_of(windows.features, windows.formula(name), callback=inner)
            return _distances(windows, settings.changed(distance=name), inner).dense()

        if not needs_matrix(len(windows), settings):
            return MatrixFreeDistances(windows.features, windows.formula(settings.distance), settings.weights, inner)
        matrix = measure_distance(settings.distance, settings.weights, plain, inner)
        matrix.flags.writeable = False
        return DenseDistances(matrix)

    return _matrices.get(distances_key(windows, settings), measure, callback)
