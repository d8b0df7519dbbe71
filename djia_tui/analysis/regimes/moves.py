"""What the model sees, and when it is fitted. Both are worked out for a row from it and earlier ones alone."""

from collections.abc import Iterator

import numpy as np

from djia_tui.series.gaps import breaks_in
from djia_tui.series.series import Kind, Series

WARM_UP = 250
"""The moves in the first fit, and the fewest rows between fits."""
PEGGED = 10
"""After this many rows with no change, a row is calm, and says nothing about the model."""
LEAVE_BELOW = 0.2
"""A label holds until its probability falls below this."""
UNLABELLED = -1
"""The label of a row in the warm-up."""
AHEAD = 20
"""The rows of the volatility that is foretold, and of the recent one."""
COVERAGE = 0.8
"""The share of outcomes that a forecast's range should hold."""
_GROWTH = 8  # the history grows by one part in this between fits
_RECENT_MOVES = 20
_RANGE = 1e12  # of moves about the first, which keeps the densities within floating point


def squared_moves(series: Series) -> np.ndarray:
    """In units of the first move. NaN until that, across a gap, and under a peg."""
    sizes = np.append(np.nan, np.abs(_moves(series.values, series.kind)))
    sizes[1:][breaks_in(series.dates)] = np.nan
    moved, still = np.flatnonzero(sizes > 0), np.flatnonzero(sizes == 0)
    if not len(moved):
        return np.full(len(sizes), np.nan)
    # No change means less than one tick. As 0, it would take a state to itself.
    still = still[still > moved[0]]
    latest, which = np.unique(np.searchsorted(moved, still) - 1, return_inverse=True)
    recent = sizes[moved[(latest[:, None] - np.arange(_RECENT_MOVES)).clip(0)]]
    sizes[still] = np.median(recent, axis=1)[which] / 2
    sizes[: moved[0]] = sizes[rows_unchanged(series.values) >= PEGGED] = np.nan
    with np.errstate(over="ignore"):
        return np.clip(sizes / sizes[moved[0]], 1 / _RANGE, _RANGE) ** 2


def unit_of_moves(series: Series) -> float:
    """The size of the first move, as a log return or in the series' own units. NaN if it never moves."""
    sizes = np.abs(_moves(series.values, series.kind))
    moved = sizes[(sizes > 0) & ~breaks_in(series.dates)]
    return float(moved[0]) * (2 if series.kind is Kind.LEVELS else 1) if len(moved) else np.nan


def trailing_mean(squares: np.ndarray, rows: int) -> np.ndarray:
    """Of those observed among each row and the ones before it; NaN where fewer than half are."""
    seen, box = ~np.isnan(squares), np.ones(rows)
    totals, counts = (np.convolve(each, box)[: len(squares)] for each in (np.where(seen, squares, 0), seen))
    return totals / np.where(2 * counts >= rows, counts, np.nan)


def rows_unchanged(values: np.ndarray) -> np.ndarray:
    """For each row, how many rows ago the value last changed."""
    rows = np.arange(len(values))
    return rows - np.maximum.accumulate(rows * np.append(True, values[1:] != values[:-1]))


def refits(squares: np.ndarray) -> Iterator[tuple[int, int]]:
    """Each fit's last row, and the next one's. They grow apart, so that all the fits together take linear time."""
    seen = np.flatnonzero(~np.isnan(squares))
    row = int(seen[WARM_UP - 1]) if len(seen) >= WARM_UP else len(squares)
    while row < len(squares):
        yield row, (following := row + max(WARM_UP, row // _GROWTH))
        row = following


def _moves(values: np.ndarray, kind: Kind) -> np.ndarray:
    """Log returns, or half the differences of levels. A price at 0 or below moves by a share of its mean size."""
    before, after = values[:-1] / 2, values[1:] / 2  # halved, so that no sum overflows
    if kind is Kind.LEVELS:
        return after - before
    with np.errstate(all="ignore"):
        moves = np.diff(np.log(values))
    dips = np.flatnonzero(~np.isfinite(moves))
    moves[dips] = (after[dips] - before[dips]) / np.maximum(abs(after[dips]) + abs(before[dips]), 1e-300) * 2
    return moves
