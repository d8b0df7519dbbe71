"""The rows of a sweep, and their order."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from djia_tui import __version__
from djia_tui.analysis.chance.tests import TESTS
from djia_tui.errors import InputError, require_one_of
from djia_tui.measures import MEASURES
from djia_tui.methods import MAPS, METHODS
from djia_tui.settings import Settings
from djia_tui.windows.points import POINT_KINDS, PointKind

CHANCE_FIGURES = ("memory", "shuffled_median", "low", "high", "p")
SUPPORT_FIGURES = ("support", "firm")
"""Where points are series, the chance test is a bootstrap of the tree's branches, and gives these."""
LOWER_IS_BETTER = {name: measure.lower_is_better for name, measure in MEASURES.items()}
LOWER_IS_BETTER |= {"memory": False, "p": True, "support": False, "firm": False}
"""What a sweep can be sorted by."""


@dataclass(frozen=True)
class SweepRow:
    series: str
    settings: Settings | None = None
    """None for a series that could not be read."""
    key: str = ""
    """A digest of what the figures depend on besides the settings."""
    windows: int | None = None
    quality: dict[str, float | None] = field(default_factory=dict)
    chance: dict[str, float] | None = None
    notes: tuple[str, ...] = ()
    error: str | None = None
    version: str = __version__
    """Of the djia-tui that computed it."""

    def figure(self, name: str) -> float | None:
        return self.quality.get(name, (self.chance or {}).get(name))

    def to_dict(self) -> dict[str, Any]:
        return {
            "series": self.series,
            "settings": self.settings.to_dict() if self.settings else {},
            "windows": self.windows,
            "quality": self.quality,
            "chance": self.chance,
            "notes": list(self.notes),
            "error": self.error,
        }


def sort_for(grid: Sequence[Settings], chance: bool, sort: str | None) -> str:
    """What to rank by, refusing a figure that no row would have. Trustworthiness compares maps of any method."""
    methods = {settings.method for settings in grid}
    if sort is None and chance:
        return next(test.figures[0] for name, test in TESTS.items() if any(s.kind.chance_test == name for s in grid))
    if sort is None:
        return "trustworthiness" if methods & MAPS.keys() else "cophenetic"
    sort = str(sort).strip().lower().replace("-", "_")
    require_one_of("sort", sort, LOWER_IS_BETTER)
    if sort not in MEASURES and not chance:
        raise InputError(f"Sorting by {sort} needs the chance test. Ask for it (--chance).", "sort")
    if sort not in MEASURES or sort == "period_agreement":
        kinds = [name for name, kind in reversed(POINT_KINDS.items()) if _has(kind, sort)]
        if not any(settings.objects in kinds for settings in grid):
            raise InputError(f"Rows have {sort} only where points are {' or '.join(kinds)} (--objects).", "sort")
    else:
        owners = [name for name, method in METHODS.items() if method.measure == sort and "stress" not in sort]
        if not methods.intersection(owners := owners or list(MAPS)):
            raise InputError(f"No method in this sweep has {sort}. These do: {', '.join(owners)}.", "sort")
    return sort


def _has(kind: PointKind, figure: str) -> bool:
    return figure not in kind.lacks if figure in MEASURES else figure in TESTS[kind.chance_test].figures


def ranked(rows: Sequence[SweepRow], sort: str) -> list[SweepRow]:
    """Best first. Then come the rows without that figure, maps and trees each by their usual one, and the failures."""

    def place(row: SweepRow, name: str) -> tuple[bool, float]:
        value = row.figure(name)
        return value is None, (value or 0) * (1 if LOWER_IS_BETTER[name] else -1)

    def order(row: SweepRow) -> tuple[Any, ...]:
        # p cannot go below 1 in 200, so the rows that reach it are told apart by their lead over the copies.
        lead = (row.figure("memory") or 0) - (row.figure("shuffled_median") or 0) if sort == "p" else 0
        return place(row, sort), -lead, place(row, "trustworthiness"), place(row, "cophenetic"), not row.quality

    return sorted(rows, key=order)
