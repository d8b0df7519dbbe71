"""Cells grouped by shape: their text with every digit made 0.

A million dates or prices have a few dozen shapes. Each shape is understood once, and its rows' digits are then
read off by position, so that checking every cell strictly costs about as much as not checking.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

_ZEROED = bytes.maketrans(b"123456789", b"000000000")


def shape_of(text: str) -> str:
    return text.encode().translate(_ZEROED).decode()


@dataclass(frozen=True)
class Group:
    shape: str
    """Stripped of surrounding spaces."""
    rows: np.ndarray
    digits: np.ndarray
    """The ASCII digits: one row for each 0 in the shape, one column for each of `rows`."""

    def integers(self, span: slice) -> np.ndarray:
        total = np.zeros(len(self.rows), np.int64)
        for digit in self.digits[span]:
            total *= 10
            total += digit - ord("0")
        return total


def digit_span(shape: str, begin: int, end: int) -> slice:
    """Which of a shape's digits lie between two of its characters."""
    return slice(shape.count("0", 0, begin), shape.count("0", 0, end))


def distinct(cells: np.ndarray) -> tuple[np.ndarray, list[bytes]]:
    """A code for each cell and the text of each code, in order of appearance. Quick where cells come in runs."""
    starts = np.flatnonzero(np.append(True, cells[1:] != cells[:-1])[: len(cells)])
    codes, texts = pd.factorize(cells[starts].astype(object))
    return np.repeat(codes.astype(np.min_scalar_type(len(texts))), np.diff(starts, append=len(cells))), list(texts)


def groups(cells: np.ndarray) -> Iterator[Group]:
    raw = cells.tobytes()
    codes, shapes = distinct(np.frombuffer(raw.translate(_ZEROED), cells.dtype))
    characters = np.frombuffer(raw, np.uint8).reshape(len(cells), cells.itemsize)
    members = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes)))
    for shape, rows in zip(shapes, members, strict=False):
        positions = [position for position, character in enumerate(shape) if character == ord("0")]
        yield Group(shape.decode(errors="replace").strip(), rows, characters.take(rows, axis=0).T[positions])


def encoded(texts: list[str]) -> np.ndarray:
    return np.array([text.encode() for text in texts], "S")
