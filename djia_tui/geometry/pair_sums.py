"""Kernels that add up a term over the elements of two windows, for a whole tile of pairs at once."""

from collections.abc import Callable

import numpy as np
from numba.extending import register_jitable

from djia_tui.geometry.kernels import kernel

Step = Callable[[float, float, float], float]
"""Takes the total so far and one element of each window; gives the new total."""
Tile = Callable[[slice, slice], np.ndarray]
"""Gives a new array of the values between one run of windows and another."""

_LEAST = 5e-324  # as a floor under a divisor, it changes nothing but 0/0
_POLE = 1e-8


def over_pairs(step: Step) -> Callable[[np.ndarray], Tile]:
    """Turns a step into a function of the windows that gives its totals, tile by tile."""
    name = step.__name__
    step = register_jitable(fastmath={"contract"}, error_model="numpy")(step)
    # Numba's cache knows a closure by its pickle, which finds the step by name.
    step.__qualname__ = f"{name}.step"

    def fill(elements: np.ndarray, top: int, left: int, totals: np.ndarray) -> None:
        # The inner loops run across windows, so they vectorise with no sum reordered: d(u, v) is exactly d(v, u).
        length, right = len(elements), left + totals.shape[1]
        for i in range(len(totals)):
            total, u = totals[i], elements[:, top + i]
            for k in range(0, length - 3, 4):
                u0, u1, u2, u3 = u[k], u[k + 1], u[k + 2], u[k + 3]
                v0, v1 = elements[k, left:right], elements[k + 1, left:right]
                v2, v3 = elements[k + 2, left:right], elements[k + 3, left:right]
                for j in range(len(total)):
                    total[j] = step(step(step(step(total[j], u0, v0[j]), u1, v1[j]), u2, v2[j]), u3, v3[j])
            for k in range(length - length % 4, length):
                u0, v0 = u[k], elements[k, left:right]
                for j in range(len(total)):
                    total[j] = step(total[j], u0, v0[j])

    fill.__qualname__ = name  # a cache file of its own
    compiled = kernel()(fill)

    def between(windows: np.ndarray) -> Tile:
        elements = np.array(windows.T, order="C")

        def tile(some: slice, others: slice) -> np.ndarray:
            totals = np.zeros((some.stop - some.start, others.stop - others.start))
            compiled(elements, some.start, others.start, totals)
            return totals

        return tile

    between.step = step  # type: ignore[attr-defined]
    return between


@over_pairs
def gaps(total: float, u: float, v: float) -> float:
    return total + abs(u - v)


@over_pairs
def squared_gaps(total: float, u: float, v: float) -> float:
    return total + (u - v) * (u - v)


@over_pairs
def relative_gaps(total: float, u: float, v: float) -> float:
    return total + abs(u - v) / (abs(v) + max(abs(u), _LEAST))


@over_pairs
def squared_relative_gaps(total: float, u: float, v: float) -> float:
    ratio = (u - v) / max(abs(u + v), _POLE * (abs(u) + abs(v)), _LEAST)
    return total + ratio * ratio


@over_pairs
def compounded_gaps(total: float, u: float, v: float) -> float:
    """Π (1 + |u − v|) − 1, without losing the digits of small gaps."""
    return total + abs(u - v) * (1 + total)
