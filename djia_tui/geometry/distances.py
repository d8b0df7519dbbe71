"""The registry of distances between windows, and the matrices that they fill."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pkgutil import resolve_name

import numpy as np
from numpy.typing import ArrayLike

from djia_tui.errors import InputError, require_one_of
from djia_tui.geometry.blocks import BLOCK_WORK, each_block, row_blocks
from djia_tui.geometry.matrices import largest, numbers
from djia_tui.progress import Progress, Watch, unwatched


@dataclass(frozen=True)
class Distance:
    """Its formula is the function of the same name in `formulas`, which loads on first use because it brings numba."""

    title: str
    help: str


DISTANCES = {
    "arccosine": Distance("Arccosine", "The angle between two windows, whatever their sizes."),
    "canberra": Distance("Canberra", "Adds up each day's gap as a share of that day's values. The paper's choice."),
    "dice": Distance("Dice", "Squared gaps as a share of the two windows' squared sizes."),
    "divergence": Distance("Divergence", "Squared relative gaps. It explodes where values are equal and opposite."),
    "euclidean": Distance("Euclidean", "The straight-line distance. Large gaps count most."),
    "jaccard": Distance("Jaccard", "Like Dice, with the same neighbours, but it spreads small distances out more."),
    "lorentzian": Distance("Lorentzian", "Adds up the logarithms of the gaps, so one large gap counts for little."),
    "manhattan": Distance("Manhattan", "Adds up each day's gap."),
    "sorensen": Distance("Sørensen", "The sum of the gaps as a share of the two windows' sizes."),
    "generalized": Distance("Generalized", "A weighted blend of nine distances, each scaled to at most 1."),
    "correlation": Distance("Correlation", "Small when two windows rise and fall together, whatever their levels."),
}
NINE = tuple(DISTANCES)[:9]
"""The parts of the generalized distance, in the order of its weights."""

_STAGE = "Distances"
_MOST_IN_DOUBLE = 5000
_TILE_ROWS, _TILE_COLUMNS = 128, 280  # it stays in cache, and transposing it is slow at a width of 2ⁿ


def matrix_dtype(n: int) -> np.dtype:
    return np.dtype(np.float64 if n <= _MOST_IN_DOUBLE else np.float32)


def distance_matrix(
    rows: ArrayLike, name: str = "canberra", weights: Iterable[float] | None = None, watch: Watch = unwatched
) -> np.ndarray:
    """The N×N distances between the rows of a 2-D array. `weights` serve the generalized distance only."""
    require_one_of("distance", name, DISTANCES)
    windows = _checked_windows(rows)
    if name == "generalized":
        return generalized(lambda part: _matrix(windows, part, watch), weights, watch)
    return _matrix(windows, name, watch)


def distances_from(query: ArrayLike, rows: ArrayLike, name: str, weights: Iterable[float] | None = None) -> np.ndarray:
    """The distances from one window to each of many. The generalized distance takes its maxima over these pairs."""
    require_one_of("distance", name, DISTANCES)
    windows, window = _checked_windows(rows), _checked_windows(numbers(query, "The query")[None])
    if window.shape[1] != windows.shape[1]:
        raise InputError(f"The query has {window.shape[1]} values and the rows have {windows.shape[1]}. Match them.")
    if name == "generalized":
        return generalized(lambda part: _row(window, windows, part)[None], weights)[0]
    return _row(window, windows, name)


def generalized(
    part: Callable[[str], np.ndarray], weights: Iterable[float] | None = None, watch: Watch = unwatched
) -> np.ndarray:
    """The weighted sum of the nine distances, each over its maximum. It holds one part at a time."""
    blend = None
    for name, weight in zip(NINE, scaled_weights(weights), strict=True):
        if weight:
            blend = _with_part(blend, part(name), weight, watch)
    assert blend is not None
    return blend


def scaled_weights(weights: Iterable[float] | None) -> tuple[float, ...]:
    """The generalized distance's weights, summing to 1; equal if none are given."""
    try:
        given = np.ones(len(NINE)) if weights is None else np.array(list(weights), float)
    except (TypeError, ValueError):
        given = np.empty(0)
    if given.shape != (len(NINE),):
        raise InputError(f"weights must be {len(NINE)} numbers, one each for {', '.join(NINE)}.", "weights")
    if not (np.isfinite(given).all() and given.min() >= 0 and given.any()):
        raise InputError("weights must be finite and not negative, with at least one above 0.", "weights")
    given /= given.max()
    return tuple((given / given.sum()).tolist())


