"""t-SNE: the points whose Student-t neighbourhoods differ least from the windows' Gaussian ones."""

from functools import partial

import numpy as np

from djia_tui.distances.protocol import Distances
from djia_tui.embedding.fit import Fit
from djia_tui.embedding.initialisation import initial_points
from djia_tui.embedding.tsne.affinities import affinities
from djia_tui.embedding.tsne.kl_divergence import kl_divergence
from djia_tui.embedding.tsne.optimiser import optimise
from djia_tui.errors import TooFewPoints
from djia_tui.runtime.progress import ProgressCallback, no_callback

MOST_EXACT = 2000
"""Above this many windows, Barnes-Hut is the faster."""
_MOST_NEIGHBOURS = 20_000_000
"""Windows times perplexity. The edges of this many take about 3 GB to work out."""


def tsne(
    distances: Distances,
    *,
    dims: int = 2,
    perplexity: float = 5.0,
    exaggeration: float = 5.0,
    seed: int = 0,
    callback: ProgressCallback = no_callback,
) -> Fit:
    n = len(distances)
    _check_size(n, perplexity)
    random, exact = np.random.default_rng(seed), n <= MOST_EXACT
    found = affinities(distances, float(perplexity), random, callback)
    if found.tied == n and _all_equal(distances):
        note = "All windows are equally far apart, so they share one point."
        return Fit(np.zeros((n, dims)), notes=[note], measures={"kl": lambda *_: 0.0}, free_scale=True)

    start = initial_points(distances, dims, seed, random, callback)
    points, losses = optimise(start, found.edges, float(exaggeration), exact, callback)
    notes = []
    if not exact:
        notes.append("t-SNE approximates the push of far groups of points by their centres (Barnes-Hut).")
    if not distances.has_matrix:
        notes.append(f"KL is estimated from each window's {found.neighbours:,} nearest, not from every pair.")
    if found.tied:
        notes.append(
            f"{found.tied:,} of {n:,} windows have many equally near neighbours; their places among those mean nothing."
        )
    kl = (
        partial(kl_divergence, points, float(perplexity), found.gaussians)
        if distances.has_matrix
        else lambda *_: losses[-1][1]
    )
    return Fit(points, losses, notes, {"kl": kl}, free_scale=True)


def _check_size(n: int, perplexity: float) -> None:
    remedy = "{remedy} or another method"
    if n < 3:
        raise TooFewPoints(f"t-SNE needs at least 3 {{points}}, not {n}. Use {remedy}.")
    limit = min(n - 1, _MOST_NEIGHBOURS // n)
    if perplexity >= limit:
        advice = f"Lower it, or use {remedy}." if limit == n - 1 else "Lower it: more would take too much memory."
        raise TooFewPoints(
            f"With {n:,} {{points}}, perplexity must be below {limit:,}, not {perplexity:g}. {advice}", "perplexity"
        )


def _all_equal(distances: Distances) -> bool:
    """Whether all windows are equally far apart, judged from about a hundred rows at most."""
    n, usual = len(distances), distances.row(0)[1]
    return all((np.delete(distances.row(i), i) == usual).all() for i in range(0, n, max(1, n // 64)))
