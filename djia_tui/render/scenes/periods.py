"""The series that the periods divide, over the evidence for their boundaries."""

from dataclasses import dataclass

import numpy as np

from djia_tui.render.scenes.prices import COLUMNS, outline
from djia_tui.render.ticks import Axis, log_ticks, round_ticks
from djia_tui.series.periods import ChangeScores
from djia_tui.windows.points import PointSet

SCORE = "score for a change of pattern"


@dataclass(frozen=True, eq=False)
class PeriodsScene:
    points: PointSet
    rows: np.ndarray
    levels: np.ndarray

    @property
    def title(self) -> str:
        return "Equal-weighted index" if len(self.points.grid.members) > 1 else self.points.series_title(0)

    @property
    def log(self) -> bool:
        return self.points.grid.quantity.logarithmic

    @property
    def evidence(self) -> ChangeScores | None:
        """None where no score was sought, or the series is too short for any."""
        evidence = self.points.periods.evidence
        return evidence if evidence and np.isfinite(evidence.scores).any() else None

    def level_axis(self, most_ticks: int) -> Axis:
        low, high = float(self.levels.min()), float(self.levels.max())
        return Axis(low, high, (log_ticks if self.log else round_ticks)(low, high, most_ticks))

    def peaks(self, evidence: ChangeScores) -> list[tuple[int, int, float]]:
        """For each change of pattern, the index and first row of the period that it starts, and its score."""
        tested = np.isfinite(evidence.scores)
        return [
            (index, period.first, float(np.interp(period.first, evidence.rows[tested], evidence.scores[tested])))
            for index, period in enumerate(self.points.periods.items)
            if period.reason == "pattern"
        ]


def periods_scene(points: PointSet) -> PeriodsScene:
    return PeriodsScene(points, *outline(points.grid.levels, COLUMNS))


def score_axis(evidence: ChangeScores) -> Axis:
    """From no evidence to above both the threshold and the highest peak."""
    top = 1.15 * max(evidence.threshold, float(np.nanmax(evidence.scores)))
    return Axis(0, top, {evidence.threshold: f"{evidence.threshold:g}"})
