"""The one way in for a series. pandas is imported only when a user's data is read."""

import os
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from djia_tui.errors import InputError, require_one_of
from djia_tui.series.bundled import djia
from djia_tui.series.series import Origin, Series
from djia_tui.text import printable

if TYPE_CHECKING:
    import pandas as pd

DATE_ORDERS = ("dmy", "mdy", "ymd")
_PACKED = (".gz", ".bz2", ".xz", ".zip")
SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xls", ".xlsx", ".xlsm", ".xlsb", ".ods", ".parquet", ".pq", *_PACKED)
"""The endings that a file picker should offer. A file is read by its content, whatever its ending."""


def load(
    path: str | os.PathLike[str] | None = None,
    column: str | None = None,
    date_order: str | None = None,
    ticker: str | None = None,
    encoding: str | None = None,
    kind: str | None = None,
    sample: str | None = None,
) -> Series:
    """The series in a file ("-" is standard input), a ticker's latest closes, or else the bundled DJIA."""
    if path is not None and ticker is not None:
        raise InputError("Give a file or --ticker, not both. To pick a ticker from a file, use --column.", "ticker")
    if path is not None:
        return _from_file(path, column, date_order)
    for setting, given in (("column", column), ("date_order", date_order)):
        if given is not None:
            raise InputError(f"--{setting.replace('_', '-')} applies to a file. Name one, or leave it out.", setting)
    if ticker is None:
        return djia()
    from djia_tui.series.readers.ticker import fetch

    return fetch(ticker)


def as_series(series: Any) -> Series:
    """A Series as it is; None for the bundled DJIA; a path; or a pandas Series."""
    if isinstance(series, Series):
        return series
    return load(series) if series is None or isinstance(series, str | os.PathLike) else from_pandas(series)


def from_pandas(series: "pd.Series") -> Series:
    """A pandas Series with a date index, treated as a file's rows are."""
    from djia_tui.series.readers import from_pandas as memory

    return memory.read(series)


def _from_file(path: str | os.PathLike[str], column: str | None, date_order: str | None) -> Series:
    from djia_tui.series.readers import files, sources

    if not isinstance(path, str | os.PathLike) or not (given := os.fsdecode(path)) or "\0" in given:
        raise InputError(f"A file is named by its path, and this {type(path).__name__} is not one.")
    if date_order is not None:
        require_one_of("date_order", date_order, DATE_ORDERS)
    if path == "-":
        full, shown, stem = "-", "Standard input", "standard input"
    else:
        full, shown, stem = os.path.abspath(os.path.expanduser(given)), given, _stem(PurePath(given))
    try:
        return files.read(sources.contents(full), stem, Origin(full, column, date_order))
    except InputError as error:
        error.args = (printable(f"{shown}: {error}"),)
        raise
    except MemoryError:
        raise InputError(printable(f"{shown}: There is too little memory to read it. Keep fewer rows.")) from None


def _stem(path: PurePath) -> str:
    inner = PurePath(path.stem)
    return inner.stem if path.suffix.lower() in _PACKED and inner.suffix.lower() in SUFFIXES else path.stem
