"""The user's own labels: a word or a number for each series, or for each date."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from djia_tui.series.dates import is_dated, shown
from djia_tui.text import listed

_SPARSER = 1.5
"""Labels are sparser than rows, or denser, if their usual steps differ by over this factor."""


@dataclass(frozen=True, eq=False)
class Labels:
    title: str
    keys: np.ndarray
    """Distinct: names as text, or ascending dates or row numbers."""
    values: np.ndarray
    """One a key: text, empty where blank; or float64, NaN where blank."""
    weights: np.ndarray | None = None
    """One a name, NaN where blank."""
    notes: tuple[str, ...] = ()

    @property
    def by_name(self) -> bool:
        return self.keys.dtype.kind == "U"

    @property
    def numeric(self) -> bool:
        return self.values.dtype.kind == "f"

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(self.title.encode())
        for part in (self.keys, self.values, self.weights):
            digest.update(b"" if part is None else str(part.dtype).encode() + part.tobytes())
        return digest.hexdigest()[:16]

    def at(self, positions: np.ndarray) -> np.ndarray:
        """The values at these positions among the keys, and a blank for -1."""
        blank = np.array([np.nan if self.numeric else ""], self.values.dtype)
        return np.concatenate([self.values, blank])[positions]

    def on_rows(self, dates: np.ndarray) -> np.ndarray:
        """The label of each row, blank where it has none."""
        return self.at(self.find_rows(dates))

    def notes_for(self, names: tuple[str, ...], dates: np.ndarray) -> tuple[str, ...]:
        """`notes`, and one for the keys that match none of these series or rows."""
        found = self.find_names(names) if self.by_name else self.find_rows(dates)
        if not len(spare := np.delete(self.keys, found[found >= 0])):
            return self.notes
        if self.by_name:
            return *self.notes, f"Of the labels' names, no series here is called {listed(spare.tolist(), 5)}."
        noun, inside = "dates" if is_dated(spare) else "row numbers", spare[(spare >= dates[0]) & (spare <= dates[-1])]
        parts = [f"{len(spare) - len(inside):,} outside the span"] if len(spare) > len(inside) else []
        parts += [f"{len(inside):,} with no row, such as {shown(inside[0])}"] if len(inside) else []
        return *self.notes, f"Of the labels' {len(self.keys):,} {noun}, some are not used: {', and '.join(parts)}."

    def find_names(self, names: tuple[str, ...]) -> np.ndarray:
        """Each name's position among the keys, or -1. Case counts only where it tells keys apart."""
        keys = self.keys.tolist() if self.by_name else []
        exact = {key: position for position, key in enumerate(keys)}
        own = set(names)
        folded = {key.casefold(): position for key, position in exact.items() if key not in own}
        return np.array([exact.get(name, folded.get(name.casefold(), -1)) for name in names])

    def find_rows(self, dates: np.ndarray) -> np.ndarray:
        """For each row, the position of the key that labels it, or -1. docs/data.md gives the rules."""
        if self.by_name or is_dated(self.keys) != is_dated(dates):
            return np.full(len(dates), -1)
        keys, rows = self.keys, dates
        if is_dated(keys) and _whole_days(keys):
            rows = rows.astype("M8[D]")
            if months := _months_apart(keys):
                return _latest(_months(keys) // months, _months(rows) // months, 1)
        elif is_dated(keys) and _whole_days(rows):
            keys = keys.astype("M8[D]")
        unit = np.result_type(keys, rows)
        keys, rows = keys.astype(unit).view(np.int64), rows.astype(unit).view(np.int64)
        step, row_step = _usual_step(keys), _usual_step(rows)
        if step <= _SPARSER * row_step:
            return _latest(keys, rows, row_step if _SPARSER * step < row_step else 1)
        if len(keys) > 2 and np.mean(np.abs(np.diff(keys) - step) <= step / 4) >= 0.9:
            return _latest(keys, rows, step * 1.25 if len(np.unique(np.diff(keys))) > 1 else step)
        marks_changes = not self.numeric or np.isin(self.values[~np.isnan(self.values)], (0, 1)).all()
        return _latest(keys, rows, np.inf if marks_changes else 1)


def is_known(values: np.ndarray) -> np.ndarray:
    return np.asarray(~np.isnan(values) if values.dtype.kind == "f" else values != "")


def _latest(keys: np.ndarray, rows: np.ndarray, lasting: float) -> np.ndarray:
    """The last key at or before each row, or -1 if it is `lasting` old or more."""
    positions = np.searchsorted(keys, rows, "right") - 1
    return np.where(rows - keys[positions] < lasting, positions, -1)


def _usual_step(times: np.ndarray) -> float:
    steps = np.diff(times)
    return float(np.median(steps[steps > 0])) if steps.any() else 1.0


def _whole_days(dates: np.ndarray) -> bool:
    return bool((dates == dates.astype("M8[D]")).all())


def _months(dates: np.ndarray) -> np.ndarray:
    return dates.astype("M8[M]").view(np.int64)


def _months_apart(dates: np.ndarray) -> int:
    """1, 3 or 12 if most dates are a month, a quarter or a year apart, one to each. Otherwise 0."""
    steps = np.diff(_months(dates))
    for months in (1, 3, 12) if len(steps) else ():
        if np.mean(steps == months) > 0.5 and np.diff(_months(dates) // months).all():
            return months
    return 0
