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


def distinct(cells: np.ndarray) -> tuple[np.ndarray, list[bytes]]:
    """A code for each cell and the text of each code, in order of appearance."""
    codes, texts = pd.factorize(cells.astype(object))
    return codes, texts.tolist()


def by_shape(cells: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """Each shape with the positions of its cells, in order of appearance."""
    codes, shapes = distinct(np.frombuffer(cells.tobytes().translate(_ZEROED), cells.dtype))
    members = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    return zip((shape.decode(errors="replace") for shape in shapes), members, strict=False)


def part(cells: np.ndarray, shape: str, begin: int, end: int | None = None) -> np.ndarray:
    """Of UTF-8 cells of one shape, the bytes between two of the shape's characters."""
    return np.strings.slice(cells, len(shape[:begin].encode()), len(shape[:end].encode()))
