"""The distances against their formulas, written out one pair at a time."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.spatial.distance import cdist
from scipy.stats import rankdata

from djia_tui.distances import dense as distances
from djia_tui.distances.dense import distance_matrix, distance_notes, distances_from_first, measure_distance
from djia_tui.distances.registry import DISTANCES, GENERALIZED_PARTS, scaled_weights, weighted_parts
from djia_tui.errors import InputError
from djia_tui.runtime.progress import Cancelled

RANDOM = np.random.default_rng(1).normal(size=(9, 23))
SAMPLES = {
    "random": RANDOM,
    "one element": RANDOM[:, :1],
    "one window": RANDOM[:1],
    "identical": np.tile(RANDOM[0], (4, 1)),
    "constant": np.array([[0.0] * 4, [0.0] * 4, [0.1] * 4, [0.1] * 4, [-3.0] * 4, [1, 0, 2, 5], [-1, 0, -2, -5]]),
    "long and large": np.random.default_rng(2).uniform(0, 1e6, size=(4, 400)),
}


def share(top, bottom):
    return top / bottom if top else 0.0


def cosine(u, v):
    return np.clip(share(u @ v, math.hypot(*u) * math.hypot(*v)), -1, 1)


def pearson(u, v):
    return cosine(u - u.mean(), v - v.mean()) if np.ptp(u) and np.ptp(v) else 0.0


SLOW = {
    "arccosine": lambda u, v: math.acos(cosine(u, v)),
    "canberra": lambda u, v: sum(map(share, abs(u - v), abs(u) + abs(v), strict=True)),
    "dice": lambda u, v: math.dist(u, v) ** 2 / (u @ u + v @ v),
    "divergence": lambda u, v: (
        2 * sum(map(share, (u - v) ** 2, np.fmax(abs(u + v), 1e-8 * (abs(u) + abs(v))) ** 2, strict=True))
    ),
    "euclidean": math.dist,
    "jaccard": lambda u, v: math.dist(u, v) ** 2 / (u @ u + v @ v - u @ v),
    "lorentzian": lambda u, v: sum(map(math.log1p, abs(u - v))),
    "manhattan": lambda u, v: sum(abs(u - v)),
    "sorensen": lambda u, v: sum(abs(u - v)) / sum(abs(u) + abs(v)),
    "correlation": lambda u, v: math.sqrt(1 - pearson(u, v)),
    "rank": lambda u, v: math.sqrt(1 - pearson(rankdata(u), rankdata(v))) if np.ptp(u) or np.ptp(v) else 0.0,
}


def slow(some, others, name, weights=(1,) * 9):
    if name == "generalized":
        parts = [slow(some, others, part) for part in GENERALIZED_PARTS]
        return np.average([part / (part.max() or 1) for part in parts], axis=0, weights=weights)
    return np.array([[0.0 if (u == v).all() else SLOW[name](u, v) for v in others] for u in some])


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.parametrize("name", DISTANCES)
def test_matrix_and_search_follow_the_formula(name, sample):
    rows = SAMPLES[sample]
    np.testing.assert_allclose(distance_matrix(rows, name), slow(rows, rows, name), rtol=1e-9, atol=1e-7)
    first_row = measure_distance(name, None, lambda plain: distances_from_first(rows, plain)[None])
    np.testing.assert_allclose(first_row, slow(rows[:1], rows, name), 1e-9, 1e-7)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=21), elements=st.floats(-1e300, 1e300)))
def test_any_rows_give_a_distance_matrix(rows):
    rows = np.vstack([rows, rows[:1]])
    for name in DISTANCES:
        matrix = distance_matrix(rows, name)
        assert np.isfinite(matrix).all() and matrix.min() >= 0 and np.array_equal(matrix, matrix.T)
        assert not matrix.diagonal().any() and np.array_equal(matrix[0], matrix[-1])


@pytest.mark.parametrize("factor", [1e-300, 1e-160, 1e160, 1e300])
@pytest.mark.parametrize("name", sorted(SLOW.keys() - {"lorentzian"}))
def test_huge_and_tiny_values_lose_nothing(name, factor):
    unit = factor if name in ("euclidean", "manhattan") else 1
    np.testing.assert_allclose(distance_matrix(RANDOM * factor, name) / unit, slow(RANDOM, RANDOM, name), rtol=1e-9)


@pytest.mark.parametrize("factor", [1e-300, 1e-12, 1e40, 1e300])
def test_lorentzian_keeps_its_digits_at_any_size(factor):
    rows = RANDOM * factor
    np.testing.assert_allclose(distance_matrix(rows, "lorentzian"), slow(rows, rows, "lorentzian"), rtol=1e-12)


def test_a_window_that_is_flat_but_for_rounding_has_no_correlation():
    assert distance_matrix([[0.3, 0.1 + 0.2, 0.3], [1, 2, 1]], "correlation")[0, 1] == 1


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_tiles_and_threads_cover_a_large_matrix(monkeypatch, dtype):
    monkeypatch.setattr(distances, "matrix_dtype", lambda n: np.dtype(dtype))
    rows = np.random.default_rng(3).normal(size=(1003, 13))
    for name in ("canberra", "euclidean"):
        matrix = distance_matrix(rows, name)
        assert matrix.dtype == dtype and np.array_equal(matrix, matrix.T)
        np.testing.assert_allclose(matrix, cdist(rows, rows, name), rtol=10 * np.finfo(dtype).eps)
    assert distance_matrix(rows, "generalized").dtype == dtype


def test_a_blend_has_only_the_parts_that_it_lists():
    assert {name: metric.parts for name, metric in DISTANCES.items() if metric.parts} == {
        "generalized": GENERALIZED_PARTS
    }
    assert weighted_parts("generalized", (0, 3, 0, 0, 1, 0, 0, 0, 0)) == {"canberra": 0.75, "euclidean": 0.25}
    assert weighted_parts("euclidean", (1,) * 9) == {}


def test_large_matrices_are_single_precision():
    assert (distances.matrix_dtype(5000), distances.matrix_dtype(5001)) == (np.float64, np.float32)


@pytest.mark.parametrize(("factor", "word"), [(1e100, "too large"), (1e-100, "too small")])
def test_distances_beyond_single_precision_are_refused(monkeypatch, factor, word):
    monkeypatch.setattr(distances, "matrix_dtype", lambda n: np.dtype(np.float32))
    with pytest.raises(InputError, match=f"9 windows are {word}"):
        distance_matrix(RANDOM * factor, "euclidean")


@pytest.mark.parametrize("name", ["euclidean", "manhattan", "lorentzian"])
def test_distances_beyond_double_precision_are_refused(name):
    with pytest.raises(InputError, match="too large"):
        distance_matrix([[1.7e308], [-1.7e308]], name)


def test_generalized_asks_only_for_the_parts_that_count():
    weights, asked = (0, 3, 0, 0, 1, 0, 0, 0, 0), []

    def part(name):
        asked.append(name)
        matrix = distance_matrix(RANDOM, name)
        matrix.flags.writeable = False
        return matrix

    np.testing.assert_allclose(
        measure_distance("generalized", weights, part), slow(RANDOM, RANDOM, "generalized", weights)
    )
    assert asked == ["canberra", "euclidean"]


@pytest.mark.parametrize("weights", [[1, 2], [0] * 9, [-1] + [1] * 8, [math.nan] * 9, ["a"] * 9, 3, "123456789"])
def test_bad_weights_are_refused(weights):
    with pytest.raises(InputError) as caught:
        scaled_weights(weights)
    assert caught.value.setting == "weights"


def test_weights_of_any_size_sum_to_one():
    assert scaled_weights([1e308] * 9) == scaled_weights(None) == (1 / 9,) * 9


@pytest.mark.parametrize(
    ("rows", "name", "message"),
    [
        ([1, 2], "dice", "2-D"),
        ([[]], "dice", "2-D"),
        ([[1, 2], [3]], "dice", "equal length"),
        ([["a"]], "dice", "real numbers"),
        ([[1], [math.nan]], "dice", "Row 1"),
        ([[1]], "cosinus", "arccosine"),
    ],
)
def test_bad_input_is_explained(rows, name, message):
    with pytest.raises(InputError, match=message):
        distance_matrix(rows, name)


def test_notes_name_dominant_pairs_and_empty_matrices():
    matrix = distance_matrix(np.random.default_rng(5).normal(size=(700, 3)))
    assert distance_notes(matrix) == distance_notes(np.zeros((1, 1))) == []
    matrix[1, 698] = matrix[698, 1] = 1e9
    assert "few pairs dominate" in distance_notes(matrix)[0]
    assert "Every distance is 0" in distance_notes(np.zeros((3, 3)))[0]


def test_it_can_be_cancelled_midway():
    def callback(progress):
        if 0 < progress.done < 1:
            raise Cancelled

    with pytest.raises(Cancelled):
        distance_matrix(np.ones((1000, 2)), callback=callback)


def test_help_fits_one_line():
    assert max(len(distance.help) for distance in DISTANCES.values()) <= 80
