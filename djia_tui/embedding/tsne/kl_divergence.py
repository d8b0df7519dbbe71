"""t-SNE's loss over all pairs: the KL divergence of the map's Student-t similarities from the joint probabilities p."""

import math

import numpy as np

from djia_tui.distances.matrices import read_only
from djia_tui.distances.protocol import Distances
from djia_tui.embedding.tsne.perplexity import REACH, conditional_p, fit_rows
from djia_tui.runtime.blocks import each_block, row_blocks
from djia_tui.runtime.jit import kernel
from djia_tui.runtime.progress import ProgressCallback


def kl_divergence(
    points: np.ndarray, perplexity: float, gaussians: np.ndarray, source: Distances, callback: ProgressCallback
) -> float:
    """The exact KL divergence. `gaussians` were fitted to the nearest windows only, and are refitted to whole rows.

    More windows can only narrow a Gaussian, so the refit ignores those beyond its original reach.
    """
    n, distances, gaussians = len(source), read_only(source.dense()), gaussians.copy()
    axes, blocks = np.zeros((3, n)), row_blocks(n, n)
    axes[: points.shape[1]] = points.T

    def refit(rows: slice) -> None:
        fit_rows(distances[rows], rows.start, perplexity, gaussians[rows], np.empty((0, 0)), np.empty(n))

    each_block(refit, blocks, "KL", callback)
    sums = each_block(lambda rows: _sums(distances, rows.start, rows.stop, gaussians, axes), blocks, "KL", callback)
    divergence, z = np.sum(sums, axis=0)
    return max(float(divergence) + math.log(z), 0.0)


@kernel(fastmath={"reassoc"})
def _row_z(axes: np.ndarray, i: int) -> float:
    total = 0.0
    for j in range(i):
        total += 1 / _inverse_w(axes, i, j)
    return total


@kernel(inline="always")
def _inverse_w(axes: np.ndarray, i: int, j: int) -> float:
    dx, dy, dz = axes[0, i] - axes[0, j], axes[1, i] - axes[1, j], axes[2, i] - axes[2, j]
    return 1 + dx * dx + dy * dy + dz * dz


@kernel()
def _sums(distances: np.ndarray, first: int, last: int, gaussians: np.ndarray, axes: np.ndarray) -> tuple[float, float]:
    """Some rows' parts of Σ p ln(p / w) and Σ w, where w = 1 / (1 + e²)."""
    n, divergence, z = len(distances), 0.0, 0.0
    for i in range(first, last):
        row, reach = distances[i], gaussians[i, REACH]
        z += 2 * _row_z(axes, i)
        for j in range(n):
            if row[j] <= reach and j != i:
                # The logarithm is symmetric, so each window adds only its own half of p.
                given = conditional_p(gaussians, i, row[j])
                if given > 0:
                    p = (given + conditional_p(gaussians, j, distances[j, i])) / (2 * n)
                    divergence += given / n * math.log(p * _inverse_w(axes, i, j))
    return divergence, z
