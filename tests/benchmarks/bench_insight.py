"""The chance test, similar stretches and a sweep, beside plain NumPy, SciPy, scikit-learn and umap-learn."""

import warnings

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial.distance import pdist, squareform

import djia_tui as dj
from djia_tui.analysis import pipeline
from djia_tui.analysis.chance.permutation_test import COPIES
from djia_tui.distances.registry import DISTANCES, GENERALIZED_PARTS
from djia_tui.presets import PAPER_METHODS, QUESTIONS
from djia_tui.series.calendar import grid_of
from djia_tui.settings import Settings
from tests.benchmarks.harness import Row, timed, windows

WINDOW = 60


def afresh(function, **arguments):
    pipeline.forget()
    return function(**arguments)


def standard(values):
    return (values - values.mean(-1, keepdims=True)) / values.std(-1, ddof=1, keepdims=True)


def plain_chance(grid, normalise, distance):
    def memory(observed):
        values = np.interp(np.arange(len(grid)), seen, observed)
        if normalise == "zscore":
            values = standard(values)
        elif normalise == "distribution":
            values = np.append(np.diff(np.log(values)), 0)
        window_set = values[: len(values) // WINDOW * WINDOW].reshape(-1, WINDOW)
        window_set = (
            standard(window_set)
            if normalise == "shape"
            else np.sort(window_set)
            if normalise == "distribution"
            else window_set
        )
        matrix = squareform(pdist(window_set, distance))
        return (
            np.count_nonzero(matrix[:-1] > matrix.diagonal(1)[:, None]) / (len(window_set) - 1) / (len(window_set) - 2)
        )

    random, seen = np.random.default_rng(0), np.flatnonzero(grid.observed)
    closes = grid.values[seen]
    moves = np.diff(np.log(closes))
    copies = [memory(closes[0] * np.exp(np.append(0, random.permutation(moves).cumsum()))) for _ in range(COPIES)]
    return memory(closes), np.median(copies)


def plain_similar(values):
    shapes = standard(sliding_window_view(values, WINDOW))
    distances, best = np.linalg.norm(shapes[: -2 * WINDOW] - shapes[-1], axis=1), []
    for _ in range(10):
        best.append(int(distances.argmin()))
        distances[max(0, best[-1] - WINDOW + 1) : best[-1] + WINDOW] = np.inf
    return best


def plain_distances(window_set, name):
    """SciPy's where it has the formula, and NumPy's otherwise."""
    if name == "generalized":
        return sum(
            part / part.max() for part in (plain_distances(window_set, part) for part in GENERALIZED_PARTS)
        ) / len(GENERALIZED_PARTS)
    i, j = np.triu_indices(len(window_set), 1)
    power, size = (window_set**2).sum(1), np.abs(window_set).sum(1)
    formulas = {
        "arccosine": lambda: np.arccos(np.clip(1 - pdist(window_set, "cosine"), -1, 1)),
        "correlation": lambda: np.sqrt(pdist(window_set, "correlation")),
        "dice": lambda: pdist(window_set, "sqeuclidean") / (power[i] + power[j]),
        "divergence": lambda: 2 * (((window_set[i] - window_set[j]) / (window_set[i] + window_set[j])) ** 2).sum(1),
        "jaccard": lambda: pdist(window_set, "sqeuclidean") / (power[i] + power[j] - (window_set @ window_set.T)[i, j]),
        "lorentzian": lambda: np.log1p(np.abs(window_set[i] - window_set[j])).sum(1),
        "manhattan": lambda: pdist(window_set, "cityblock"),
        "sorensen": lambda: pdist(window_set, "cityblock") / (size[i] + size[j]),
    }
    return formulas.get(name, lambda: pdist(window_set, name))()


def plain_sweep(window_set, distances):
    """Each matrix once, as ours, but one measure a map where ours has seven. Gives the maps' trustworthiness."""
    from skbio import DistanceMatrix
    from skbio.tree import nj
    from sklearn.manifold import MDS, TSNE, trustworthiness
    from umap import UMAP

    maps = (
        MDS(metric="precomputed", init="classical_mds", n_init=1, random_state=0),
        TSNE(metric="precomputed", init="random", perplexity=5, early_exaggeration=5, random_state=0),
        UMAP(metric="precomputed", n_neighbors=5, min_dist=0.2, random_state=0),
    )
    scores = []
    for name in distances:
        matrix = squareform(plain_distances(window_set, name))
        nj(DistanceMatrix(matrix))
        scores += [trustworthiness(matrix, each.fit_transform(matrix.copy()), metric="precomputed") for each in maps]
    return scores


def rows(full):
    grid = pipeline.grid(dj.load(), Settings())
    for name, question in QUESTIONS.items():
        ours, found = timed(lambda name=name: afresh(dj.chance, question=name))
        peer, (memory, median) = timed(lambda question=question: plain_chance(grid, **question.changes))
        same = abs(found.memory - memory) < 1e-9 and abs(found.shuffled_median - median) < 0.01
        yield Row(f"chance test, {name}", ours, peer, "a loop over SciPy's pdist", 2, f"memory {memory:.3f}", same)

    values = grid_of(dj.load()).values
    ours, found = timed(dj.similar, 9)
    peer, best = timed(lambda: plain_similar(values), 9)
    same = best == [match.first for match in found.matches]
    yield Row(f"similar, {len(values):,} rows", ours, peer, "NumPy sliding windows", 2, "same matches" * same, same)

    ours, swept = timed(lambda: afresh(dj.sweep, distance="all", method=PAPER_METHODS), 2)
    with warnings.catch_warnings(action="ignore"):
        plain_sweep(windows(WINDOW, 0), ["canberra"])
        peer, scores = timed(lambda: plain_sweep(windows(WINDOW, 0), DISTANCES), 1, warm=False)
    trust = np.mean([row.quality["trustworthiness"] for row in swept.rows if "trustworthiness" in row.quality])
    detail = f"mean trustworthiness {trust:.3f} against {np.mean(scores):.3f}"
    good = trust > np.mean(scores) - 0.005 and not any(row.error for row in swept.rows)
    yield Row("sweep, 11 distances × 4 methods", ours, peer, "a loop over the libraries", 5, detail, good)
