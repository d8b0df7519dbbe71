"""The formulas of the plain distances.

Each takes the windows, prepares them once, and returns a function from a `Tile` of pairs to their distances.
"""

import math
from functools import reduce

import numpy as np

from djia_tui.distances.kernels import compounded_gaps, gaps, relative_gaps, squared_gaps, squared_relative_gaps
from djia_tui.distances.matrices import unit_scale
from djia_tui.distances.tiles import Pairwise, Tile
from djia_tui.series.correlation import ranks

_FLAT = 1e-13
"""A window counts as flat if its range is below this share of its largest absolute value."""
_SAFE_SIZES = (1e-30, 1e100)
"""Values between these sizes can be squared and summed without underflow or overflow."""


def arccosine(windows: np.ndarray) -> Pairwise:
    # The angle comes from the chord between unit vectors: arccos of a dot product loses half a small angle's digits.
    chords = _squared_chords(windows, _each_to_unit_size(windows))
    return lambda tile: 2 * np.arcsin(np.sqrt(np.minimum(chords(tile) / 4, 1)))


def canberra(windows: np.ndarray) -> Pairwise:
    return relative_gaps(_without_zeros(windows))


def correlation(windows: np.ndarray) -> Pairwise:
    centred = _each_to_unit_size(windows)
    centred -= centred.mean(axis=1, keepdims=True)
    centred[np.ptp(centred, axis=1) <= _FLAT] = 0
    chords = _squared_chords(windows, centred)
    return lambda tile: np.sqrt(chords(tile) / 2)


def dice(windows: np.ndarray) -> Pairwise:
    sized, _ = _safely_sized(windows)
    return _as_shares(squared_gaps(sized), np.square(sized).sum(axis=1))


def divergence(windows: np.ndarray) -> Pairwise:
    totals = squared_relative_gaps(_without_zeros(windows))
    return lambda tile: 2 * totals(tile)


def euclidean(windows: np.ndarray) -> Pairwise:
    sized, scale = _safely_sized(windows)
    totals = squared_gaps(sized)

    def distances(tile: Tile) -> np.ndarray:
        squares = totals(tile)
        roots = np.sqrt(squares, out=squares)
        return roots if scale == 1 else roots / scale

    return distances


def jaccard(windows: np.ndarray) -> Pairwise:
    dices = dice(windows)

    def distances(tile: Tile) -> np.ndarray:
        share = dices(tile)
        return 2 * share / (1 + share)

    return distances


def lorentzian(windows: np.ndarray) -> Pairwise:
    # Σ log(1 + gap) = log Π (1 + gap). Logarithms are slow, so take one for each run that is too short to overflow.
    run = max(1, int(700 / (1 + math.log1p(np.abs(windows).max()))))
    products = [compounded_gaps(windows[:, start : start + run]) for start in range(0, windows.shape[1], run)]
    return lambda tile: reduce(np.add, (np.log1p(product(tile)) for product in products))


def manhattan(windows: np.ndarray) -> Pairwise:
    return gaps(windows)


def rank(windows: np.ndarray) -> Pairwise:
    return correlation(ranks(windows))


def sorensen(windows: np.ndarray) -> Pairwise:
    sized, _ = _safely_sized(windows)
    return _as_shares(gaps(sized), np.abs(sized).sum(axis=1))


def _safely_sized(windows: np.ndarray) -> tuple[np.ndarray, float]:
    """Rescales the windows if their squares would overflow or underflow. Returns them and the factor used."""
    size = max(windows.max(), -windows.min())
    if _SAFE_SIZES[0] < size < _SAFE_SIZES[1]:
        return windows, 1.0
    scale = unit_scale(size / _SAFE_SIZES[1] if size > 1 else size)
    return windows * scale, scale


def _without_zeros(windows: np.ndarray) -> np.ndarray:
    """Rescales the windows and replaces zeros by a tiny number, for distances that add up ratios.

    A term of 0/0 then comes out as 0, and the product of any two elements stays in range.
    """
    sized = windows * unit_scale(max(windows.max(), -windows.min())) * 2.0**500
    sized[np.abs(sized) < 2.0**-510] = 2.0**-510
    return sized


def _each_to_unit_size(windows: np.ndarray) -> np.ndarray:
    """Divides each window by its largest absolute value."""
    sizes = np.maximum(windows.max(axis=1), -windows.min(axis=1))[:, None]
    return windows / np.where(sizes > 0, sizes, 1)


def _as_shares(totals: Pairwise, sizes: np.ndarray) -> Pairwise:
    """Divides each pair's total by the sum of its two windows' sizes. 0/0 gives 0."""
    sizes = np.where(sizes > 0, sizes, np.finfo(float).smallest_subnormal)
    return lambda tile: totals(tile) / (sizes[tile.some, None] + sizes[tile.others])


def _squared_chords(windows: np.ndarray, vectors: np.ndarray) -> Pairwise:
    """Squared distances between the windows' `vectors`, which are scaled to length 1 in place: 2 − 2 cos(angle).

    A zero vector has no direction. It counts as at right angles to all others, except those of identical windows.
    """
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    is_zero = lengths == 0
    vectors /= np.where(is_zero, 1, lengths)[:, None]
    totals = squared_gaps(vectors)
    if not is_zero.any():
        return totals
    kinds = np.full(len(windows), -1)
    kinds[is_zero] = np.unique(windows[is_zero], axis=0, return_inverse=True)[1]
    return lambda tile: np.where(kinds[tile.some, None] == kinds[tile.others], totals(tile), 2.0)
