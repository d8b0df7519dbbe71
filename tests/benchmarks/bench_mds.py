"""MDS beside scikit-learn's from a classical start, landmarks beside the matrix, and our solvers beside SciPy's."""

import subprocess
import sys
from functools import partial

import numpy as np
from scipy.optimize import minimize
from scipy.sparse.linalg import eigsh
from scipy.spatial.distance import pdist
from sklearn.manifold import MDS, trustworthiness

import djia_tui as dj
from djia_tui.distances.dense import as_distances
from djia_tui.distances.matrices import read_only
from djia_tui.distances.matrix_free import MatrixFreeDistances
from djia_tui.embedding.embedding import Embedding, EmbeddingRecord
from djia_tui.embedding.mds.classical import principal_coordinates
from djia_tui.embedding.mds.lbfgs import lbfgs
from djia_tui.embedding.mds.stress_gradient import stress_terms
from djia_tui.runtime.progress import no_callback
from tests.benchmarks.harness import LARGE, Case, Row, cases, three_series, timed, windows


def stress(matrix, points, method):
    found = stress_terms(read_only(matrix), 1.0, points.T, method == "sammon", no_callback)
    return (found.error / found.total) ** (1 if method == "sammon" else 0.5)


def level_cases():
    """Nearly flat maps, on which scikit-learn stops after a few steps."""
    return [
        Case(f"{name}, zscore, {distance}", series, "zscore", distance)
        for name, series in three_series().items()
        for distance in ("manhattan", "euclidean")
    ]


def beside_scikit_learn(chosen, count, targets):
    for case in {case.label: case for case in chosen}.values():
        matrix, quick = case.matrix(count), count < 1000
        model = MDS(metric="precomputed", init="classical_mds")
        peer, points = timed(partial(model.fit_transform, matrix), 3 if quick else 1, warm=quick)
        for method, target in targets.items():
            ours, layout = timed(partial(dj.embed, matrix, method), 5 if quick else 2, warm=quick)
            reached, theirs = (stress(matrix, each, method) for each in (layout.points, points))
            name, detail = f"{method}, N ≈ {count:,}", f"stress {reached:.5g} against {theirs:.5g}"
            yield Row(name, ours, peer, "scikit-learn's MDS", target, detail, reached <= theirs, case=case.label)


def landmarks(features, distance, label, full):
    def mapped():
        return dj.embed(MatrixFreeDistances(features, distance), "sammon")

    def exact():
        matrix = dj.distance_matrix(features, distance)
        return matrix, dj.embed(matrix, "sammon")

    (ours, layout), peer, detail, excess = timed(mapped, 2), None, "", 0
    if full:
        peer, (matrix, whole) = timed(exact, 1, warm=False)
        reached, least = (stress(matrix, each.points, "sammon") for each in (layout, whole))
        detail, excess = f"stress {reached:.5g} against {least:.5g}", reached / least - 1
    return Row("sammon, N ≈ 16,000", ours, peer, "the same on the whole matrix", 10, detail, excess <= 0.02, case=label)


def lanczos(case):
    matrix = case.matrix(2000)

    def by_arpack():
        gram = -0.5 * np.square(matrix)
        gram -= gram.mean(axis=0)
        gram -= gram.mean(axis=1, keepdims=True)
        values, vectors = eigsh(gram, 2, which="LA", tol=1e-9)
        return vectors * np.sqrt(values)

    (peer, expected), (ours, points) = timed(by_arpack), timed(partial(principal_coordinates, matrix, 2))
    same = np.allclose(pdist(points), pdist(expected), atol=1e-6 * matrix.max())
    detail = "the same map" if same else ""
    return Row("Lanczos, N ≈ 2,000", ours, peer, "SciPy's eigsh", None, detail, same, case=case.label)


def solver_imports():
    """What a first map by MDS would wait for."""

    def launch(*modules):
        code = f"import numpy, numba, {', '.join(modules)}"
        return timed(partial(subprocess.run, [sys.executable, "-c", code], check=True), 2)[0]

    ours, peer = launch("djia_tui.embedding.mds.metric"), launch("scipy.optimize", "scipy.sparse.linalg")
    return Row("Lanczos and L-BFGS, launch", ours, peer, "importing SciPy's", 1, f"{peer - ours:.2f} s sooner")


def quasi_newton(case, steps=20):
    matrix = read_only(case.matrix(280))
    start = principal_coordinates(matrix, 2).T.ravel()

    def objective(flat):
        found = stress_terms(matrix, 1.0, flat.reshape(2, -1), False, no_callback)
        return found.error, found.gradient.ravel()

    def ours_lowest():
        found = lbfgs(objective, start, np.full(len(start), 0.5 / len(matrix)))
        return min(value for _, (_, value) in zip(range(steps + 1), found, strict=False))

    options = {"maxiter": steps, "ftol": 0, "gtol": 0}
    peer, theirs = timed(partial(minimize, objective, start, method="L-BFGS-B", jac=True, options=options), 9)
    ours, reached = timed(ours_lowest, 9)
    name, detail = f"L-BFGS, {steps} steps, N ≈ 280", f"{reached / theirs.fun:.4f} of its error"
    return Row(name, ours, peer, "SciPy's L-BFGS-B", None, detail, case=case.label)


def rank_measure():
    matrix = cases()[0].matrix(2000)
    distances, layout = as_distances(matrix), dj.embed(matrix, "mds")
    ours, value = timed(lambda: Embedding(distances, EmbeddingRecord(layout.record.fit)).measure("trustworthiness"))
    peer, expected = timed(lambda: trustworthiness(matrix, layout.points, metric="precomputed"), 1)
    equal = abs(value - expected) < 1e-6
    return Row("trustworthiness, N ≈ 2,000", ours, peer, "scikit-learn", 2, "ours gives continuity too", equal)


def rows(full):
    few = cases() if full else cases()[:3]
    yield from beside_scikit_learn(cases() + level_cases(), 280, {"mds": 2, "sammon": None})
    yield from beside_scikit_learn(few + level_cases()[:: 1 if full else 3], 2000, {"mds": 10, "sammon": None})
    yield landmarks(windows(*LARGE), "canberra", "Dow, zscore, canberra", full)
    yield from (landmarks(case.features(16_000), case.distance, case.label, full) for case in cases()[1:3])
    yield from map(lanczos, cases()[:3])
    yield from map(quasi_newton, cases()[:3])
    yield solver_imports()
    yield rank_measure()
