"""A price series as observed."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np


@dataclass(frozen=True)
class Origin:
    """What `load` needs to read a series again. All None is the bundled DJIA."""

    path: str | None = None
    column: str | None = None
    date_order: str | None = None
    ticker: str | None = None


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    dates: np.ndarray
    """Strictly ascending datetime64: in days, unless some row has a time of day."""
    values: np.ndarray
    """Finite float64."""
    origin: Origin | None = None
    """None for a series handed over in memory."""
    facts: dict[str, str] = field(default_factory=dict)
    """How it was read, by short lower-case label: what was chosen and what was skipped."""
    notes: tuple[str, ...] = ()
    """Sentences about oddities in the data, which are never repaired."""

    @property
    def bundled(self) -> bool:
        return self.origin == Origin()

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(str(self.dates.dtype).encode())
        digest.update(self.dates.tobytes())
        digest.update(self.values.tobytes())
        return digest.hexdigest()[:16]
