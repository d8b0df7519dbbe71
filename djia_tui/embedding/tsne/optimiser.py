"""t-SNE's optimiser: Nesterov's momentum, with a step size for each point and a step for the size of the whole map.

Plain gradient descent spends most of its steps letting the map swell. Moving its size directly needs far fewer.
"""

import math
from typing import NamedTuple

import numpy as np

from djia_tui.embedding.tsne.affinities import Edges
from djia_tui.embedding.tsne.barnes_hut import Cells, barnes_hut_repulsion
from djia_tui.embedding.tsne.gradient import add_attraction, exact_repulsion
from djia_tui.runtime.jit import kernel

STEPS_PER_LOSS = 10
_RATE = 0.65
"""Just under 2/3, where the stiffest edges would start to oscillate."""
_SLACK = 0.2
"""Added to each point's stiffness, as a share of 1 / N, for the repulsion's curvature."""
LONGEST_STEP = 0.5
"""Under the width of the Student-t kernel, so that a close encounter cannot fling a point away."""
_GROWTH = 0.7
_FASTEST_GROWTH = 0.1
_LEAST_SPREAD = 0.1
"""Exaggeration can shrink an axis without end. Holding it at this size keeps its shape within float32."""


class OptimiserState(NamedTuple):
    """The optimiser's state. Coordinates are float32, one row an axis."""

    axes: np.ndarray
    velocity: np.ndarray
    repulsion: np.ndarray
    attraction: np.ndarray
    stiffness: np.ndarray


def initial_state(points: np.ndarray) -> OptimiserState:
    axes, velocity, repulsion, attraction = np.zeros((4, *points.T.shape), np.float32)
    axes[:] = points.T
    return OptimiserState(axes, velocity, repulsion, attraction, np.zeros(len(points), np.float32))


def schedule(steps: int, exaggeration: float) -> np.ndarray:
    """Each step's exaggeration, momentum and growth. Easing the exaggeration off tangles less than dropping it."""
    done = np.arange(steps) / steps
    strength = exaggeration ** np.interp(done, [0.1, 0.55], [1, 0])
    momentum = np.interp(done, [0.55, 0.9, 1], [0.99, 0.985, 0.7])
    return np.stack([strength, momentum, _GROWTH * (done > 0.3)], axis=1)


@kernel(fastmath=True)
def descend(
    state: OptimiserState,
    edges: Edges,
    cells: Cells | None,
    plan: np.ndarray,
    first: int,
    last: int,
    losses: np.ndarray,
) -> None:
    """Takes some of a schedule's steps, noting the edges' KL before every tenth. With no `cells`, it is exact."""
    for step in range(first, last):
        if cells is None:
            z_sum = exact_repulsion(state.axes, state.repulsion)
        else:
            z_sum = barnes_hut_repulsion(state.axes, state.repulsion, cells)
        measured = step % STEPS_PER_LOSS == 0
        divergence = add_attraction(state.axes, edges, state.attraction, state.stiffness, measured)
        if measured:
            losses[step // STEPS_PER_LOSS] = divergence + math.log(z_sum)
        outward = _move(state, z_sum, plan[step, 0], plan[step, 1])
        _resize(state.axes, 1 + _clipped(plan[step, 2] * outward, _FASTEST_GROWTH))


@kernel(inline="always")
def _move(state: OptimiserState, z_sum: float, exaggeration: float, momentum: float) -> float:
    """Moves each point by its force over its stiffness, and clears both. Returns the force on the map's size."""
    axes, velocity, repulsion, attraction, stiffness = state
    dims, n = axes.shape
    outward = 0.0
    for axis in range(dims):
        for i in range(n):
            force = repulsion[axis, i] / z_sum - exaggeration * attraction[axis, i]
            outward += force * axes[axis, i]
            move = _clipped(_RATE * force / (exaggeration * stiffness[i] + _SLACK / n), LONGEST_STEP)
            velocity[axis, i] = momentum * velocity[axis, i] + move
            axes[axis, i] += momentum * velocity[axis, i] + move
            repulsion[axis, i] = attraction[axis, i] = 0
    for i in range(n):
        stiffness[i] = 0
    return outward


@kernel(inline="always")
def _resize(axes: np.ndarray, factor: float) -> None:
    dims, n = axes.shape
    for axis in range(dims):
        centre = variance = 0.0
        for i in range(n):
            centre += axes[axis, i] / n
        for i in range(n):
            variance += (axes[axis, i] - centre) * (axes[axis, i] - centre) / n
        spread = math.sqrt(variance)
        stretch = _LEAST_SPREAD / spread if 0 < spread < _LEAST_SPREAD else factor
        for i in range(n):
            axes[axis, i] = (axes[axis, i] - centre) * stretch


@kernel(inline="always")
def _clipped(value: float, limit: float) -> float:
    return limit if value > limit else -limit if value < -limit else value
