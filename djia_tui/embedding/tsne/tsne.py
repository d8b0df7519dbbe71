"""t-SNE: the points whose Student-t neighbourhoods differ least from the windows' Gaussian ones.

The optimiser keeps to one core. It needs every core's result at every step, so sharing the work out would make it wait
for whichever core is busy with something else.
"""

import math
from functools import partial
from numbers import Real

import numpy as np

from djia_tui.distances.dense import as_distances
from djia_tui.distances.protocol import Distances
from djia_tui.embedding.fit import Fit
from djia_tui.embedding.initialisation import initial_points
from djia_tui.embedding.tsne.affinities import Links, affinities
from djia_tui.embedding.tsne.barnes_hut import room_for_groups
from djia_tui.embedding.tsne.optimiser import STEPS_PER_LOSS, at_rest, schedule, settle
from djia_tui.embedding.tsne.perplexity import kl
from djia_tui.errors import InputError
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback

MOST_EXACT = 5000
"""Above this many windows, far groups of points push as one."""
_MOST_NEIGHBOURS = 4_000_000
"""Windows times perplexity. The links of this many take most of a gigabyte to work out."""
_STEPS = 301
_GROUPED_STEPS = 501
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
    _check(n, perplexity, exaggeration)
    if _all_equal(distances):
        note = "All windows are equally far apart, so they share one point."
        return Fit(np.zeros((n, dims)), notes=[note], measures={"kl": lambda *_: 0.0}, free_scale=True)

    random, exact = np.random.default_rng(seed), n <= MOST_EXACT
    found = affinities(distances, float(perplexity), random, callback)
    points, losses = _optimise(
        initial_points(as_distances(source), dims, seed, random, callback),
        found.links,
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
    return Fit(points, losses, notes, {"kl": partial(kl, points, float(perplexity), found.gaussians)}, free_scale=True)


def _check(n: int, perplexity: float, exaggeration: float) -> None:
    for name, value in ("perplexity", perplexity), ("exaggeration", exaggeration):
        if not (isinstance(value, Real) and 1 <= value < math.inf):
            raise InputError(f"{name} must be a number of at least 1, not {value!r}.", name)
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
    start: np.ndarray, links: Links, exaggeration: float, exact: bool, callback: ProgressCallback
) -> tuple[np.ndarray, list[tuple[int, float]]]:
    n, motion = len(start), at_rest(start)
    steps, groups = (_STEPS, None) if exact else (_GROUPED_STEPS, room_for_groups(n))
    plan, measured = schedule(steps, exaggeration), range(0, steps, STEPS_PER_LOSS)
    losses = np.empty(len(measured))
    terms = n * (n // 2 if exact else 1200) + 10 * len(links.p)
    stride = min(math.ceil(_TERMS_PER_REPORT / terms), math.ceil(steps / 3))

    def points() -> np.ndarray:
        return motion.axes.T.astype(float)

    for first in range(0, steps, stride):
        last = min(first + stride, steps)
        settle(motion, links, groups, plan, first, last, losses)
        callback(Progress("t-SNE", last / steps, points))
    return points(), list(zip(measured, losses.tolist(), strict=True))
