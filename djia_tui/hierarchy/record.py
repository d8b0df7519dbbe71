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


def assemble(
    children: np.ndarray, heights: np.ndarray, branches: np.ndarray | None = None, notes: tuple[str, ...] = ()
) -> TreeRecord:
    """Renumbers and lays out any tree whose children come before their parents.

    Row i of `children` belongs to node N + i. A node lower than one of its children is raised to that height.
    """
    size = len(children) + 1
    tops, counts, time_sums = heights.tolist(), [1] * size, list(range(size))
    pairs = children.tolist()
    for node, pair in enumerate(pairs, size):
        a, b = pair
        tops[node] = max(tops[node], tops[a], tops[b])
        counts.append(counts[a] + counts[b])
        time_sums.append(time_sums[a] + time_sums[b])
        if time_sums[a] * counts[b] > time_sums[b] * counts[a]:
            pair.reverse()

    starts = [0] * len(tops)
    for node in reversed(range(size, len(tops))):
        a, b = pairs[node - size]
        starts[a], starts[b] = starts[node], starts[node] + counts[a]

    old = np.concatenate([np.arange(size), size + np.argsort(tops[size:], kind="stable")])
    children = np.argsort(old)[np.array(pairs, np.int64).reshape(-1, 2)[old[size:] - size]]
    parents = np.full(len(tops), -1)
    parents[children] = np.arange(size, len(tops))[:, None]
    record = TreeRecord(
        children=children,
        parents=parents,
        heights=np.array(tops)[old],
        counts=np.array(counts)[old],
        order=np.argsort(starts[:size]),
        starts=np.array(starts)[old],
        branches=None if branches is None else branches[old],
        notes=notes,
    )
    for value in vars(record).values():
        if isinstance(value, np.ndarray):
            value.flags.writeable = False
    return record


def sum_from_root(children: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """For each node, the sum of `steps` over it and its ancestors."""
    sums = steps.tolist()
    for node, (a, b) in zip(reversed(range(len(sums))), children[::-1].tolist(), strict=False):
        sums[a] += sums[node]
        sums[b] += sums[node]
    return np.array(sums)
