"""Cells grouped by shape: their text with every digit made 0.

A million dates or prices have a few dozen shapes, so each cell is checked by checking its shape once.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import pandas as pd

_ZEROED = bytes.maketrans(b"123456789", b"000000000")


@lru_cache(maxsize=1 << 14)
def shape_of(text: str) -> str:
    return text.encode().translate(_ZEROED).decode()


def distinct(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A code for each cell and the text of each code, in order of appearance."""
    # pandas hashes whole numbers far faster than bytes, so the cells are told apart eight bytes at a time.
    count = -(-cells.itemsize // 8)
    codes = np.zeros(len(cells), int)
    for piece in cells.astype(f"S{8 * count}").view(np.uint64).reshape(-1, count).T:
        if (piece != piece[:1]).any():
            own, seen = pd.factorize(piece, size_hint=1000)
            codes = pd.factorize(codes * len(seen) + own, size_hint=1000)[0] if codes.any() else own
    examples = np.empty(codes.max(initial=-1) + 1, int)
    examples[codes] = np.arange(len(cells))
    return codes, cells[examples]


def members(codes: np.ndarray) -> list[np.ndarray]:
    """The positions of each code."""
    counts = np.bincount(codes)
    order = np.argsort(codes.astype(np.min_scalar_type(len(counts))), kind="stable")  # short ones sort by radix
    return np.split(order, np.cumsum(counts)[:-1])


def by_shape(cells: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """Each shape with the positions of its cells, in order of appearance."""
    codes, shapes = distinct(np.frombuffer(cells.tobytes().translate(_ZEROED), cells.dtype))
    return zip((shape.decode(errors="replace") for shape in shapes), members(codes), strict=False)


def part(cells: np.ndarray, shape: str, begin: int, end: int | None = None) -> np.ndarray:
    """Of UTF-8 cells of one shape, the bytes between two of the shape's characters."""
    first, last = len(shape[:begin].encode()), len(shape[:end].encode())
    return cells.getfield(np.dtype(f"S{last - first}"), first) if last > first else np.zeros(len(cells), "S1")
