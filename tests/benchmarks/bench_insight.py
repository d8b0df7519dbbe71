"""The chance test, similar stretches and a sweep, beside plain NumPy, SciPy, scikit-learn and umap-learn."""

import warnings

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial.distance import pdist, squareform

import djia_tui as dj
from djia_tui.analysis import pipeline
from djia_tui.analysis.chance import COPIES
from djia_tui.geometry.distances import DISTANCES, NINE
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
        cut = values[: len(values) // WINDOW * WINDOW].reshape(-1, WINDOW)
        cut = standard(cut) if normalise == "shape" else np.sort(cut) if normalise == "distribution" else cut
        matrix = squareform(pdist(cut, distance))
        return np.count_nonzero(matrix[:-1] > matrix.diagonal(1)[:, None]) / (len(cut) - 1) / (len(cut) - 2)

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


def plain_distances(cut, name):
    """SciPy's where it has the formula, and NumPy's otherwise."""
    if name == "generalized":
        return sum(part / part.max() for part in (plain_distances(cut, part) for part in NINE)) / len(NINE)
    i, j = np.triu_indices(len(cut), 1)
    power, size = (cut**2).sum(1), np.abs(cut).sum(1)
    formulas = {
        "arccosine": lambda: np.arccos(np.clip(1 - pdist(cut, "cosine"), -1, 1)),
        "correlation": lambda: np.sqrt(pdist(cut, "correlation")),
        "dice": lambda: pdist(cut, "sqeuclidean") / (power[i] + power[j]),
        "divergence": lambda: 2 * (((cut[i] - cut[j]) / (cut[i] + cut[j])) ** 2).sum(1),
        "jaccard": lambda: pdist(cut, "sqeuclidean") / (power[i] + power[j] - (cut @ cut.T)[i, j]),
        "lorentzian": lambda: np.log1p(np.abs(cut[i] - cut[j])).sum(1),
        "manhattan": lambda: pdist(cut, "cityblock"),
        "sorensen": lambda: pdist(cut, "cityblock") / (size[i] + size[j]),
    }
    return formulas.get(name, lambda: pdist(cut, name))()


def plain_sweep(cut, distances):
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
        matrix = squareform(plain_distances(cut, name))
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
