"""UMAP's maps, notes and measure."""

import gc
import weakref

import numpy as np
import pytest
from scipy.optimize import brentq, curve_fit
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold import trustworthiness

from djia_tui import InputError, embed
from djia_tui.embedding.umap import cross_entropy
from djia_tui.runtime.progress import no_callback
from tests.embedding.test_tsne import WithoutMatrix, noise


def spiral(size, seed=0):
    turns = np.linspace(0, 12, size)
    points = np.column_stack([np.cos(turns), np.sin(turns), turns / 3])
    return squareform(pdist(points + np.random.default_rng(seed).normal(0, 1 / size, points.shape)))


def slow_cross_entropy(distances, points, neighbours, min_dist):
    directed = np.zeros_like(distances)
    for window, row in enumerate(distances):
        near = np.argsort(row)[1:neighbours]
        gaps = row[near] - row[near[0]]
        width = brentq(lambda width, gaps=gaps: np.exp(-gaps / width).sum() - np.log2(neighbours), 1e-9, 1e3)
        directed[window, near] = np.exp(-gaps / width)
    p = squareform(directed + directed.T - directed * directed.T, checks=False).clip(1e-300, 1 - 1e-15)
    grid = np.linspace(0, 3, 300)
    (a, b), _ = curve_fit(lambda e, a, b: 1 / (1 + a * e ** (2 * b)), grid, np.exp(-(grid - min_dist).clip(0)))
    q = 1 / (1 + a * pdist(points) ** (2 * b))
    return 2 * (p * np.log(p / q) + (1 - p) * np.log((1 - p) / (1 - q))).sum()


@pytest.mark.parametrize(("size", "dims"), [(150, 2), (150, 3), (1100, 2)])
def test_neighbours_stay_together(size, dims):
    distances = spiral(size)
    layout = embed(distances, "umap", dims)
    assert layout.points.shape == (size, dims) and layout.notes == ()
    assert trustworthiness(distances, layout.points, metric="precomputed") > 0.98
    shuffled = np.random.default_rng(0).permutation(layout.points)
    assert trustworthiness(distances, shuffled, metric="precomputed") < 0.6


@pytest.mark.parametrize(("size", "neighbours", "min_dist"), [(60, 5, 0.2), (600, 12, 0.7)])
def test_cross_entropy_sums_every_pair(size, neighbours, min_dist):
    distances = squareform(pdist(np.random.default_rng(0).normal(size=(size, 4))))
    layout = embed(distances, "umap", neighbours=neighbours, min_dist=min_dist)
    expected = slow_cross_entropy(distances, layout.points, neighbours, min_dist)
    assert layout.measure("cross_entropy") == pytest.approx(expected, rel=1e-4)


def test_a_sample_estimates_the_cross_entropy(monkeypatch):
    measure = embed(squareform(pdist(noise(900))), "umap").record.fit.measures["cross_entropy"]
    exact = measure(None, no_callback)
    monkeypatch.setattr(cross_entropy, "SAMPLE", 400)
    estimate = measure(None, no_callback)
    assert estimate != exact and estimate == pytest.approx(exact, rel=0.05)


def test_many_windows_need_no_matrix_and_show_frames():
    """This reaches the parts of umap-learn that only large maps use."""
    labels, frames = np.arange(5600) % 7, []
    rows = 20 * noise(7, 5, seed=1)[labels] + noise(5600, 5)
    rows[5500:], labels[5500:] = rows[0], labels[0]

    def callback(progress):
        if progress.frame:
            frames.append(progress.frame())

    layout = embed(WithoutMatrix(rows, "euclidean"), "umap", 3, callback=callback)
    assert (labels[layout.neighbours()] == labels[:, None]).mean() > 0.99
    assert (layout.points[5500:] == layout.points[0]).all() and layout.measure("cross_entropy") > 0
    assert all(words in " ".join(layout.notes) for words in ("7 pieces", "Cross-entropy is estimated", "5,500 points"))
    assert frames[0].shape == (5600, 3) and not np.allclose(frames[0], frames[-1])


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("n", [4, 5, 8, 12, 17, 30])
def test_a_few_series_lie_beside_their_like(n, seed):
    sectors = np.arange(n) % (2 if n < 12 else 3)
    distances = squareform(pdist(noise(3, 200, seed=n)[sectors] + 0.7 * noise(n, 200), "correlation"))
    layout = embed(distances, "umap", seed=seed, neighbours=max(2, min(5, n // 2)))
    assert (sectors[layout.neighbours(1)[:, 0]] == sectors).all()
    assert pdist(layout.points).min() > 1e-3 * pdist(layout.points).max(), "two names would be drawn on one spot"


def test_a_kept_map_lets_its_matrix_go():
    distances = spiral(40)
    record, matrix = embed(distances, "umap").record, weakref.ref(distances)
    del distances
    gc.collect()
    assert matrix() is None and record.fit.measures["cross_entropy"](None, no_callback) > 0


def test_the_seed_decides_the_map_and_the_scale_does_not():
    distances = spiral(50)
    first = embed(distances, "umap").points
    assert all((embed(distances * scale, "umap").points == first).all() for scale in (1, 2.0**1000, 2.0**-1000))
    assert (embed(distances, "umap", seed=1).points != first).any()


@pytest.mark.parametrize("pieces", [2, 5, 12])
def test_a_graph_in_pieces_is_noted_and_its_pieces_kept_apart(pieces):
    generator = np.random.default_rng(0)
    labels = np.repeat(np.arange(pieces), 7)
    distances = squareform(pdist(100 * generator.normal(size=(pieces, 9))[labels] + generator.random((7 * pieces, 9))))
    layout = embed(distances, "umap")
    assert f"in {pieces} pieces" in layout.notes[0] and (labels[layout.neighbours()] == labels[:, None]).mean() > 0.95
    assert (embed(distances, "umap").points == layout.points).all()


def test_duplicates_share_a_point():
    picks = np.r_[np.arange(40), np.full(30, 3), 17]
    layout = embed(spiral(40)[np.ix_(picks, picks)], "umap")
    assert (layout.points == layout.points[picks]).all() and "71 windows make 40 points" in layout.notes[-1]
    assert np.isfinite(layout.quality["cross_entropy"])


@pytest.mark.parametrize("dims", [2, 3])
@pytest.mark.parametrize(("size", "neighbours"), [(3, 2), (4, 2), (4, 3), (5, 4), (6, 5), (40, 2), (40, 39)])
def test_the_fewest_windows_and_ties_give_a_map(size, neighbours, dims):
    for distances in spiral(size), 1 - np.eye(size, dtype=np.float32):
        layout = embed(distances, "umap", dims, neighbours=neighbours, min_dist=0)
        assert np.isfinite(layout.points).all() and layout.points.std() > 0 and layout.measure("cross_entropy") >= 0


@pytest.mark.parametrize(
    ("distances", "setting", "value", "message"),
    [
        (np.zeros((1, 1)), "neighbours", 5, "at least 6 different points, but N is 1"),
        (spiral(5), "neighbours", 5, "N is 5. Use 4 neighbours or fewer"),
        (np.zeros((30, 30)), "neighbours", 5, "N is 30, with only 1 distinct"),
        (WithoutMatrix(np.arange(50_000.0)[:, None], "euclidean"), "neighbours", 401, "at most 400"),
    ],
)
def test_impossible_settings_are_refused(distances, setting, value, message):
    with pytest.raises(InputError, match=message) as refusal:
        embed(distances, "umap", **{setting: value})
    assert refusal.value.setting == setting
