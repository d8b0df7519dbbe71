"""t-SNE's optimiser: Nesterov's momentum, with a step for each point and one for the size of the whole map."""

import math

import numpy as np

from djia_tui.geometry.kernels import kernel
from djia_tui.geometry.maps.repulsion import ONE, ZERO, exact_repulsion

_RATE = 0.65
"""Just under 2/3, where the stiffest springs would start to oscillate."""
_SLACK = 0.03
"""Added to each point's stiffness, as a share of the usual one, so that a point with no near links does not leap."""
_LONGEST_STEP = 5.0
_LEAST_SPREAD = 0.1


@kernel(fastmath=True)
def settle(
    state: np.ndarray, first: np.ndarray, second: np.ndarray, p: np.ndarray, schedule: np.ndarray, work: np.ndarray
) -> float:
    """Takes a step for each (exaggeration, momentum, growth) row. Returns the KL before the last step."""
    axes, velocity, push, pull, stiffness = state[0], state[1], work[0], work[1], work[2, 0]
    dims, n = axes.shape
    loss, flat = 0.0, work.reshape(-1)
    for step in range(len(schedule)):
        exaggeration, momentum, growth = schedule[step, 0], schedule[step, 1], schedule[step, 2]
        for place in range(len(flat)):
            flat[place] = 0
        closeness = exact_repulsion(axes, push)
        x, y, z, solid = axes[0], axes[1], axes[-1], dims == 3
        last = step == len(schedule) - 1
        for link in range(len(p)):
            i, j = first[link], second[link]
            dx, dy, dz = x[i] - x[j], y[i] - y[j], z[i] - z[j] if solid else ZERO
            remoteness = ONE + dx * dx + dy * dy + dz * dz
            spring = p[link] / remoteness
            stiffness[i] += spring
            stiffness[j] += spring
            pull[0, i] += spring * dx
            pull[0, j] -= spring * dx
            pull[1, i] += spring * dy
            pull[1, j] -= spring * dy
            if solid:
                pull[2, i] += spring * dz
                pull[2, j] -= spring * dz
            if last:
                loss += 2 * p[link] * math.log(p[link] * remoteness * closeness)
        outward = 0.0
        for axis in range(dims):
            for i in range(n):
                force = push[axis, i] / closeness - exaggeration * pull[axis, i]
                outward += force * axes[axis, i]
                move = _RATE * force / (exaggeration * stiffness[i] + _SLACK / n)
                move = _LONGEST_STEP if move > _LONGEST_STEP else -_LONGEST_STEP if move < -_LONGEST_STEP else move
                velocity[axis, i] = momentum * velocity[axis, i] + move
                axes[axis, i] += momentum * velocity[axis, i] + move
        for axis in range(dims):
            centre = square = 0.0
            for i in range(n):
                centre += axes[axis, i] / n
                square += axes[axis, i] * np.float64(axes[axis, i]) / n
            spread = math.sqrt(abs(square - centre * centre)) + 1e-9
            factor = 1 + growth * outward if spread >= _LEAST_SPREAD else _LEAST_SPREAD / spread
            for i in range(n):
                axes[axis, i] = (axes[axis, i] - centre) * factor
    return loss
