"""The dense matrix of distances between windows."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pkgutil import resolve_name
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from djia_tui.distances.knn import nearest
from djia_tui.distances.matrices import checked, largest, numbers, outlier_ceiling, read_only
from djia_tui.distances.missing import with_missing
from djia_tui.distances.protocol import Distances, NeighbourGraph
from djia_tui.distances.registry import DISTANCES, weighted_parts
from djia_tui.distances.tiles import Pairwise, Tile, lower_strips, lower_tiles
from djia_tui.errors import InputError, require_one_of
from djia_tui.runtime.blocks import BLOCK_WORK, each_block, row_blocks, threads
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
lazy from djia_tui.distances.kernels import mirror

MOST_DENSE = 20_000
_STAGE = "Distances"
_MOST_IN_DOUBLE = 5000
_STRIP_WORK = 32 * BLOCK_WORK


class DenseDistances:
    """`Distances` read from a matrix that is known to be valid."""

    has_matrix = True

    def __init__(self, matrix: np.ndarray) -> None:
        self._matrix, self.nbytes = matrix, matrix.nbytes

    def __len__(self) -> int:
        return len(self._matrix)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        return tuple(distance_notes(self._matrix))

    def row(self, i: int) -> np.ndarray:
        return self._matrix[i]

    def pairs(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        return self._matrix[i, j]

    def neighbours(
        self, k: int, callback: ProgressCallback = no_callback, excluded: np.ndarray | None = None
    ) -> NeighbourGraph:
        return nearest(self._matrix, k, callback, excluded=excluded)

    def subset(self, indices: np.ndarray) -> Distances:
        return DenseDistances(read_only(self._matrix[np.ix_(indices, indices)]))

    def dense(self, callback: ProgressCallback = no_callback) -> np.ndarray:
        return self._matrix


def as_distances(distances: Distances | ArrayLike, callback: ProgressCallback = no_callback) -> Distances:
    """`Distances` as they are, or a caller's square matrix, checked."""
    if hasattr(distances, "pairs"):
        return cast(Distances, distances)
    return DenseDistances(checked(cast(ArrayLike, distances), callback))


def matrix_dtype(n: int) -> np.dtype:
    return np.dtype(np.float64 if n <= _MOST_IN_DOUBLE else np.float32)


def distance_matrix(
    rows: ArrayLike,
    name: str = "canberra",
    weights: Sequence[float] | None = None,
    callback: ProgressCallback = no_callback,
) -> np.ndarray:
    """The N×N distances between the rows of a 2-D array. `weights` serve the generalized distance only."""
    require_one_of("distance", name, DISTANCES)
    return matrix_of(_checked_windows(rows), name, weights, callback)


def matrix_of(
    windows: np.ndarray, name: str, weights: Sequence[float] | None = None, callback: ProgressCallback = no_callback
) -> np.ndarray:
    """`distance_matrix` without the checks on its input. NaN marks a missing element."""
    return measure_distance(name, weights, lambda plain: _matrix(windows, plain, callback), callback)


def measure_distance(
    name: str,
    weights: Sequence[float] | None,
    measure_plain: Callable[[str], np.ndarray],
    callback: ProgressCallback = no_callback,
) -> np.ndarray:
    """Measures any distance, given a function from a plain distance's name to a 2-D array of its values.

    A blend is the weighted sum of its parts, each divided by its own maximum. Only one part is held at a time.
    """
    blend = None
    for part, share in weighted_parts(name, weights).items():
        blend = _with_part(blend, measure_plain(part), share, callback)
    return measure_plain(name) if blend is None else blend


def distance_notes(matrix: np.ndarray) -> list[str]:
    """Warnings about what a picture of these distances can show."""
    most = largest(matrix)
    if len(matrix) > 1 and not most:
        return ["Every distance is 0: by this distance the windows are all alike, so there is nothing to tell apart."]
    if outlier_ceiling(matrix, most) == most:
        return []
    return [
        "A few pairs dominate: their distances are over a thousand times the usual large ones. "
        "They rule the stresses, the MDS maps and the trees' heights; t-SNE and UMAP look only at near windows."
    ]


