"""A point is one window of one series, as in the paper."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

import numpy as np

from djia_tui.errors import InputError
from djia_tui.series.calendar import Grid
from djia_tui.series.dates import shown
from djia_tui.series.panel import Dataset
from djia_tui.series.periods import Periods
from djia_tui.windows.normalise import NORMALISATIONS, normalisation
from djia_tui.windows.points.kind import PointKind
from djia_tui.windows.points.point_set import PointSet, Shuffler
from djia_tui.windows.slicing import EVERY, windows_of

if TYPE_CHECKING:
    from djia_tui.settings import Settings


def require_windows(grid: Grid, window: int, normalise: str, name: str = "") -> None:
    """Refuses a window or normalisation that these rows cannot have. `name` tells one of several series."""
    if window > len(grid):
        raise InputError(
            f"A window of {window:,} is longer than the span, which has {len(grid):,} rows. Choose a shorter window.",
            "window",
        )
    if normalisation(normalise, grid.kind).needs_positive and grid.values.min() <= 0:
        row = int(np.argmax((grid.values <= 0) & grid.observed))
        usable = ", ".join(other for other in NORMALISATIONS if not normalisation(other, grid.kind).needs_positive)
        value = f"the value of {name}" if name else "the value"
        as_levels = "" if normalise == "log" else " Or take differences, with --kind levels."
        raise InputError(
            f"normalise {normalise} takes logarithms, but {value} on {shown(grid.dates[row])} is "
            f"{grid.values[row]:g}. These would work: {usable}.{as_levels}",
            "normalise",
        )


class Windows(PointSet):
    kind = PointKind(
        title="windows",
        noun="window",
        help="A point is one window of one series, as in the paper.",
        distance="canberra",
        ignores=("as_of", "market"),
        feature_copies=2,
        lacks=("correlation",),
        hints=("question", "time", "points", "series", "date"),
    )
    rows_before = 0

    @classmethod
    def cut(cls, data: Dataset, grid: Grid, periods: Periods, settings: Settings) -> Self:
        windows = cls._tiled(data, grid.interpolated, periods, settings)
        for name, member in zip(windows.names, windows.grids, strict=True):
            require_windows(member, windows.window, settings.normalise, name if len(windows.names) > 1 else "")
        return windows

    @property
    def source(self) -> list[np.ndarray]:
        return [grid.values for grid in self.grids]

    def surrogate(self, shuffler: Shuffler, number: int) -> list[np.ndarray]:
        return shuffler.on_grid(number)

    def features_from(
        self, source: Sequence[np.ndarray] | np.ndarray, among: Sequence[np.ndarray] | None = None
    ) -> np.ndarray:
        parts = []
        for member, (grid, values) in enumerate(zip(self.grids, source, strict=True)):
            if among is None or len(among[member]):
                rule = normalisation(self.normalise, grid.kind, grid.holes)
                some = EVERY if among is None else among[member]
                parts.append(windows_of(values, self.window, self.step, self.offset, rule, some))
        return np.ascontiguousarray(parts[0]) if len(parts) == 1 else np.concatenate(parts)

    @property
    def usual_colouring(self) -> str:
        return "series" if len(self.names) > 1 else NORMALISATIONS[self.normalise].colouring

    def mark_sentences(self, mark: str, near: str, distance: str) -> list[str]:
        several, rule = len(self.names) > 1, NORMALISATIONS[self.normalise]
        whose = "one series" if several else f"the {self.names[0]}" if self.series.bundled else self.names[0]
        if rule.alike:
            alike = rule.alike
        elif distance in ("correlation", "rank"):
            alike = NORMALISATIONS["shape"].alike
        elif several and self.normalise == "zscore":
            alike = "were as high for their series"
        else:
            alike = f"had similar {self.grid.quantity.value}s"
        return self._stretch_sentences(mark, near, whose, alike)

    @property
    def chance_sentences(self) -> list[str]:
        if not NORMALISATIONS[self.normalise].by_level:
            return super().chance_sentences
        return [
            "Even a shuffled series draws such a path. Press 9 to test this one against chance.",
            "A shuffled series draws a path too. Press 9 to test this one.",
            "9 tests it against chance",
        ]
