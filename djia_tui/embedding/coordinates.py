"""What a map or an unrooted tree looks like, and how to turn one to match another."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.linalg import orthogonal_procrustes


@dataclass(frozen=True, eq=False)
class Coordinates:
    points: np.ndarray
    """One row for each window."""
    forks: np.ndarray | None = None
    """A tree's inner nodes, numbered on from the windows."""
    parents: np.ndarray | None = None
    """For each node but the root, the node its branch leads to."""

    @property
    def nodes(self) -> np.ndarray:
        return self.points if self.forks is None else np.vstack([self.points, self.forks])

    def aligned(self, targets: np.ndarray) -> Coordinates:
        """Rotated or mirrored so that its points lie as the targets do."""
        return self.turned(self.turn_towards(targets))

    def turn_towards(self, targets: np.ndarray) -> np.ndarray:
        """The orthogonal Procrustes matrix."""
        dims = self.points.shape[1]
        targets = np.pad(targets, ((0, 0), (0, dims)))[:, :dims]
        ours, theirs = (points - points.mean(0) for points in (self.points, targets))
        if not (ours.any() and theirs.any()):
            return np.eye(dims)
        return orthogonal_procrustes(ours / np.abs(ours).max(), theirs / np.abs(theirs).max())[0]

    def turned(self, turn: np.ndarray) -> Coordinates:
        return Coordinates(self.points @ turn, None if self.forks is None else self.forks @ turn, self.parents)
