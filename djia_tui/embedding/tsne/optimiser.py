"""t-SNE's optimiser: Nesterov's momentum, with a step size for each point and a step for the size of the whole map.

Plain gradient descent spends most of its steps letting the map swell. Moving its size directly needs far fewer.
"""

import math
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import NamedTuple

import numpy as np

from djia_tui.embedding.tsne.affinities import Edges
from djia_tui.embedding.tsne.gradient import add_attraction, exact_repulsion
from djia_tui.runtime.blocks import threads
from djia_tui.runtime.jit import kernel
from djia_tui.runtime.progress import Progress, ProgressCallback
lazy from djia_tui.embedding.tsne.barnes_hut import barnes_hut_repulsion, cell_tree

STEPS_PER_LOSS = 10
_STEPS, _MORE_STEPS, _MANY_POINTS = 261, 401, 5000
_TERMS_PER_REPORT = 80_000_000
"""About 0.03 s of work between reports, so that waiting for the GIL after each one costs little."""
_REPORT_SECONDS = 0.03
_POINTS_PER_TASK, _MOST_TASKS = 8000, 64
"""The tasks depend on N alone, so that z is the same to the last bit on any number of cores."""
_RENUMBERINGS = (9, 49, 149)
"""After these steps the points are put in the tree's order, so that neighbours lie together in memory.

They are odd, so that the next step does not reuse a repulsion in the old order.
"""
_ATTRACTION_RULES = 1.2
"""Above this exaggeration the repulsion changes slowly, so one sum of it serves two steps."""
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
    """Coordinates are float32, one row an axis."""

    axes: np.ndarray
    velocity: np.ndarray
    repulsion: np.ndarray
    attraction: np.ndarray
    stiffness: np.ndarray
    """Each point's Σ p w: the curvature of its attraction."""
    columns: np.ndarray
    """Each window's column in the other arrays."""


def initial_state(points: np.ndarray) -> OptimiserState:
    axes, velocity, repulsion, attraction = np.zeros((4, *points.T.shape), np.float32)
    axes[:] = points.T
    return OptimiserState(
        axes, velocity, repulsion, attraction, np.zeros(len(points), np.float32), np.arange(len(points))
    )


def schedule(steps: int, exaggeration: float) -> np.ndarray:
    """Each step's exaggeration, momentum and growth, and whether it sums the repulsion afresh.

    Easing the exaggeration off tangles less than dropping it.
    """
    done = np.arange(steps) / steps
    strength = exaggeration ** np.interp(done, [0.1, 0.55], [1, 0])
    momentum = np.interp(done, [0.55, 0.9, 1], [0.99, 0.985, 0.7])
    fresh = (np.arange(steps) % 2 == 0) | (strength < _ATTRACTION_RULES)
    return np.stack([strength, momentum, np.where(done > 0.3, _GROWTH, 0.0), fresh], axis=1)


def optimise(
    start: np.ndarray, edges: Edges, exaggeration: float, exact: bool, callback: ProgressCallback
) -> tuple[np.ndarray, list[tuple[int, float]]]:
    """The final points, and the edges' KL divergence before every tenth step."""
    state, plan = initial_state(start), schedule(_MORE_STEPS if len(start) > _MANY_POINTS else _STEPS, exaggeration)
    measured = range(0, len(plan), STEPS_PER_LOSS)
    losses = np.empty(len(measured))

    def points() -> np.ndarray:
        return state.axes.T[state.columns].astype(float)

    def report(steps: int) -> None:
        callback(Progress("t-SNE", steps / len(plan), points))

    (_descend_exactly if exact else _descend_by_barnes_hut)(state, edges, plan, losses, report)
    return points(), list(zip(measured, losses.tolist(), strict=True))


def _descend_exactly(
    state: OptimiserState, edges: Edges, plan: np.ndarray, losses: np.ndarray, report: Callable[[int], None]
) -> None:
    """Runs on one core, many steps to a call, because a step takes less time than waking another thread."""
    terms = len(state.stiffness) ** 2 // 2 + 10 * len(edges.p)
    stride = min(math.ceil(_TERMS_PER_REPORT / terms), math.ceil(len(plan) / 3))
    for first in range(0, len(plan), stride):
        last = min(first + stride, len(plan))
        exact_steps(state, edges, plan, first, last, losses)
        report(last)


