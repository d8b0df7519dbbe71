"""Distances between vectors with missing elements, written NaN. A pair is compared on the elements that both have."""

from collections.abc import Callable

import numpy as np

from djia_tui.distances.registry import DISTANCES
from djia_tui.distances.tiles import Pairwise, Tile
from djia_tui.runtime.blocks import BLOCK_WORK, row_blocks
from djia_tui.series.correlation import pairwise_complete, ranks, z_scores


def with_missing(name: str, formula: Callable[[np.ndarray], Pairwise], vectors: np.ndarray) -> Pairwise:
    if name in ("correlation", "rank"):
        return _correlation(ranks(vectors) if name == "rank" else vectors)
    return _scaled_up(formula, DISTANCES[name].growth, vectors)


def _correlation(vectors: np.ndarray) -> Pairwise:
    """The correlation distance over shared elements. Where the correlation is undefined, it counts as 0."""
    correlate = pairwise_complete(z_scores(vectors))

    def distances(tile: Tile) -> np.ndarray:
        def products(left: np.ndarray, right: np.ndarray) -> np.ndarray:
            ours, theirs = left[tile.some], right[tile.others]
            return ours @ theirs.T if theirs.ndim == 2 else np.einsum("ik,ijk->ij", ours, theirs)

        return np.sqrt(np.clip(1 - np.nan_to_num(correlate(products)), 0, 2))

    return distances


def _scaled_up(formula: Callable[[np.ndarray], Pairwise], growth: float, vectors: np.ndarray) -> Pairwise:
    """Measures each pair on its shared elements, then scales the distance up to the full length by `growth`.

    Unshared elements are set to 0 in both vectors, which adds nothing to any formula.
    """
    seen, filled = ~np.isnan(vectors), np.nan_to_num(vectors)
    complete, as_filled, every = seen.all(axis=1), formula(filled), np.arange(len(vectors))

    def distances(tile: Tile) -> np.ndarray:
        found = as_filled(tile)
        some, others = np.broadcast_arrays(every[tile.some][:, None], every[tile.others])
        rows, columns = np.nonzero(~(complete[some] & complete[others]))
        for block in row_blocks(len(rows), vectors.shape[1], BLOCK_WORK // 8):
            cells = rows[block], columns[block]
            shared = seen[some[cells]] & seen[others[cells]]
            pairs, counts = np.arange(len(shared)), shared.sum(axis=1)
            stacked = np.concatenate([filled[some[cells]] * shared, filled[others[cells]] * shared])
            partial = formula(stacked)(Tile(pairs, pairs[:, None] + len(pairs)))[:, 0]
            scaled = partial * (vectors.shape[1] / np.maximum(counts, 1)) ** growth
            found[cells] = np.where(counts > 0, scaled, found[cells])
        return found

    return distances
