"""Checking a distance matrix, and small helpers for reading one."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from djia_tui.errors import InputError
from djia_tui.runtime.blocks import BLOCK_WORK, each_block, row_blocks
from djia_tui.runtime.progress import ProgressCallback, no_callback

_TILE = 256
_ROUNDING = {"float32": 1e-5, "float64": 1e-9}


def numbers(values: ArrayLike, what: str) -> np.ndarray:
    """`values` as an array of float32 or float64, copied only if they are neither."""
    try:
        array = np.asarray(values)
        return array if array.dtype in (np.float32, np.float64) else array.astype(float, casting="same_kind")
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} must be an array of real numbers, with rows of equal length.") from error


def read_only(array: Any) -> np.ndarray:
    """A C-contiguous, read-only view. Numba compiles a kernel for each kind of array, so all inputs take this one."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


def checked(matrix: ArrayLike, callback: ProgressCallback = no_callback) -> np.ndarray:
    """A read-only view of a valid distance matrix, or InputError. Asymmetry from rounding is allowed."""
    square = numbers(matrix, "The distances")
    if square.ndim != 2 or square.shape[0] != square.shape[1] or not square.size:
        raise InputError(
            f"The distances must be a square matrix with at least one row, not of shape {square.shape}. "
            "distance_matrix makes one from rows."
        )
    square = read_only(square)
    blocks = row_blocks(len(square), 1, _TILE)
    ranges = np.array(each_block(lambda rows: _survey(square, rows), blocks, "Checking distances", callback))
    least, most, asymmetry = ranges[:, 0].min(), ranges[:, 1].max(), ranges[:, 2].max()
    if not np.isfinite([least, most]).all():
        raise InputError("The distances include NaN or infinity. Remove or fill the rows that they come from.")
    if least < 0:
        raise InputError(f"Distances cannot be negative, but one is {least:g}. Pass distances, not similarities.")
    if square.diagonal().any():
        raise InputError("Each row must be at distance 0 from itself. Set the matrix's diagonal to zero.")
    if asymmetry > _ROUNDING[square.dtype.name] * most:
        raise InputError("The distances are not symmetric. Average the matrix with its transpose.")
    return square


def _survey(square: np.ndarray, rows: slice) -> tuple[float, float, float]:
    """The least and largest entries of some rows, and their largest difference from the matching columns."""
    asymmetry = 0.0
    for start in range(rows.start, len(square), _TILE):
        columns = slice(start, start + _TILE)
        tile, mirror = square[rows, columns], square[columns, rows].T
        if (tile != mirror).any():
            with np.errstate(all="ignore"):
                asymmetry = max(asymmetry, float(np.abs(tile - mirror).max()))
    return square[rows].min(), square[rows].max(), asymmetry


def largest(matrix: np.ndarray, callback: ProgressCallback = no_callback) -> float:
    blocks = row_blocks(len(matrix), matrix.shape[1], 8 * BLOCK_WORK)
    return float(np.max(each_block(lambda rows: matrix[rows].max(), blocks, "Scaling distances", callback)))


def outlier_ceiling(matrix: np.ndarray, most: float) -> float:
    """The largest distance, `most`; or a sample's 90th percentile, if `most` is over 1,000 times that."""
    sample = matrix[sample_pairs(len(matrix), 5000)]
    sample = np.sort(sample[sample > 0])
    usual = float(sample[len(sample) * 9 // 10]) if len(sample) else most
    return usual if most > 1000 * usual else most


def unit_scale(size: float) -> float:
    """The power of two that brings `size` near 1, so that its square cannot overflow. Scaling by it is exact."""
    return math.ldexp(1.0, -max(math.frexp(size)[1], -1022))


def sample_pairs(n: int, most: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """All pairs i < j of n rows if there are at most `most`, else a seeded sample of that many, in row order."""
    pairs = n * (n - 1) // 2
    chosen = np.arange(pairs) if pairs <= most else np.sort(np.random.default_rng(seed).choice(pairs, most, False))
    rows = np.arange(n)
    firsts = rows * (2 * n - rows - 1) // 2
    i = np.searchsorted(firsts, chosen, side="right") - 1
    return i, chosen - firsts[i] + i + 1
