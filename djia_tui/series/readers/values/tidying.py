"""Turns values as they were found into a Series: drops blanks and repeats, sorts by date, and applies the kind."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from djia_tui.errors import InputError
from djia_tui.series.dates import is_dated
from djia_tui.series.notes import dated
from djia_tui.series.readers.cells import clocks
from djia_tui.series.readers.cells.dates import Dates
from djia_tui.series.readers.values import kinds
from djia_tui.series.readers.values.oddities import calendar_notes, jump_notes, zero_notes
from djia_tui.series.series import Kind, Origin, Series
from djia_tui.text import printable


@dataclass(frozen=True)
class Observations:
    """A series as it was found."""

    name: str
    heading: str
    dates: Dates
    values: np.ndarray
    """NaN for blanks."""
    place: Callable[[int], str]
    """Where the user finds the row at a position."""
    facts: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Cleaned:
    """A series in order of time, with one value a date, whose kind is still to be settled."""

    name: str
    evidence: kinds.Evidence
    instants: np.ndarray | None
    facts: dict[str, str]
    notes: tuple[str, ...]


def tidy(
    found: Observations, kind: str | None = None, origin: Origin | None = None, table: kinds.TableKind | None = None
) -> Series:
    """Without a `kind` or a `table`, the series is judged alone."""
    own = cleaned(found, kind)
    verdict = kinds.as_asked(kind) or (table or kinds.TableKind([own.evidence])).verdict(own.evidence)
    return finished(own, verdict, origin)


def cleaned(found: Observations, kind: str | None) -> Cleaned:
    """Values that are said to be prices keep their codes for missing."""
    facts, dates, values = dict(found.facts), found.dates, found.values
    blank = np.isnan(values)
    if blank.any():
        facts["blank values"] = f"{np.count_nonzero(blank):,} skipped"
    if kind != Kind.PRICES and (coded := kinds.missing_codes(values)).any():
        facts["codes for missing"] = f"{np.count_nonzero(coded):,} skipped, like {values[coded][0]:g}"
        blank |= coded
    if blank.all():
        remedy = " ".join(found.notes) or "Choose another column or series."
        raise InputError(f"There are no values to read: every one is blank. {remedy}")
    if blank.any():
        dates, values = dates[~blank], values[~blank]
    # Stored views are read as prices and know a series by its fingerprint, so their times must stay.
    dates, clock = clocks.settled(dates, keep_times=kind == Kind.PRICES)
    if clock:
        facts["clock"] = clock
    stamps, instants = dates.stamps, None
    if is_dated(stamps):
        stamps, order = _in_order(dates, values, lambda row: found.place(int(np.flatnonzero(~blank)[row])), facts)
        values = values[order]
        if dates.offsets is not None and not np.diff(stamps.astype("M8[D]").view(np.int64)).all():
            instants = (dates.stamps - dates.offsets)[order].astype(stamps.dtype)
    else:
        facts["dates"] = "none, so the rows are numbered in their order"
    return Cleaned(found.name, kinds.Evidence(found.heading, stamps, values), instants, facts, found.notes)


def finished(own: Cleaned, verdict: kinds.Verdict, origin: Origin | None) -> Series:
    """Compounds returns, skips the zeros among prices, and adds the notes."""
    stamps, values, instants, kind = own.evidence.times, own.evidence.values, own.instants, verdict.kind
    facts, notes = own.facts | {"kind": f"{kind}, {verdict.reason}"}, list(own.notes)
    if verdict.guessed:
        taken = "returns in percent" if kind is Kind.PERCENT else kind
        note = f"The values were taken for {taken}, {verdict.reason}. If they are not, give --kind."
        notes.append(note if verdict.since is None else dated(note, verdict.since))
    if kind in (Kind.RETURNS, Kind.PERCENT):
        values = kinds.compounded(own.evidence.heading, kind, stamps, values)
        facts["kind"] += "; compounded from 100"
    elif kind is Kind.PRICES:
        zeros, skipped = values == 0, verdict.reason != kinds.AS_ASKED
        some = zeros.any()
        notes += zero_notes(stamps[zeros], skipped) if some and (skipped or values.min() == 0) else []
        if some and skipped:
            if zeros.all():
                raise InputError("There are no prices to read: every one is 0. Choose another column or series.")
            facts["zeros"] = f"{np.count_nonzero(zeros):,} skipped as missing"
            stamps, values, instants = stamps[~zeros], values[~zeros], None if instants is None else instants[~zeros]
        notes += jump_notes(stamps, values)
    notes += calendar_notes(stamps)
    stamps, values = stamps.copy(), values.copy()
    stamps.flags.writeable = values.flags.writeable = False
    name = " ".join(printable(own.name).split()) or "series"
    facts = {label: printable(text) for label, text in facts.items()}
    notes = [note if note.isprintable() else printable(note) for note in notes]  # a copy would lose its date
    return Series(name, stamps, values, origin, facts, tuple(notes), kind, instants, verdict.since)


def _in_order(
    dates: Dates, values: np.ndarray, place: Callable[[int], str], facts: dict[str, str]
) -> tuple[np.ndarray, slice | np.ndarray]:
    """The times, oldest first and once each, and their positions. What that took is added to `facts`."""
    stamps = _coarsest(dates.stamps)
    ticks = stamps.view(np.int64)
    order: slice | np.ndarray
    if (ticks[1:] > ticks[:-1]).all():
        facts["order"], order = "oldest first", slice(None)
    elif (ticks[1:] < ticks[:-1]).all():
        facts["order"], order = "newest first", slice(None, None, -1)
    else:
        forwards, backwards = (stamps[1:] >= stamps[:-1]).all(), (stamps[1:] <= stamps[:-1]).all()
        facts["order"] = "oldest first" if forwards else "newest first" if backwards else "mixed, now sorted"
        order = _once_each(stamps, values, place)
        if len(order) < len(values):
            facts["repeated rows"] = f"{len(values) - len(order):,} dropped"
    return stamps[order], order


def _coarsest(stamps: np.ndarray) -> np.ndarray:
    """In days where every time is midnight, else in seconds, else in microseconds."""
    if stamps.dtype == "M8[D]":
        return stamps
    if stamps.dtype != "M8[s]":
        stamps = stamps.astype("M8[us]", copy=False)
    ticks, second = stamps.view(np.int64), 1 if stamps.dtype == "M8[s]" else 10**6
    for unit, size in (("D", 86400 * second), ("s", second)):
        if size > 1 and not (ticks[:100] % size).any() and ((whole := ticks // size) * size == ticks).all():
            return whole.view(f"M8[{unit}]")
    return stamps


def _once_each(stamps: np.ndarray, values: np.ndarray, place: Callable[[int], str]) -> np.ndarray:
    """The positions in date order, without repeats."""
    order = np.argsort(stamps.view(np.int64), kind="stable")
    repeated = stamps[order[1:]] == stamps[order[:-1]]
    clashes = np.flatnonzero(repeated & (values[order[1:]] != values[order[:-1]]))
    if len(clashes):
        first, second = order[clashes[0]], order[clashes[0] + 1]
        raise InputError(
            f"{stamps[first]} has two values: {values[first]:.15g} at {place(first)} and {values[second]:.15g} at "
            f"{place(second)}. Keep one of them."
        )
    return order[np.append(True, ~repeated)]
