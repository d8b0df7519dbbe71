"""UMAP, by umap-learn in a long-lived child process."""

from dataclasses import replace

import numpy as np

from djia_tui.distances.protocol import Distances
from djia_tui.embedding.duplicates import duplicate_groups
from djia_tui.embedding.fit import Fit
from djia_tui.embedding.initialisation import initial_points
from djia_tui.embedding.umap.cross_entropy import SAMPLE, cross_entropy
from djia_tui.embedding.umap.messages import UmapJob
from djia_tui.embedding.umap.process import driver
from djia_tui.errors import InputError, TooFewPoints
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback

MOST_EDGES = 20_000_000  # windows times neighbours


def umap(
    distances: Distances,
    *,
    dims: int = 2,
    neighbours: int = 5,
    min_dist: float = 0.2,
    seed: int = 0,
    callback: ProgressCallback = no_callback,
) -> Fit:
    """As in umap-learn, a window counts as one of its own `neighbours`."""
    firsts, groups = duplicate_groups(distances, callback=callback)
    size, distinct = len(distances), len(firsts)
    _require_enough(size, distinct, neighbours)
    if distinct * neighbours > MOST_EDGES:
        raise InputError(
            f"With N = {size:,} windows, neighbours can be at most {MOST_EDGES // distinct:,}. Use fewer.", "neighbours"
        )

    def report(progress: Progress) -> None:
        frame = progress.frame
        callback(progress if frame is None else replace(progress, frame=lambda: frame().astype(float)[groups]))

    driver.warm_up(in_background=False)  # while the neighbours are found
    unique = distances if distinct == size else distances.subset(firsts)
    layout = driver.run(_job(unique, dims, neighbours, min_dist, seed, callback), report)

    notes = []
    if layout.components > 1:
        notes.append(
            f"The graph of nearest windows is in {layout.components:,} pieces, so the gaps between them mean nothing. "
            "More neighbours may join them."
        )
    if distinct > SAMPLE:
        notes.append(f"Cross-entropy is estimated from a sample of {SAMPLE:,} windows.")
    if distinct < size:
        notes.append(f"Windows at distance 0 share a point: {size:,} windows make {distinct:,} points.")
    return Fit(
        layout.points.astype(float)[groups],
        notes=notes,
        measures={"cross_entropy": lambda _, callback: cross_entropy(layout, callback)},
        free_scale=True,
    )


def _require_enough(size: int, distinct: int, neighbours: int) -> None:
    if distinct > neighbours:
        return
    have = f"N is {size:,}" if distinct == size else f"N is {size:,}, with only {distinct:,} distinct"
    fewer = f"{distinct - 1:,} neighbours or fewer, " if distinct > 2 else ""
    raise TooFewPoints(
        f"UMAP with {neighbours:,} neighbours needs at least {neighbours + 1:,} different {{points}}, but {have}. "
        f"Use {fewer}{{remedy}} or another method.",
        "neighbours",
    )


def _job(
    distances: Distances, dims: int, neighbours: int, min_dist: float, seed: int, callback: ProgressCallback
) -> UmapJob:
    size = len(distances)
    others, gaps = distances.neighbours(neighbours - 1, callback)
    # Edge strengths do not depend on a row's scale, and umap-learn works in single precision.
    gaps = np.column_stack([np.zeros(size), gaps / np.where(gaps[:, -1:] > 0, gaps[:, -1:], 1)]).astype(np.float32)
    coordinates = initial_points(distances, dims, seed, np.random.default_rng(seed), callback)
    return UmapJob(np.column_stack([np.arange(size), others]), gaps, coordinates, dims, float(min_dist), seed)
