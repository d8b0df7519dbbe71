import gc
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.spatial.distance import pdist, squareform
from scipy.special import softmax, xlogy
from sklearn.manifold import TSNE, trustworthiness

from djia_tui.distances.dense import DenseDistances
from djia_tui.distances.matrices import read_only
from djia_tui.distances.matrix_free import MatrixFreeDistances
from djia_tui.embedding.tsne import optimiser
from djia_tui.embedding.tsne import tsne as tsne_module
from djia_tui.embedding.tsne.affinities import affinities
from djia_tui.embedding.tsne.barnes_hut import barnes_hut_repulsion, cell_tree
from djia_tui.embedding.tsne.gradient import exact_repulsion
from djia_tui.embedding.tsne.optimiser import LONGEST_STEP, exact_steps, initial_state
from djia_tui.errors import InputError
from djia_tui.runtime.progress import Cancelled, no_callback


def between(rows, metric="euclidean"):
    return read_only(squareform(pdist(rows, metric)))


def walk(n, seed=0):
    return np.random.default_rng(seed).normal(size=n * 8).cumsum().reshape(n, 8)


def noise(n, columns=12, seed=0):
    return np.random.default_rng(seed).normal(size=(n, columns))


INPUTS = {
    "walk": between(walk(150)),
    "noise": between(noise(150)),
    "ties": between(noise(150, 5).round(), "cityblock"),
    "pairs": between(np.repeat(walk(75), 2, axis=0)),
    "crowd": between(np.concatenate([np.zeros((60, 8)), walk(90)])),
    "outliers": between(noise(150) * np.where(np.arange(150) % 50, 1, 1e12)[:, None]),
    "not metric": between(walk(150), "sqeuclidean"),
}


def slow_conditional(distances, perplexity):
    excess = distances**2 - distances.min() ** 2
    if (excess == 0).sum() >= perplexity:
        return (excess == 0) / (excess == 0).sum()

    def row(log_rate):
        return softmax(-np.exp(log_rate) * excess)

    return row(brentq(lambda log_rate: -xlogy(row(log_rate), row(log_rate)).sum() - np.log(perplexity), -120, 120))


def slow_p(matrix, perplexity):
    n = len(matrix)
    conditional = np.array(
        [np.insert(slow_conditional(np.delete(matrix[i], i).astype(float), perplexity), i, 0) for i in range(n)]
    )
    return (conditional + conditional.T) / (2 * n)


def slow_w(points):
    return squareform(1 / (1 + pdist(points, "sqeuclidean")))


def slow_kl(p, points):
    w = slow_w(points)
    return (xlogy(p, p) - xlogy(p, w / w.sum())).sum()


def slow_forces(weights, points):
    return weights.sum(axis=1)[:, None] * points - weights @ points


def tsne(matrix, **settings):
    return tsne_module.tsne(DenseDistances(matrix), **settings)


def reported_kl(fit, matrix):
    return fit.measures["kl"](DenseDistances(matrix), no_callback)


def edges_of(matrix, perplexity=5.0):
    return affinities(DenseDistances(matrix), perplexity, np.random.default_rng(0), no_callback).edges


def dense(edges, n):
    p = np.zeros((n, n))
    p[edges.first, edges.second] = edges.p
    return p + p.T


def exactly(points):
    state = initial_state(points)
    return exact_repulsion(state.axes, state.repulsion), state.repulsion.T


def by_barnes_hut(points):
    state = initial_state(points)
    tree = cell_tree(state.axes)
    return barnes_hut_repulsion(tree, tree.blocks, state.repulsion), state.repulsion.T


@pytest.mark.parametrize("perplexity", [1, 5, 7.5, 100])
@pytest.mark.parametrize("name", INPUTS)
def test_reported_kl_is_that_of_all_pairs(name, perplexity):
    matrix = INPUTS[name]
    fit = tsne(matrix, dims=2 + len(name) % 2, perplexity=perplexity)
    assert reported_kl(fit, matrix) == pytest.approx(slow_kl(slow_p(matrix, perplexity), fit.points), abs=2e-5)


def test_kl_reads_each_window_its_own_row_where_rounding_breaks_symmetry():
    matrix = read_only(INPUTS["ties"] * (1 + 1e-13 * np.arange(150)[:, None]))
    fit = tsne(matrix)
    assert reported_kl(fit, matrix) == pytest.approx(slow_kl(slow_p(INPUTS["ties"], 5), fit.points), abs=2e-5)


