"""t-SNE's optimiser: Nesterov's momentum, with a step size for each point and a step for the size of the whole map.

Plain gradient descent spends most of its steps letting the map swell. Moving its size directly needs far fewer.
"""

import math
from typing import NamedTuple

import numpy as np

from djia_tui.embedding.tsne.affinities import Links
from djia_tui.embedding.tsne.barnes_hut import Groups, grouped_repulsion
from djia_tui.embedding.tsne.repulsion import ONE, ZERO, exact_repulsion
from djia_tui.runtime.jit import kernel

STEPS_PER_LOSS = 10
_RATE = 0.65
"""Just under 2/3, where the stiffest links would start to oscillate."""
_SLACK = 0.2
"""Stands in for the stiffness of the push, as a share of the most that a typical point's links can have."""
LONGEST_STEP = 0.5
"""Under the width of the Student-t kernel, so that a close encounter cannot fling a point away."""
_GROWTH = 0.7
_FASTEST_GROWTH = 0.1
_LEAST_SPREAD = 0.1
"""Exaggeration can shrink an axis without end. Holding it at this size keeps its shape within float32."""


class Motion(NamedTuple):
    """The optimiser's state. Coordinates are float32, one row an axis."""

    axes: np.ndarray
    velocity: np.ndarray
    push: np.ndarray
    pull: np.ndarray
    stiffness: np.ndarray


def at_rest(points: np.ndarray) -> Motion:
    axes, velocity, push, pull = np.zeros((4, *points.T.shape), np.float32)
    axes[:] = points.T
    return Motion(axes, velocity, push, pull, np.zeros(len(points), np.float32))


def schedule(steps: int, exaggeration: float) -> np.ndarray:
    """Each step's exaggeration, momentum and growth. Easing the exaggeration off tangles less than dropping it."""
    done = np.arange(steps) / steps
    strength = exaggeration ** np.interp(done, [0.1, 0.55], [1, 0])
    momentum = np.interp(done, [0.55, 0.9, 1], [0.99, 0.985, 0.7])
    return np.stack([strength, momentum, _GROWTH * (done > 0.3)], axis=1)


@kernel(fastmath=True)
def settle(
    motion: Motion, links: Links, groups: Groups | None, plan: np.ndarray, first: int, last: int, losses: np.ndarray
) -> None:
    """Takes some of a schedule's steps, noting the links' KL before every tenth. With no `groups`, it is exact."""
    for step in range(first, last):
        if groups is None:
            closeness = exact_repulsion(motion.axes, motion.push)
        else:
            closeness = grouped_repulsion(motion.axes, motion.push, groups)
        measured = step % STEPS_PER_LOSS == 0
        surprise = _attract(motion, links, measured)
        if measured:
            losses[step // STEPS_PER_LOSS] = surprise + math.log(closeness)
        outward = _move(motion, closeness, plan[step, 0], plan[step, 1])
        _resize(motion.axes, 1 + _within(plan[step, 2] * outward, _FASTEST_GROWTH))


@kernel(inline="always")
def _attract(motion: Motion, links: Links, measured: bool) -> float:
    """Adds up each point's Σ p w (yᵢ − yⱼ) and Σ p w. Returns Σ p ln(p / w) if it is to be `measured`."""
    axes, _, _, pull, stiffness = motion
    first, second, p = links
    solid, surprise = len(axes) == 3, 0.0
    for link in range(len(p)):
        i, j = first[link], second[link]
        dx, dy, dz = axes[0, i] - axes[0, j], axes[1, i] - axes[1, j], axes[2, i] - axes[2, j] if solid else ZERO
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
        if measured:
            surprise += 2 * p[link] * math.log(p[link] * remoteness)
    return surprise


@kernel(inline="always")
def _move(motion: Motion, closeness: float, exaggeration: float, momentum: float) -> float:
    """Moves each point by its force over its stiffness, and clears both. Returns the force on the map's size."""
    axes, velocity, push, pull, stiffness = motion
    dims, n = axes.shape
    outward = 0.0
    for axis in range(dims):
        for i in range(n):
            force = push[axis, i] / closeness - exaggeration * pull[axis, i]
            outward += force * axes[axis, i]
            move = _within(_RATE * force / (exaggeration * stiffness[i] + _SLACK / n), LONGEST_STEP)
            velocity[axis, i] = momentum * velocity[axis, i] + move
            axes[axis, i] += momentum * velocity[axis, i] + move
            push[axis, i] = pull[axis, i] = 0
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
def _within(value: float, limit: float) -> float:
    return limit if value > limit else -limit if value < -limit else value
