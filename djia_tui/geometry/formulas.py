"""The distances' formulas. Each takes the windows, prepares what it needs once, and gives distances tile by tile."""

import math

import numpy as np

from djia_tui.geometry.matrices import unit_scale
from djia_tui.geometry.pair_sums import (
    Tile,
    compounded_gaps,
    gaps,
    relative_gaps,
    squared_gaps,
    squared_relative_gaps,
)

_FLAT = 1e-13
"""A window whose range is a smaller share of its level than this is flat but for rounding."""
_SAFE_SIZES = (1e-30, 1e100)


def arccosine(windows: np.ndarray) -> Tile:
    # From the chord, because the arccosine of a dot product loses half the digits of a small angle.
    chords = _squared_chords(windows, _each_to_unit_size(windows))
    return lambda some, others: 2 * np.arcsin(np.sqrt(np.minimum(chords(some, others) / 4, 1)))


def canberra(windows: np.ndarray) -> Tile:
    return relative_gaps(_without_zeros(windows))


def correlation(windows: np.ndarray) -> Tile:
    sized = _each_to_unit_size(windows)
    centred = sized - sized.mean(axis=1, keepdims=True)
    centred[np.ptp(sized, axis=1) <= _FLAT] = 0
    chords = _squared_chords(windows, centred)
    return lambda some, others: np.sqrt(chords(some, others) / 2)


def dice(windows: np.ndarray) -> Tile:
    sized, _ = _safely_sized(windows)
    return _as_shares(squared_gaps(sized), np.square(sized).sum(axis=1))


def divergence(windows: np.ndarray) -> Tile:
    totals = squared_relative_gaps(_without_zeros(windows))
    return lambda some, others: 2 * totals(some, others)


def euclidean(windows: np.ndarray) -> Tile:
    sized, scale = _safely_sized(windows)
    totals = squared_gaps(sized)

    def tile(some: slice, others: slice) -> np.ndarray:
        squares = totals(some, others)
        roots = np.sqrt(squares, out=squares)
        return roots if scale == 1 else roots / scale

    return tile


def jaccard(windows: np.ndarray) -> Tile:
    dices = dice(windows)

    def tile(some: slice, others: slice) -> np.ndarray:
        share = dices(some, others)
        return 2 * share / (1 + share)

    return tile


def lorentzian(windows: np.ndarray) -> Tile:
    # One logarithm serves as many elements as can be multiplied without overflow.
    run = max(1, int(700 / (1 + math.log1p(np.abs(windows).max()))))
    products = [compounded_gaps(windows[:, start : start + run]) for start in range(0, windows.shape[1], run)]
    return lambda some, others: np.add.reduce([np.log1p(product(some, others)) for product in products])


def manhattan(windows: np.ndarray) -> Tile:
    return gaps(windows)


def sorensen(windows: np.ndarray) -> Tile:
    sized, _ = _safely_sized(windows)
    return _as_shares(gaps(sized), np.abs(sized).sum(axis=1))


def _safely_sized(windows: np.ndarray) -> tuple[np.ndarray, float]:
    """The windows at a size whose squares neither overflow nor vanish, and the factor that took them there."""
    size = max(windows.max(), -windows.min())
    if _SAFE_SIZES[0] < size < _SAFE_SIZES[1]:
        return windows, 1.0
    scale = unit_scale(size / _SAFE_SIZES[1] if size > 1 else size)
    return windows * scale, scale


def _without_zeros(windows: np.ndarray) -> np.ndarray:
    """For terms that are ratios within a column: 0/0 comes out as 0, and a product of two elements stays in range."""
    sized = np.ldexp(windows, 500 - np.frexp(np.abs(windows).max(axis=0))[1])
    return np.where(np.abs(sized) < 2.0**-510, 2.0**-510, sized)


def _each_to_unit_size(windows: np.ndarray) -> np.ndarray:
    sizes = np.abs(windows).max(axis=1, keepdims=True)
    return windows / np.where(sizes > 0, sizes, 1)


def _as_shares(totals: Tile, sizes: np.ndarray) -> Tile:
    """Each total over the sum of its two windows' sizes, with 0/0 as 0."""
    sizes = np.where(sizes > 0, sizes, np.finfo(float).smallest_subnormal)
    return lambda some, others: totals(some, others) / (sizes[some, None] + sizes[others])


def _squared_chords(windows: np.ndarray, vectors: np.ndarray) -> Tile:
    """2 − 2 cos between the vectors. A zero vector is at a right angle to any window but its own equal."""
    lengths = np.linalg.norm(vectors, axis=1)
    aimless = lengths == 0
    totals = squared_gaps(vectors / np.where(aimless, 1, lengths)[:, None])
    if not aimless.any():
        return totals
    kinds = np.full(len(windows), -1)
    kinds[aimless] = np.unique(windows[aimless], axis=0, return_inverse=True)[1]
    return lambda some, others: np.where(kinds[some, None] == kinds[others], totals(some, others), 2.0)
