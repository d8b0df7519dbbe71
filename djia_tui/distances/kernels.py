"""Kernels that add up a term over the elements of two windows, for a whole tile of pairs at once."""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
from numba.extending import register_jitable

from djia_tui.distances.matrices import read_only
from djia_tui.distances.tiles import Pairwise, Tile
from djia_tui.runtime.jit import kernel

Step = Callable[[float, float, float, float, float], float]
"""Takes the total so far, an element of each window (u, v) and the next of each (x, y); gives the new total."""

_GROUP = 10  # the elements that are held in registers together
_CHUNK = 30 * _GROUP  # the elements that are transposed together, and stay in the cache
_WORTH_A_COPY = 50_000_000  # bytes of windows, above which each tile transposes its own
_LINE = 8  # the float64 values in a cache line
_POLE = 1e-8  # keeps Divergence finite where two values are equal and opposite


class PairSum:
    """Compiles a `Step` into kernels. Called with the windows, it returns a `Pairwise` of the step's totals.

    A step is `additive` if it only adds a term to the total.
    """

    def __init__(self, step: Step, additive: bool = True) -> None:
        # Numba's cache key includes the pickle of `step`, and pickle must be able to find it by its qualified name.
        name, step.__qualname__ = step.__name__, f"{step.__name__}.step"
        self.step = step = register_jitable(fastmath={"contract"}, error_model="numpy")(step)

        def fill(
            elements: np.ndarray, place: tuple[int, ...], totals: np.ndarray, resume: bool, own: np.ndarray
        ) -> None:
            # The inner loop runs across windows, so it vectorises with no sum reordered: d(u, v) is exactly d(v, u).
            top, left, width, offset = place
            for start in range(0, len(elements), _GROUP):
                for i in range(len(totals)):
                    row = totals[i, offset : offset + width]
                    for k in range(_GROUP):
                        own[k] = elements[start + k, top + i]
                    for j in range(width):
                        total = row[j] if start or resume else 0.0
                        other = np.uint64(left + j)  # an unsigned index spares numba's test for a negative one
                        for k in range(0, _GROUP, 2):
                            v, y = elements[start + k, other], elements[start + k + 1, other]
                            total = step(total, own[k], v, own[k + 1], y)
                        row[j] = total

        def gather(windows: np.ndarray, some: np.ndarray, others: np.ndarray) -> np.ndarray:
            # The inner loop runs along one pair. Adding each term outside `step` lets the compiler vectorise the sum.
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

        def transposed(chosen: np.ndarray) -> Iterator[np.ndarray]:
            """The chosen windows as columns, a chunk of rows at a time. Rows of 1 pad a group, and add nothing."""
            for start in range(0, windows.shape[1], _CHUNK):
                length = min(_CHUNK, windows.shape[1] - start)
                elements = np.empty((length + -length % _GROUP, len(chosen)))
                elements[length:] = 1
                _transpose(windows, chosen, start, elements[:length])
                yield elements

        all_transposed = cache(lambda: list(transposed(np.arange(len(windows)))))

        def totals(tile: Tile) -> np.ndarray:
            if isinstance(tile.others, np.ndarray) and tile.others.ndim == 2:
                return self._gather(windows, read_only(tile.some), read_only(tile.others))
            some, others = (np.arange(side.start, side.stop) if isinstance(side, slice) else side for side in tile[:2])
            if isinstance(tile.some, slice) and windows.nbytes < _WORTH_A_COPY:
                chunks, top, left = iter(all_transposed()), int(some[0]), int(others[0])
            else:
                top, left = 0, 0 if some is others else len(some)
                chunks = transposed(np.concatenate([some[:left], others]))
            rows, offset = (np.empty((len(some), len(others))), 0) if tile.rows is None else (tile.rows, int(others[0]))
            for number, elements in enumerate(chunks):
                self._fill(elements, (top, left, len(others), offset), rows, number > 0, np.empty(_GROUP))
            return rows[:, offset : offset + len(others)]

        return totals


@kernel()
def _transpose(windows: np.ndarray, chosen: np.ndarray, start: int, elements: np.ndarray) -> None:
    length = len(elements)
    whole = len(chosen) - len(chosen) % _LINE
    for first in range(0, whole, _LINE):
        for k in range(length):
            for j in range(_LINE):
                place = np.uint64(first + j)
                elements[k, place] = windows[np.uint64(chosen[place]), np.uint64(start + k)]
    for j in range(whole, len(chosen)):
        for k in range(length):
            elements[k, j] = windows[chosen[j], start + k]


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
    """Canberra's terms, two over one denominator because division is slow. No element may be 0."""
    first, second = abs(u) + abs(v), abs(x) + abs(y)
    return total + (abs(u - v) * second + abs(x - y) * first) / (first * second)


@PairSum
def squared_relative_gaps(total: float, u: float, v: float, x: float, y: float) -> float:
    """Divergence's terms. No element may be 0."""
    first = (u - v) / max(abs(u + v), _POLE * (abs(u) + abs(v)))
    second = (x - y) / max(abs(x + y), _POLE * (abs(x) + abs(y)))
    return total + first * first + second * second


@partial(PairSum, additive=False)
def compounded_gaps(total: float, u: float, v: float, x: float, y: float) -> float:
    """Π (1 + |u − v|) − 1, without losing the digits of small gaps."""
    total += abs(u - v) * (1 + total)
    return total + abs(x - y) * (1 + total)
