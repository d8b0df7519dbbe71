"""The Gaussian about each window whose entropy matches t-SNE's perplexity."""

import math

import numpy as np

from djia_tui.distances.matrices import read_only
from djia_tui.runtime.blocks import BLOCK_WORK, each_block, row_blocks
from djia_tui.runtime.jit import kernel
from djia_tui.runtime.progress import ProgressCallback

# A Gaussian is one row of these. Its weight at distance d is exp(−rate (d² − nearest²) / unit²) / total, and 0 beyond
# its reach. Each has its own unit, so that no square overflows and every rate is of the order of 1.
_FIELDS = _NEAREST, _UNIT, _RATE, _TOTAL, REACH = range(5)
_HIGHEST_RATE = 64.0
_NEGLIGIBLE = 24.0
"""Weights under e⁻²⁴ of a window's largest are skipped: even 20,000 of them are under a millionth of its total."""


def fit_gaussians(
    near: np.ndarray, perplexity: float, stage: str, callback: ProgressCallback
) -> tuple[np.ndarray, np.ndarray]:
    """Fits a Gaussian to each row of ascending distances, and returns the Gaussians and each distance's weight.

    A row must hold more distances than the perplexity.
    """
    near = read_only(near.astype(float))
    (n, k), weights = near.shape, np.zeros(near.shape)
    gaussians = _unfitted(near[:, 0], near[:, int(perplexity)])

    def fit(rows: slice) -> None:
        fit_rows(near[rows], k, perplexity, gaussians[rows], weights[rows], np.empty(k))

    each_block(fit, row_blocks(n, k, BLOCK_WORK // 8), stage, callback)
    return gaussians, weights


def _unfitted(least: np.ndarray, edge: np.ndarray) -> np.ndarray:
    """Starting Gaussians, in units that make the exponent 1 at `edge`, the first distance past the perplexity."""
    gaussians, tied = np.ones((len(least), len(_FIELDS))), least == edge
    edge = np.where(edge > 0, edge, 1)
    gaussians[:, _NEAREST] = least
    gaussians[:, _UNIT] = np.where(tied, edge, edge * np.sqrt((edge - least) / edge * (1 + least / edge)))
    # No Gaussian is narrow enough for more ties than the perplexity. In the limit, they share the weight equally.
    gaussians[:, REACH] = np.where(tied, least, np.inf)
    return gaussians


@kernel(inline="always")
def _excess(distance: float, least: float, unit: float) -> float:
    return (distance - least) / unit * (distance / unit + least / unit)


@kernel(inline="always")
def conditional_p(gaussians: np.ndarray, i: int, distance: float) -> float:
    weight = 0.0
    if distance <= gaussians[i, REACH]:
        weight = math.exp(-gaussians[i, _RATE] * _excess(distance, gaussians[i, _NEAREST], gaussians[i, _UNIT]))
    return weight / gaussians[i, _TOTAL]


@kernel()
def fit_rows(
    rows: np.ndarray, own: int, perplexity: float, gaussians: np.ndarray, weights: np.ndarray, excesses: np.ndarray
) -> None:
    """Newton's method on each row's entropy, leaving out row i's column `own + i`. Fills `weights`, unless empty.

    `excesses` is scratch space: a kernel that allocates takes longer to load.
    """
    for i in range(len(rows)):
        row, gaussian, count = rows[i], gaussians[i], 0
        least, unit, rate, reach = gaussian[_NEAREST], gaussian[_UNIT], gaussian[_RATE], gaussian[REACH]
        for j in range(len(row)):
            if row[j] <= reach and j != own + i:
                excesses[count] = _excess(row[j], least, unit)
                count += 1
        low, high = 0.0, _HIGHEST_RATE
        for _ in range(100):
            total = mean = square = 0.0
            for j in range(count):
                exponent = rate * excesses[j]
                if exponent <= _NEGLIGIBLE:
                    weight = math.exp(-exponent)
                    total += weight
                    mean += weight * exponent
                    square += weight * exponent * exponent
            mean /= total
            gaussian[_RATE], gaussian[_TOTAL] = rate, total
            error = math.log(total / perplexity) + mean
            if abs(error) < 1e-6 or reach == least:
                break
            low, high = (rate, high) if error > 0 else (low, rate)
            rate *= math.exp(error / (square / total - mean * mean))
            if not low < rate < high:
                rate = (low + high) / 2
        if reach > least:
            gaussian[REACH] = math.hypot(least, unit * math.sqrt(_NEGLIGIBLE / gaussian[_RATE])) * (1 + 1e-15)
        for j in range(weights.shape[1]):
            weights[i, j] = conditional_p(gaussians, i, row[j])
