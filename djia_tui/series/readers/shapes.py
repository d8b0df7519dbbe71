"""Cells grouped by shape: their text with every digit made 0.

A million dates or prices have a few dozen shapes. Each shape is understood once, and its rows' digits are then
read off by position, so that checking every cell strictly costs about as much as not checking.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

_ZEROED = bytes.maketrans(b"123456789", b"000000000")
_BLOCK = 1 << 13  # rows that stay in the processor's cache


@lru_cache(maxsize=1 << 14)
def shape_of(text: str) -> str:
    return text.encode().translate(_ZEROED).decode()


@dataclass(frozen=True)
class ShapeGroup:
    shape: str
    """Stripped of surrounding spaces."""
    rows: np.ndarray
    digits: np.ndarray
    """The digits' values: one row for each 0 in the shape, one column for each of `rows`."""

    @property
    def where(self) -> np.ndarray | slice:
        """`rows`, as a slice where they are unbroken, which is much quicker to assign to."""
        unbroken = self.rows[-1] - self.rows[0] == len(self.rows) - 1
        return slice(self.rows[0], self.rows[-1] + 1) if unbroken else self.rows

    def integers(self, span: slice) -> np.ndarray:
        digits = self.digits[span]
        total: np.ndarray = np.zeros(len(self.rows), np.int32 if len(digits) < 10 else np.int64)
        for digit in digits:
            total *= 10
            total += digit
        return total


def digit_span(shape: str, begin: int, end: int) -> slice:
    """Which of a shape's digits lie between two of its characters."""
    return slice(shape.count("0", 0, begin), shape.count("0", 0, end))


def distinct(cells: np.ndarray) -> tuple[np.ndarray, list[bytes]]:
    """A code for each cell and the text of each code, in order of appearance. Quick where cells come in runs."""
    starts = _run_starts(_characters(cells))
    return _coded(starts, cells if len(starts) == len(cells) else cells[starts], len(cells))


def run_starts(cells: np.ndarray) -> np.ndarray:
    return _run_starts(_characters(cells))


def groups(cells: np.ndarray) -> Iterator[ShapeGroup]:
    if not len(cells):
        return
    characters, starts, firsts = _characters(cells), [], []
    for begin in range(0, len(cells), _BLOCK):
        block = characters[begin : begin + _BLOCK]
        digits = block - np.uint8(ord("0"))
        zeroed = block - digits * (digits < 10).view(np.uint8)
        starts.append(begin + (own := _run_starts(zeroed)))
        firsts.append(zeroed[own].view(cells.dtype)[:, 0])
    codes, shapes = _coded(np.concatenate(starts), np.concatenate(firsts), len(cells))
    members = [np.arange(len(cells), dtype=np.int32)]
    if len(shapes) > 1:
        members = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    for shape, rows in zip(shapes, members, strict=True):
        positions = [position for position, character in enumerate(shape) if character == ord("0")]
        digits = np.empty((len(positions), len(rows)), np.uint8)
        for begin in range(0, len(rows), _BLOCK):
            block = characters.take(rows[begin : begin + _BLOCK], axis=0)
            digits[:, begin : begin + _BLOCK] = block.T[positions] - np.uint8(ord("0"))
        yield ShapeGroup(shape.decode(errors="replace").strip(), rows, digits)


def _characters(cells: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(cells).view(np.uint8).reshape(len(cells), cells.itemsize)


def _words(characters: np.ndarray) -> np.ndarray:
    """Up to eight bytes at a time."""
    return characters.view(f"u{math.gcd(characters.shape[1], 8)}")


def _run_starts(characters: np.ndarray) -> np.ndarray:
    """The rows that differ from the one before."""
    words = _words(characters)
    changed = np.zeros(len(words), bool)
    changed[:1] = True
    for differs in (words[1:] != words[:-1]).T:
        changed[1:] |= differs
    return np.flatnonzero(changed)


def _coded(starts: np.ndarray, firsts: np.ndarray, length: int) -> tuple[np.ndarray, list[bytes]]:
    """Factorises word by word, which spares making a Python object of each cell."""
    leading, *others = _words(_characters(firsts)).T
    codes, seen = pd.factorize(leading, size_hint=1024)
    for word in filter(np.any, others):
        own, kinds = pd.factorize(word, size_hint=1024)
        codes, seen = pd.factorize(codes * len(kinds) + own, size_hint=1024)
    examples = np.empty(len(seen), np.int32)
    examples[codes] = np.arange(len(codes), dtype=np.int32)
    codes = codes.astype(np.min_scalar_type(len(seen)))
    return codes if len(codes) == length else np.repeat(codes, np.diff(starts, append=length)), firsts[
        examples
    ].tolist()
