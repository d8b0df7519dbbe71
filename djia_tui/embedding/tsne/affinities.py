"""Which windows attract each other in t-SNE, and how strongly: the joint probabilities p, less the negligible ones."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from djia_tui.distances.protocol import Distances
from djia_tui.embedding.tsne.perplexity import fit_gaussians
from djia_tui.runtime.blocks import BLOCK_WORK, each_block, row_blocks
from djia_tui.runtime.progress import Progress, ProgressCallback

_WEAKEST_EDGE = 1e-3
"""Edges below this share of a typical neighbour's weight are dropped."""
_SPARE = 15  # neighbours weighed beyond the usual number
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
    neighbours: int
    """How many of each window's nearest were weighed."""
    tied: int
    """How many windows have more equally near neighbours than that."""


def affinities(
    distances: Distances, perplexity: float, random: np.random.Generator, callback: ProgressCallback
) -> Affinities:
    # Three times the perplexity is usual (van der Maaten, 2014). More cost next to nothing where there is a matrix.
    usual = int(3 * perplexity)
    k = min(len(distances) - 1, usual + _SPARE if distances.has_matrix else max(usual, _SPARE))
    indices, near = distances.neighbours(k, callback)
    tied = np.flatnonzero(near[:, 0] == near[:, -1])
    if len(tied) and k < len(distances) - 1:
        indices = _with_ties_redrawn(distances, indices, tied, near[tied, 0], random, callback)
    gaussians, weights = fit_gaussians(near, perplexity, _STAGE, callback)
    return Affinities(_symmetrised(indices, weights, _WEAKEST_EDGE / perplexity, callback), gaussians, k, len(tied))


def _with_ties_redrawn(
    distances: Distances,
    indices: np.ndarray,
    tied: np.ndarray,
    gaps: np.ndarray,
    random: np.random.Generator,
    callback: ProgressCallback,
) -> np.ndarray:
    """Replaces tied neighbours by random ones that are equally near.

    Otherwise all tied windows would list the same earliest few, which the map would draw as hubs. Candidates come first
    from the same crowd of duplicates, then from all windows (a flat window's correlation with any other is 0).
    """
    indices, k = indices.copy(), indices.shape[1]
    # Duplicates are equally far from any window, so two such distances tell the crowds apart.
    marks = distances.row(0) + 1j * distances.row(len(indices) // 2)
    _, crowds, sizes = np.unique(marks[indices[tied, 0]], return_inverse=True, return_counts=True)
    by_crowd, firsts = tied[np.argsort(crowds, kind="stable")], np.cumsum(sizes) - sizes
    for some in row_blocks(len(tied), k, BLOCK_WORK // 16):
        own, crowd = tied[some, None], crowds[some, None]
        shape = len(own), k
        for offered in (
            by_crowd[firsts[crowd] + random.integers(sizes[crowd], size=shape)],
            random.integers(len(indices), size=shape),
        ):
            taken = (distances.pairs(own, offered) == gaps[some, None]) & (offered != own)
            indices[tied[some]] = np.where(taken, offered, indices[tied[some]])
        callback(Progress(_STAGE, some.stop / len(tied)))
    return indices


def _symmetrised(indices: np.ndarray, weights: np.ndarray, weakest: float, callback: ProgressCallback) -> Edges:
    """Adds each pair's two weights, by a merge sort whose runs are short enough to report between."""
    n, k = indices.shape
    blocks = row_blocks(n, k, BLOCK_WORK // 4)

    def sort(rows: slice) -> tuple[np.ndarray, np.ndarray]:
        own, kept = np.arange(rows.start, rows.stop)[:, None], weights[rows] > weakest
        pairs = (np.minimum(own, indices[rows]) * n + np.maximum(own, indices[rows]))[kept]
        order = pairs.argsort()
        return pairs[order], weights[rows][kept][order]

    def merge(rows: slice) -> tuple[np.ndarray, ...]:
        parts = [slice(*pairs.searchsorted([rows.start * n, rows.stop * n])) for pairs, _ in runs]
        pairs, halves = (np.concatenate([run[i][part] for run, part in zip(runs, parts, strict=True)]) for i in (0, 1))
        distinct, places = np.unique(pairs, return_inverse=True)
        # Unsigned indices spare the kernel a test for negative ones.
        return *(ends.astype(np.uint32) for ends in np.divmod(distinct, n)), np.bincount(places, halves)

    runs = each_block(sort, blocks, _STAGE, callback)
    first, second, p = map(np.concatenate, zip(*each_block(merge, blocks, _STAGE, callback), strict=True))
    return Edges(first, second, (p / (2 * p.sum())).astype(np.float32))
