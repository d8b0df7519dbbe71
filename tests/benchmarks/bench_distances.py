"""Distance matrices, ranks and the neighbour search, beside SciPy, scikit-learn, and rinnd or pynndescent."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.stats import rankdata
from sklearn.manifold import trustworthiness

import djia_tui as dj
from djia_tui.distances.matrix_free import MatrixFreeDistances
from djia_tui.embedding.embedding import Embedding, EmbeddingRecord
from djia_tui.series.correlation import ranks
from tests.benchmarks.harness import Case, Row, cases, has, simulated, timed

SCIPY_NAMES = {"canberra": "canberra", "euclidean": "euclidean", "manhattan": "cityblock"}
NEIGHBOURS = 16


def rows(full):
    yield from matrices()
    yield from ranked_returns()
    yield from rank_measures()
    yield from neighbours()


def matrices():
    """pdist fills half as many entries: it gives the condensed form."""
    for count in (290, 3191):
        for case in (case for case in cases() if case.distance in SCIPY_NAMES):
            features, metric = case.features(count), SCIPY_NAMES[case.distance]
            ours, matrix = timed(partial(dj.distance_matrix, features, case.distance), 9)
            peer, condensed = timed(partial(pdist, features, metric), 9)
            equal = np.allclose(squareform(matrix), condensed, rtol=1e-12, atol=0)
            if case.distance == "canberra" and count > 1000:
                yield Row("Canberra matrix, N = 3,193", ours, peer, "pdist", 3, equal_quality=equal)
            peer, _ = timed(lambda features=features, metric=metric: squareform(pdist(features, metric)), 9)
            yield Row(
                f"matrix, N ≈ {count:,}", ours, peer, "pdist and squareform", None, equal_quality=equal, case=case.label
            )


def ranked_returns():
    """Rounded to a basis point, so that there are ties."""
    for shape in (30, 6000), (500, 6000), (2000, 250):
        returns = np.random.default_rng(0).normal(0, 0.01, shape).round(4)
        (ours, found), (peer, expected) = timed(partial(ranks, returns)), timed(partial(rankdata, returns, axis=1))
        same = np.array_equal(found + 1, expected)
        yield Row("ranks of returns", ours, peer, "SciPy's rankdata", 1, "", same, case="{:,} × {:,}".format(*shape))


def rank_measures():
    """Continuity is trustworthiness with the spaces exchanged, which scikit-learn can do for Euclidean distances."""
    for case in (case for case in cases() if case.distance == "euclidean"):
        features, matrix = case.features(1062), case.matrix(1062)
        fit = dj.embed(matrix, "classical").record.fit

        def by_us(matrix=matrix, fit=fit):
            embedding = Embedding(matrix, EmbeddingRecord(fit))
            return embedding.measure("trustworthiness"), embedding.measure("continuity")

        def by_them(features=features, points=fit.points):
            return trustworthiness(features, points), trustworthiness(points, features)

        (ours, values), (peer, theirs) = timed(by_us), timed(by_them)
        same = np.allclose(values, theirs, atol=1e-4)
        yield Row("rank measures, N ≈ 1,062", ours, peer, "scikit-learn", 2, equal_quality=same, case=case.label)


def longest_stall(work):
    """The longest that another thread, such as the one that answers keys, has to wait."""
    times = [time.perf_counter()]
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        while not running.done():
            time.sleep(0.002)
            times.append(time.perf_counter())
    return np.diff([*times, time.perf_counter()]).max()


def peer_search(features, distance, k):
    if has("rinnd"):
        from rinnd import RINND

        return RINND(features, n_neighbors=k, metric=distance, graph_only=True).neighbor_graph[0]
    from pynndescent import NNDescent

    return NNDescent(features, distance, n_neighbors=k, n_jobs=-1).neighbor_graph[0]


def neighbours():
    """The peer's k is raised until its recall is the promised 0.95."""
    name = "rinnd" if has("rinnd") else "pynndescent"
    series = simulated(6_000_000)
    for normalise, distance in ("zscore", "canberra"), ("shape", "euclidean"), ("distribution", "manhattan"):
        features = Case("", series, normalise, distance).features(100_000)
        true = np.argsort(cdist(features[::500], features, SCIPY_NAMES[distance]))[:, None, 1 : NEIGHBOURS + 1]

        def recall(indices, true=true):
            return (indices[::500, :NEIGHBOURS, None] == true).any(axis=2).mean()

        MatrixFreeDistances(features[:30_000], distance).neighbours(NEIGHBOURS)
        peer_search(features[:5000].astype(np.float32), distance, NEIGHBOURS)
        ours, graph = timed(lambda x=features, d=distance: MatrixFreeDistances(x, d).neighbours(NEIGHBOURS), 1, False)
        for k in range(NEIGHBOURS, 3 * NEIGHBOURS, 3):
            search = partial(peer_search, features.astype(np.float32), distance, k)
            peer, theirs = timed(search, 1, False)
            if recall(theirs) >= 0.95:
                break
        detail = f"recall {recall(graph.indices):.3f} against {recall(theirs):.3f}"
        good = recall(graph.indices) >= 0.95
        yield Row("neighbours, N = 100,000", ours, peer, name, None, detail, good, case=f"{normalise}, {distance}")
    ours = longest_stall(lambda: MatrixFreeDistances(features, distance).neighbours(NEIGHBOURS))
    yield Row("longest stall of the keys meanwhile", ours, longest_stall(search), name, 2)
