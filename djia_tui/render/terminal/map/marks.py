"""Points as characters: the more of them share a panel, the finer the marks."""

from enum import Enum, auto
from functools import cache

import numpy as np

from djia_tui.render.colouring import Colouring
from djia_tui.render.terminal.parts.canvas import BRAILLE, DOT_BITS, Canvas
from djia_tui.render.terminal.parts.legend import glyphs
from djia_tui.render.theme import BOLD, Theme, behind


class Grain(Enum):
    DISCS = auto()
    QUADRANTS = auto()
    BRAILLE = auto()
    DENSITY = auto()
    """Two pixels a cell, stronger where more points lie."""


QUADRANTS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
"""By the bits of the upper left, upper right, lower left and lower right."""
FEW_NAMES, MOST_DISCS = 60, 150


def grain_for(points: int, cells: int, named: bool = False) -> Grain:
    """Picks the marks from counts alone, so they hold still as a map moves. A few named points always get discs."""
    crowding = points / max(1, cells)
    if (named and points <= FEW_NAMES) or (points <= MOST_DISCS and crowding <= 0.05):
        return Grain.DISCS
    return Grain.QUADRANTS if crowding <= 0.45 else Grain.BRAILLE if crowding <= 3.2 else Grain.DENSITY


def draw_marks(
    canvas: Canvas,
    dots: np.ndarray,
    codes: np.ndarray,
    colouring: Colouring,
    grain: Grain,
    theme: Theme,
    nearness: np.ndarray | None = None,
) -> None:
    """`dots` is 2×N, in whole braille dots inside the canvas. Points whose code is `colouring.count` are faint."""
    x, y = dots
    if grain is Grain.DENSITY and theme.colours == 256 and not theme.ascii:
        _draw_density(canvas, (y >> 1) * canvas.width + x // 2, codes, colouring, theme)
        return
    cells = (y >> 2) * canvas.width + (x >> 1)
    cell, counts, code = _tally(cells, codes, colouring, canvas.characters.size)
    styles = colouring.styles(theme)[code]
    if not theme.colours:
        marks = _ordinals(glyphs(colouring))[code]
        styles[counts > np.median(counts)] |= BOLD
    elif theme.ascii or grain is Grain.DISCS:
        marks = _ordinals("oO#" if theme.ascii else "●██")[np.digitize(counts / np.quantile(counts, 0.2), [1.5, 3.5])]
    else:
        rows = 2 if grain is Grain.QUADRANTS else 4
        lit = np.zeros((canvas.characters.size, 2 * rows), bool)
        lit[cells, (y & 3) * rows // 4 * 2 + (x & 1)] = True
        bits = _filled(rows)[np.packbits(lit[cell], axis=1, bitorder="little")[:, 0], np.minimum(counts, 2 * rows)]
        marks = _ordinals(QUADRANTS)[bits] if rows == 2 else _braille()[bits]
        if grain is not Grain.QUADRANTS:
            styles |= BOLD
    if nearness is not None:
        depth = 1 - np.bincount(cells, nearness)[cell] / counts
        styles = np.where(code < colouring.count, theme.receded(styles, np.round(3 * depth) / 3), styles)
    canvas.characters.reshape(-1)[cell], canvas.styles.reshape(-1)[cell] = marks, styles


def _tally(places: np.ndarray, codes: np.ndarray, colouring: Colouring, size: int) -> tuple[np.ndarray, ...]:
    """The occupied places, with each one's number of points and commonest colour. Any colour outvotes faint."""
    counts = np.bincount(places, minlength=size)
    used, choices = np.flatnonzero(counts), colouring.count + 1
    rank = np.cumsum(counts > 0) - 1
    votes = np.bincount(rank[places] * choices + codes, minlength=len(used) * choices).reshape(-1, choices)[:, -2::-1]
    return used, counts[used], np.where(votes.any(1), choices - 2 - votes.argmax(1), colouring.count)


def _draw_density(canvas: Canvas, pixels: np.ndarray, codes: np.ndarray, colouring: Colouring, theme: Theme) -> None:
    used, counts, code = _tally(pixels, codes, colouring, 2 * canvas.characters.size)
    weight = np.log1p(counts) / np.log1p(np.quantile(counts, 0.95))
    colours = np.zeros(2 * canvas.characters.size, np.int64)
    colours[used] = theme.receded(colouring.styles(theme)[code], 1.4 * np.round(5 * (1 - weight.clip(0, 1))) / 5)
    upper, lower = colours.reshape(canvas.height, 2, canvas.width).transpose(1, 0, 2)
    cases = [upper > 0, lower > 0]
    canvas.characters[:] = np.select(cases, list(_ordinals("▀▄")), canvas.characters)
    canvas.styles[:] = np.select(cases, [upper | behind(lower), lower], canvas.styles)


def _ordinals(characters: str) -> np.ndarray:
    return np.array([ord(character) for character in characters], np.uint32)


@cache
def _braille() -> np.ndarray:
    """The character for each set of a cell's eight places, numbered in reading order."""
    return BRAILLE + (np.arange(256)[:, None] >> np.arange(8) & 1) @ DOT_BITS.ravel()


@cache
def _filled(rows: int) -> np.ndarray:
    """A table of the dots to light in a cell, indexed by its occupied dots (as bits) and its number of points.

    Points that share a place spill into the nearest free ones of their cell, so a pile is heavier than one point.
    """
    count = 2 * rows
    row, column = np.divmod(np.arange(count), 2)
    apart = np.hypot((row[:, None] - row) * 4 / rows, column[:, None] - column)
    lit = np.arange(1 << count)[:, None] >> np.arange(count) & 1
    order = np.where(lit[:, :, None], apart, np.inf).min(1).argsort(1, kind="stable")
    return np.pad(np.cumsum(1 << order, axis=1), ((0, 0), (1, 0)))
