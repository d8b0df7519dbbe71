"""What passes between the program and the child process that runs umap-learn."""

from typing import Literal, NamedTuple

import numpy as np

Status = Literal["idle", "starting", "compiling", "ready"]


class UmapJob(NamedTuple):
    neighbours: np.ndarray
    """Each window's own index, then those of its nearest others."""
    distances: np.ndarray
    landmarks: np.ndarray
    """Rough coordinates, used only to place the pieces of a graph that has many."""
    start: np.ndarray | None
    """None asks for the spectral start."""
    dims: int
    min_dist: float
    seed: int


class UmapLayout(NamedTuple):
    points: np.ndarray
    edges: np.ndarray
    """The graph's edges, once each, as two rows of indices."""
    strengths: np.ndarray
    curve: tuple[float, float]
    """The a and b of the map's similarity 1 / (1 + a e^2b)."""
    components: int


class UmapRequest(NamedTuple):
    number: int
    job: UmapJob | None
    """None withdraws the request of this number."""


class Report(NamedTuple):
    status: Status
    number: int | None = None
    """The request being worked on."""
    done: float | None = None


class Answer(NamedTuple):
    number: int | None
    """None if umap-learn could not be started at all."""
    outcome: UmapLayout | str
    """The map, or what went wrong."""
