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
_FAST = {"reassoc", "contract", "nsz", "nnan"}
Sums = tuple[float, float, float, float]
"""The error, cross, spread and total of `StressTerms`."""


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
        """The error minus the constant `total`, whose size would round small gains away when a few pairs dominate."""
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
    blocks = row_blocks(n, work=max(2 * BLOCK_WORK, n * n // (2 * _MOST_BLOCKS)))
    parts = each_block(lambda rows: _of_rows(distances, rows, scale, sammon, axes, axes), blocks, "Stress", callback)
    sums, gradients = zip(*parts, strict=True)
    error, cross, spread, total = map(sum, zip(*sums, strict=True))
    return StressTerms(error, cross, spread, 2 * reduce(np.add, gradients), total)


def anchored_terms(
    distances: np.ndarray, scale: float, axes: np.ndarray, anchors: np.ndarray, sammon: bool
) -> StressTerms:
    """`stress_terms` between movable points (the rows of `distances`) and fixed anchors (its columns)."""
    (error, cross, spread, total), gradient = _of_rows(
        distances, slice(0, len(distances)), scale, sammon, axes, anchors
    )
    return StressTerms(error, cross, spread, 2 * gradient, total)


def _of_rows(
    distances: np.ndarray, rows: slice, scale: float, sammon: bool, axes: np.ndarray, others: np.ndarray
) -> tuple[Sums, np.ndarray]:
    """The sums and half the gradient. Where the others are the points themselves, each pair is visited once."""
    gradient, mutual = np.zeros(axes.shape), others is axes
    reaction = gradient if mutual else np.zeros(others.shape)
    arguments = distances, rows.start, rows.stop, scale, sammon, axes, others, mutual, gradient, reaction
    return _planar(*arguments) if len(axes) == 2 else _any_dims(*arguments, np.empty(others.shape[1])), gradient


@kernel(inline="always")
def _first_column(row: int, columns: int, mutual: bool) -> tuple[int, int]:
    """The column at which a row's loop starts, and how many of its first columns are padding with no weight.

    Padding makes the loop a whole number of SIMD vectors, which is quicker than a remainder loop.
    """
    start = max(0, row + 1 - (row + 1 - columns) % _LANES)
    return (start, row + 1 - start) if mutual else (0, 0)


@kernel(inline="always")
def _add_pair(sums: Sums, d: float, e: float, sammon: bool, padding: bool) -> tuple[Sums, float]:
    """Adds one pair to the sums. Also returns w (e − d) / e, which times the points' offset is half the gradient."""
    apart = max(e, NEGLIGIBLE)
    ratio = 1 / (apart * (max(d, NEGLIGIBLE) if sammon else 1.0))  # one division gives both w and w / e
    ratio = 0.0 if (sammon and d <= NEGLIGIBLE) | padding else ratio
    w, (error, cross, spread, total) = ratio * apart, sums
    return (error + w * (d - e) * (d - e), cross + w * d * e, spread + w * e * e, total + w * d * d), ratio * (e - d)


@kernel(fastmath=_FAST)
def _planar(
    distances: np.ndarray,
    first: int,
    last: int,
    scale: float,
    sammon: bool,
    axes: np.ndarray,
    others: np.ndarray,
    mutual: bool,
    gradient: np.ndarray,
    reaction: np.ndarray,
) -> Sums:
    """`_any_dims` for 2-D maps. It makes one pass over each row, not several, and is nearly twice as fast."""
    sums = (0.0, 0.0, 0.0, 0.0)
    for i in range(first, last):
        start, padding = _first_column(i, others.shape[1], mutual)
        row, x, y, x_slope, y_slope = distances[i, start:], axes[0, i], axes[1, i], 0.0, 0.0
        xs, ys, x_slopes, y_slopes = others[0, start:], others[1, start:], reaction[0, start:], reaction[1, start:]
        for j in range(len(row)):
            dx, dy = x - xs[j], y - ys[j]
            sums, force = _add_pair(sums, row[j] * scale, np.sqrt(dx * dx + dy * dy), sammon, j < padding)
            x_slope, y_slope = x_slope + force * dx, y_slope + force * dy
            x_slopes[j] -= force * dx
            y_slopes[j] -= force * dy
        gradient[0, i] += x_slope
        gradient[1, i] += y_slope
    return sums


@kernel(fastmath=_FAST)
def _any_dims(
    distances: np.ndarray,
    first: int,
    last: int,
    scale: float,
    sammon: bool,
    axes: np.ndarray,
    others: np.ndarray,
    mutual: bool,
    gradient: np.ndarray,
    reaction: np.ndarray,
    scratch: np.ndarray,
) -> Sums:
    sums = (0.0, 0.0, 0.0, 0.0)
    for i in range(first, last):
        start, padding = _first_column(i, others.shape[1], mutual)
        row, pairs = distances[i, start:], scratch[start:]
        for axis in range(len(axes)):
            here, there = axes[axis, i], others[axis, start:]
            for j in range(len(row)):
                pairs[j] = (here - there[j]) * (here - there[j]) + (pairs[j] if axis else 0.0)
        for j in range(len(row)):
            sums, pairs[j] = _add_pair(sums, row[j] * scale, np.sqrt(pairs[j]), sammon, j < padding)
        for axis in range(len(axes)):
            here, there, slopes, slope = axes[axis, i], others[axis, start:], reaction[axis, start:], 0.0
            for j in range(len(row)):
                force = pairs[j] * (here - there[j])
                slope += force
                slopes[j] -= force
            gradient[axis, i] += slope
    return sums
