"""What every holder of distances offers, whether or not it keeps the N×N matrix."""

from typing import NamedTuple, Protocol

import numpy as np

from djia_tui.runtime.progress import ProgressCallback, no_callback


class NeighbourGraph(NamedTuple):
    """Each object's k nearest, nearest first. Where too few are allowed, the index is -1 and the distance infinite."""

    indices: np.ndarray
    distances: np.ndarray


class Distances(Protocol):
    has_matrix: bool
    """Whether `dense` costs nothing."""

    def __len__(self) -> int: ...

    @property
    def nbytes(self) -> int: ...

    @property
    def notes(self) -> tuple[str, ...]:
        """Warnings about what a picture of these distances can show."""

    def row(self, i: int) -> np.ndarray:
        """The distances from object i to every object."""

    def pairs(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        """The distances between objects i and j. The indices broadcast: `pairs(i[:, None], j)` is a block."""

    def neighbours(
        self, k: int, callback: ProgressCallback = no_callback, excluded: np.ndarray | None = None
    ) -> NeighbourGraph:
        """Each object's k nearest. Object i may not choose from `range(*excluded[i])`, by default just itself."""

    def subset(self, indices: np.ndarray) -> Distances:
        """The distances among the chosen objects."""

    def dense(self, callback: ProgressCallback = no_callback) -> np.ndarray:
        """The read-only N×N matrix. Raises InputError where that would be too large."""
