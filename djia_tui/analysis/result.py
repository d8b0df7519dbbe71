"""One finished analysis."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from djia_tui.analysis.cut import Cut
from djia_tui.analysis.shape import Shape
from djia_tui.geometry.distances import distance_notes
from djia_tui.geometry.maps.layout import NEIGHBOURS, Layout
from djia_tui.geometry.methods import METHODS
from djia_tui.geometry.neighbours import agreement
from djia_tui.geometry.trees.tree import Tree
from djia_tui.progress import Watch, unwatched
from djia_tui.series.dates import shown
from djia_tui.settings import Settings

FORMAT = 1


@dataclass(frozen=True, eq=False)
class Result:
    settings: Settings
    cut: Cut
    distances: np.ndarray
    picture: Layout | Tree

    def __repr__(self) -> str:
        return f"<Result: {self.settings.method} of {len(self.cut):,} windows of {self.cut.series.name}>"

    @cached_property
    def windows(self) -> np.ndarray:
        return self.cut.rows

    @property
    def points(self) -> np.ndarray | None:
        return self.picture.points if isinstance(self.picture, Layout) else None

    @property
    def tree(self) -> Tree | None:
        return self.picture if isinstance(self.picture, Tree) else None

    @cached_property
    def shape(self) -> Shape:
        if isinstance(self.picture, Layout):
            return Shape(self.picture.points)
        nodes = self.picture.unrooted()
        return Shape(nodes[: len(self.cut)], nodes[len(self.cut) :], self.picture.parents[:-1])

    @property
    def own_measure(self) -> str:
        return METHODS[self.settings.method].measure

    def measure(self, name: str, watch: Watch = unwatched) -> float | None:
        if name != "period_agreement":
            return self.picture.measure(name, watch)
        if len(self.cut) < 2:
            return None
        return agreement(self.cut.period_of, self.picture.neighbours(NEIGHBOURS, watch))

    def measures(self, watch: Watch = unwatched) -> dict[str, float | None]:
        return {name: self.measure(name, watch) for name in (*self.picture.measure_names, "period_agreement")}

    @cached_property
    def quality(self) -> dict[str, float | None]:
        return self.measures()

    @cached_property
    def notes(self) -> tuple[str, ...]:
        return (*self.cut.notes, *distance_notes(self.distances), *self.picture.notes)

    def to_dict(self) -> dict[str, Any]:
        cut, grid = self.cut, self.cut.grid
        points = [None] * len(cut) if self.points is None else self.points.tolist()
        return {
            "format": FORMAT,
            "settings": self.settings.to_dict(),
            "series": {
                "name": cut.series.name,
                "length": len(grid),
                "filled": grid.filled,
                "first": shown(grid.dates[0]),
                "last": shown(grid.dates[-1]),
            },
            "windowing": {"step": cut.step, "overlap": cut.overlap, "left_over": cut.left_over},
            "windows": [
                {"start": cut.start(i), "end": cut.end(i), "period": cut.period(i).name, "point": point}
                for i, point in enumerate(points)
            ],
            "quality": dict(self.quality),
            "periods": cut.period_records(),
            "notes": list(self.notes),
        }