def _checked_windows(rows: ArrayLike) -> np.ndarray:
    windows = numbers(rows, "The rows").astype(float, copy=False)
    if windows.ndim != 2 or not windows.size:
        raise InputError(f"The rows must be a 2-D array with one window in each row, not of shape {windows.shape}.")
    if not np.isfinite(windows).all():
        row = np.isfinite(windows).all(axis=1).argmin()
        raise InputError(f"Row {row} holds NaN or infinity. Remove it or fill it in.")
    return windows


def metric(name: str) -> Callable[[np.ndarray], Pairwise]:
    """A plain distance's formula, extended to windows with missing elements."""
    formula = resolve_name(f"{__package__}.metrics:{name}")
    return lambda windows: with_missing(name, formula, windows) if np.isnan(windows.max()) else formula(windows)


def _matrix(windows: np.ndarray, name: str, callback: ProgressCallback) -> np.ndarray:
    callback(Progress(_STAGE, 0.0))
    n, length = windows.shape
    between = metric(name)(windows)
    matrix = np.empty((n, n), matrix_dtype(n))

    def fill(strip: slice) -> None:
        with np.errstate(over="ignore", invalid="ignore"):
            for some, others in lower_tiles(strip):
                matrix[some, others] = between(Tile(some, others, matrix[some] if matrix.dtype == float else None))
                mirror(matrix, some.start, some.stop, others.start, min(others.stop, some.start))

    work = n * n * max(length, 10) // 2
    strips = lower_strips(n, max(1, min(work // BLOCK_WORK, 2 * threads()), work // _STRIP_WORK))
    # Top first, so that tiles are mirrored into memory that is already mapped.
    each_block(fill, strips, _STAGE, callback)
    if np.isnan(windows.max()):  # matrix products round differently on the two sides of the diagonal
        matrix = np.minimum(matrix, matrix.T)
        np.fill_diagonal(matrix, 0)
    elif not 1e-15 < max(windows.max(), -windows.min()) < 1e15:
        # One row in double precision shows distances that single precision has rounded to 0.
        most = np.maximum(largest(matrix, callback), distances_from_first(windows, name).max())
        require_in_range(most, matrix.dtype, name, n)
    return matrix


def distances_from_first(windows: np.ndarray, name: str) -> np.ndarray:
    """A plain distance from the first window to every window, itself included."""
    with np.errstate(over="ignore", invalid="ignore"):
        row = metric(name)(windows)(Tile(np.array([0]), np.arange(len(windows))[None]))[0]
    require_in_range(row.max(), row.dtype, name, len(row))
    return row


def require_in_range(most: float, dtype: np.dtype, name: str, n: int) -> None:
    """Refuses distances whose largest, `most`, would overflow `dtype` or lose its digits in it."""
    limits = np.finfo(dtype)
    least = float(limits.tiny / limits.eps) if dtype == np.float32 else 0.0
    if most != 0 and not least <= most <= float(limits.max):
        size, limit = ("small", least) if most < 1 else ("large", limits.max)
        raise InputError(
            f"The {DISTANCES[name].title} distances of these {n:,} windows are too {size} to store "
            f"(the limit is {limit:.0e}). Normalise the values, with zscore say.",
            "normalise",
        )


def _with_part(blend: np.ndarray | None, part: np.ndarray, weight: float, callback: ProgressCallback) -> np.ndarray:
    """Adds `weight * part / part.max()` to the blend in place, or starts a blend with it."""
    total = np.zeros(part.shape, part.dtype) if blend is None else blend
    most = largest(part, callback)

    def add(rows: slice) -> None:
        share = part[rows] / most
        share *= weight
        total[rows] += share

    if most:
        each_block(add, row_blocks(len(part), part.shape[1], BLOCK_WORK // 2), "Blending distances", callback)
    return total
