"""Midpoint rooting: the root goes halfway along the longest path between two leaves."""

import numpy as np

from djia_tui.hierarchy.building import assemble
from djia_tui.hierarchy.record import TreeRecord, sum_from_root


def rooted_at_midpoint(children: np.ndarray, branches: np.ndarray) -> TreeRecord:
    """The same unrooted tree with its root moved. Negative branches count as zero in the midpoint and the heights."""
    size, root = len(children) + 1, 2 * len(children)
    edges: list[dict[int, float]] = [{} for _ in branches]
    for node, pair in enumerate(children.tolist(), size):
        for child in pair:
            edges[node][child] = edges[child][node] = float(branches[child])
    a, b = edges[root]
    edges[a][b] = edges[b][a] = edges[a].pop(root) + edges[b].pop(root)
    notes = _negative_note(np.array([edges[i][j] for i in range(root) for j in edges[i] if i < j]))

    near, far, share = _midpoint(edges, size)
    length = edges[near].pop(far)
    del edges[far][near]
    edges[root] = {near: length * share, far: length - length * share}
    for end, part in edges[root].items():
        edges[end][root] = part

    above, _ = _breadth_first(edges, root)
    old = [*range(size), *(node for node in reversed(above) if node >= size)]
    below = np.argsort(old)[[[other for other in edges[node] if other != above[node]] for node in old[size:]]]
    lengths = np.array([edges[node].get(above[node], 0.0) for node in old])
    depths = sum_from_root(below, np.maximum(lengths, 0))
    return assemble(below, depths.max() - depths, lengths, notes)


def _breadth_first(edges: list[dict[int, float]], start: int) -> tuple[dict[int, int], dict[int, float]]:
    """Each node's next step towards `start` and its distance from there. A node is listed after its next step."""
    towards, depth, queue = {start: -1}, {start: 0.0}, [start]
    for node in queue:
        for other, length in edges[node].items():
            if other not in towards:
                towards[other], depth[other] = node, depth[node] + max(length, 0.0)
                queue.append(other)
    return towards, depth


def _midpoint(edges: list[dict[int, float]], size: int) -> tuple[int, int, float]:
    """The ends of the edge that holds the midpoint, and the share of it that lies on the first one's side."""
    _, depth = _breadth_first(edges, 0)
    start = max(range(size), key=depth.__getitem__)
    towards, depth = _breadth_first(edges, start)
    far = max((leaf for leaf in range(size) if leaf != start), key=depth.__getitem__)
    half = depth[far] / 2
    while depth[towards[far]] > half:
        far = towards[far]
    near = towards[far]
    span = depth[far] - depth[near]
    return near, far, (half - depth[near]) / span if span else 0.5


def _negative_note(lengths: np.ndarray) -> tuple[str, ...]:
    negative = int((lengths < 0).sum())
    if not negative:
        return ()
    return (
        f"{negative:,} of {len(lengths):,} branches {'is' if negative == 1 else 'are'} negative: "
        "drawn with no length, but kept in path lengths and exports.",
    )