@kernel(fastmath=True)
def exact_steps(
    state: OptimiserState, edges: Edges, plan: np.ndarray, first: int, last: int, losses: np.ndarray
) -> None:
    z = 0.0
    for step in range(first, last):
        if plan[step, 3] or step == first:
            z = exact_repulsion(state.axes, state.repulsion)
        measured = step % STEPS_PER_LOSS == 0
        divergence = add_attraction(state.axes, edges, state.attraction, state.stiffness, measured)
        if measured:
            losses[step // STEPS_PER_LOSS] = divergence + math.log(z)
        _update(state, z, plan[step, 0], plan[step, 1], plan[step, 2])


def _descend_by_barnes_hut(
    state: OptimiserState, edges: Edges, plan: np.ndarray, losses: np.ndarray, report: Callable[[int], None]
) -> None:
    """On every core: the attraction is summed while the tree is built, and then the tree's blocks are shared out."""
    tasks = min(2 + len(state.stiffness) // _POINTS_PER_TASK, _MOST_TASKS)
    pool, reported = ThreadPoolExecutor(threads(), "t-SNE"), 0.0

    def results(futures: list[Future], step: int) -> list:
        while wait(futures, _REPORT_SECONDS).not_done:
            report(step)
        return [future.result() for future in futures]

    try:
        for step, (*settings, fresh) in enumerate(plan.tolist()):
            measured = step % STEPS_PER_LOSS == 0
            attraction = pool.submit(add_attraction, state.axes, edges, state.attraction, state.stiffness, measured)
            if fresh:
                tree = cell_tree(state.axes)
                shares = (tree.blocks[task::tasks] for task in range(tasks))
                parts = [pool.submit(barnes_hut_repulsion, tree, share, state.repulsion) for share in shares]
                z = sum(results(parts, step))
            (divergence,) = results([attraction], step)
            if measured:
                losses[step // STEPS_PER_LOSS] = divergence + math.log(z)
            _update(state, z, *settings)
            if step in _RENUMBERINGS:
                (edges,) = results([pool.submit(_renumbered, edges, _renumber(state, tree.order))], step)
            if time.monotonic() > reported + _REPORT_SECONDS or step + 1 == len(plan):
                report(step + 1)
                reported = time.monotonic()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _renumber(state: OptimiserState, order: np.ndarray) -> np.ndarray:
    """Puts the points in this order, between two steps. Returns each old column's new number."""
    numbers = np.empty(len(order), np.uint32)
    numbers[order] = np.arange(len(order))
    state.axes[:], state.velocity[:] = state.axes.take(order, axis=1), state.velocity.take(order, axis=1)
    state.columns[:] = numbers[state.columns]
    return numbers


def _renumbered(edges: Edges, numbers: np.ndarray) -> Edges:
    first = numbers[edges.first]
    # Sorting the ends with their places packed below them is several times as fast as a stable argsort.
    order = np.sort(first.astype(np.int64) << 32 | np.arange(len(first))).astype(np.uint32)
    return Edges(first[order], numbers[edges.second[order]], edges.p[order])


@kernel(inline="always", fastmath=True)
def _update(state: OptimiserState, z: float, exaggeration: float, momentum: float, growth: float) -> None:
    outward = _move(state, z, exaggeration, momentum)
    _resize(state.axes, 1 + _clipped(growth * outward, _FASTEST_GROWTH))


@kernel(inline="always")
def _move(state: OptimiserState, z: float, exaggeration: float, momentum: float) -> float:
    """Moves each point by its force over its stiffness, and clears the sums over edges. Returns the outward force."""
    axes, velocity, repulsion, attraction, stiffness, _ = state
    dims, n = axes.shape
    outward = 0.0
    for axis in range(dims):
        for i in range(n):
            force = repulsion[axis, i] / z - exaggeration * attraction[axis, i]
            outward += force * axes[axis, i]
            move = _clipped(_RATE * force / (exaggeration * stiffness[i] + _SLACK / n), LONGEST_STEP)
            velocity[axis, i] = momentum * velocity[axis, i] + move
            axes[axis, i] += momentum * velocity[axis, i] + move
            attraction[axis, i] = 0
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
