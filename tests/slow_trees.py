"""Slow, obvious versions of the trees that SciPy lacks, each giving its matrix of tree distances."""

import numpy as np
from scipy.sparse.csgraph import csgraph_from_dense, floyd_warshall


def divisive(distances):
    heights = np.zeros_like(distances)
    groups = [list(range(len(distances)))]
    for group in groups:
        if len(group) == 1:
            continue
        within = distances[np.ix_(group, group)]
        splinter = [group[within.sum(axis=1).argmax()]]
        rest = [window for window in group if window not in splinter]
        while len(rest) > 1:
            gains = [distances[i, rest].sum() / (len(rest) - 1) - distances[i, splinter].mean() for i in rest]
            if max(gains) <= 0:
                break
            splinter.append(rest.pop(np.argmax(gains)))
        heights[np.ix_(splinter, rest)] = heights[np.ix_(rest, splinter)] = within.max()
        groups += [sorted(splinter), rest]
    return heights


def neighbour_joining(distances):
    size = len(distances)
    paths = np.zeros((size, size))
    reaches = [{leaf: 0.0} for leaf in range(size)]  # for each node, how far its leaves are
    while (left := len(distances)) > 1:
        means = distances.sum(axis=1) / max(left - 2, 1)
        scores = distances - means - means[:, None] + np.diag(np.full(left, np.inf))
        i, j = np.unravel_index(scores.argmin(), scores.shape)
        gap = distances[i, j]
        for a, to_a in reaches[i].items():
            for b, to_b in reaches[j].items():
                paths[a, b] = paths[b, a] = to_a + gap + to_b
        branch = (gap + means[i] - means[j]) / 2
        reaches[i] = {a: to_a + branch for a, to_a in reaches[i].items()}
        reaches[i] |= {b: to_b + gap - branch for b, to_b in reaches[j].items()}
        del reaches[j]
        distances = distances.copy()
        distances[i] = distances[:, i] = (distances[i] + distances[j] - gap) / 2
        distances = np.delete(np.delete(distances, j, 0), j, 1)
    return paths


def drawn_paths(tree):
    """The distances between leaves along the branches of the dendrogram."""
    lengths = np.full((tree.root + 1, tree.root + 1), np.inf)
    below = np.arange(tree.root)
    lengths[below, tree.parents[below]] = tree.heights[tree.parents[below]] - tree.heights[below]
    return floyd_warshall(csgraph_from_dense(lengths, null_value=np.inf), directed=False)[: tree.size, : tree.size]
