"""What the tree builders share: a fast minimum, progress reports, and turning merges into a `TreeRecord`."""

from collections.abc import Iterator

import numpy as np

from djia_tui.distances.matrices import read_only
from djia_tui.hierarchy.record import TreeRecord
from djia_tui.runtime.blocks import row_blocks
from djia_tui.runtime.jit import kernel
from djia_tui.runtime.progress import Progress, ProgressCallback

CELLS_PER_REPORT = 2**21
"""How many distances a kernel visits before it comes back to report."""

_MAGNITUDE = 2**63 - 1


@kernel(inline="always")
def _ordered(bits: np.int64) -> np.int64:
    """Turns a float's bits into an integer that sorts as the float does, and back."""
    return np.int64(bits ^ (bits >> 63) & _MAGNITUDE)


@kernel()
def least_difference(row: np.ndarray, offsets: np.ndarray) -> float:
    """The least `row[j] - offsets[j]`, compared as integers: LLVM does not vectorise a minimum of floats."""
    least = np.int64(_MAGNITUDE)
    for j in range(len(row)):
        least = min(least, _ordered(np.float64(row[j] - offsets[j]).view(np.int64)))
    return _ordered(least).view(np.float64) if len(row) else np.inf


def blocks_in_turn(size: int, stage: str, callback: ProgressCallback) -> Iterator[tuple[int, int]]:
    """The start and stop of each block of a square matrix's rows, for work that adds to shared sums."""
    for rows in row_blocks(size, size, CELLS_PER_REPORT):
        callback(Progress(stage, rows.start / size))
        yield rows.start, rows.stop


def assemble(
    children: np.ndarray, heights: np.ndarray, branches: np.ndarray | None = None, notes: tuple[str, ...] = ()
) -> TreeRecord:
    """Renumbers and lays out any tree whose children come before their parents. It may change `heights`.

    Row i of `children` belongs to node N + i. A node lower than one of its children is raised to that height.
    """
    size = len(children) + 1
    _raise_parents(children, heights)
    ranked = heights[size:].argsort(kind="stable")
    parents, counts, starts, renamed, time_sums = (np.empty(len(heights), np.int64) for _ in range(5))
    order, pairs, tops = np.empty(size, np.int64), np.empty_like(children), heights.copy()
    _renumber(children, heights, ranked, pairs, tops, parents, counts, renamed, time_sums)
    _order_leaves(pairs, counts, starts, order)
    for array in (pairs, parents, tops, counts, order, starts):
        array.setflags(write=False)
    if branches is not None:
        branches = read_only(np.concatenate([branches[:size], branches[size + ranked]]))
    return TreeRecord(pairs, parents, tops, counts, order, starts, branches, notes)


@kernel()
def _raise_parents(children: np.ndarray, heights: np.ndarray) -> None:
    for row in range(len(children)):
        node = len(children) + 1 + row
        heights[node] = max(heights[node], heights[children[row, 0]], heights[children[row, 1]])


@kernel()
def _renumber(
    children: np.ndarray,
    heights: np.ndarray,
    ranked: np.ndarray,
    pairs: np.ndarray,
    tops: np.ndarray,
    parents: np.ndarray,
    counts: np.ndarray,
    renamed: np.ndarray,
    time_sums: np.ndarray,
) -> None:
    """Numbers the inner nodes in the order of `ranked`, and puts first the child whose windows are earlier on average.

    Fills `pairs` and `tops`, the new children and heights, and `parents` and `counts`. The last two arrays are scratch.
    """
    size = len(children) + 1
    for leaf in range(size):
        renamed[leaf], counts[leaf], time_sums[leaf] = leaf, 1, leaf
    for row in range(size - 1):
        node, old = size + row, ranked[row]
        a, b = renamed[children[old, 0]], renamed[children[old, 1]]
        if time_sums[a] * counts[b] > time_sums[b] * counts[a]:
            a, b = b, a
        pairs[row, 0], pairs[row, 1], parents[a], parents[b] = a, b, node, node
        renamed[size + old], tops[node] = node, heights[size + old]
        counts[node], time_sums[node] = counts[a] + counts[b], time_sums[a] + time_sums[b]
    parents[-1] = -1


@kernel()
def _order_leaves(pairs: np.ndarray, counts: np.ndarray, starts: np.ndarray, order: np.ndarray) -> None:
    """Fills `order` with the leaves as a dendrogram lists them, and `starts` with where each node's leaves begin."""
    size = len(order)
    starts[-1] = 0
    for row in range(size - 2, -1, -1):
        a, b = pairs[row, 0], pairs[row, 1]
        starts[a], starts[b] = starts[size + row], starts[size + row] + counts[a]
    for leaf in range(size):
        order[starts[leaf]] = leaf