def distance_notes(matrix: np.ndarray) -> list[str]:
    """Warnings about what a picture of these distances can show."""
    if len(matrix) > 1 and not any(row.any() for row in matrix):
        return ["Every distance is 0: by this distance the windows are all alike, so there is nothing to tell apart."]
    if outlier_ceiling(matrix) is None:
        return []
    return [
        "A few pairs dominate: their distances are over a thousand times the usual large ones. "
        "They rule the stresses, the MDS maps and the trees' heights; t-SNE and UMAP look only at near windows."
    ]


def outlier_ceiling(matrix: np.ndarray) -> float | None:
    """Where a few distances dwarf the rest, the size that nine in ten stay within. Judged from some 500 rows."""
    rows = matrix[:: -(-len(matrix) // 500)]
    sample = rows.ravel()[:: 1 + 2 * (rows.size // 100_000)] if rows.size < 300_000 else rows[:, :: len(matrix) // 200]
    sample = sample[sample > 0]
    if not sample.size:
        return None
    place = len(sample) * 9 // 10
    usual = float(np.partition(sample, place)[place])
    return usual if float(rows.max()) > 1000 * usual else None


def _checked_windows(rows: ArrayLike) -> np.ndarray:
    windows = numbers(rows, "The rows").astype(float, copy=False)
    if windows.ndim != 2 or not windows.size:
        raise InputError(f"The rows must be a 2-D array with one window in each row, not of shape {windows.shape}.")
    if not np.isfinite(windows).all():
        row = np.isfinite(windows).all(axis=1).argmin()
        raise InputError(f"Row {row} holds NaN or infinity. Remove it or fill it in.")
    return windows


def _formula(name: str) -> Callable[[np.ndarray], Callable[[slice, slice], np.ndarray]]:
    return resolve_name(f"{__package__}.formulas:{name}")


def _matrix(windows: np.ndarray, name: str, watch: Watch) -> np.ndarray:
    n, length = windows.shape
    watch(Progress(_STAGE, 0.0))
    between = _formula(name)(windows)
    matrix = np.empty((n, n), matrix_dtype(n))

    def fill(rows: slice) -> float:
        most = 0.0
        with np.errstate(over="ignore", invalid="ignore"):
            for top in range(rows.start, rows.stop, height):
                some = slice(top, min(top + height, rows.stop))
                for left in range(0, some.stop, _TILE_COLUMNS):
                    others = slice(left, min(left + _TILE_COLUMNS, some.stop))
                    tile = between(some, others)
                    matrix[some, others], matrix[others, some] = tile, tile.T
                    most = np.maximum(most, tile.max())
        return most

    # A strip is a low share of a small matrix, as its end is computed twice, and low where it would take long.
    height = max(1, min(_TILE_ROWS, n // 5, 64 * BLOCK_WORK // (n * length)))
    strips = -(-8 * BLOCK_WORK // (height * n * (length + 20)))
    blocks = row_blocks(n, 1, height * strips)
    _require_in_range(np.max(each_block(fill, blocks, _STAGE, watch)), matrix.dtype, name, n)
    return matrix


def _row(window: np.ndarray, windows: np.ndarray, name: str) -> np.ndarray:
    formula = _formula(name)

    def fill(rows: slice) -> np.ndarray:
        stack = np.concatenate([window, windows[rows]])
        with np.errstate(over="ignore", invalid="ignore"):
            return formula(stack)(slice(0, 1), slice(1, len(stack)))[0]

    row = np.concatenate([fill(rows) for rows in row_blocks(*windows.shape, work=2**15)])
    _require_in_range(row.max(), row.dtype, name, len(row))
    return row


def _require_in_range(most: float, dtype: np.dtype, name: str, n: int) -> None:
    limits = np.finfo(dtype)
    least = float(limits.tiny / limits.eps) if dtype == np.float32 else 0.0
    if most != 0 and not least <= most <= float(limits.max):
        raise InputError(
            f"The {DISTANCES[name].title} distances of these {n:,} windows are too {'small' if most < 1 else 'large'} "
            f"to store (the limits are {least:.0e} and {limits.max:.0e}). Normalise the values, with zscore say.",
            "normalise",
        )


def _with_part(blend: np.ndarray | None, part: np.ndarray, weight: float, watch: Watch) -> np.ndarray:
    total = np.zeros(part.shape, part.dtype) if blend is None else blend
    most = largest(part, watch)

    def add(rows: slice) -> None:
        share = part[rows] / most
        share *= weight
        total[rows] += share

    if most:
        each_block(add, row_blocks(*part.shape, work=BLOCK_WORK // 2), "Blending distances", watch)
    return total
