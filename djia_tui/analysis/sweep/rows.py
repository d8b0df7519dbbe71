"""The rows of a sweep, and their order."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from djia_tui.errors import InputError, require_one_of
from djia_tui.measures import MEASURES
from djia_tui.methods import MAPS, METHODS
from djia_tui.settings import Settings

CHANCE_FIGURES = ("memory", "shuffled_median", "low", "high", "p")
LOWER_IS_BETTER = {name: measure.lower_is_better for name, measure in MEASURES.items()} | {"memory": False, "p": True}
"""What a sweep can be sorted by."""


@dataclass(frozen=True)
class KeyGroup:
    series: str
    settings: Settings | None = None
    """None for a series that could not be read."""
    key: str = ""
    """A digest of all that the row's figures depend on."""
    windows: int | None = None
    quality: dict[str, float | None] = field(default_factory=dict)
    chance: dict[str, float] | None = None
    notes: tuple[str, ...] = ()
    error: str | None = None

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
    if sort is None:
        return "p" if chance else "trustworthiness" if methods & MAPS.keys() else "cophenetic"
    sort = str(sort).strip().lower().replace("-", "_")
    require_one_of("sort", sort, LOWER_IS_BETTER)
    if sort in CHANCE_FIGURES:
        if not chance:
            raise InputError(f"Sorting by {sort} needs the chance test. Ask for it (--chance).", "sort")
    elif sort != "period_agreement":
        owners = [name for name, method in METHODS.items() if method.measure == sort and "stress" not in sort]
        if not methods.intersection(owners := owners or list(MAPS)):
            raise InputError(f"No method in this sweep has {sort}. These do: {', '.join(owners)}.", "sort")
    return sort


def ranked(rows: Sequence[KeyGroup], sort: str) -> list[KeyGroup]:
    """Best first. Then come the rows without that figure, maps and trees each by their usual one, and the failures."""

    def place(row: KeyGroup, name: str) -> tuple[bool, float]:
        value = row.figure(name)
        return value is None, (value or 0) * (1 if LOWER_IS_BETTER[name] else -1)

    def order(row: KeyGroup) -> tuple[Any, ...]:
        # p cannot go below 1 in 200, so the rows that reach it are told apart by their lead over the copies.
        lead = row.chance["memory"] - row.chance["shuffled_median"] if row.chance and sort == "p" else 0
        return place(row, sort), -lead, place(row, "trustworthiness"), place(row, "cophenetic"), not row.quality

    return sorted(rows, key=order)
