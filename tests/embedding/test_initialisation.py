"""Other seeds must test a map's robustness, so they may not share its start."""

from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from djia_tui import embed
from djia_tui.distances.dense import as_distances
from djia_tui.embedding.initialisation import initial_points
from djia_tui.runtime.progress import no_callback


def likeness(one, other):
    return np.corrcoef(pdist(one), pdist(other))[0, 1]


def test_only_seed_0_starts_from_the_classical_map():
    plane = np.random.default_rng(0).random((300, 2))
    distances = as_distances(squareform(pdist(plane)))
    starts = [initial_points(distances, 2, seed, np.random.default_rng(seed), no_callback) for seed in range(5)]
    assert likeness(starts[0], plane) > 0.9
    assert all(likeness(*pair) < 0.6 for pair in combinations(starts, 2))


@pytest.mark.parametrize("method", ["tsne", "umap"])
def test_seeds_keep_the_islands_and_disagree_about_where_they_lie(method):
    islands = np.repeat(np.arange(8), 12)
    matrix = squareform(pdist(100.0 * islands[:, None] + np.random.default_rng(0).normal(size=(96, 4))))
    maps = [embed(matrix, method, seed=seed) for seed in range(4)]
    assert all((islands[found.neighbours()] == islands[:, None]).mean() > 0.95 for found in maps)
    assert all(likeness(one.points, other.points) < 0.8 for one, other in combinations(maps, 2))
