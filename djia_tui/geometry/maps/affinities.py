"""t-SNE's probabilities p: a Gaussian about each window, as wide as the perplexity asks, and a map's KL from them."""

import math
from dataclasses import dataclass

import numpy as np

from djia_tui.geometry.blocks import BLOCK_WORK, each_block, row_blocks
from djia_tui.geometry.kernels import kernel
from djia_tui.geometry.matrices import read_only
from djia_tui.geometry.neighbours import nearest
from djia_tui.progress import Progress, Watch

# A window's Gaussian is one row of these. Its weight at distance d is exp(−rate (d² − nearest²) / unit²) / total,
# and 0 beyond `reach`. The unit is the window's own, so that no square overflows and the rate is of the order of 1.
_FIELDS = _NEAREST, _UNIT, _RATE, _TOTAL, _REACH = range(5)
_HIGHEST_RATE = 64.0
_NEGLIGIBLE = 26.0
"""Weights under e⁻²⁶ of a window's largest are skipped. Even 20,000 of them add up to about 1e-7 of its total."""
_WEAKEST_LINK = 1e-3
"""Of the pull of a typical neighbour."""
_STAGE = "Neighbours' weights"


@dataclass(frozen=True)
class Links:
    """The pairs that attract each other, each listed once. Their p add up to a half."""

    first: np.ndarray
    second: np.ndarray
    p: np.ndarray


def affinities(
    distances: np.ndarray, perplexity: float, random: np.random.Generator, watch: Watch
) -> tuple[Links, np.ndarray]:
    """The links between near windows, and the Gaussians that `kl` starts from."""
    n = len(distances)
    others, near = nearest(distances, min(n - 1, int(3 * perplexity) + 15), watch)
    for i in np.flatnonzero(near[:, 0] == near[:, -1]):
        # More windows tie than the list holds. Taking the first few every time would draw them as hubs.
        tied = np.flatnonzero(distances[i] == near[i, 0])
        others[i] = random.choice(tied[tied != i], others.shape[1], replace=False)
        watch(Progress(_STAGE))

    near = read_only(near.astype(float))
    gaussians, weights = _unfitted(near[:, 0], near[:, int(perplexity)]), np.zeros(near.shape)
    blocks = row_blocks(n, 50 * near.shape[1], 8 * BLOCK_WORK)
    each_block(lambda rows: _fit(near[rows], -n, perplexity, gaussians[rows], weights[rows]), blocks, _STAGE, watch)

    strong = weights > _WEAKEST_LINK / perplexity
    i, j = np.nonzero(strong)[0], others[strong]
    pairs, places = np.unique(np.minimum(i, j) * n + np.maximum(i, j), return_inverse=True)
    watch(Progress(_STAGE))
    p = np.bincount(places, weights[strong])
    first, second = np.divmod(pairs.astype(np.uint32), np.uint32(n))
    return Links(first, second, (p / (2 * p.sum())).astype(np.float32)), gaussians


def kl(points: np.ndarray, perplexity: float, gaussians: np.ndarray, distances: np.ndarray, watch: Watch) -> float:
    """Equation 21 over all pairs, with each Gaussian refitted to its whole row of distances."""
    n, distances, gaussians = len(distances), read_only(distances), gaussians.copy()
    axes = np.zeros((3, n))
    axes[: points.shape[1]] = points.T

    def refit(rows: slice) -> None:
        _fit(distances[rows], rows.start, perplexity, gaussians[rows], np.empty((0, 0)))

    each_block(refit, row_blocks(n, n), "KL", watch)
    fields = np.ascontiguousarray(gaussians.T)
    sums = each_block(lambda rows: _sums(distances, rows.start, rows.stop, fields, axes), row_blocks(n), "KL", watch)
    surprise, closeness = np.sum(sums, axis=0)
    return max(0.0, 2 * surprise + math.log(2 * closeness))


def _unfitted(least: np.ndarray, edge: np.ndarray) -> np.ndarray:
    """Gaussians whose exponent is the rate itself at `edge`, the first distance past the perplexity."""
    gaussians, tied = np.ones((len(least), len(_FIELDS))), least == edge
    edge = np.where(edge > 0, edge, 1)
    gaussians[:, _NEAREST] = least
    gaussians[:, _UNIT] = np.where(tied, edge, edge * np.sqrt((edge - least) / edge * (1 + least / edge)))
    # No width is narrow enough for more ties than the perplexity: in the limit, they share the weight equally.
    gaussians[:, _REACH] = np.where(tied, least, np.inf)
    return gaussians


@kernel(inline="always")
def _excess(distance: float, least: float, unit: float) -> float:
    excess = (distance - least) / unit * (distance / unit + least / unit)
    return excess if excess < 1e100 else 1e100


@kernel()
def _fit(rows: np.ndarray, first: int, perplexity: float, gaussians: np.ndarray, weights: np.ndarray) -> None:
    """Newton's method on each row's entropy, leaving out column `first + i` of row i; fills `weights` if it has rows.

    Farther windows can only narrow a Gaussian, so the reach of a fit to the nearest ones bounds a fit to all.
    """
    excesses, target = np.empty(rows.shape[1]), math.log(perplexity)
    for i in range(len(rows)):
        row, gaussian, count = rows[i], gaussians[i], 0
        least, unit, rate, reach = gaussian[_NEAREST], gaussian[_UNIT], gaussian[_RATE], gaussian[_REACH]
        for j in range(len(row)):
            if row[j] <= reach and j != first + i:
                excesses[count] = _excess(row[j], least, unit)
                count += 1
        low, high, total = 0.0, _HIGHEST_RATE, 1.0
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
            error = math.log(total) + mean - target
            if abs(error) < 1e-7 or reach == least:
                break
            if error > 0:
                low = rate
            else:
                high = rate
            rate *= math.exp(error / (square / total - mean * mean))
            if not low < rate < high:
                rate = (low + high) / 2
        rate = gaussian[_RATE]
        if reach > least:
            gaussian[_REACH] = math.hypot(least, unit * math.sqrt(_NEGLIGIBLE / rate)) * (1 + 1e-15)
        if len(weights):
            for j in range(count):
                weights[i, j] = math.exp(-rate * excesses[j]) / total


@kernel(inline="always")
def _weight(fields: np.ndarray, i: int, distance: float) -> float:
    if distance > fields[_REACH, i]:
        return 0.0
    return math.exp(-fields[_RATE, i] * _excess(distance, fields[_NEAREST, i], fields[_UNIT, i])) / fields[_TOTAL, i]


@kernel()
def _sums(distances: np.ndarray, first: int, last: int, fields: np.ndarray, axes: np.ndarray) -> tuple[float, float]:
    """Σ p ln(p / w) and Σ w over some rows of the upper triangle, where w = 1 / (1 + e²)."""
    n, surprise, closeness = len(distances), 0.0, 0.0
    for i in range(first, last):
        for j in range(i + 1, n):
            dx, dy, dz = axes[0, i] - axes[0, j], axes[1, i] - axes[1, j], axes[2, i] - axes[2, j]
            remoteness = 1 + dx * dx + dy * dy + dz * dz
            closeness += 1 / remoteness
            p = _weight(fields, i, distances[i, j]) + _weight(fields, j, distances[i, j])
            if p > 0:
                surprise += p / (2 * n) * math.log(p / (2 * n) * remoteness)
    return surprise, closeness
