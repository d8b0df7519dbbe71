"""The trees and their measures beside SciPy, scikit-bio and scikit-learn; with `full`, also at one window a day."""

from functools import partial

import numpy as np
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import silhouette_score

import djia_tui as dj
from djia_tui.distances.dense import as_distances
from djia_tui.hierarchy.cophenetic import correlation, paths_of
from djia_tui.hierarchy.silhouette import mean_silhouettes
from djia_tui.hierarchy.tree import MOST_SUGGESTED
from djia_tui.runtime.progress import no_callback
from tests.benchmarks.harness import LARGE, Row, cases, has, timed, windows


def beside_scikit_bio(case):
    from skbio import DistanceMatrix, TreeNode
    from skbio.tree import nj

    distances = case.matrix(3200)
    labels = [f"w{window}" for window in range(len(distances))]
    matrix = DistanceMatrix(distances, labels)
    peer, expected = timed(partial(nj, matrix, neg_as_zero=False), repeats=1, warm=False)
    ours, tree = timed(partial(dj.cluster, distances, "nj"))
    differing = TreeNode.read([tree.newick(labels)]).compare_rfd(expected, rooted=False)
    detail = f"{differing:.0f} splits differ"
    yield Row("nj, N ≈ 3,200", ours, peer, "scikit-bio nj", 3, detail, differing == 0, case=case.label)
    ours, _ = timed(partial(dj.cluster, distances, "divisive"))
    yield Row("divisive, N ≈ 3,200", ours, peer, "scikit-bio nj", 1, case=case.label)


def beside_scipy(matrix, case, repeats):
    """Each from its own form of the distances, and then both from a user's square matrix, which they check."""
    distances, condensed, size = as_distances(matrix), squareform(matrix), len(matrix)
    for method in ("single", "average", "complete", "ward"):
        ours, tree = timed(partial(dj.cluster, distances, method), repeats)
        peer, expected = timed(partial(linkage, condensed, method), repeats, warm=False)
        same = np.allclose(tree.heights[size:], expected[:, 2], rtol=1e-9, atol=0)
        detail, label = "the same heights" if same else "other heights", f"{case}, N = {size:,}"
        yield Row(f"{method} linkage", ours, peer, "SciPy", 1, detail, same, case=label)
        ours = timed(partial(dj.cluster, matrix, method), repeats, warm=False)[0]
        peer = timed(lambda method=method: linkage(squareform(matrix), method), repeats, warm=False)[0]
        yield Row("linkage of a square matrix", ours, peer, "squareform and SciPy", 1, case=f"{method}, {label}")


def measures(matrix, case):
    tree, condensed, label = dj.cluster(matrix), squareform(matrix), f"{case}, N = {len(matrix):,}"
    cuts, checked = [tree.cut(k) for k in range(2, MOST_SUGGESTED + 1)], as_distances(matrix).dense()
    ours, scores = timed(partial(mean_silhouettes, checked, cuts, no_callback))
    peer, expected = timed(lambda: [silhouette_score(matrix, cut, metric="precomputed") for cut in cuts], 1)
    yield Row("silhouettes of 19 cuts", ours, peer, "scikit-learn", 2, "", np.allclose(scores, expected), case=label)
    ours, value = timed(lambda: correlation(paths_of(tree.record), checked))
    peer, (expected, _) = timed(partial(cophenet, linkage(condensed, "average"), condensed))
    yield Row("cophenetic correlation", ours, peer, "SciPy", 1, "", abs(value - expected) < 1e-6, case=label)


def rows(full):
    if has("skbio"):
        for case in cases()[: 3 if full else 1]:
            yield from beside_scikit_bio(case)
    for case in cases() if full else cases()[:3]:
        small, middling = case.matrix(280), case.matrix(1000)
        for matrix, repeats in ((small[:30, :30].copy(), 50), (small, 20), (middling, 5), (case.matrix(3200), 2)):
            yield from beside_scipy(matrix, case.label, repeats)
        for matrix in (small, middling):
            yield from measures(matrix, case.label)
    if full:
        yield from beside_scipy(dj.distance_matrix(windows(*LARGE)), "Dow, zscore, canberra", 1)
