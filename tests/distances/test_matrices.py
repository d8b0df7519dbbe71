"""Checking a distance matrix, and finding its pairs, neighbours and duplicates."""

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from djia_tui.distances.knn import nearest
from djia_tui.distances.matrices import checked, read_only, sample_pairs
from djia_tui.distances.selection import count_ranks
from djia_tui.embedding.duplicates import duplicate_groups
from djia_tui.errors import InputError


def matrix_of(kind, n):
    points = np.random.default_rng(n).normal(size=(n, 3))
    points = {"random": points, "tied": points.round(), "zero": 0 * points}[kind]
    return cdist(points, points)


def test_a_checked_matrix_is_a_read_only_view():
    matrix = matrix_of("random", 5)
    view = checked(matrix)
    assert np.shares_memory(view, matrix) and matrix.flags.writeable and not view.flags.writeable
    assert checked(matrix.T).flags.c_contiguous
    assert checked([[0, 1], [1, 0]]).dtype == np.float64 and checked(matrix.astype("f4")).dtype == np.float32


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ((799, 3), np.nan, "NaN"),
        ((3, 799), np.inf, "infinity"),
        ((400, 2), -1, "negative"),
        ((700, 700), 1, "diagonal"),
        ((790, 300), 99, "symmetric"),
    ],
)
def test_one_bad_entry_is_found(place, value, message):
    matrix = matrix_of("random", 800)
    matrix[place] = value
    with pytest.raises(InputError, match=message):
        checked(matrix)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_exactly_the_valid_matrices_are_accepted(dtype):
    random, accepted = np.random.default_rng(0), 0
    for _ in range(500):
        size = random.integers(1, 40)
        matrix = np.triu(random.integers(0, 3, (size, size)), 1).astype(dtype)
        matrix += matrix.T
        for i, j in random.integers(size, size=(random.integers(3), 2)):
            matrix[i, j] = random.choice([np.nan, np.inf, -1, 1, 2])
            matrix[j, i] = random.choice([matrix[i, j], matrix[j, i]])
        if np.isfinite(matrix).all() and matrix.min() >= 0 and (matrix == matrix.T).all() and not matrix.trace():
            np.testing.assert_array_equal(checked(matrix), matrix)
            accepted += 1
        else:
            with pytest.raises(InputError):
                checked(matrix)
    assert 100 < accepted < 400


def test_asymmetry_from_rounding_is_accepted():
    assert checked([[0, 0.3], [0.1 + 0.2, 0]])[0, 1] == 0.3


@pytest.mark.parametrize("shape", [(3,), (2, 3), (0, 0), (2, 2, 2)])
def test_a_matrix_must_be_square(shape):
    with pytest.raises(InputError, match="square"):
        checked(np.zeros(shape))


@pytest.mark.parametrize("n", [1, 2, 7])
def test_few_pairs_are_all_given(n):
    np.testing.assert_array_equal(sample_pairs(n, 21), np.triu_indices(n, 1))


def test_many_pairs_are_sampled_evenly_and_repeatably():
    i, j = sample_pairs(20_000, 5000)
    assert len(set(zip(i, j, strict=True))) == 5000 and (i >= 0).all() and (i < j).all() and (j < 20_000).all()
    assert (j - i).mean() == pytest.approx(20_000 / 3, rel=0.03)
    assert np.array_equal(i, sample_pairs(20_000, 5000)[0]) and not np.array_equal(i, sample_pairs(20_000, 5000, 1)[0])


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("kind", ["random", "tied", "zero"])
@pytest.mark.parametrize(("n", "k"), [(1, 0), (2, 1), (64, 63), (129, 5), (900, 40), (900, 300), (300, 299)])
def test_neighbours_and_ranks_match_a_stable_sort(n, k, kind, dtype):
    matrix = matrix_of(kind, n).astype(dtype)
    order = np.argsort(matrix - np.eye(n), axis=1, kind="stable")[:, 1:]
    indices, found = nearest(matrix, k)
    np.testing.assert_array_equal(indices, order[:, :k])
    np.testing.assert_array_equal(found, np.sort(matrix)[:, 1 : k + 1])
    assert (
        count_ranks(read_only(matrix[n // 2 :]), np.arange(n // 2, n), order[n // 2 :, ::7].copy())
        == np.arange(1, n, 7)
    ).all()


def test_too_many_neighbours_are_refused():
    with pytest.raises(InputError, match="0 to 3"):
        nearest(matrix_of("random", 4), 4)


@pytest.mark.parametrize("kind", ["tied", "zero"])
def test_duplicates_merge_into_their_first(kind):
    matrix = matrix_of(kind, 300)
    firsts, groups = duplicate_groups(matrix)
    np.testing.assert_array_equal(groups, connected_components(matrix == 0)[1])
    np.testing.assert_array_equal(matrix[np.ix_(firsts[groups], firsts[groups])], matrix)


def test_a_chain_of_zeros_is_one_group():
    matrix = 1 - np.eye(4)
    matrix[0, 3] = matrix[3, 0] = matrix[1, 3] = matrix[3, 1] = 0
    assert duplicate_groups(matrix)[1].tolist() == [0, 0, 1, 0]


@pytest.mark.parametrize("k", [5, 280])
def test_excluded_ranges_are_passed_over_and_a_short_list_is_padded(k):
    matrix, rows = matrix_of("tied", 300), np.arange(300)
    allowed = np.where(np.abs(rows[:, None] - rows) < 20, np.inf, matrix)
    found = nearest(matrix, k, excluded=np.column_stack([rows - 19, rows + 20]).clip(0, 300))
    expected = np.sort(allowed)[:, :k]
    np.testing.assert_array_equal(found.distances, expected)
    np.testing.assert_array_equal(found.indices, np.where(expected < np.inf, allowed.argsort(kind="stable")[:, :k], -1))
