"""Dated values in any order become a Series: the one place that drops blanks, sorts and judges repeated dates."""

from collections.abc import Callable

import numpy as np

from djia_tui.errors import InputError
from djia_tui.series.oddities import oddities
from djia_tui.series.readers.dates import Dates
from djia_tui.series.series import Origin, Series
from djia_tui.text import printable


def tidy(
    name: str,
    dates: Dates,
    values: np.ndarray,
    place: Callable[[int], str],
    origin: Origin | None,
    facts: dict[str, str],
    notes: tuple[str, ...] = (),
) -> Series:
    """`values` has NaN for blanks, and `place` says where the user finds the row at a position."""
    facts, rows, blank = dict(facts), np.arange(len(values), dtype=np.int32), np.isnan(values)
    if blank.all():
        raise InputError("There are no values to read: every one is blank. Choose another column or series.")
    if blank.any():
        facts["blank values"] = f"{blank.sum():,} skipped"
        rows, dates, values = rows[~blank], dates[~blank], values[~blank]
    stamps = _coarsest(dates.stamps)
    ticks = stamps.view(np.int64)
    order: slice | np.ndarray
    if (ticks[1:] > ticks[:-1]).all():
        facts["order"], order = "oldest first", slice(None)
    elif (ticks[1:] < ticks[:-1]).all():
        facts["order"], order = "newest first", slice(None, None, -1)
    else:
        if (steady := _without_clock_changes(dates)) is not None:
            facts["clock"] = "standard time throughout, since an hour repeats when the clocks go back"
            stamps = _coarsest(steady)
        forwards, backwards = (stamps[1:] >= stamps[:-1]).all(), (stamps[1:] <= stamps[:-1]).all()
        facts["order"] = "oldest first" if forwards else "newest first" if backwards else "mixed, now sorted"
        order = _once_each(stamps, values, lambda position: place(int(rows[position])))
        if len(order) < len(values):
            facts["repeated rows"] = f"{len(values) - len(order):,} dropped"
    stamps, values = np.array(stamps[order]), np.array(values[order], float)
    stamps.flags.writeable = values.flags.writeable = False
    shown = {label: printable(text) for label, text in facts.items()}
    said = tuple(map(printable, (*notes, *oddities(stamps, values))))
    return Series(printable(name).strip() or "series", stamps, values, origin, shown, said)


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


def _without_clock_changes(dates: Dates) -> np.ndarray | None:
    """The times at the least UTC offset, if two different moments are written alike but for their offsets."""
    if dates.offsets is None:
        return None
    order = np.argsort(dates.stamps, kind="stable")
    stamps, offsets = dates.stamps[order], dates.offsets[order]
    clash = (stamps[1:] == stamps[:-1]) & (offsets[1:] != offsets[:-1])
    intraday = _coarsest(stamps).dtype != "M8[D]"
    return dates.stamps - (dates.offsets - offsets.min()) if intraday and clash.any() else None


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
