"""What passes between the program and the child process that runs umap-learn."""

from typing import Literal, NamedTuple

import numpy as np

from djia_tui.errors import Problem

Status = Literal["idle", "starting", "compiling", "ready"]
MOST_SMALL = 5000
"""Above this many points the start is multilevel, and an epoch is long enough to share among cores."""


class UmapJob(NamedTuple):
    neighbours: np.ndarray
    """Each window's own index, then those of its nearest others."""
    distances: np.ndarray
    coordinates: np.ndarray
    """Where the points start."""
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


class Heartbeat(NamedTuple):
    status: Status
    number: int | None = None
    """The request being worked on."""
    done: float | None = None
    points: np.ndarray | None = None


class Answer(NamedTuple):
    number: int
    outcome: UmapLayout | Problem


class StartFailure(NamedTuple):
    cause: str
