"""Grids of settings, for comparisons, sweeps and the paper's figures."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from djia_tui.analysis.pipeline import compute
from djia_tui.embedding.coordinates import Coordinates
from djia_tui.embedding.embedding import NEIGHBOURS
from djia_tui.errors import InputError
from djia_tui.methods import METHODS
from djia_tui.presets import expanded
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
from djia_tui.runtime.threads import side_by_side
from djia_tui.series.panel import Dataset
from djia_tui.settings import SPECS, Settings
from djia_tui.windows.points import PointSet


@dataclass(frozen=True, eq=False)
class RunSummary:
    """One analysis without its distance matrix, so that many can be held at once."""

    settings: Settings
    window_set: PointSet
    coordinates: Coordinates
    neighbours: np.ndarray
    quality: dict[str, float | None] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def counterparts(self, other: RunSummary) -> np.ndarray:
        """For each window here, the other run's window of the same series and date."""
        return self.window_set.counterparts(other.window_set)

    def matches(self, other: RunSummary) -> bool:
        """Whether their points can be paired: by time on the same kind of axis, or by name."""
        return self.window_set.pairs_with(other.window_set)

    def aligned_to(self, other: RunSummary) -> Coordinates:
        if not self.matches(other):
            return self.coordinates
        return self.coordinates.aligned(other.coordinates.points[self.counterparts(other)])

    def agreement_with(self, other: RunSummary) -> float | None:
        """The share of neighbours that the two pictures have in common, on the coarser one's windows."""
        fine, coarse = (self, other) if len(self.window_set) >= len(other.window_set) else (other, self)
        if not (coarse.neighbours.size and self.matches(other)):
            return None
        same = fine.counterparts(coarse)
        theirs, ours = same[fine.neighbours], coarse.neighbours[same]
        # A neighbour inside the same coarse window is one that the coarse picture has no way to deny.
        return float(((theirs[:, :, None] == ours[:, None, :]).any(2) | (theirs == same[:, None])).mean())


def summarise_run(series: Dataset, settings: Settings, callback: ProgressCallback = no_callback) -> RunSummary:
    result = compute(series, settings, callback)
    quality = result.measures(callback)
    neighbours = result.embedding.neighbours(NEIGHBOURS, callback)
    return RunSummary(result.settings, result.window_set, result.coordinates, neighbours, quality, result.notes)


def combinations(base: Settings, **axes: Iterable[Any]) -> list[Settings]:
    """Every combination of the values of some settings or presets. Those that differ in nothing used count once."""
    found: dict[Settings, Settings] = {}
    for values in product(*axes.values()):
        settings = base.changed(**expanded(dict(zip(axes, values, strict=True))))
        found.setdefault(essential(settings), settings)
    return list(found.values())


def essential(settings: Settings) -> Settings:
    """With the settings that its method and distance ignore at their defaults."""
    return settings.changed(**{name: None for name in SPECS if not settings.applies(name)})


def lanes(grid: Sequence[Settings]) -> list[list[int]]:
    """Indices in queues that can run side by side: a method with a process of its own holds up no other."""
    apart = [METHODS[settings.method].own_process for settings in grid]
    return [lane for wanted in (False, True) if (lane := [i for i, own in enumerate(apart) if own == wanted])]


def summarise_runs(
    series: Dataset, grid: Sequence[Settings], callback: ProgressCallback = no_callback
) -> Iterator[tuple[int, RunSummary | InputError]]:
    """Each index with its run, or what was wrong with it, as they finish."""

    def work(lane: list[int], inner: ProgressCallback) -> Iterator[tuple[int, RunSummary | InputError]]:
        for index in lane:
            try:
                yield index, summarise_run(series, grid[index], inner)
            except InputError as error:
                yield index, error

    jobs = [partial(work, lane) for lane in lanes(grid)]
    return side_by_side(jobs, len(jobs), lambda done: callback(Progress("Analysing", done / len(grid))))
