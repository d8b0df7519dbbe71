"""Kernels that add up a term over the elements of two windows, for a whole tile of pairs at once."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from numba.extending import register_jitable

from djia_tui.distances.matrices import read_only
from djia_tui.distances.tiles import Pairwise, Tile
from djia_tui.runtime.jit import kernel

Step = Callable[[float, float, float, float, float], float]
"""Takes the total so far, an element of each window (u, v) and the next of each (x, y); gives the new total."""

_GROUP = 10  # the elements that are held in registers together
_LINE = 8
_POLE = 1e-8


class PairSum:
    """Turns a step into a function of the windows that gives its totals, tile by tile."""

    def __init__(self, step: Step, additive: bool = True) -> None:
        # Numba's cache knows `fill` by its name and the pickle of `step`, which must be found by name too.
        name, step.__qualname__ = step.__name__, f"{step.__name__}.step"
        self.step = step = register_jitable(fastmath={"contract"}, error_model="numpy")(step)

        def fill(
            elements: np.ndarray, top: int, left: int, width: int, totals: np.ndarray, offset: int, own: np.ndarray
        ) -> None:
            # The inner loop runs across windows, so it vectorises with no sum reordered: d(u, v) is exactly d(v, u).
            for start in range(0, len(elements), _GROUP):
                for i in range(len(totals)):
                    row = totals[i, offset : offset + width]
                    for k in range(_GROUP):
                        own[k] = elements[start + k, top + i]
                    for j in range(width):
                        total, other = row[j] if start else 0.0, np.uint64(left + j)  # unsigned never wraps round
                        for k in range(0, _GROUP, 2):
                            v, y = elements[start + k, other], elements[start + k + 1, other]
                            total = step(total, own[k], v, own[k + 1], y)
                        row[j] = total

        def gather(windows: np.ndarray, some: np.ndarray, others: np.ndarray) -> np.ndarray:
            # The inner loop runs along one pair, so an additive step starts from 0 to leave its sum free to vectorise.
            totals, half = np.empty(others.shape), np.uint64(windows.shape[1] // 2)
            for place in range(len(some)):
                for partner in range(others.shape[1]):
                    u, v, total = windows[some[place]], windows[others[place, partner]], 0.0
                    for k in range(half):
                        term = step(0.0 if additive else total, u[k], v[k], u[k + half], v[k + half])
                        total = total + term if additive else term
                    totals[place, partner] = step(total, u[-1], v[-1], 1.0, 1.0) if len(u) % 2 else total
            return totals

        fill.__qualname__, gather.__qualname__ = name, f"{name}_gathered"
        self._fill, self._gather = kernel()(fill), kernel(fastmath={"reassoc", "contract"})(gather)

    def __call__(self, windows: np.ndarray) -> Pairwise:
        windows = read_only(windows)
        all_elements = cache(lambda: _by_element(windows, np.arange(len(windows))))

        def totals(tile: Tile) -> np.ndarray:
            some, others, rows = tile
            if isinstance(some, slice) and isinstance(others, slice):
                elements, top, left = all_elements(), some.start, others.start
                height, width = some.stop - top, others.stop - left
            else:
                assert isinstance(some, np.ndarray) and isinstance(others, np.ndarray)
                if others.ndim == 2:
                    return self._gather(windows, read_only(some), read_only(others))
                top, left, height, width = 0, len(some) * (some is not others), len(some), len(others)
                elements = _by_element(windows, np.concatenate([some[:left], others]))
            rows, offset = (np.empty((height, width)), 0) if rows is None else (rows, left)
            self._fill(elements, top, left, width, rows, offset, np.empty(_GROUP))
            return rows[:, offset : offset + width]

        return totals


@kernel()
def _by_element(windows: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Some windows transposed, and padded to whole groups with equal elements, which add nothing."""
    length = windows.shape[1]
    elements = np.empty((length + -length % _GROUP, len(chosen)))
    for first in range(0, len(chosen), _LINE):
        for k in range(len(elements)):
            for j in range(first, min(first + _LINE, len(chosen))):
                elements[k, j] = windows[np.uint64(chosen[j]), k] if k < length else 1.0
    return elements


@kernel()
def mirror(matrix: np.ndarray, top: int, bottom: int, left: int, right: int) -> None:
    """Copies a tile across the diagonal, a cache line's worth of columns at a time."""
    whole = right - (right - left) % _LINE if left < right else right
    for j in range(left, whole, _LINE):
        for i in range(top, bottom):
            for k in range(_LINE):
                matrix[np.uint64(j + k), np.uint64(i)] = matrix[np.uint64(i), np.uint64(j + k)]
    for j in range(whole, right):
        for i in range(top, bottom):
            matrix[np.uint64(j), np.uint64(i)] = matrix[np.uint64(i), np.uint64(j)]


@PairSum
def gaps(total: float, u: float, v: float, x: float, y: float) -> float:
    return total + (abs(u - v) + abs(x - y))


@PairSum
def squared_gaps(total: float, u: float, v: float, x: float, y: float) -> float:
    return total + (u - v) * (u - v) + (x - y) * (x - y)


@PairSum
def relative_gaps(total: float, u: float, v: float, x: float, y: float) -> float:
    """Over a common denominator, as division is the slow part. No element may be 0."""
    first, second = abs(u) + abs(v), abs(x) + abs(y)
    return total + (abs(u - v) * second + abs(x - y) * first) / (first * second)


@PairSum
def squared_relative_gaps(total: float, u: float, v: float, x: float, y: float) -> float:
    """No element may be 0."""
    first = (u - v) / max(abs(u + v), _POLE * (abs(u) + abs(v)))
    second = (x - y) / max(abs(x + y), _POLE * (abs(x) + abs(y)))
    return total + first * first + second * second


@partial(PairSum, additive=False)
def compounded_gaps(total: float, u: float, v: float, x: float, y: float) -> float:
    """Π (1 + |u − v|) − 1, without losing the digits of small gaps."""
    total += abs(u - v) * (1 + total)
    return total + abs(x - y) * (1 + total)
