"""Changes of pattern: binary segmentation by `Profiles`, with each boundary then tested between its neighbours."""

from itertools import pairwise

import numpy as np

from djia_tui.analysis.segmentation.profile import Profiles, Split
from djia_tui.runtime.progress import ProgressCallback

_HALVINGS = 4
_SHARE_OF_CLEAREST, _CLEAR = 1 / 3, 1.0
"""A boundary whose contrast is below both of these is taken for drift, of which real recordings have plenty."""
_REACH = 25
"""How many blocks on each side of a boundary are searched again, where blocks are coarse."""


def pattern_edges(profiles: Profiles, most: int) -> list[int]:
    """The blocks on which at most `most` periods start, and the block after the last."""
    return pruned(profiles, [0, *_splits(profiles, 0, profiles.blocks), profiles.blocks], most)


def pruned(profiles: Profiles, edges: list[int], most: int) -> list[int]:
    """Moves each boundary to the best split between its neighbours, and drops the weakest until all of them pass."""
    edges = list(edges)
    while len(edges) > 2:
        scores = []
        for place in range(1, len(edges) - 1):
            split = profiles.best(edges[place - 1], edges[place + 1])
            scores.append(split.score)
            if split.score > 0:
                edges[place] = split.block
        contrasts = [profiles.contrast(*three) for three in zip(edges, edges[1:], edges[2:], strict=False)]
        if min(scores) < 1 or len(scores) >= most:
            del edges[1 + int(np.argmin(scores))]
        elif min(contrasts) < min(_SHARE_OF_CLEAREST * max(contrasts), _CLEAR):
            del edges[1 + int(np.argmin(contrasts))]
        else:
            break
    return edges


def next_best(profiles: Profiles, edges: list[int], count: int) -> list[int]:
    """The best remaining splits, however weak, until there are `count` periods or none has room for one."""
    added: list[int] = []
    while len(edges) + len(added) <= count:
        split = max(profiles.best(first, stop) for first, stop in pairwise(sorted(edges + added)))
        if np.isinf(split.score):
            break
        added.append(split.block)
    return added


def evidence(profiles: Profiles, edges: list[int]) -> np.ndarray:
    """Each block's score as a boundary, from the stretches in which the boundaries were tested."""
    scores = np.full(profiles.blocks, np.nan)
    for first, stop in list(zip(edges, edges[2:], strict=False)) or [(0, profiles.blocks)]:
        scores[first:stop] = np.fmax(scores[first:stop], profiles.scores(first, stop))
    return scores


def boundary_rows(profiles: Profiles, edges: list[int], values: np.ndarray, callback: ProgressCallback) -> list[int]:
    """The row of each inner edge. Where blocks are coarse, it is found again among ever finer ones."""
    rows = []
    for before, block, after in zip(edges, edges[1:], edges[2:], strict=False):
        row, near = block * profiles.stride, profiles
        reach = min(_REACH, (block - before) // 2, (after - block) // 2) * profiles.stride
        while near.coarse:
            near = Profiles(values[row - reach : row + reach], profiles.window, callback, 16 * _REACH)
            if (split := near.best(0, near.blocks)).score < 1:
                break
            offset = split.block * near.stride
            row, reach = row - reach + offset, min(_REACH * near.stride, offset, 2 * reach - offset)
        rows.append(row)
    return rows


def _splits(profiles: Profiles, first: int, stop: int) -> list[int]:
    split = _strongest(profiles, first, stop)
    if split is None:
        return []
    return [*_splits(profiles, first, split.block), split.block, *_splits(profiles, split.block, stop)]


def _strongest(profiles: Profiles, first: int, stop: int) -> Split | None:
    """The stretch's best split or, failing that, the best of its overlapping halves, quarters and so on.

    A behaviour that returns has neighbours on both sides of any split, until a stretch holds just one visit of it.
    """
    for halvings in range(_HALVINGS + 1):
        marks = np.linspace(first, stop, 2 ** (halvings + 1) + 1).astype(int).tolist()
        split = max(profiles.best(*ends) for ends in zip(marks, marks[2:], strict=False))
        if split.score >= 1:
            return split
    return None
