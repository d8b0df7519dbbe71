"""Several series, as observed."""

import hashlib
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from djia_tui.errors import InputError
from djia_tui.series.dates import is_dated
from djia_tui.series.labels import Labels
from djia_tui.series.series import Origin, Series


@dataclass(frozen=True, eq=False)
class Panel:
    name: str
    members: tuple[Series, ...]
    """Two or more, with different names, in the order in which they were given."""
    origin: Origin | None = None
    facts: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    labels: Labels | None = None
    bundled = False
    """Whether it is the DJIA, which has the paper's span, periods and events."""

    def __repr__(self) -> str:
        return f"<Panel: {len(self.members):,} series of {self.name}>"

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(member.name for member in self.members)

    def member(self, name: str | None) -> Series:
        """The first stands in for one that is not here."""
        return self.members[self.names.index(name) if name in self.names else 0]

    @cached_property
    def dates(self) -> np.ndarray:
        """Every date on which any series has a value."""
        if len({is_dated(member.dates) for member in self.members}) > 1:
            raise InputError("Some of these series have dates and some have none, so they share no calendar.")
        distinct = {member.dates.tobytes(): member.dates for member in self.members}
        return np.unique(np.concatenate(list(distinct.values())))

    @cached_property
    def key(self) -> Hashable:
        return self.fingerprint, tuple(member.kind for member in self.members)

    @cached_property
    def fingerprint(self) -> str:
        members = [(member.name, member.fingerprint) for member in self.members]
        return hashlib.sha256(repr(members).encode()).hexdigest()[:16]


Dataset = Series | Panel
