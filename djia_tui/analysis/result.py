"""One finished analysis."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from djia_tui.analysis.labels import point_labels
from djia_tui.analysis.unusual import Unusual, unusual_of
from djia_tui.distances.protocol import Distances
from djia_tui.embedding.coordinates import Coordinates
from djia_tui.embedding.embedding import NEIGHBOURS, Embedding
from djia_tui.hierarchy.tree import Tree
from djia_tui.methods import METHODS
from djia_tui.runtime.progress import ProgressCallback, no_callback
from djia_tui.series.basket import Basket
from djia_tui.series.dates import shown
from djia_tui.series.events import events_by_period
from djia_tui.settings import Settings
from djia_tui.windows.points import PointSet

FORMAT = 1


@dataclass(frozen=True, eq=False)
class Result:
    settings: Settings
    window_set: PointSet
    pairwise: Distances
    embedding: Embedding | Tree

    def __repr__(self) -> str:
        points = self.window_set
        return f"<Result: {self.settings.method} of {len(points):,} {points.kind.title} of {points.series.name}>"

    @cached_property
    def windows(self) -> np.ndarray:
        """The feature vectors, one row a point."""
        return self.window_set.features

    @cached_property
    def distances(self) -> np.ndarray:
        """The N×N matrix. Raises InputError above 20,000 windows."""
        return self.pairwise.dense()

    @property
    def names(self) -> tuple[str, ...]:
        """The series that each point is of."""
        return tuple(map(self.window_set.name, range(len(self.window_set))))

    def neighbours(self, k: int = NEIGHBOURS) -> np.ndarray:
        """N×k indices of each point's nearest by the true distance, nearest first."""
        return self.pairwise.neighbours(k).indices

    @property
    def points(self) -> np.ndarray | None:
        return self.embedding.points if isinstance(self.embedding, Embedding) else None

    @property
    def tree(self) -> Tree | None:
        return self.embedding if isinstance(self.embedding, Tree) else None

    @cached_property
    def coordinates(self) -> Coordinates:
        if isinstance(self.embedding, Embedding):
            return Coordinates(self.embedding.points)
        nodes = self.embedding.unrooted()
        return Coordinates(nodes[: len(self.window_set)], nodes[len(self.window_set) :], self.embedding.parents[:-1])

    @property
    def own_measure(self) -> str:
        return METHODS[self.settings.method].measure

    def measure(self, name: str, callback: ProgressCallback = no_callback) -> float | None:
        if name != "period_agreement":
            return self.embedding.measure(name, callback)
        if len(self.window_set) < 2 or name in self.window_set.kind.lacks or self.window_set.periods.pending:
            return None
        period = self.window_set.period_of
        return float((period[self.embedding.neighbours(NEIGHBOURS, callback)] == period[:, None]).mean())

    def measures(self, callback: ProgressCallback = no_callback) -> dict[str, float | None]:
        names = *self.embedding.measure_names, "period_agreement"
        return {name: self.measure(name, callback) for name in names if name not in self.window_set.kind.lacks}

    @cached_property
    def quality(self) -> dict[str, float | None]:
        return self.measures()

    @property
    def notes(self) -> tuple[str, ...]:
        labels = point_labels(self.window_set)
        return (*self.window_set.notes, *(labels.notes if labels else ()), *self.pairwise.notes, *self.embedding.notes)

    def unusual(self, callback: ProgressCallback = no_callback) -> Unusual:
        return unusual_of(self.window_set, self.pairwise, self.settings.distance, callback)

    def to_dict(self) -> dict[str, Any]:
        window_set, grid, unusual = self.window_set, self.window_set.grid, self.unusual()
        points = [None] * len(window_set) if self.points is None else self.points.tolist()

        several = len(window_set.names) > 1
        places = [
            {"series": name, "start": start, "end": end} if several else {"start": start, "end": end}
            for name, (start, end) in product(window_set.names, window_set.spans)
        ]
        periods = [window_set.periods.items[index].name for index in window_set.period_of.tolist()]
        return {
            "format": FORMAT,
            "settings": self.settings.to_dict(),
            "series": {
                "name": window_set.series.name,
                "length": len(grid),
                "filled": grid.filled,
                "first": shown(grid.dates[0]),
                "last": shown(grid.dates[-1]),
                "annualised": grid.annualised,
            }
            | ({"names": list(grid.names)} if isinstance(grid, Basket) else {}),
            "windowing": {"step": window_set.step, "overlap": window_set.overlap, "left_over": window_set.left_over},
            "windows": [
                place | {"period": period, "point": point}
                for place, period, point in zip(places, periods, points, strict=True)
            ],
            "unusual": [places[i] | {"score": float(unusual.scores[i])} for i in unusual.top],
            "quality": dict(self.quality),
            "periods": period_records(window_set),
            "period_source": window_set.periods.source.value,
            "cycle": grid.cycle,
            "notes": list(self.notes),
        }


def period_records(points: PointSet) -> list[dict[str, Any]]:
    assert not points.periods.pending, "pending periods are no result"
    events = events_by_period(points.series, points.grid, points.periods)
    rows = zip(points.periods.items, points.stats.period_sizes, points.stats.period_summaries, events, strict=True)
    records = [
        {"name": period.name, "letter": period.letter, "windows": int(size)}
        | summary.to_dict()
        | {"events": [{"date": event.date, "event": event.name} for event in own]}
        for period, size, summary, own in rows
    ]
    for record, mean in zip(records, points.stats.period_correlations or (), strict=False):
        record["mean_correlation"] = None if np.isnan(mean) else mean
    for record, period in zip(records, points.periods.items, strict=True):
        record["reason"] = period.reason or None
    return records
