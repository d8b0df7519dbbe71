"""The trees beside scikit-bio's neighbour joining and SciPy's linkage; with `full`, also at one window a day."""

from functools import partial

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from skbio import DistanceMatrix, TreeNode
from skbio.tree import nj

import djia_tui as dj
from tests.benchmarks.harness import LARGE, SIZES, Row, timed, windows


def beside_scikit_bio(distance):
    distances = dj.distance_matrix(windows(*SIZES[3193]), distance)
    labels = [f"w{window}" for window in range(len(distances))]
    matrix = DistanceMatrix(distances, labels)
    peer, expected = timed(partial(nj, matrix, neg_as_zero=False), repeats=1, warm=False)
    ours, tree = timed(partial(dj.cluster, distances, "nj"))
    differing = TreeNode.read([tree.newick(labels)]).compare_rfd(expected, rooted=False)
    detail = f"{differing:.0f} splits differ"
    yield Row(f"nj, {distance}, N = 3,193", ours, peer, "scikit-bio nj", 3, detail, differing == 0)
    ours, _ = timed(partial(dj.cluster, distances, "divisive"))
    yield Row(f"divisive, {distance}, N = 3,193", ours, peer, "scikit-bio nj", 1)


def beside_scipy(setting, methods, repeats):
    distances = dj.distance_matrix(windows(*setting), "canberra")
    condensed, size = squareform(distances, checks=False), len(distances)
    for method in methods:
        ours, tree = timed(partial(dj.cluster, distances, method), repeats)
        peer, expected = timed(partial(linkage, condensed, method), repeats, warm=False)
        same = np.allclose(tree.heights[size:], expected[:, 2], rtol=1e-9, atol=0)
        detail = "the same heights" if same else "other heights"
        yield Row(f"{method} linkage, N = {size:,}", ours, peer, "SciPy", None, detail, same)


def rows(full):
    yield from beside_scikit_bio("canberra")
    yield from beside_scipy(SIZES[3193], ["average", "single", "complete"], repeats=3)
    if full:
        for distance in "euclidean", "dice", "correlation":
            yield from beside_scikit_bio(distance)
        yield from beside_scipy(LARGE, ["average"], repeats=1)
