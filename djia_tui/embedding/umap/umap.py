"""UMAP, by umap-learn in a long-lived child process."""

import numpy as np

from djia_tui.distances.dense import as_distances
from djia_tui.distances.knn import nearest
from djia_tui.distances.protocol import Distances
from djia_tui.embedding.duplicates import duplicate_groups
from djia_tui.embedding.fit import Fit
from djia_tui.embedding.initialisation import initial_points
from djia_tui.embedding.umap.cross_entropy import cross_entropy
from djia_tui.embedding.umap.messages import Status, UmapJob
from djia_tui.embedding.umap.process import driver
from djia_tui.errors import InputError
from djia_tui.runtime.progress import ProgressCallback, no_callback

LANDMARKS = 16
MOST_EDGES = 5_000_000  # windows times neighbours


def umap(
    source: Distances,
    *,
    dims: int = 2,
    neighbours: int = 5,
    min_dist: float = 0.2,
    seed: int = 0,
    callback: ProgressCallback = no_callback,
) -> Fit:
    """As in umap-learn, a window counts as one of its own `neighbours`."""
    distances = as_distances(source).dense()
    firsts, groups = duplicate_groups(distances, callback=callback)
    size, distinct = len(distances), len(firsts)
    _require_enough(size, distinct, neighbours)
    if distinct * neighbours > MOST_EDGES:
        raise InputError(
            f"With N = {size:,} windows, neighbours can be at most {MOST_EDGES // distinct:,}. Use fewer.", "neighbours"
        )

    others, gaps = nearest(distances, neighbours - 1, callback, among=firsts)
    # Edge strengths do not depend on a row's scale, and umap-learn works in single precision.
    gaps = np.column_stack([np.zeros(distinct), gaps / gaps[:, -1:]]).astype(np.float32)
    table = np.column_stack([np.arange(distinct), others])
    start = (
        initial_points(as_distances(source), dims, seed, np.random.default_rng(seed), callback)[firsts]
        if seed
        else None
    )
    job = UmapJob(table, gaps, _landmarks(distances, firsts), start, dims, float(min_dist), seed)
    layout = driver.run(job, callback)

    notes = []
    if layout.components > 1:
        notes.append(
            f"The graph of nearest windows is in {layout.components:,} pieces, so the gaps between them mean nothing. "
            "More neighbours may join them."
        )
    if distinct < size:
        notes.append(f"Windows at distance 0 share a point: {size:,} windows make {distinct:,} points.")
    return Fit(
        layout.points.astype(float)[groups],
        notes=notes,
        measures={"cross_entropy": lambda _, callback: cross_entropy(layout, callback)},
        free_scale=True,
    )


def warm_up() -> None:
    """Starts umap-learn, and any compiling that it needs, at low priority. Returns at once."""
    driver.warm_up()


def status() -> Status:
    return driver.status()


def wait_ready() -> None:
    """Returns when the start and its compiling are over: finished, failed, shut down or never begun."""
    driver.wait_ready()


def shutdown() -> None:
    """Ends the child process, and cancels the requests that wait for it. A later request starts another."""
    driver.shutdown()


def _require_enough(size: int, distinct: int, neighbours: int) -> None:
    if distinct > neighbours:
        return
    have = f"N is {size:,}" if distinct == size else f"N is {size:,}, with only {distinct:,} distinct"
    fewer = f"{distinct - 1:,} neighbours or fewer, " if distinct > 2 else ""
    raise InputError(
        f"UMAP with {neighbours:,} neighbours needs at least {neighbours + 1:,} different windows, but {have}. "
        f"Use {fewer}a shorter window, more overlap or another method.",
        "neighbours",
    )


def _landmarks(distances: np.ndarray, windows: np.ndarray) -> np.ndarray:
    """Each window's rank by distance from a few others, scaled so that no two windows are more than 2 apart."""
    size = len(windows)
    few = windows[np.linspace(0, size - 1, LANDMARKS, dtype=int)]
    ranks = distances[np.ix_(few, windows)].argsort(kind="stable").argsort()
    return ranks.T * (2 / size / LANDMARKS**0.5)
