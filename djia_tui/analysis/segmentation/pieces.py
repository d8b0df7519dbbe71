"""Changes of level and of trend: the flat or straight pieces that are worth their cost."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from djia_tui.series.change_points import USUAL_MOST, piecewise_fits
from djia_tui.series.cycles import cycle_of
from djia_tui.series.detrending import wanders

_SLOW_SHARE = 0.3
"""The share of the variance that a moving mean over a twentieth of the rows must keep."""
_SLOW_ROWS = 1000
"""Past this many rows noise averages out better, so the share falls, to a third at the least."""
_MOST_STEPS = 26
_NEGLIGIBLE = 0.03
"""This share of the variance is added to each fit's error, so that a smooth curve is not cut ever finer."""
_LEAST_COST = 0.02
"""Of a parameter, in log error. Schwarz's cost vanishes in long series, whose rows are far from independent."""
_EXACT = 1e-9


class Pieces(NamedTuple):
    edges: list[int]
    """Each piece's first row, and the row after the last."""
    sloped: bool


def pieces_of(values: np.ndarray, shortest: int = 5) -> Pieces:
    """One piece, unless slow movement other than a cycle holds much of the variance. `values` are z-scores."""
    rows, whole = len(values), Pieces([0, len(values)], False)
    shortest, length = max(shortest, rows // 250), max(2, rows // 20)
    if rows < 2 * shortest or not _moves_slowly(values, length):
        return whole
    if cycle := cycle_of(values):
        shortest = max(shortest, round(cycle))
        if not _moves_slowly(values, round(cycle * np.ceil(length / cycle))):
            return whole
    cost = max(2 * np.log(rows) / rows, _LEAST_COST)
    fits = [
        (error / rows, Pieces(edges.tolist(), sloped))
        for sloped, most in ((False, _MOST_STEPS), (True, USUAL_MOST))
        for error, edges in piecewise_fits(values, min(most, max(2, rows // shortest - 1)), shortest, sloped)
        if np.isfinite(error)
    ]
    if exact := [pieces for error, pieces in fits if error < _EXACT]:
        return min(exact, key=_parameters)
    _, best = min(fits, key=lambda fit: np.log(fit[0] + _NEGLIGIBLE) + cost * _parameters(fit[1]))
    if len(best.edges) > 2 and not wanders(values):
        # It keeps returning to its line, so the swings may be those of sticky noise.
        simple = [pieces for _, pieces in fits if len(pieces.edges) <= 3]
        winner = min([best, *simple], key=lambda pieces: _schwarz_with_sticky_noise(values, pieces))
        best = winner if len(winner.edges) == 2 else best
    return fitted(values, len(best.edges) - 1, best.sloped, shortest)


def fitted(values: np.ndarray, count: int, sloped: bool, shortest: int = 2) -> Pieces:
    """The best `count` pieces, or as many as there is room for."""
    fits = piecewise_fits(values, max(1, min(count, len(values) // shortest)), shortest, sloped)
    return Pieces(next((edges.tolist() for error, edges in fits[::-1] if np.isfinite(error)), [0, len(values)]), sloped)


def is_step(values: np.ndarray, first: int, row: int, stop: int) -> bool:
    """Whether a step at `row` fits the rows around it better than a bend there does."""
    time = (np.arange(first, stop) - row) / (stop - first)

    def error(change: np.ndarray) -> float:
        terms = np.column_stack([np.ones(len(time)), time, change])
        return float(np.sum((values[first:stop] - terms @ np.linalg.lstsq(terms, values[first:stop])[0]) ** 2))

    return error(time >= 0) < error(time.clip(0))


def _parameters(pieces: Pieces) -> int:
    return (len(pieces.edges) - 1) * (3 if pieces.sloped else 2)


def _moves_slowly(values: np.ndarray, length: int) -> bool:
    totals = np.append(0, np.cumsum(values))
    kept = np.var((totals[length:] - totals[:-length]) / length)
    return bool(kept >= _SLOW_SHARE * np.clip(_SLOW_ROWS / len(values), 1 / 3, 1))


def _schwarz_with_sticky_noise(values: np.ndarray, pieces: Pieces) -> float:
    """Schwarz's criterion, where what the pieces leave is AR(1) noise."""
    parts = []
    for first, stop in pairwise(pieces.edges):
        part, time = values[first:stop] - values[first:stop].mean(), np.linspace(-1, 1, stop - first)
        parts.append(part - time * (time @ part) / (time @ time) if pieces.sloped else part)
    rest, rows = np.concatenate(parts), len(values)
    stickiness = max(0, rest[1:] @ rest[:-1] / (rest @ rest))
    return float(rows * np.log((rest @ rest) * (1 - stickiness**2)) + _parameters(pieces) * np.log(rows))
