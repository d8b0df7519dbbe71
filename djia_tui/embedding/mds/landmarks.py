"""MDS without the matrix: a sample of landmarks is mapped, then each window is placed by its distances to them."""

from collections.abc import Callable

import numpy as np

from djia_tui.distances.protocol import Distances
from djia_tui.embedding.duplicates import duplicate_groups
from djia_tui.runtime.blocks import each_block, row_blocks
from djia_tui.runtime.progress import Progress, ProgressCallback

_BLOCK_ROWS = 256


def stratified_sample(n: int, size: int) -> np.ndarray:
    """One seeded index from each of `size` equal runs: spread evenly over time, without following any cycle."""
    edges = np.linspace(0, n, min(n, size) + 1).astype(np.int64)
    return np.random.default_rng(0).integers(edges[:-1], edges[1:])


class Landmarks:
    def __init__(self, distances: Distances, count: int, callback: ProgressCallback) -> None:
        self._distances = distances
        sample = stratified_sample(len(distances), count)
        # Adding the window farthest from the first ensures that the landmarks differ, if any windows do.
        self.indices = np.union1d(sample, distances.row(sample[0]).argmax())
        blocks = row_blocks(len(self.indices), 1, _BLOCK_ROWS // 2)
        self.matrix = np.concatenate(
            each_block(lambda rows: self._to(self.indices[rows]), blocks, "Landmarks", callback)
        )
        self.note = (
            f"The map is approximate: {len(self.indices):,} landmarks, spread evenly over time, were mapped first, "
            f"and each of the {len(distances):,} points was then placed by its distances to those."
        )

    def extended(
        self, places: np.ndarray, place: Callable[[np.ndarray], np.ndarray], callback: ProgressCallback
    ) -> np.ndarray:
        """Every window's point, given the landmarks' `places`. `place` turns rows of distances to them into points."""
        firsts, groups = duplicate_groups(self._distances, callback=callback)
        # Until a window is placed, frames show it at the next landmark in time.
        points = places[self.indices.searchsorted(firsts).clip(max=len(places) - 1)]

        def fill(rows: slice) -> None:
            points[rows] = place(self._to(firsts[rows]))

        def report(progress: Progress) -> None:
            callback(Progress(progress.stage, progress.done, lambda: points[groups]))

        each_block(fill, row_blocks(len(firsts), 1, _BLOCK_ROWS), "Placing windows", report)
        return points[groups]

    def _to(self, windows: np.ndarray) -> np.ndarray:
        return self._distances.pairs(windows[:, None], self.indices)
