"""t-SNE: the points whose Student-t neighbourhoods differ least from the windows' Gaussian ones."""

import math
from functools import partial
from numbers import Real

import numpy as np

from djia_tui.errors import InputError
from djia_tui.geometry.maps.affinities import affinities, kl
from djia_tui.geometry.maps.classical import principal_coordinates
from djia_tui.geometry.maps.fit import Fit
from djia_tui.geometry.maps.settling import settle
from djia_tui.progress import Progress, Watch, unwatched


def tsne(
    distances: np.ndarray,
    *,
    dims: int = 2,
    perplexity: float = 5.0,
    exaggeration: float = 5.0,
    seed: int = 0,
    watch: Watch = unwatched,
) -> Fit:
    n = len(distances)
    _check(n, perplexity, exaggeration)
    perplexity, random = float(perplexity), np.random.default_rng(seed)
    links, gaussians = affinities(distances, perplexity, random, watch)
    state, work = np.zeros((2, dims, n), np.float32), np.zeros((3, dims, n), np.float32)
    state[0] = _start(distances, dims, random, watch).T
    schedule, losses = _schedule(300, exaggeration), []
    for step in range(0, len(schedule), 10):
        losses.append((step + 9, settle(state, links.first, links.second, links.p, schedule[step : step + 10], work)))
        watch(Progress("t-SNE", (step + 10) / len(schedule), lambda: state[0].T.astype(float)))
    points = state[0].T.astype(float)
    return Fit(points, losses, measures={"kl": partial(kl, points, perplexity, gaussians)}, free_scale=True)


def _check(n: int, perplexity: float, exaggeration: float) -> None:
    for name, value in ("perplexity", perplexity), ("exaggeration", exaggeration):
        if not (isinstance(value, Real) and 1 <= value < math.inf):
            raise InputError(f"{name} must be a number of at least 1, not {value!r}.", name)
    if n < 3:
        raise InputError(f"t-SNE needs at least 3 windows, but there are only {n}. Use a shorter window.", "window")
    if perplexity >= n - 1:
        raise InputError(
            f"With {n:,} windows, perplexity must be below {n - 1:,}, not {perplexity:g}. "
            "Lower it, or use a shorter window or more overlap.",
            "perplexity",
        )


def _start(distances: np.ndarray, dims: int, random: np.random.Generator, watch: Watch) -> np.ndarray:
    n = len(distances)
    chosen = np.sort(random.permutation(n)[:300])
    among = distances[np.ix_(chosen, chosen)]
    ceiling = float(np.sort(among, axis=None)[int(0.9 * among.size)])
    points = principal_coordinates(among, dims, watch, ceiling or None)
    points /= np.abs(points).max() or 1
    points = points[distances[chosen].argmin(axis=0)]
    return points / (points[:, 0].std() or 1) + random.normal(0, 0.02, points.shape)


def _schedule(steps: int, exaggeration: float) -> np.ndarray:
    share = np.arange(steps) / steps
    strength = np.interp(share, [0.1, 0.55], [1, 0])
    return np.stack([exaggeration**strength, np.full(steps, 0.98), 0.5 * (strength == 0)], axis=1)
