"""Weighted stress between a map's distances e and the true ones d, and its gradient."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from djia_tui.runtime.blocks import BLOCK_WORK, each_block, row_blocks
from djia_tui.runtime.jit import kernel
from djia_tui.runtime.progress import ProgressCallback

_NEGLIGIBLE = 1e-150
"""A scaled distance whose reciprocal could overflow, and which therefore counts as 0."""
_MOST_BLOCKS = 48


@dataclass(frozen=True)
class StressTerms:
    """Sums over pairs, with weights w of 1, or Sammon's 1/d (0 where d is 0)."""

    error: float
    """Σ w (d − e)²"""
    overlap: float
    """Σ w d e"""
    spread: float
    """Σ w e²"""
    gradient: np.ndarray
    """Of the error, dims×N."""
    total: float
    """Σ w d², the error of a map with every point in one place."""

    @property
    def best_factor(self) -> float:
        """The rescaling of the map that leaves the least error."""
        return self.overlap / self.spread if self.spread else 0.0

    @property
    def least_error(self) -> float:
        """The error after that rescaling."""
        return max(0.0, self.total - self.overlap * self.best_factor)


def stress_terms(
    distances: np.ndarray, scale: float, axes: np.ndarray, sammon: bool, callback: ProgressCallback
) -> StressTerms:
    """Compares a map, given as dims×N `axes`, with the distances times `scale`."""
    n, axes = len(distances), np.array(axes, order="C")

    def add_up(rows: slice) -> tuple[tuple[float, ...], np.ndarray]:
        gradient = np.zeros(axes.shape)
        return _stress_of_rows(distances, rows.start, rows.stop, scale, sammon, axes, gradient, np.empty(n)), gradient

    blocks = row_blocks(n, work=max(BLOCK_WORK, n * n // (2 * _MOST_BLOCKS)))
    sums, gradients = zip(*each_block(add_up, blocks, "Stress", callback), strict=True)
    error, overlap, spread, total = map(sum, zip(*sums, strict=True))
    return StressTerms(error, overlap, spread, 2 * reduce(np.add, gradients), total)


misfit = stress_terms


@kernel(fastmath={"reassoc", "contract", "nsz", "nnan"})
def _stress_of_rows(
    distances: np.ndarray,
    first: int,
    last: int,
    scale: float,
    sammon: bool,
    axes: np.ndarray,
    gradient: np.ndarray,
    scratch: np.ndarray,
) -> tuple[float, float, float, float]:
    error = overlap = spread = total = 0.0
    for i in range(first, last):
        row, pairs = distances[i, i + 1 :], scratch[i + 1 :]
        for j in range(len(row)):
            pairs[j] = 0.0
        for axis in range(len(axes)):
            here, there = axes[axis, i], axes[axis, i + 1 :]
            for j in range(len(row)):
                pairs[j] += (here - there[j]) * (here - there[j])
        for j in range(len(row)):
            d, e = row[j] * scale, np.sqrt(pairs[j])
            apart = max(e, _NEGLIGIBLE)
            # One division gives both w and w / e.
            ratio = 1 / (apart * (max(d, _NEGLIGIBLE) if sammon else 1.0))
            ratio = 0.0 if sammon and d <= _NEGLIGIBLE else ratio
            weight = ratio * apart
            error += weight * (d - e) * (d - e)
            overlap += weight * d * e
            spread += weight * e * e
            total += weight * d * d
            pairs[j] = ratio * (e - d)
        for axis in range(len(axes)):
            here, there, slopes, slope = axes[axis, i], axes[axis, i + 1 :], gradient[axis, i + 1 :], 0.0
            for j in range(len(row)):
                force = pairs[j] * (here - there[j])
                slope += force
                slopes[j] -= force
            gradient[axis, i] += slope
    return error, overlap, spread, total
