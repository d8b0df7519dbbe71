"""A price series as observed."""

import hashlib
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from djia_tui.series.labels import Labels


class Kind(StrEnum):
    """What a column holds. Returns and percent are compounded on reading, and are prices from then on."""

    PRICES = "prices"
    RETURNS = "returns"
    PERCENT = "percent"
    LEVELS = "levels"


@dataclass(frozen=True)
class Origin:
    """What `load` needs to read a series again. All None is the bundled DJIA."""

    path: str | tuple[str, ...] | None = None
    column: str | None = None
    """One name, several with commas between them, or "all". `ticker` may list several too."""
    date_order: str | None = None
    ticker: str | None = None
    encoding: str | None = None
    kind: str | None = None
    sample: str | None = None
    labels: str | None = None
    """The file of the user's own labels."""

    @property
    def paths(self) -> tuple[str, ...]:
        return (self.path,) if isinstance(self.path, str) else self.path or ()


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    dates: np.ndarray
    """Strictly ascending datetime64: in days, unless some row has a time of day. Row numbers, if undated."""
    values: np.ndarray
    """Finite float64."""
    origin: Origin | None = None
    """None for a series handed over in memory."""
    facts: dict[str, str] = field(default_factory=dict)
    """How it was read, by short lower-case label: what was chosen and what was skipped."""
    notes: tuple[str, ...] = ()
    """Sentences about the reading and about oddities in the data. `notes.notes_between` keeps those of a span."""
    kind: Kind = Kind.PRICES
    instants: np.ndarray | None = None
    """Intraday times in UTC, where the rows gave their offsets, by which several series are lined up on reading."""
    levels_since: np.generic | None = None
    """For levels that would be prices but for negative values: the date from which that shows."""
    labels: Labels | None = None
    """No part of `key` or `fingerprint`, since they change no distance."""

    @property
    def bundled(self) -> bool:
        """Whether it is the DJIA. A date order or an encoding can then only be its labels'."""
        return self.origin is not None and replace(self.origin, labels=None, date_order=None, encoding=None) == Origin()

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def members(self) -> tuple[Series, ...]:
        return (self,)

    def member(self, name: str | None) -> Series:
        """As for a panel."""
        return self

    @property
    def key(self) -> Hashable:
        """Equal for series that give equal results."""
        return self.fingerprint, self.kind is Kind.LEVELS

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(str(self.dates.dtype).encode())
        digest.update(self.dates.tobytes())
        digest.update(self.values.tobytes())
        return digest.hexdigest()[:16]
