"""L-BFGS with a scale for each coordinate, one step at a time.

SciPy's cannot be scaled or stepped, spends longer on each step than a small map's gradient takes, and calls a BLAS
whose threads compete with the kernels.
"""

from collections.abc import Callable, Iterator

import numpy as np

from djia_tui.runtime.jit import kernel

_MEMORY = 10
_MOST_RETREATS = 20


def descend(
    objective: Callable[[np.ndarray], tuple[float, np.ndarray]], start: np.ndarray, reach: np.ndarray
) -> Iterator[tuple[np.ndarray, float]]:
    """Yields the start and ever better positions with their values, until no step helps.

    `reach` is each coordinate's move per unit of gradient on a first, safe step: the inverse of its curvature.
    """
    position = start
    value, gradient = objective(position)
    moves, changes = np.zeros((2, _MEMORY, len(start)))
    remembered = 0
    while True:
        yield position, value
        move = -gradient
        slope = _turn(move, gradient, moves, changes, remembered, reach, np.empty((2, _MEMORY)))
        for _ in range(_MOST_RETREATS):
            if not value + slope < value:  # any gain would be lost in rounding
                return
            new_value, new_gradient = objective(position + move)
            if new_value < value + 1e-4 * slope:
                break
            shrink = max(0.1, slope / (2 * (slope - (new_value - value))))  # to the lowest point of a parabola
            move, slope = move * shrink, slope * shrink
        else:
            return
        change = new_gradient - gradient
        if (move * change).sum() > 0:
            moves[remembered % _MEMORY], changes[remembered % _MEMORY] = move, change
            remembered += 1
        else:  # the surface curves downwards here, which the memory cannot describe
            remembered = 0
        position, value, gradient = position + move, new_value, new_gradient


@kernel(fastmath={"reassoc", "contract"})
def _turn(
    move: np.ndarray,
    gradient: np.ndarray,
    moves: np.ndarray,
    changes: np.ndarray,
    remembered: int,
    reach: np.ndarray,
    scratch: np.ndarray,
) -> float:
    """Multiplies `move` by the remembered inverse curvature (the two-loop recursion), and gives its slope."""
    count, size, stretch = min(remembered, _MEMORY), len(move), 1.0
    curvatures, amounts = scratch[0], scratch[1]
    for age in range(count):
        slot = (remembered - 1 - age) % _MEMORY
        curvature = along = steepness = 0.0
        for j in range(size):
            curvature += moves[slot, j] * changes[slot, j]
            along += moves[slot, j] * move[j]
            steepness += changes[slot, j] * changes[slot, j] * reach[j]
        amount = along / curvature
        curvatures[age], amounts[age] = curvature, amount
        if age == 0:
            stretch = curvature / steepness
        for j in range(size):
            move[j] -= amount * changes[slot, j]
    for j in range(size):
        move[j] *= stretch * reach[j]
    for age in range(count - 1, -1, -1):
        slot = (remembered - 1 - age) % _MEMORY
        along = 0.0
        for j in range(size):
            along += changes[slot, j] * move[j]
        amount = amounts[age] - along / curvatures[age]
        for j in range(size):
            move[j] += amount * moves[slot, j]
    slope = 0.0
    for j in range(size):
        slope += move[j] * gradient[j]
    return slope
