"""UMAP's cross-entropy, over every ordered pair of points."""

import numpy as np

from djia_tui.embedding.umap.messages import UmapLayout
from djia_tui.runtime.blocks import each_block, row_blocks
from djia_tui.runtime.progress import ProgressCallback

_CLOSEST = 1e-12
"""The least squared distance counted, so that two points which rounding has merged cost a finite amount."""
_IN_CACHE = 2**17


def cross_entropy(layout: UmapLayout, callback: ProgressCallback) -> float:
    """Σ p ln(p / q) + (1 − p) ln((1 − p) / (1 − q)), where p is an edge's strength and q = 1 / (1 + a e^2b).

    Each term is −ln(1 − q), which needs no graph, plus p ln(a e^2b) less the entropy of p, which only edges have.
    """
    axes = np.ascontiguousarray(layout.points.T, np.float32)
    a, b = layout.curve

    def log_odds(squares: np.ndarray) -> np.ndarray:
        return b * np.log(np.maximum(squares, _CLOSEST)) + float(np.log(a))

    def repulsive_terms(rows: slice) -> float:
        squares = sum(np.square(axis[rows, None] - axis[rows.start :]) for axis in axes)
        terms = np.log(1 + np.exp(-log_odds(np.asarray(squares))))
        terms[np.tril_indices(len(terms))] = 0
        return float(terms.sum())

    total = sum(
        each_block(repulsive_terms, row_blocks(axes.shape[1], work=_IN_CACHE), "Measuring cross-entropy", callback)
    )
    i, j = layout.edges
    p = layout.strengths.astype(float)
    probabilities = np.concatenate([p, 1 - p[p < 1]])
    total += (p * log_odds(np.square(axes[:, i] - axes[:, j]).sum(axis=0))).sum() + (
        probabilities * np.log(probabilities)
    ).sum()
    return float(2 * total)
