"""Choosing a query's matches, and measuring what followed them."""

import numpy as np

from djia_tui.errors import InputError
from djia_tui.series.calendar import Grid
from djia_tui.series.dates import shown
from djia_tui.series.summary import change_between


def best_apart(distances: np.ndarray, edges: np.ndarray, window: int, count: int) -> list[int]:
    """The nearest start, then the nearest that overlaps none before it in its series, and so on.

    `edges` has where each series' distances begin and end. The earlier wins a tie.
    """
    needed = min(len(distances), count * (2 * window - 1)) - 1  # as each match rules out fewer than 2 windows of starts
    near = np.flatnonzero(distances <= np.partition(distances, needed)[needed])
    free = np.ones(len(distances), bool)
    best: list[int] = []
    for first in near[np.argsort(distances[near], kind="stable")[: needed + 1]].tolist():
        if len(best) == count:
            break
        if free[first]:
            best.append(first)
            after = np.searchsorted(edges, first, "right")
            free[max(edges[after - 1], first - window + 1) : min(edges[after], first + window)] = False
    return best


def what_followed(grid: Grid, first: int, count: int, horizon: int) -> tuple[np.ndarray, np.ndarray]:
    """The change and the volatility over the horizon after each of `count` rows."""
    if not count:
        return np.empty(0), np.empty(0)
    with np.errstate(all="ignore"):
        changes = change_between(grid, rows := first + np.arange(count), rows + horizon)
    if not np.isfinite(changes).all():
        place = shown(grid.dates[rows[np.isfinite(changes).argmin()]])
        raise InputError(f"The change after {place} is too large to store. Check the values there.")
    return changes, moving_deviations(grid.annual_moves[first + 1 : first + count + horizon], horizon)


def moving_deviations(moves: np.ndarray, length: int) -> np.ndarray:
    """The standard deviation of each `length` moves in a row; NaN unless two of them are known."""
    with np.errstate(all="ignore"):
        seen = np.isfinite(moves)
        moves = np.where(seen, moves, 0)
        moves /= (size := np.abs(moves).max() or 1)
        counts = moving_sums(seen, length)
        squares = moving_sums(moves**2, length) - moving_sums(moves, length) ** 2 / counts
        return np.where(counts > 1, size * np.sqrt(squares.clip(0) / (counts - 1)), np.nan)


def moving_sums(values: np.ndarray, length: int) -> np.ndarray:
    """Each is the end of one block plus the start of the next (van Herk), so a huge value spoils no sum without it."""
    blocks = np.append(values, np.zeros(length - len(values) % length)).reshape(-1, length)
    sums = blocks[:-1, ::-1].cumsum(axis=1)[:, ::-1]
    sums[:, 1:] += blocks[1:, :-1].cumsum(axis=1)
    return sums.ravel()[: len(values) - length + 1]
