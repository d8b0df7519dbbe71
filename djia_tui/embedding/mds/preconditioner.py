"""A two-level diagonal preconditioner for stress. Each point is the sum of the variables that it is attached to.

Sammon's weight 1/d binds close windows so stiffly that they cannot move one at a time. So windows at distance 0 share
one variable, and those that are very close share a second, coarse one, which moves them together.
"""

from dataclasses import dataclass

import numpy as np

from djia_tui.embedding.duplicates import duplicate_groups
from djia_tui.runtime.blocks import BLOCK_WORK, each_block, row_blocks
from djia_tui.runtime.progress import ProgressCallback

_STAGE = "Weighing distances"
# Both are shares of the size of the large distances.
_ZERO_BUT_FOR_ROUNDING = 1e-12
_VERY_CLOSE = 1e-3


@dataclass(frozen=True)
class Preconditioner:
    """A position is flat: every variable's first coordinate, then every variable's second, and so on."""

    attached: np.ndarray
    """Each window's variables, as one or two rows of N; the first row has the finer ones."""
    step_scale: np.ndarray
    """Each variable's safe step per unit of gradient: the inverse of its total weight."""

    def axes(self, position: np.ndarray) -> np.ndarray:
        """The points, dims×N."""
        return position.reshape(-1, len(self.step_scale)).take(self.attached, axis=1).sum(axis=1)

    def totals(self, axes: np.ndarray) -> np.ndarray:
        """Each variable's sum of a dims×N quantity, such as the gradient, over its windows."""
        each = np.concatenate([axes] * len(self.attached), axis=1)
        return np.concatenate([np.bincount(self.attached.ravel(), values) for values in each])

    def position(self, axes: np.ndarray) -> np.ndarray:
        """The position nearest to some points."""
        position, counts = np.zeros((len(axes), len(self.step_scale))), np.bincount(self.attached.ravel())
        for level in self.attached[::-1]:
            means = self.totals(axes - self.axes(position)).reshape(position.shape) / counts
            position[:, level] = means[:, level]
        return position.ravel()


def unweighted(n: int) -> Preconditioner:
    """One variable for each window, where all pairs weigh the same."""
    return Preconditioner(np.arange(n)[None], np.full(n, 0.5 / n))


def sammon_weighted(distances: np.ndarray, large: float, scale: float, callback: ProgressCallback) -> Preconditioner:
    """For the weights 1 / (scale × d), where `large` is the size of the large distances."""
    n = len(distances)
    blocks = row_blocks(n, n, BLOCK_WORK // 4)
    firsts, groups = duplicate_groups(distances, _ZERO_BUT_FOR_ROUNDING * large, callback)
    # Each window joins the clump of the first window very close to it, so a chain of small steps is not one clump.
    leaders = each_block(lambda rows: (distances[rows] <= _VERY_CLOSE * large).argmax(axis=1), blocks, _STAGE, callback)
    clumps = np.unique(np.concatenate(leaders)[firsts], return_inverse=True)[1][groups]
    attached = np.array([groups, clumps + len(firsts)] if clumps.max() < groups.max() else [groups])

    def outward_weights(rows: slice) -> np.ndarray:
        with np.errstate(divide="ignore", over="ignore"):
            weights = 1 / (distances[rows] * np.float64(scale))
            return np.array([weights.sum(axis=1, where=level[rows, None] != level) for level in attached])

    weights = np.concatenate(each_block(outward_weights, blocks, _STAGE, callback), axis=1)
    stiffness = 2 * np.bincount(attached.ravel(), weights.ravel())
    return Preconditioner(attached, 1 / np.where(stiffness > 0, stiffness, np.inf))
