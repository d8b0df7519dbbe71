"""L-BFGS (Liu and Nocedal, 1989) with a diagonal preconditioner and a backtracking Armijo line search."""

from collections.abc import Callable, Iterator

import numpy as np

from djia_tui.runtime.jit import kernel

_HISTORY = 10
_MOST_BACKTRACKS = 20


def lbfgs(
    objective: Callable[[np.ndarray], tuple[float, np.ndarray]], start: np.ndarray, step_scale: np.ndarray
) -> Iterator[tuple[np.ndarray, float]]:
    """Yields the start and ever better positions with their values, until no step helps.

    `step_scale` is the preconditioner: the inverse of an estimate of the Hessian's diagonal.
    """
    position = start
    value, gradient = objective(position)
    moves, changes = np.zeros((2, _HISTORY, len(start)))
    stored = 0
    while True:
        yield position, value
        move = -gradient
        slope = _two_loop(move, gradient, moves, changes, stored, step_scale, np.empty((2, _HISTORY)))
        for _ in range(_MOST_BACKTRACKS):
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
            moves[stored % _HISTORY], changes[stored % _HISTORY] = move, change
            stored += 1
        else:  # negative curvature, which the history cannot describe
            stored = 0
        position, value, gradient = position + move, new_value, new_gradient


@kernel(fastmath={"reassoc", "contract"})
def _two_loop(
    move: np.ndarray,
    gradient: np.ndarray,
    moves: np.ndarray,
    changes: np.ndarray,
    stored: int,
    step_scale: np.ndarray,
    scratch: np.ndarray,
) -> float:
    """Nocedal's two-loop recursion: multiplies `move` by the inverse Hessian's estimate. Gives the slope along it."""
    count, size, gamma = min(stored, _HISTORY), len(move), 1.0
    curvatures, alphas = scratch[0], scratch[1]
    for age in range(count):
        slot = (stored - 1 - age) % _HISTORY
        curvature = along = steepness = 0.0
        for j in range(size):
            curvature += moves[slot, j] * changes[slot, j]
            along += moves[slot, j] * move[j]
            steepness += changes[slot, j] * changes[slot, j] * step_scale[j]
        alpha = along / curvature
        curvatures[age], alphas[age] = curvature, alpha
        if age == 0:
            gamma = curvature / steepness
        for j in range(size):
            move[j] -= alpha * changes[slot, j]
    for j in range(size):
        move[j] *= gamma * step_scale[j]
    for age in range(count - 1, -1, -1):
        slot = (stored - 1 - age) % _HISTORY
        along = 0.0
        for j in range(size):
            along += changes[slot, j] * move[j]
        alpha = alphas[age] - along / curvatures[age]
        for j in range(size):
            move[j] += alpha * moves[slot, j]
    slope = 0.0
    for j in range(size):
        slope += move[j] * gradient[j]
    return slope
