"""The pairs of windows that a metric is asked for at once."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

_TILE, _DIAGONAL_ROWS = 480, 68


class Tile(NamedTuple):
    """Each of `some` paired with each of `others`: two slices, or two index arrays.

    A 2-D `others` gives each of `some` its own row of partners.
    """

    some: slice | np.ndarray
    others: slice | np.ndarray
    rows: np.ndarray | None = None
    """Optionally, the rows `some` of a float64 matrix. The tile is then computed in place there, which saves a copy."""


Pairwise = Callable[[Tile], np.ndarray]
"""Gives a value for each pair in a tile."""


def lower_strips(rows: int, count: int) -> list[slice]:
    """At most `count` strips that hold equal parts of a square matrix's lower triangle."""
    edges = sorted({round(rows * (strip / count) ** 0.5) for strip in range(count + 1)})
    return [slice(*pair) for pair in pairwise(edges)]


def lower_tiles(strip: slice) -> Iterator[tuple[slice, slice]]:
    """The rows and columns of tiles that cover a strip up to the diagonal, and as little as possible beyond it."""
    for first in range(strip.start, strip.stop, _TILE):
        band = slice(first, min(first + _TILE, strip.stop))
        for left in range(0, first, _TILE):
            yield band, slice(left, min(left + _TILE, first))
        for top in range(first, band.stop, _DIAGONAL_ROWS):
            bottom = min(top + _DIAGONAL_ROWS, band.stop)
            yield slice(top, bottom), slice(first, bottom)
