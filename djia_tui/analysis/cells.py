"""Grids of settings, for comparisons, sweeps and the paper's figures."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from djia_tui.analysis.cut import Cut
from djia_tui.analysis.pipeline import compute
from djia_tui.analysis.shape import Shape
from djia_tui.analysis.threads import side_by_side
from djia_tui.errors import InputError
from djia_tui.geometry.maps.layout import NEIGHBOURS
from djia_tui.geometry.methods import METHODS
from djia_tui.presets import expanded
from djia_tui.progress import Progress, Watch, unwatched
from djia_tui.series.dated import Series
from djia_tui.settings import SPECS, Settings


@dataclass(frozen=True, eq=False)
class Cell:
    """One analysis without its distance matrix, so that many can be held at once."""

    settings: Settings
    cut: Cut
    shape: Shape
    neighbours: np.ndarray
    quality: dict[str, float | None] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def counterparts(self, other: "Cell") -> np.ndarray:
        """For each window here, the other cell's window of the same date."""
        return other.cut.windows_at(self.cut.dates)

    def aligned_to(self, other: "Cell") -> Shape:
        return self.shape.aligned(other.shape.points[self.counterparts(other)])

    def agreement_with(self, other: "Cell") -> float | None:
        """The share of neighbours that the two pictures have in common, on the coarser one's windows."""
        fine, coarse = (self, other) if len(self.cut) >= len(other.cut) else (other, self)
        if not coarse.neighbours.size:
            return None
        same = fine.counterparts(coarse)
        theirs, ours = same[fine.neighbours], coarse.neighbours[same]
        # A neighbour inside the same coarse window is one that the coarse picture has no way to deny.
        return float(((theirs[:, :, None] == ours[:, None, :]).any(2) | (theirs == same[:, None])).mean())


def cell_of(series: Series, settings: Settings, watch: Watch = unwatched) -> Cell:
    result = compute(series, settings, watch)
    quality = result.measures(watch)
    neighbours = result.picture.neighbours(NEIGHBOURS, watch)
    return Cell(result.settings, result.cut, result.shape, neighbours, quality, result.notes)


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


def cells_of(
    series: Series, grid: Sequence[Settings], watch: Watch = unwatched
) -> Iterator[tuple[int, Cell | InputError]]:
    """Each index with its cell, or what was wrong with it, as they finish."""

    def work(lane: list[int], inner: Watch) -> Iterator[tuple[int, Cell | InputError]]:
        for index in lane:
            try:
                yield index, cell_of(series, grid[index], inner)
            except InputError as error:
                yield index, error

    jobs = [partial(work, lane) for lane in lanes(grid)]
    return side_by_side(jobs, len(jobs), lambda done: watch(Progress("Analysing", done / len(grid))))
