"""Metric MDS and Sammon's mapping beside scikit-learn's MDS from a classical start, and the rank measures."""

from functools import partial

import numpy as np
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold import MDS, trustworthiness

from djia_tui.distances.dense import distance_matrix
from djia_tui.embedding.embedding import Embedding, EmbeddingRecord, embed
from tests.benchmarks.harness import SIZES, Row, timed, windows

TARGETS = {266: 2, 1063: 5, 3193: 10}


def rows(full):
    for n, target in TARGETS.items():
        matrix = distance_matrix(windows(*SIZES[n]))
        model = MDS(metric="precomputed", init="classical_mds")
        quick = n < 3000
        peer, points = timed(partial(model.fit_transform, matrix), repeats=3 if quick else 1, warm=quick)
        for method, measure in (("mds", "stress"), ("sammon", "sammon_stress")):
            ours, layout = timed(partial(embed, matrix, method))
            reached, theirs = (stresses(matrix, each)[measure] for each in (layout.points, points))
            detail = f"{measure} {reached:.6g} against {theirs:.6g}"
            yield Row(f"{method}, N = {n:,}", ours, peer, "scikit-learn's MDS", target, detail, reached <= theirs)

    ours, value = timed(lambda: Embedding(matrix, EmbeddingRecord(layout.record.fit)).measure("trustworthiness"))
    peer, expected = timed(lambda: trustworthiness(matrix, layout.points, metric="precomputed"), repeats=1)
    equal = abs(value - expected) < 1e-6
    yield Row(f"trustworthiness, N = {n:,}", ours, peer, "scikit-learn", None, "ours gives continuity too", equal)


def stresses(matrix, points):
    true = squareform(matrix)
    errors = (true - pdist(points)) ** 2
    return {"stress": np.sqrt(errors.sum()), "sammon_stress": (errors / true).sum() / true.sum()}
