"""Weighted stress between a map's distances e and the true ones d, and its gradient."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from djia_tui.runtime.blocks import BLOCK_WORK, each_block, row_blocks
from djia_tui.runtime.jit import kernel
from djia_tui.runtime.progress import ProgressCallback

NEGLIGIBLE = 1e-150
"""A scaled distance whose reciprocal could overflow, and which therefore counts as 0."""
_MOST_BLOCKS, _LANES = 48, 16


@dataclass(frozen=True)
class StressTerms:
    """Sums over pairs, with weights w of 1, or Sammon's 1/d (0 where d is 0)."""

    error: float
    """Σ w (d − e)²"""
    cross: float
    """Σ w d e"""
    spread: float
    """Σ w e²"""
    gradient: np.ndarray
    """Of the error, dims×N."""
    total: float
    """Σ w d², the error of a map with every point in one place."""

    @property
    def variable_error(self) -> float:
        """The error less `total`, beside which a gain would be lost in rounding when a few pairs dominate."""
        return self.spread - 2 * self.cross

    @property
    def best_factor(self) -> float:
        """The rescaling of the map that leaves the least error."""
        return self.cross / self.spread if self.spread else 0.0

    @property
    def least_error(self) -> float:
        """The error after that rescaling."""
        return max(0.0, self.total - self.cross * self.best_factor)


def stress_terms(
    distances: np.ndarray, scale: float, axes: np.ndarray, sammon: bool, callback: ProgressCallback
) -> StressTerms:
    """Compares a map, given as dims×N `axes`, with the distances times `scale`."""
    n, axes = len(distances), np.array(axes, order="C")

    def add_up(rows: slice) -> tuple[tuple[float, ...], np.ndarray]:
        gradient = np.zeros(axes.shape)
        sums = _stress_of_rows(distances, rows.start, rows.stop, scale, sammon, axes, axes, True, gradient, np.empty(n))
        return sums, gradient

    blocks = row_blocks(n, work=max(BLOCK_WORK, n * n // (2 * _MOST_BLOCKS)))
    sums, gradients = zip(*each_block(add_up, blocks, "Stress", callback), strict=True)
    error, cross, spread, total = map(sum, zip(*sums, strict=True))
    return StressTerms(error, cross, spread, 2 * reduce(np.add, gradients), total)


def anchored_terms(
    distances: np.ndarray, scale: float, axes: np.ndarray, anchors: np.ndarray, sammon: bool
) -> StressTerms:
    """The same for each pair of a point, which has a row of `distances`, and a fixed anchor, which has a column."""
    gradient, scratch = np.zeros(axes.shape), np.empty(anchors.shape[1])
    error, cross, spread, total = _stress_of_rows(
        distances, 0, len(distances), scale, sammon, axes, anchors, False, gradient, scratch
    )
    return StressTerms(error, cross, spread, 2 * gradient, total)


@kernel(fastmath={"reassoc", "contract", "nsz", "nnan"})
def _stress_of_rows(
    distances: np.ndarray,
    first: int,
    last: int,
    scale: float,
    sammon: bool,
    axes: np.ndarray,
    others: np.ndarray,
    mutual: bool,
    gradient: np.ndarray,
    scratch: np.ndarray,
) -> tuple[float, float, float, float]:
    """Adds half the gradient. If `mutual`, the others are the points themselves, and each pair is visited once."""
    error = cross = spread = total = 0.0
    for i in range(first, last):
        # A few earlier pairs are visited with no weight, to make whole vectors: a remainder would cost more.
        start = max(0, i + 1 - (i + 1 - len(scratch)) % _LANES) if mutual else 0
        row, pairs, padding = distances[i, start:], scratch[start:], i + 1 - start if mutual else 0
        for axis in range(len(axes)):
            here, there = axes[axis, i], others[axis, start:]
            for j in range(len(row)):
                pairs[j] = (here - there[j]) * (here - there[j]) + (pairs[j] if axis else 0.0)
        for j in range(len(row)):
            d, e = row[j] * scale, np.sqrt(pairs[j])
            apart = max(e, NEGLIGIBLE)
            # One division gives both w and w / e.
            ratio = 1 / (apart * (max(d, NEGLIGIBLE) if sammon else 1.0))
            ratio = 0.0 if (sammon and d <= NEGLIGIBLE) | (j < padding) else ratio
            weight = ratio * apart
            error += weight * (d - e) * (d - e)
            cross += weight * d * e
            spread += weight * e * e
            total += weight * d * d
            pairs[j] = ratio * (e - d)
        for axis in range(len(axes)):
            here, there, slope = axes[axis, i], others[axis, start:], 0.0
            slopes = gradient[axis, start:]
            for j in range(len(row)):
                force = pairs[j] * (here - there[j])
                slope += force
                if mutual:
                    slopes[j] -= force
            gradient[axis, i] += slope
    return error, cross, spread, total
