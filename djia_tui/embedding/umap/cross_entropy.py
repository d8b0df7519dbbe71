"""UMAP's cross-entropy, over ordered pairs of points."""

import numpy as np

from djia_tui.embedding.umap.messages import UmapLayout
from djia_tui.runtime.blocks import each_block, row_blocks
from djia_tui.runtime.progress import ProgressCallback

SAMPLE = 5000
"""Above this many points, the terms that need no graph are scaled up from a seeded sample of this size."""
_CLOSEST = 1e-12
"""The least squared distance counted, so that two points which rounding has merged cost a finite amount."""
_IN_CACHE = 2**17
_STAGE = "Measuring cross-entropy"


def cross_entropy(layout: UmapLayout, callback: ProgressCallback) -> float:
    """Σ p ln(p / q) + (1 − p) ln((1 − p) / (1 − q)), where p is an edge's strength and q = 1 / (1 + a e^2b).

    Each term is −ln(1 − q), which needs no graph, plus p ln(a e^2b) less the entropy of p, which only edges have.
    """
    axes = np.ascontiguousarray(layout.points.T, np.float32)
    a, b = layout.curve
    n, m = len(layout.points), min(len(layout.points), SAMPLE)
    sample = axes if n == m else axes[:, np.random.default_rng(0).choice(n, m, replace=False)].copy()

    def log_odds(squares: np.ndarray) -> np.ndarray:
        return b * np.log(np.maximum(squares, _CLOSEST)) + float(np.log(a))

    def repulsive_terms(rows: slice) -> float:
        squares = sum(np.square(axis[rows, None] - axis[rows.start :]) for axis in sample)
        terms = np.log(1 + np.exp(-log_odds(np.asarray(squares))))
        terms[np.tril_indices(len(terms))] = 0
        return float(terms.sum())

    def edge_terms(some: slice) -> float:
        (i, j), p = layout.edges[:, some], layout.strengths[some].astype(float)
        probabilities = np.concatenate([p, 1 - p[p < 1]])
        squares = np.square(axes[:, i] - axes[:, j]).sum(axis=0)
        return float((p * log_odds(squares)).sum() + (probabilities * np.log(probabilities)).sum())

    repulsive = sum(each_block(repulsive_terms, row_blocks(m, work=_IN_CACHE), _STAGE, callback))
    attractive = sum(each_block(edge_terms, row_blocks(len(layout.strengths), 1, _IN_CACHE), _STAGE, callback))
    return 2 * (repulsive * n * (n - 1) / (m * (m - 1)) + attractive)
