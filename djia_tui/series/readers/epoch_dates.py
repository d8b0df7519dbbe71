"""Dates that are counts: seconds or finer since 1970, and a spreadsheet's days since 1900."""

import re

import numpy as np

from djia_tui.series.readers.dates import Dates
from djia_tui.series.readers.table import BadCell

_SERIALS = (10_000, 80_000)  # 1927 to 2119
_EPOCH_UNITS = {"seconds": 1, "milliseconds": 10**3, "microseconds": 10**6, "nanoseconds": 10**9}
_LATEST = 10**10  # seconds, in 2286
_RUN_TOGETHER = re.compile(r"(?:18|19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])(?:\d{4}|\d{6})?")


def is_run_together(text: str) -> bool:
    """Whether a cell is like 20200102, with or without a time."""
    return _RUN_TOGETHER.fullmatch(text) is not None


def size(text: str) -> float:
    return abs(float(text.replace(",", "."))) if re.fullmatch(r"-?\d+(?:[.,]\d+)?(?:[eE]\+?\d\d?)?", text) else 0.0


def is_serial(text: str) -> bool:
    return _SERIALS[0] <= size(text) < _SERIALS[1]


def is_epoch(text: str) -> bool:
    return size(text) >= 10**8


def are_counts(sample: list[str]) -> bool:
    if all(map(is_run_together, sample)):
        return False
    return 2 * sum(is_epoch(text) or is_serial(text) for text in sample) > len(sample) / 2


def parse(counts: np.ndarray) -> Dates:
    sizes = np.abs(counts)
    typical = np.quantile(sizes[:: max(1, len(sizes) // 1000)], 0.75, method="lower")
    if typical < 10**8:
        wrong = (counts < 61) | (counts >= _SERIALS[1])  # spreadsheets disagree about the days before March 1900
        microseconds, description = np.rint((counts - 25569) * 86400) * 10**6, "spreadsheet day numbers"
    else:
        unit = next((unit for unit, rate in _EPOCH_UNITS.items() if typical < _LATEST * rate), "nanoseconds")
        wrong = sizes >= _LATEST * _EPOCH_UNITS[unit]
        # A count in a coarser unit would pass for a day in January 1970.
        if (early := sizes < 3e6 * _EPOCH_UNITS[unit]).any() and not (~early & (sizes < typical / 20)).any():
            wrong |= early
        microseconds, description = np.rint(counts * (10**6 / _EPOCH_UNITS[unit])), f"{unit} since 1970, in UTC"
    if wrong.any():
        row = int(wrong.argmax())
        raise BadCell(
            row, f"{counts[row]:.15g} is not a date like those of the other rows ({description}). Correct it."
        )
    return Dates(microseconds.astype(np.int64).view("M8[us]"), description)
