"""Distances without the matrix, against the matrix."""

import tracemalloc

import numpy as np
import pytest

import djia_tui as dj
from djia_tui.analysis import limits, pipeline
from djia_tui.analysis.unusual import unusual_of
from djia_tui.distances import nn_descent
from djia_tui.distances.dense import as_distances
from djia_tui.distances.matrix_free import MatrixFreeDistances
from djia_tui.distances.registry import DISTANCES
from djia_tui.embedding.duplicates import duplicate_groups
from djia_tui.embedding.embedding import Embedding
from djia_tui.runtime.progress import Cancelled
from djia_tui.settings import Settings
from tests.walks import walk

WINDOW_SET = pipeline.window_set(walk(9000), Settings("shape", 15, 0.8))
SHAPES = WINDOW_SET.features


@pytest.fixture
def approximate(monkeypatch):
    """As at a size where comparing all pairs would take too long."""
    monkeypatch.setattr(nn_descent, "_QUICK_WORK", 0)
    monkeypatch.setattr(nn_descent, "_BEARABLE_WORK", 0)


@pytest.mark.parametrize("name", DISTANCES)
def test_rows_pairs_blocks_and_neighbours_are_the_matrix(name):
    windows = np.vstack([SHAPES[:600], np.zeros((2, 15)), SHAPES[:1]])
    free, matrix = MatrixFreeDistances(windows, name), dj.distance_matrix(windows, name)
    i, j = np.random.default_rng(0).integers(0, 603, (2, 550))
    for found, expected in [
        (free.row(600), matrix[600]),
        (free.pairs(i, j), matrix[i, j]),
        (free.pairs(i[:, None], j), matrix[i[:, None], j]),
        (free.pairs(i[:50, None], j.reshape(50, 11)), matrix[i[:50, None], j.reshape(50, 11)]),
        (free.neighbours(5).distances, np.sort(matrix)[:, 1:6]),
    ]:
        np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-7)
    assert free.pairs(0, 602) == free.pairs(600, 601) == 0


@pytest.mark.parametrize("name", ["euclidean", "canberra", "dice"])
@pytest.mark.parametrize("exclude", [False, True])
def test_the_approximate_search_finds_95_percent_and_says_so(approximate, name, exclude):
    excluded = WINDOW_SET.overlapping(np.arange(len(SHAPES))) if exclude else None
    free = MatrixFreeDistances(SHAPES, name)
    found, true = (
        distances.neighbours(10, excluded=excluded)
        for distances in (free, as_distances(dj.distance_matrix(SHAPES, name)))
    )
    recall = (found.indices[:, :, None] == true.indices[:, None]).any(axis=2).mean()
    assert recall >= 0.95 and (np.diff(np.sort(found.indices)) > 0).all() and "approximate search" in free.notes[-1]
    assert np.abs(found.indices - np.arange(len(SHAPES))[:, None]).min() >= (5 if exclude else 1)


def test_the_search_gives_the_same_graph_on_any_number_of_cores(approximate, monkeypatch):
    first = MatrixFreeDistances(SHAPES, "manhattan").neighbours(5)
    monkeypatch.setattr("djia_tui.runtime.blocks.threads", lambda: 1)
    np.testing.assert_array_equal(first, MatrixFreeDistances(SHAPES, "manhattan").neighbours(5))


def test_equal_windows_end_the_search_and_are_grouped(approximate):
    free = MatrixFreeDistances(SHAPES[np.arange(3000) % 3], "euclidean")
    assert not free.neighbours(5).distances.any()
    assert duplicate_groups(free)[1].tolist() == [0, 1, 2] * 1000


def test_a_cancelled_search_can_be_asked_for_again(approximate):
    def cancel(progress):
        raise Cancelled

    free = MatrixFreeDistances(SHAPES, "euclidean")
    with pytest.raises(Cancelled):
        free.neighbours(5, cancel)
    assert (free.neighbours(5).indices >= 0).all()


def test_unusual_windows_are_exact_even_where_the_search_is_not(approximate):
    matrix = dj.distance_matrix(SHAPES, "euclidean")
    rows = np.arange(len(matrix))
    scores = np.sort(np.where(np.abs(rows[:, None] - rows) < 5, np.inf, matrix))[:, :5].mean(axis=1)
    dense, free = (
        unusual_of(WINDOW_SET, each, "euclidean")
        for each in (as_distances(matrix), MatrixFreeDistances(SHAPES, "euclidean"))
    )
    np.testing.assert_allclose(dense.scores, scores)
    assert free.top == dense.top and dense.top[0] == scores.argmax() and np.diff(sorted(dense.top)).min() >= 5


def test_sampled_measures_are_near_the_exact_ones(monkeypatch):
    monkeypatch.setattr("djia_tui.embedding.quality._STRESS_SAMPLE", 1000)
    exact = dj.embed(dj.distance_matrix(SHAPES, "euclidean"), "classical")
    sampled = Embedding(MatrixFreeDistances(SHAPES, "euclidean"), type(exact.record)(exact.record.fit))
    monkeypatch.setattr("djia_tui.embedding.quality._KD_TREE_PAYS", 0)
    by_kd_tree = sampled.neighbours()
    monkeypatch.setattr("djia_tui.embedding.quality._KD_TREE_PAYS", 5000)
    np.testing.assert_array_equal(by_kd_tree, exact.neighbours())
    assert sampled.quality == pytest.approx(exact.quality, rel=0.03) and "samples" in sampled.notes[-1]
    assert np.corrcoef(sampled.distortion(), exact.distortion())[0, 1] > 0.9


def test_above_the_limit_there_is_no_matrix_and_memory_is_linear():
    series, settings = walk(25_009), Settings(window=10, overlap=0.9)
    window_set = pipeline.window_set(series, settings)
    pipeline.distances(window_set, settings).neighbours(5)  # loads the kernels, which each distance has of its own
    pipeline.forget()
    tracemalloc.start()
    distances = pipeline.distances(window_set, settings)
    distances.neighbours(5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < limits.memory_needed(25_000, 10, settings) + 20e6 < 100e6
    with pytest.raises(dj.InputError, match="at most 20,000"):
        distances.dense()


def test_long_windows_give_the_same_matrix_whether_transposed_whole_or_by_tile(monkeypatch):
    windows = np.random.default_rng(0).normal(size=(90, 705))
    whole = dj.distance_matrix(windows, "manhattan")
    monkeypatch.setattr("djia_tui.distances.kernels._WORTH_A_COPY", 0)
    np.testing.assert_array_equal(dj.distance_matrix(windows, "manhattan"), whole)
    np.testing.assert_allclose(whole, np.abs(windows[:, None] - windows).sum(axis=2))
