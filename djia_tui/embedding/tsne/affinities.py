"""Which windows attract each other in t-SNE, and how strongly: the joint probabilities p, less the negligible ones."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from djia_tui.distances.knn import nearest
from djia_tui.embedding.tsne.perplexity import fit_gaussians
from djia_tui.runtime.blocks import BLOCK_WORK, each_block, row_blocks
from djia_tui.runtime.progress import Progress, ProgressCallback

_WEAKEST_EDGE = 1e-3
"""As a share of a typical neighbour's weight."""
_STAGE = "Neighbours' weights"


class Edges(NamedTuple):
    """Pairs of windows, each listed once, so that their p add up to a half."""

    first: np.ndarray
    second: np.ndarray
    p: np.ndarray


@dataclass(frozen=True)
class Affinities:
    edges: Edges
    gaussians: np.ndarray
    tied: int
    """How many windows have more equally near neighbours than were kept."""


def affinities(
    distances: np.ndarray, perplexity: float, random: np.random.Generator, callback: ProgressCallback
) -> Affinities:
    n = len(distances)
    others, near = nearest(distances, min(n - 1, int(3 * perplexity) + 15), callback)
    tied = np.flatnonzero(near[:, 0] == near[:, -1])
    for count, i in enumerate(tied):
        # Keeping the same first few for all of them would draw those as hubs.
        equals = np.flatnonzero(distances[i] == near[i, 0])
        others[i] = random.choice(equals[equals != i], others.shape[1], replace=False)
        callback(Progress(_STAGE, count / len(tied)))
    gaussians, weights = fit_gaussians(near, perplexity, _STAGE, callback)
    return Affinities(_symmetrised(others, weights, _WEAKEST_EDGE / perplexity, callback), gaussians, len(tied))


def _symmetrised(others: np.ndarray, weights: np.ndarray, weakest: float, callback: ProgressCallback) -> Edges:
    """Adds each pair's two weights, a band of pairs at a time."""
    n, k = others.shape
    own = np.arange(n)[:, None]
    pairs = np.minimum(own, others) * n + np.maximum(own, others)

    def join(rows: slice) -> tuple[np.ndarray, np.ndarray]:
        chosen = (pairs >= rows.start * n) & (pairs < rows.stop * n) & (weights > weakest)
        distinct, places = np.unique(pairs[chosen], return_inverse=True)
        return distinct, np.bincount(places, weights[chosen])

    bands = each_block(join, row_blocks(n, k, BLOCK_WORK // 4), _STAGE, callback)
    distinct, p = map(np.concatenate, zip(*bands, strict=True))
    # Unsigned indices spare the kernel a test for negative ones.
    first, second = (ends.astype(np.uint32) for ends in np.divmod(distinct, n))
    return Edges(first, second, (p / (2 * p.sum())).astype(np.float32))
