"""A map of a distance matrix, with measures that are computed when first asked for."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from djia_tui.distances.dense import as_distances
from djia_tui.distances.matrices import read_only
from djia_tui.distances.protocol import Distances
from djia_tui.embedding.alignment import oriented
from djia_tui.embedding.fit import Fit
from djia_tui.errors import InputError, require_one_of
from djia_tui.methods import MAPS
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback

NEIGHBOURS = 5
"""How many neighbours the measures judge."""
_STRESSES = ("stress", "normalised_stress", "sammon_stress")
_RANK_MEASURES = ("trustworthiness", "continuity")
_ANY_DIMS = ("classical", "mds", "sammon")


@dataclass(frozen=True)
class EmbeddingRecord:
    """All of a layout but its distance matrix, so that many can be kept."""

    fit: Fit
    known: dict[str, Any] = field(default_factory=dict)
    """What has been computed so far, shared by every layout made from this record."""

    @property
    def nbytes(self) -> int:
        """Its size once every measure is known."""
        return self.fit.points.nbytes + len(self.fit.points) * 8 * (NEIGHBOURS + 2) + 120 * len(self.fit.losses)


class Embedding:
    def __init__(self, distances: Distances | np.ndarray, record: EmbeddingRecord) -> None:
        self._distances = read_only(as_distances(distances).dense())
        self.record = record
        self.points = record.fit.points
        self.losses = tuple(record.fit.losses)
        self.notes = tuple(record.fit.notes)
        self.measure_names = (*_STRESSES, *record.fit.measures, *_RANK_MEASURES)
        self.nbytes = record.nbytes

    @property
    def quality(self) -> dict[str, float | None]:
        return {name: self.measure(name) for name in self.measure_names}

    def measure(self, name: str, callback: ProgressCallback = no_callback) -> float | None:
        """One measure, or None where it is undefined."""
        require_one_of("measure", name, self.measure_names)
        value = self._once(name, lambda: self._computed(name, callback))
        return float(value) if value is not None and math.isfinite(value) else None

    def neighbours(self, k: int = NEIGHBOURS, callback: ProgressCallback = no_callback) -> np.ndarray:
        """Each point's nearest others on the map, as N×min(k, N − 1) indices."""
        from djia_tui.embedding.quality import map_neighbours

        def find() -> np.ndarray:
            return read_only(map_neighbours(self.points, min(k, len(self.points) - 1), callback))

        return self._once("neighbours", find) if k == NEIGHBOURS else find()

    def pair_distances(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        return np.hypot.reduce(self.points[i] - self.points[j], axis=-1, initial=0.0)

    def distortion(self, callback: ProgressCallback = no_callback) -> np.ndarray:
        """How badly each point's neighbours are misplaced, from 0 to 1: its part in trustworthiness and continuity."""
        errors = self._rank_errors(callback)
        return np.zeros(len(self.points)) if errors is None else errors.mean(axis=0)

    def _once(self, key: str, compute: Callable[[], Any]) -> Any:
        # No lock: two threads may both compute the same value, but neither waits where it cannot be cancelled.
        known = self.record.known
        return known[key] if key in known else known.setdefault(key, compute())

    def _computed(self, name: str, callback: ProgressCallback) -> float | None:
        if name in self.record.fit.measures:
            return self.record.fit.measures[name](self._distances, callback)
        if name in _RANK_MEASURES:
            errors = self._rank_errors(callback)
            return None if errors is None else 1 - errors[_RANK_MEASURES.index(name)].mean()
        from djia_tui.embedding.quality import stress

        sammon, free_scale = name == "sammon_stress", self.record.fit.free_scale
        root, share = self._once(
            f"misfit {sammon}", lambda: stress(self._distances, self.points, sammon, free_scale, callback)
        )
        if name == "stress":
            return root
        return share if sammon or share is None else math.sqrt(share)

    def _rank_errors(self, callback: ProgressCallback) -> np.ndarray | None:
        from djia_tui.embedding.quality import rank_errors

        if len(self.points) <= 2 * NEIGHBOURS or not any(row.any() for row in self._distances):
            return None
        return self._once("rank errors", lambda: rank_errors(self._distances, self.points, NEIGHBOURS, callback))


def embed(
    distances: Distances | ArrayLike,
    method: str = "tsne",
    dims: int = 2,
    seed: int = 0,
    *,
    callback: ProgressCallback = no_callback,
    **parameters: Any,
) -> Embedding:
    """Maps a square distance matrix, which is left unchanged. `parameters` are the method's own, such as perplexity."""
    require_one_of("method", method, MAPS)
    row = MAPS[method]
    least, most = (1, 6) if method in _ANY_DIMS else (2, 3)
    if not (isinstance(dims, Integral) and least <= dims <= most):
        raise InputError(f"dims must be a whole number from {least} to {most} for {method}, not {dims!r}.", "dims")
    if not (isinstance(seed, Integral) and 0 <= seed < 2**32):
        raise InputError(f"seed must be a whole number from 0 to {2**32 - 1}, not {seed!r}.", "seed")
    for name in parameters.keys() - row.parameters:
        raise InputError(f"{method} has no setting {name}. It takes {', '.join(row.parameters)}.", name)
    if "seed" in row.parameters:
        parameters["seed"] = int(seed)
    matrix = as_distances(distances, callback)
    fit = row.load()(matrix, dims=int(dims), callback=_with_oriented_frames(callback), **parameters)
    return Embedding(matrix, EmbeddingRecord(replace(fit, points=read_only(oriented(fit.points)))))


def _with_oriented_frames(callback: ProgressCallback) -> ProgressCallback:
    def report(progress: Progress) -> None:
        frame = progress.frame
        callback(progress if frame is None else Progress(progress.stage, progress.done, lambda: oriented(frame())))

    return report
