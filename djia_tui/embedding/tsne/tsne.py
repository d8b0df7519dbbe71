"""t-SNE: the points whose Student-t neighbourhoods differ least from the windows' Gaussian ones."""

import math
from functools import partial

import numpy as np

from djia_tui.distances.dense import as_distances
from djia_tui.distances.protocol import Distances
from djia_tui.embedding.fit import Fit
from djia_tui.embedding.initialisation import initial_points
from djia_tui.embedding.tsne.affinities import Edges, affinities
from djia_tui.embedding.tsne.barnes_hut import empty_cells
from djia_tui.embedding.tsne.optimiser import STEPS_PER_LOSS, descend, initial_state, schedule
from djia_tui.embedding.tsne.perplexity import kl_divergence
from djia_tui.errors import InputError
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback

MOST_EXACT = 5000
"""Above this many windows, the repulsion is approximated by Barnes-Hut."""
_MOST_NEIGHBOURS = 4_000_000
"""Windows times perplexity. The edges of this many take most of a gigabyte to work out."""
_STEPS = 301
_BARNES_HUT_STEPS = 501
_TERMS_PER_REPORT = 80_000_000
"""About three hundredths of a second: long beside the wait for the GIL that follows each report."""


def tsne(
    source: Distances,
    *,
    dims: int = 2,
    perplexity: float = 5.0,
    exaggeration: float = 5.0,
    seed: int = 0,
    callback: ProgressCallback = no_callback,
) -> Fit:
    distances = as_distances(source).dense()
    n = len(distances)
    _check_size(n, perplexity)
    if _all_equal(distances):
        note = "All windows are equally far apart, so they share one point."
        return Fit(np.zeros((n, dims)), notes=[note], measures={"kl": lambda *_: 0.0}, free_scale=True)

    random, exact = np.random.default_rng(seed), n <= MOST_EXACT
    found = affinities(distances, float(perplexity), random, callback)
    points, losses = _optimise(
        initial_points(as_distances(source), dims, seed, random, callback),
        found.edges,
        float(exaggeration),
        exact,
        callback,
    )
    notes = []
    if not exact:
        notes.append(
            f"Above {MOST_EXACT:,} windows, t-SNE approximates the push of far groups of points by their centres. "
            "The KL shown is not approximated."
        )
    if found.tied:
        notes.append(
            f"{found.tied:,} of {n:,} windows have many equally near neighbours; their places among those mean nothing."
        )
    return Fit(
        points,
        losses,
        notes,
        {"kl": partial(kl_divergence, points, float(perplexity), found.gaussians)},
        free_scale=True,
    )


def _check_size(n: int, perplexity: float) -> None:
    remedy = "a shorter window, more overlap or another method"
    if n < 3:
        raise InputError(f"t-SNE needs at least 3 windows, not {n}. Use {remedy}.", "window")
    limit = min(n - 1, _MOST_NEIGHBOURS // n)
    if perplexity >= limit:
        advice = f"Lower it, or use {remedy}." if limit == n - 1 else "Lower it: more would take too much memory."
        raise InputError(
            f"With {n:,} windows, perplexity must be below {limit:,}, not {perplexity:g}. {advice}", "perplexity"
        )


def _all_equal(distances: np.ndarray) -> bool:
    usual = distances[0, 1]
    return all(np.count_nonzero(row != usual) == (usual != 0) for row in distances)


def _optimise(
    start: np.ndarray, edges: Edges, exaggeration: float, exact: bool, callback: ProgressCallback
) -> tuple[np.ndarray, list[tuple[int, float]]]:
    n, state = len(start), initial_state(start)
    steps, cells = (_STEPS, None) if exact else (_BARNES_HUT_STEPS, empty_cells(n))
    plan, measured = schedule(steps, exaggeration), range(0, steps, STEPS_PER_LOSS)
    losses = np.empty(len(measured))
    terms = n * (n // 2 if exact else 1200) + 10 * len(edges.p)
    stride = min(math.ceil(_TERMS_PER_REPORT / terms), math.ceil(steps / 3))

    def points() -> np.ndarray:
        return state.axes.T.astype(float)

    for first in range(0, steps, stride):
        last = min(first + stride, steps)
        descend(state, edges, cells, plan, first, last, losses)
        callback(Progress("t-SNE", last / steps, points))
    return points(), list(zip(measured, losses.tolist(), strict=True))
