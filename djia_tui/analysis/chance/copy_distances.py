"""Distances between the series of a random copy. Copies are many, and need only a few digits."""

import numpy as np

from djia_tui.distances.dense import matrix_of
from djia_tui.runtime.progress import ProgressCallback

_FLAT = 1e-6


def by_product(scores: np.ndarray, formula: str) -> bool:
    """Whether one matrix product gives them, which is several times faster than the general way."""
    return formula == "correlation" and not np.isnan(scores).any()


def copy_distances(
    scores: np.ndarray, formula: str, weights: tuple[float, ...] | None, callback: ProgressCallback
) -> np.ndarray:
    """Between the rows, which are of about unit size if the formula is the correlation's."""
    if by_product(scores, formula):
        return correlation_distances(scores.astype(np.float32, copy=False), np.full(scores.shape[1], 1, np.float32))
    return matrix_of(scores.astype(float, copy=False), formula, weights, callback)


def correlation_distances(weighted: np.ndarray, roots: np.ndarray) -> np.ndarray:
    """Between rows whose columns have been multiplied by `roots`, the square roots of their weights."""
    total = roots @ roots
    sums = weighted @ roots
    matrix = weighted @ weighted.T
    matrix -= np.outer(sums, sums / total)
    squares = matrix.diagonal()
    scales = 1 / np.sqrt(np.where(squares > _FLAT * total, squares, np.inf))
    matrix *= np.outer(-scales, scales)
    matrix += 1
    np.fill_diagonal(matrix, 0)
    return np.sqrt(np.maximum(matrix, 0, out=matrix), out=matrix)
