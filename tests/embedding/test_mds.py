"""Classical MDS, metric MDS and Sammon's mapping."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime, rosen, rosen_der
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.manifold import MDS

from djia_tui.distances.dense import distance_matrix
from djia_tui.distances.matrices import read_only
from djia_tui.distances.matrix_free import MatrixFreeDistances
from djia_tui.distances.registry import DISTANCES
from djia_tui.embedding.embedding import embed
from djia_tui.embedding.mds import classical, metric
from djia_tui.embedding.mds.classical import principal_coordinates
from djia_tui.embedding.mds.lbfgs import lbfgs
from djia_tui.embedding.mds.stress_gradient import anchored_terms, stress_terms
from djia_tui.runtime.progress import Cancelled, no_callback

METHODS = ["classical", "mds", "sammon"]
NOISE = np.random.default_rng(0).normal(size=(120, 12))
WALK = NOISE.cumsum().reshape(NOISE.shape)
WALK -= WALK.mean()
CANBERRA = distance_matrix(WALK)


def slow_error(matrix, points, sammon):
    d, e = squareform(matrix), pdist(points)
    return ((d - e) ** 2 / (np.where(d > 0, d, np.inf) if sammon else 1)).sum()


@pytest.mark.parametrize("dims", [1, 3, 6])
@pytest.mark.parametrize("rows", [WALK, NOISE, WALK[:40]], ids=["walk", "noise", "few"])
@pytest.mark.parametrize("name", ["canberra", "dice", "manhattan"])
def test_classical_matches_a_full_eigendecomposition(name, rows, dims):
    matrix, centring = distance_matrix(rows, name), np.eye(len(rows)) - 1 / len(rows)
    values, vectors = np.linalg.eigh(-centring @ matrix**2 @ centring / 2)
    expected = vectors[:, -dims:] * np.sqrt(values[-dims:])
    np.testing.assert_allclose(pdist(principal_coordinates(matrix, dims)), pdist(expected), atol=1e-6 * matrix.max())


def test_classical_finds_both_axes_of_a_circle():
    angles = np.linspace(0, 2 * np.pi, 120, endpoint=False)
    true = pdist(np.column_stack([np.cos(angles), np.sin(angles)]))
    np.testing.assert_allclose(pdist(principal_coordinates(squareform(true), 2)), true, atol=1e-9)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_an_axis_with_no_variance_is_zero_and_noted(dtype):
    layout = embed(squareform(pdist(NOISE[:, :1])).astype(dtype), "classical", dims=3)
    assert layout.points[:, 0].any() and not layout.points[:, 1:].any()
    assert "only 1 of the 3 axes" in layout.notes[0]


@pytest.mark.parametrize("sammon", [False, True])
@pytest.mark.parametrize("rows", [NOISE[:19], np.tile(NOISE[:6], (3, 1)), np.ones((5, 2))], ids=len)
@pytest.mark.parametrize("dims", [2, 3])
def test_error_and_gradient_match_the_definition(dims, rows, sammon):
    matrix, axes = distance_matrix(rows), NOISE[-len(rows) :, :dims].T
    found = stress_terms(matrix, 0.5, axes, sammon, no_callback)
    assert found.error == pytest.approx(slow_error(matrix / 2, axes.T, sammon))
    assert found.error == pytest.approx(found.total - 2 * found.cross + found.spread)
    slopes = approx_fprime(axes.ravel(), lambda flat: slow_error(matrix / 2, flat.reshape(dims, -1).T, sammon))
    np.testing.assert_allclose(found.gradient.ravel(), slopes, atol=1e-3)


@pytest.mark.parametrize("sammon", [False, True])
@pytest.mark.parametrize("dims", [2, 3])
def test_error_and_gradient_against_anchors_match_the_definition(dims, sammon):
    rows, axes, anchors = read_only(CANBERRA[:5, 20:60]), NOISE[:dims, :5].copy(), NOISE[20:60, :dims].T.copy()

    def error(flat):
        return ((rows / 2 - cdist(flat.reshape(dims, -1).T, anchors.T)) ** 2 / (rows / 2 if sammon else 1)).sum()

    found = anchored_terms(rows, 0.5, axes, anchors, sammon)
    assert found.error == pytest.approx(error(axes.ravel()))
    np.testing.assert_allclose(found.gradient.ravel(), approx_fprime(axes.ravel(), error), rtol=1e-4, atol=1e-3)


def test_blocks_add_up_to_the_whole():
    points = np.random.default_rng(1).normal(size=(1300, 2))
    found = stress_terms(squareform(pdist(points)), 1.0, 2 * points.T, False, no_callback)
    assert found.error == pytest.approx(np.square(pdist(points)).sum())
    np.testing.assert_allclose(found.gradient.T, 2 * len(points) * (points - points.mean(axis=0)), atol=1e-7)


def test_lbfgs_follows_a_curved_valley():
    steps = list(lbfgs(lambda x: (rosen(x), rosen_der(x)), np.array([-1.2, 1.0]), np.full(2, 1e-3)))
    np.testing.assert_allclose(steps[-1][0], 1, atol=1e-6)
    assert len(steps) < 100


@pytest.mark.parametrize("factor", [1, 1e-300, 1e300])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("method", METHODS)
def test_a_flat_configuration_is_recovered(method, dtype, factor):
    factor = factor if dtype is np.float64 else factor**0.1
    true = pdist(NOISE[:, :2])
    layout = embed((squareform(true) * factor).astype(dtype), method)
    np.testing.assert_allclose(pdist(layout.points / factor), true, atol=1e-5)
    assert layout.measure("normalised_stress") < 1e-6


@pytest.mark.parametrize("name", ["canberra", "euclidean", "correlation"])
def test_mds_stress_is_no_higher_than_scikit_learns(name):
    matrix = distance_matrix(WALK, name)
    theirs = MDS(metric="precomputed", init="classical_mds").fit_transform(matrix)
    assert slow_error(matrix, embed(matrix, "mds").points, False) <= slow_error(matrix, theirs, False)


@pytest.mark.parametrize("dims", [1, 2, 3])
@pytest.mark.parametrize("name", DISTANCES)
def test_each_method_beats_the_others_at_its_own_measure(name, dims):
    matrix = distance_matrix(WALK, name)
    layouts = {method: embed(matrix, method, dims) for method in METHODS}
    for method, measure in (("mds", "normalised_stress"), ("sammon", "sammon_stress")):
        rivals = [layouts["classical"]] if dims == 1 else layouts.values()  # on a line, points cannot pass each other
        assert layouts[method].measure(measure) == min(each.measure(measure) for each in (layouts[method], *rivals)) < 1
        losses = [loss for _, loss in layouts[method].losses]
        assert losses == sorted(losses, reverse=True)
        assert losses[-1] == pytest.approx(layouts[method].measure(measure))


def test_one_wild_pair_does_not_spoil_sammons_map():
    true = pdist(NOISE[:, :2])
    matrix = squareform(true)
    matrix[3, 77] = matrix[77, 3] = 1e15
    assert np.corrcoef(pdist(embed(matrix, "sammon").points), true)[0, 1] > 0.999


@pytest.mark.parametrize("noise", [0, 1e-13, 1e-10, 1e-8, 1e-6, 1e-4])
def test_near_duplicates_do_not_stall_sammon(noise):
    twins = embed(distance_matrix(np.vstack([WALK, WALK + noise * NOISE])), "sammon")
    assert twins.measure("sammon_stress") < 1.02 * embed(CANBERRA, "sammon").measure("sammon_stress")
    assert noise or np.array_equal(*np.split(twins.points, 2))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n", range(1, 7))
def test_a_few_windows_have_a_map(method, n):
    for matrix in (CANBERRA[:n, :n], np.zeros((n, n)), 1 - np.eye(n)):
        for dims in (1, 2, 6):
            layout = embed(matrix, method, dims)
            assert layout.points.shape == (n, dims) and np.isfinite(layout.points).all()
            assert layout.points.any() == matrix.any() == (layout.quality["sammon_stress"] is not None)


@pytest.mark.parametrize("method", METHODS)
def test_any_symmetric_matrix_has_a_finite_map(method):
    random = np.random.default_rng(2)
    for _ in range(60):
        n, span = random.integers(2, 14), random.choice([1, 20, 300])
        entries = 10 ** random.uniform(-span, span, (n, n)) * (random.random((n, n)) < random.choice([0.5, 1]))
        layout = embed(np.triu(entries, 1) + np.triu(entries, 1).T, method)
        assert np.isfinite(layout.points).all()
        assert method != "sammon" or (layout.measure("sammon_stress") or 0) <= 1 + 1e-12


def test_stopping_at_the_limit_is_noted(monkeypatch):
    assert not embed(CANBERRA, "sammon").notes
    monkeypatch.setattr(metric, "_MOST_STEPS", 3)
    assert "limit of 3 steps" in embed(CANBERRA, "sammon").notes[0]


@pytest.fixture
def few_landmarks(monkeypatch):
    monkeypatch.setattr(metric, "_LANDMARKS", 200)
    monkeypatch.setattr(classical, "_LANDMARKS", 200)
    monkeypatch.setattr(MatrixFreeDistances, "dense", None)


def without_matrix(rows, name, method, **options):
    return embed(MatrixFreeDistances(rows, name), method, **options)


@pytest.mark.parametrize("factor", [1, 1e-200, 1e200])
@pytest.mark.parametrize("method", METHODS)
def test_landmarks_recover_a_flat_configuration(method, factor, few_landmarks):
    flat = np.random.default_rng(0).normal(size=(600, 2)) * [3, 1]
    layout = without_matrix(flat * factor, "euclidean", method)
    np.testing.assert_allclose(pdist(layout.points / factor), pdist(flat), atol=1e-4 * np.ptp(flat))
    assert "approximate: 20" in layout.notes[0] and "each of the 600" in layout.notes[0]


@pytest.mark.parametrize("name", DISTANCES)
def test_landmarks_come_near_the_full_maps_stress(name, few_landmarks):
    rows = np.random.default_rng(0).normal(size=(500, 6)) * [3, 2, 1, 1, 1, 1] + 15
    matrix = distance_matrix(rows, name)
    for method in METHODS:
        full, near = embed(matrix, method).points, without_matrix(rows, name, method).points
        most = 1.15 if method == "classical" else 1.06
        assert slow_error(matrix, near, method == "sammon") < most * slow_error(matrix, full, method == "sammon")


@pytest.mark.parametrize("method", METHODS)
def test_landmarks_on_a_line_have_a_map_by_distances_that_no_space_holds(method, few_landmarks):
    line = np.linspace(1, 9, 400)[:, None] * [1, 1]
    for name in ("dice", "divergence", "euclidean"):
        assert np.isfinite(without_matrix(line, name, method, dims=3).points).all()
    assert method != "classical" or "only 1 of the 2 axes" in without_matrix(line, "euclidean", method).notes[1]


@pytest.mark.parametrize("method", METHODS)
def test_landmarks_keep_equal_windows_together_and_unequal_ones_apart(method, few_landmarks):
    twins = without_matrix(np.tile(np.vstack([WALK, NOISE, -WALK]), (2, 1)), "divergence", method, dims=3).points
    assert np.isfinite(twins).all() and np.array_equal(*np.split(twins, 2))
    rows = np.zeros((2000, 3))
    assert not without_matrix(rows, "manhattan", method).points.any()
    rows[1234] = 1
    assert pdist(without_matrix(rows, "manhattan", method).points[[0, 1234]]) == pytest.approx(3)


@pytest.mark.parametrize("method", METHODS)
def test_landmarks_show_every_window_in_frames_and_can_be_cancelled(method, few_landmarks):
    def cancel_at_a_frame(progress):
        if progress.frame:
            assert progress.frame().shape == (1000, 2) and progress.done < 1
            raise Cancelled

    with pytest.raises(Cancelled):
        without_matrix(np.random.default_rng(0).normal(size=(1000, 4)), "canberra", method, callback=cancel_at_a_frame)
