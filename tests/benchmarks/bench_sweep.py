"""A sweep, beside plain NumPy, SciPy, scikit-learn and umap-learn."""

import warnings

import numpy as np
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata

import djia_tui as dj
from djia_tui.analysis import pipeline
from djia_tui.distances.registry import DISTANCES, GENERALIZED_PARTS
from djia_tui.presets import PAPER_METHODS
from tests.benchmarks.harness import Row, nj_by_peer, timed, windows

WINDOW = 60


def our_sweep():
    pipeline.forget()
    return dj.sweep(distance="all", method=PAPER_METHODS)


def plain_distances(features, name):
    """SciPy's where it has the formula, and NumPy's otherwise."""
    if name == "generalized":
        return sum(part / part.max() for part in (plain_distances(features, part) for part in GENERALIZED_PARTS)) / len(
            GENERALIZED_PARTS
        )
    i, j = np.triu_indices(len(features), 1)
    power, size = (features**2).sum(1), np.abs(features).sum(1)
    formulas = {
        "arccosine": lambda: np.arccos(np.clip(1 - pdist(features, "cosine"), -1, 1)),
        "correlation": lambda: np.sqrt(pdist(features, "correlation")),
        "dice": lambda: pdist(features, "sqeuclidean") / (power[i] + power[j]),
        "divergence": lambda: 2 * (((features[i] - features[j]) / (features[i] + features[j])) ** 2).sum(1),
        "jaccard": lambda: pdist(features, "sqeuclidean") / (power[i] + power[j] - (features @ features.T)[i, j]),
        "lorentzian": lambda: np.log1p(np.abs(features[i] - features[j])).sum(1),
        "manhattan": lambda: pdist(features, "cityblock"),
        "rank": lambda: np.sqrt(pdist(rankdata(features, axis=1), "correlation")),
        "sorensen": lambda: pdist(features, "cityblock") / (size[i] + size[j]),
    }
    return formulas.get(name, lambda: pdist(features, name))()


def plain_sweep(features, distances):
    """Each matrix once, as ours, but one measure a map where ours has seven. Gives the maps' trustworthiness."""
    from sklearn.manifold import MDS, TSNE, trustworthiness
    from umap import UMAP

    maps = (
        MDS(metric="precomputed", init="classical_mds", n_init=1, random_state=0),
        TSNE(metric="precomputed", init="random", perplexity=5, early_exaggeration=5, random_state=0),
        UMAP(metric="precomputed", n_neighbors=5, min_dist=0.2, random_state=0),
    )
    scores = []
    for name in distances:
        matrix = squareform(plain_distances(features, name))
        nj_by_peer(matrix)
        scores += [trustworthiness(matrix, each.fit_transform(matrix.copy()), metric="precomputed") for each in maps]
    return scores


def rows(full):
    ours, swept = timed(our_sweep, 2)
    with warnings.catch_warnings(action="ignore"):
        plain_sweep(windows(WINDOW, 0), ["canberra"])
        peer, scores = timed(lambda: plain_sweep(windows(WINDOW, 0), DISTANCES), 1, warm=False)
    trust = np.mean([row.quality["trustworthiness"] for row in swept.rows if "trustworthiness" in row.quality])
    detail = f"mean trustworthiness {trust:.3f} against {np.mean(scores):.3f}"
    good = trust > np.mean(scores) - 0.005 and not any(row.error for row in swept.rows)
    yield Row(
        f"sweep, {len(DISTANCES)} distances × {len(PAPER_METHODS)} methods",
        ours,
        peer,
        "a loop over the libraries",
        5,
        detail,
        good,
    )
