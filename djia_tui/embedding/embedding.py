"""A map of some distances, with measures that are computed when first asked for."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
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
from djia_tui.settings import converted
lazy from djia_tui.embedding.quality import estimated_rank_errors, map_neighbours, rank_errors, stress

NEIGHBOURS = 5
"""How many neighbours the measures judge."""

_STRESSES = ("stress", "normalised_stress", "sammon_stress")
_RANK_MEASURES = ("trustworthiness", "continuity")
_MOST_MDS_DIMS = 6
_SAMPLED = "Stress, trustworthiness and continuity are estimated from seeded samples of the points."


@dataclass(frozen=True)
class EmbeddingRecord:
    """An embedding without its distances, which makes it small enough to cache."""

    fit: Fit
    known: dict[Hashable, Any] = field(default_factory=dict)
    """What has been computed so far, shared by every embedding made from this record."""

    @property
    def nbytes(self) -> int:
        """Its size once every measure is known."""
        return self.fit.points.nbytes + len(self.fit.points) * 8 * (NEIGHBOURS + 2) + 120 * len(self.fit.losses)


class Embedding:
    """A map. `points` has one row for each window, and `quality` holds its measures."""

    def __init__(self, distances: Distances | np.ndarray, record: EmbeddingRecord) -> None:
        self._distances = as_distances(distances)
        self.record = record
        self.points = record.fit.points
        self.losses = tuple(record.fit.losses)
        self.notes = tuple(record.fit.notes) if self._distances.has_matrix else (*record.fit.notes, _SAMPLED)
        self.measure_names = (*_STRESSES, *record.fit.measures, *_RANK_MEASURES)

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

        def find() -> np.ndarray:
            return read_only(map_neighbours(self.points, min(k, len(self.points) - 1), callback))

        return self._once(map_neighbours, find) if k == NEIGHBOURS else find()

    def pair_distances(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        return np.hypot.reduce(self.points[i] - self.points[j], axis=-1, initial=0.0)

    def distortion(self, callback: ProgressCallback = no_callback) -> np.ndarray:
        """How badly each point's neighbours are misplaced, from 0 to 1: its part in trustworthiness and continuity."""
        if (errors := self._rank_errors(callback)) is None:
            return np.zeros(len(self.points))
        if errors.shape[1] < len(self.points):
            errors = estimated_rank_errors(self._distances, self.points, self.neighbours(callback=callback), callback)
        return errors.mean(axis=0)

    def _once(self, key: Hashable, compute: Callable[[], Any]) -> Any:
        # No lock: two threads may both compute the same value, but neither waits where it cannot be cancelled.
        known = self.record.known
        return known[key] if key in known else known.setdefault(key, compute())

    def _computed(self, name: str, callback: ProgressCallback) -> float | None:
        if name in self.record.fit.measures:
            return self.record.fit.measures[name](self._distances, callback)
        if name in _RANK_MEASURES:
            errors = self._rank_errors(callback)
            return None if errors is None else 1 - errors[_RANK_MEASURES.index(name)].mean()

        sammon, free_scale = name == "sammon_stress", self.record.fit.free_scale
        root, share = self._once(
            (stress, sammon), lambda: stress(self._distances, self.points, sammon, free_scale, callback)
        )
        if name == "stress":
            return root
        return share if sammon or share is None else math.sqrt(share)

    def _rank_errors(self, callback: ProgressCallback) -> np.ndarray | None:
        if len(self.points) <= 2 * NEIGHBOURS or not self._distances.row(0).any():
            return None
        return self._once(rank_errors, lambda: rank_errors(self._distances, self.points, NEIGHBOURS, callback))


def embed(
    distances: Distances | ArrayLike,
    method: str = "tsne",
    dims: int = 2,
    seed: int = 0,
    *,
    callback: ProgressCallback = no_callback,
    **parameters: Any,
) -> Embedding:
    """Maps a square distance matrix, which is left unchanged.

    `method` is tsne, umap, sammon, mds or classical. `parameters` are its own: `perplexity` and `exaggeration` for
    t-SNE, and `neighbours` and `min_dist` for UMAP.
    """
    require_one_of("method", method, MAPS)
    row = MAPS[method]
    for name in parameters.keys() - row.parameters:
        raise InputError(f"{method} has no setting {name}. It takes {', '.join(row.parameters)}.", name)
    any_dims = {"least": 1, "most": _MOST_MDS_DIMS} if row.measure in _STRESSES else {}
    given = {name: converted(name, value) for name, value in (parameters | {"seed": seed}).items()}
    given = {name: value for name, value in given.items() if name in row.parameters}
    dims = converted("dims", dims, **any_dims)

    pairwise = as_distances(distances, callback)
    fit = row.load()(pairwise, dims=dims, callback=_with_oriented_frames(callback), **given)
    return Embedding(pairwise, EmbeddingRecord(replace(fit, points=read_only(oriented(fit.points)))))


def _with_oriented_frames(callback: ProgressCallback) -> ProgressCallback:
    def report(progress: Progress) -> None:
        frame = progress.frame
        callback(progress if frame is None else Progress(progress.stage, progress.done, lambda: oriented(frame())))

    return report