@pytest.mark.parametrize(("n", "perplexity"), [(25, 5.0), (150, 5.0), (150, 40.0), (1400, 60.0)])
def test_edges_hold_nearly_all_of_p(n, perplexity):
    matrix = between(walk(n))
    p = dense(edges_of(matrix, perplexity), n)
    assert p.sum() == pytest.approx(1)
    assert np.abs(p - slow_p(matrix, perplexity)).sum() < 0.03


def test_ties_make_no_hubs():
    crowd = dense(edges_of(INPUTS["crowd"]), 150)[:60, :60].sum(axis=1)
    assert crowd.max() < 1.5 * crowd.mean()
    apart = between(noise(150))
    apart = np.where(np.maximum.outer(*[np.arange(150) >= 100] * 2), 9.0 * (apart > 0), apart)
    ties = dense(edges_of(apart), 150)[100:].sum(axis=0)[:100]
    assert ties.max() < 3 * ties.mean()
    assert "equally near" in tsne(INPUTS["crowd"]).notes[0]


@pytest.mark.parametrize("dims", [2, 3])
@pytest.mark.parametrize("n", [2, 7, 33, 300])
@pytest.mark.parametrize("shape", ["one point", "pairs", "random"])
def test_exact_repulsion_is_the_sum_over_pairs(shape, n, dims):
    points = noise(n, dims) * 5
    points = {"one point": points * 0 + 3, "pairs": points[np.arange(n) // 2], "random": points}[shape]
    w = slow_w(points)
    total, repulsion = exactly(points)
    assert total == pytest.approx(w.sum(), rel=1e-5)
    assert repulsion == pytest.approx(slow_forces(w**2, points), abs=1e-5)


@pytest.mark.parametrize("dims", [2, 3])
@pytest.mark.parametrize("size", [0, 0.01, 1, 10, 300])
@pytest.mark.parametrize("shape", ["cloud", "path", "stacks", "stray"])
def test_barnes_hut_repulsion_is_close_to_exact(shape, size, dims):
    cloud = noise(6000, dims)
    points = {
        "cloud": cloud,
        "path": cloud.cumsum(axis=0) / 30,
        "stacks": cloud[np.arange(6000) // 200],
        "stray": cloud * np.where(np.arange(6000) % 1000, 1, 1000)[:, None],
    }[shape] * size
    exact_total, expected = exactly(points)
    total, repulsion = by_barnes_hut(points)
    assert total == pytest.approx(exact_total, rel=0.03)
    assert np.linalg.norm(repulsion - expected) <= 0.08 * np.linalg.norm(expected)


@pytest.mark.parametrize("dims", [2, 3])
def test_a_step_goes_down_the_gradient_and_notes_the_loss_without_exaggeration(dims):
    edges, points = edges_of(INPUTS["walk"]), noise(150, dims)
    p, w, state, losses = dense(edges, 150), slow_w(points), initial_state(points), np.zeros(1)
    exact_steps(state, edges, np.array([[4.0, 0, 0]]), 0, 1, losses)
    downhill = -slow_forces((4 * p - w / w.sum()) * w, points)
    step_sizes = state.velocity.T / downhill
    assert (step_sizes > 0).all()
    uncapped = step_sizes[np.abs(state.velocity).max(axis=0) < LONGEST_STEP]
    assert len(uncapped) > 50 and uncapped == pytest.approx(uncapped[:, ::-1], rel=0.01)
    assert np.abs(state.velocity).max() == LONGEST_STEP
    assert losses[0] == pytest.approx(slow_kl(p, points), rel=1e-5)


@pytest.mark.parametrize("dims", [2, 3])
def test_barnes_hut_costs_no_kl_and_says_that_it_approximates(dims, monkeypatch):
    matrix = between(walk(1500))
    exact = tsne(matrix, dims=dims)
    monkeypatch.setattr(tsne_module, "MOST_EXACT", 100)
    fit = tsne(matrix, dims=dims)
    assert not exact.notes and "Barnes-Hut" in fit.notes[0]
    assert reported_kl(fit, matrix) < 1.05 * reported_kl(exact, matrix)
    assert fit.losses[-1][1] == pytest.approx(reported_kl(fit, matrix), abs=0.03)


def test_the_map_is_the_same_on_any_number_of_cores(monkeypatch):
    monkeypatch.setattr(tsne_module, "MOST_EXACT", 100)
    matrix, maps = between(noise(1200)), []
    for cores in 1, 5:
        monkeypatch.setattr(optimiser, "threads", lambda cores=cores: cores)
        maps.append(tsne(matrix).points)
    assert np.array_equal(*maps)


class WithoutMatrix(MatrixFreeDistances):
    def dense(self, callback=None):
        raise AssertionError("the matrix was asked for")


@pytest.mark.parametrize("dims", [2, 3])
def test_without_the_matrix_the_map_is_as_good_and_its_kl_is_a_close_estimate(dims):
    rows = walk(600)
    distances, p = WithoutMatrix(rows, "euclidean"), slow_p(between(rows), 5)
    fit = tsne_module.tsne(distances, dims=dims)
    assert fit.measures["kl"](distances, no_callback) == pytest.approx(slow_kl(p, fit.points), abs=0.02)
    assert slow_kl(p, fit.points) < 1.1 * slow_kl(p, tsne(between(rows), dims=dims).points)
    assert "KL is estimated from each window's 15 nearest" in fit.notes[0]


def test_a_crowd_of_duplicates_stays_in_one_piece_whichever_of_them_a_search_lists():
    class Approximate(WithoutMatrix):
        def neighbours(self, k, callback):
            indices, gaps = super().neighbours(k, callback)
            own = np.arange(200)[:, None]
            return np.concatenate([own // 50 * 50 + (own + 1 + np.arange(k)) % 50, indices[200:]]), gaps

    distances = Approximate(np.concatenate([np.zeros((200, 8)), 100 + walk(800)]), "euclidean")
    p = dense(affinities(distances, 5.0, np.random.default_rng(0), no_callback).edges, 1000)
    assert p[:50, 50:200].sum() > 2 * p[:50, :50].sum()


def test_without_the_matrix_identical_windows_share_one_point():
    assert not tsne_module.tsne(WithoutMatrix(np.ones((500, 4)), "euclidean")).points.any()


@pytest.mark.parametrize("dims", [2, 3])
@pytest.mark.parametrize("n", [3, 4, 5, 8, 12, 17, 30])
def test_a_few_series_lie_beside_their_like(n, dims):
    sectors = np.arange(n) % (2 if n < 12 else 3)
    matrix = between(noise(3, 200, seed=n)[sectors] + 0.7 * noise(n, 200), "correlation")
    points = tsne(matrix, dims=dims, perplexity=min(5, n / 2)).points
    gaps = squareform(pdist(points)) + np.diag(np.full(n, np.inf))
    has_like = np.bincount(sectors)[sectors] > 1
    assert (sectors[gaps.argmin(axis=1)] == sectors)[has_like].all()
    assert gaps.min() > 1e-3 * pdist(points).max(), "two names would be drawn on one spot"


@pytest.mark.parametrize(("name", "perplexity"), [("walk", 2), ("walk", 30), ("noise", 5), ("pairs", 5)])
def test_kl_is_no_higher_than_scikit_learns(name, perplexity):
    matrix = INPUTS[name]
    peer = TSNE(perplexity=perplexity, metric="precomputed", init="random", method="exact", random_state=0)
    theirs = slow_kl(slow_p(matrix, perplexity), peer.fit_transform(matrix.copy()))
    assert reported_kl(tsne(matrix, perplexity=perplexity), matrix) <= theirs


@pytest.mark.parametrize("exaggeration", [1, 5, 100])
@pytest.mark.parametrize("name", ["walk", "noise", "outliers", "not metric"])
def test_neighbours_stay_together(name, exaggeration):
    matrix = INPUTS[name].copy()
    points = tsne(INPUTS[name], dims=3, exaggeration=exaggeration).points
    assert trustworthiness(matrix, points, metric="precomputed") > 0.85
    assert trustworthiness(matrix, np.random.default_rng(0).permutation(points), metric="precomputed") < 0.6


@pytest.mark.parametrize("factor", [2.0**-1000, 2.0**1000])
def test_units_do_not_matter(factor):
    plain, matrix = INPUTS["walk"], read_only(INPUTS["walk"] * factor)
    fit = tsne(matrix)
    assert reported_kl(fit, matrix) == pytest.approx(slow_kl(slow_p(plain, 5), fit.points), abs=2e-5)
    assert reported_kl(fit, matrix) == pytest.approx(reported_kl(tsne(plain), plain), rel=0.1)


def test_single_precision_distances():
    matrix = read_only(INPUTS["walk"].astype(np.float32))
    fit = tsne(matrix)
    assert reported_kl(fit, matrix) == pytest.approx(slow_kl(slow_p(matrix, 5), fit.points), abs=2e-5)


def test_any_small_matrix_gives_a_finite_map():
    random = np.random.default_rng(0)
    for _ in range(150):
        n = int(random.integers(3, 40))
        pool = random.choice([0, 5e-324, 1e-300, 1, 1 + 2e-16, 2, 69, 1e13, 1e300], random.integers(2, 6))
        matrix = read_only(squareform(random.choice(pool, n * (n - 1) // 2)))
        fit = tsne(matrix, dims=int(random.integers(2, 4)), perplexity=random.uniform(1, n - 1))
        assert np.isfinite(fit.points).all() and np.isfinite(fit.losses).all()
        assert 0 <= reported_kl(fit, matrix) < np.log(n * n)


@pytest.mark.parametrize("distance", [0.0, 3.0])
def test_equally_far_windows_share_one_point(distance):
    matrix = distance * (1 - np.eye(50))
    fit = tsne(matrix, dims=3)
    assert fit.points.shape == (50, 3) and not fit.points.any()
    assert reported_kl(fit, matrix) == 0 and "equally far" in fit.notes[0]


@pytest.mark.parametrize(
    ("n", "settings", "setting", "words"),
    [
        (1, {}, "method", "3 points, not 1"),
        (2, {"perplexity": 1}, "method", "3 points, not 2"),
        (6, {}, "perplexity", "6 points, perplexity must be below 5"),
        (266, {"perplexity": 300}, "perplexity", "266 points, perplexity must be below 265"),
        (10**6, {"perplexity": 50}, "perplexity", "1,000,000 points, perplexity must be below 20,.*memory"),
    ],
)
def test_refusals(n, settings, setting, words):
    with pytest.raises(InputError, match=words) as caught:
        tsne(np.broadcast_to(0.0, (n, n)), **settings)
    assert caught.value.setting == setting


def test_frames_and_losses_show_it_settling():
    matrix, shares, frames = INPUTS["walk"], [], []

    def callback(progress):
        if progress.frame:
            shares.append(progress.done)
            frames.append(progress.frame())

    fit, p = tsne(matrix, callback=callback), slow_p(matrix, 5)
    assert shares == sorted(shares) and shares[-1] == 1
    assert slow_kl(p, frames[0]) > slow_kl(p, frames[-1])
    assert np.array_equal(frames[-1], fit.points) and np.array_equal(fit.points, tsne(matrix).points)
    assert [step for step, _ in fit.losses] == list(range(0, 261, 10))
    assert fit.losses[0][1] > fit.losses[-1][1] == pytest.approx(reported_kl(fit, matrix), abs=0.01)


@pytest.mark.parametrize("most_exact", [1000, 10])
def test_a_callback_can_stop_it(most_exact, monkeypatch):
    monkeypatch.setattr(tsne_module, "MOST_EXACT", most_exact)

    def callback(progress):
        if progress.frame:
            raise Cancelled(progress.done)

    with pytest.raises(Cancelled) as caught:
        tsne(INPUTS["walk"], callback=callback)
    assert caught.value.args[0] < 0.5


def test_seeds_differ_and_repeat_across_threads():
    with ThreadPoolExecutor(4) as pool:
        maps = list(pool.map(lambda seed: tsne(INPUTS["walk"], seed=seed).points, [0, 1, 0, 1]))
    assert np.array_equal(maps[0], maps[2]) and np.array_equal(maps[1], maps[3])
    assert not np.allclose(pdist(maps[0]), pdist(maps[1]), rtol=0.1)


def test_a_map_does_not_keep_its_matrix():
    matrix = squareform(pdist(walk(50))).copy()
    fit, kept = tsne(matrix), weakref.ref(matrix)
    del matrix
    gc.collect()
    assert kept() is None and fit.free_scale


def test_another_process_draws_the_same_map_without_heavy_imports(tmp_path):
    np.save(tmp_path / "matrix.npy", INPUTS["walk"])
    fit = tsne(INPUTS["walk"])
    script = (
        "import sys, numpy as np; from djia_tui.embedding.tsne.tsne import tsne;"
        "from djia_tui.distances.dense import as_distances;"
        "np.save('points.npy', tsne(as_distances(np.load('matrix.npy'))).points);"
        "print(sorted({'scipy.sparse', 'scipy.spatial', 'scipy.optimize', 'sklearn'} & set(sys.modules)))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.strip() == "[]"
    assert np.array_equal(np.load(tmp_path / "points.npy"), fit.points)
