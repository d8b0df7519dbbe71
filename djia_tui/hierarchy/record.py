"""A tree's whole state, apart from the distances that it came from."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class TreeRecord:
    """Leaves are nodes 0…N-1. Later nodes are no lower than earlier ones, and the root is last."""

    children: np.ndarray
    parents: np.ndarray
    heights: np.ndarray
    counts: np.ndarray
    order: np.ndarray
    """The leaves, as a dendrogram lists them."""
    starts: np.ndarray
    """Where each node's leaves begin in `order`."""
    branches: np.ndarray | None
    """Each node's signed distance to its parent, if the tree's distances are path lengths rather than heights."""
    notes: tuple[str, ...]
    measured: dict[str, Any] = field(default_factory=dict)

    @property
    def nbytes(self) -> int:
        return sum(value.nbytes for value in vars(self).values() if isinstance(value, np.ndarray))


def sum_from_root(children: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """For each node, the sum of `steps` over it and its ancestors."""
    sums = steps.tolist()
    for node, (a, b) in zip(reversed(range(len(sums))), children[::-1].tolist(), strict=False):
        sums[a] += sums[node]
        sums[b] += sums[node]
    return np.array(sums)
