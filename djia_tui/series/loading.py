"""The one way in for data. pandas is imported only when a user's data is read."""

import csv
import io
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath
from typing import Any, Literal, overload

from djia_tui.errors import ChoiceNeeded, InputError, require_one_of
from djia_tui.series.bundled import SAMPLES, djia
from djia_tui.series.panel import Dataset, Panel
from djia_tui.series.series import Kind, Origin, Series
from djia_tui.text import listed, printable

ALL = "all"
"""As a column, every series. In lower case only, since ALL is a ticker."""
DATE_ORDERS = ("dmy", "mdy", "ymd")
_PACKED = (".gz", ".bz2", ".xz", ".zip")
SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xls", ".xlsx", ".xlsm", ".xlsb", ".ods", ".parquet", ".pq", *_PACKED)
"""The endings that a file picker should offer. A file is read by its content, whatever its ending."""

File = str | os.PathLike[str]
Names = str | Sequence[str]


@dataclass(frozen=True)
class Reading:
    """One series that was asked for, or why it could not be read."""

    origin: Origin
    """Of this series alone."""
    outcome: Series | InputError


@overload
def load(
    path: File | None = None,
    column: None = None,
    date_order: str | None = None,
    ticker: None = None,
    encoding: str | None = None,
    kind: str | None = None,
    sample: None = None,
) -> Series: ...
@overload
def load(*, kind: str | None = None, sample: Literal["currencies"]) -> Panel: ...
@overload
def load(
    path: File | Sequence[File] | None = None,
    column: Names | None = None,
    date_order: str | None = None,
    ticker: Names | None = None,
    encoding: str | None = None,
    kind: str | None = None,
    sample: str | None = None,
) -> Dataset: ...
def load(
    path: File | Sequence[File] | None = None,
    column: Names | None = None,
    date_order: str | None = None,
    ticker: Names | None = None,
    encoding: str | None = None,
    kind: str | None = None,
    sample: str | None = None,
) -> Dataset:
    """Read a Series, or a Panel where several are named. With no arguments, the bundled DJIA.

    Args:
        path: A text file, workbook or Parquet file, packed or not; "-" for standard input; or a list of them.
        column: The header or ticker to read; several, as a list or "A,B"; or "all".
        date_order: "dmy", "mdy" or "ymd", for dates such as 01/02/2024.
        ticker: Symbols to download from Yahoo Finance, in place of a file.
        encoding: A text file's, where it is not UTF-8.
        kind: "prices", "returns", "percent" or "levels". By default, judged from the header and the values.
        sample: "currencies", the European Central Bank's rates, in place of a file.

    Raises:
        InputError: The data cannot be read, or has several readings. The message names the cause and the remedy.
    """
    origin = Origin(_paths(path), joined(column), date_order, joined(ticker), encoding, kind, sample)
    found = list(readings(origin))
    sound = [reading.outcome for reading in found if isinstance(reading.outcome, Series)]
    failures = [reading.outcome for reading in found if isinstance(reading.outcome, InputError)]
    whole_files = [reading.outcome for reading in found if reading.origin.column == ALL]
    for failure in failures:
        # Among all of a file's series, one that is damaged costs only itself.
        if origin.column != ALL or len(sound) < 2 or failure in whole_files or isinstance(failure, ChoiceNeeded):
            raise failure
    if len(sound) == 1:
        return sound[0]
    origin = replace(origin, path=_paths([_absolute(path) for path in origin.paths] or None))
    if sample is not None:
        name = SAMPLES[sample]().name
    else:
        name = listed([_stem(path) for path in origin.paths] or [series.name for series in sound], 3)
    return _panel(name, sound, origin, failures)


def readings(origin: Origin) -> Iterator[Reading]:
    """Each series that an origin names. A file is parsed once, however many are taken from it."""
    _check(origin)
    if origin.paths:
        for path in dict.fromkeys(origin.paths):
            yield from _from_file(path, origin)
    elif origin.ticker is not None:
        from djia_tui.series.readers.ticker import fetch

        for symbol in _split(origin.ticker):
            yield _tried(replace(origin, ticker=symbol), partial(fetch, symbol))
    elif origin.sample is not None:
        panel = SAMPLES[origin.sample]()
        for name in panel.names if origin.column in (None, ALL) else _split(origin.column):
            require_one_of("column", name := name.upper(), panel.names)
            yield Reading(replace(origin, column=name), panel.members[panel.names.index(name)])
    else:
        yield Reading(origin, djia())


def as_dataset(data: Any) -> Dataset:
    """A Series or Panel as it is; None for the bundled DJIA; paths; a pandas Series or DataFrame; or an array."""
    if isinstance(data, Series | Panel):
        return data
    several = isinstance(data, list | tuple) and all(isinstance(item, str | os.PathLike) for item in data)
    return load(data) if several or data is None or isinstance(data, str | os.PathLike) else from_pandas(data)


def from_pandas(data: Any) -> Dataset:
    """A pandas Series, a DataFrame with a series in each column, or an array, treated as a file's rows are."""
    from djia_tui.series.readers import from_pandas as memory

    members = memory.members(data)
    return members[0] if len(members) == 1 else _panel(f"{len(members):,} series", members, None, [])


def _check(origin: Origin) -> None:
    sources = {"a file": origin.path, "--ticker": origin.ticker, "--sample": origin.sample}
    if len(given := [name for name, value in sources.items() if value is not None]) > 1:
        remedy = " To pick a ticker from a file, use --column." * (given[1] == "--ticker")
        raise InputError(f"Give {given[0]} or {given[1]}, not both.{remedy}", given[1].lstrip("-"))
    for setting, choices in (("date_order", DATE_ORDERS), ("kind", tuple(Kind)), ("sample", SAMPLES)):
        if (value := getattr(origin, setting)) is not None:
            require_one_of(setting, value, choices)
    for setting in ("column", "date_order", "encoding"):
        if origin.path is None and getattr(origin, setting) is not None and not (setting == "column" and origin.sample):
            raise InputError(f"--{setting.replace('_', '-')} applies to a file. Name one, or leave it out.", setting)


def _from_file(given: str, origin: Origin) -> Iterator[Reading]:
    from djia_tui.series.readers import files, sources

    origin, stem = replace(origin, path=_absolute(given)), _stem(given)
    prefix = "Standard input" if given == "-" else given
    try:
        options = files.options_in(sources.contents(_absolute(given)))
    except InputError as error:
        yield Reading(origin, error.within(prefix))
        return

    def one(column: str | None) -> Reading:
        own = replace(origin, column=column)
        return _tried(own, partial(files.read, options, stem, own), prefix)

    first = one(None if origin.column == ALL else origin.column)
    if isinstance(first.outcome, ChoiceNeeded) and first.outcome.setting == "column" and origin.column is not None:
        yield from map(one, first.outcome.choices if origin.column == ALL else _split(origin.column))
    else:
        yield first if isinstance(first.outcome, Series) else Reading(origin, first.outcome)


def _tried(origin: Origin, read: Callable[[], Series], prefix: str = "") -> Reading:
    try:
        return Reading(origin, read())
    except InputError as error:
        return Reading(origin, error.within(prefix) if prefix else error)
    except MemoryError:
        return Reading(origin, InputError("There is too little memory to read it. Keep fewer rows.").within(prefix))


def _panel(name: str, members: list[Series], origin: Origin | None, failures: list[InputError]) -> Panel:
    seen = Counter[str]()
    for index, member in enumerate(members):
        seen[member.name] += 1
        if seen[member.name] > 1:
            members[index] = replace(member, name=f"{member.name} ({seen[member.name]})")
    facts = {
        label: text for label, text in members[0].facts.items() if all(m.facts.get(label) == text for m in members)
    }
    return Panel(printable(name), tuple(members), origin, facts, tuple(f"Left out. {error}" for error in failures))


def _paths(path: File | Sequence[File] | None) -> str | tuple[str, ...] | None:
    if path is None:
        return None
    given = path if isinstance(path, list | tuple) and path else [path]
    for item in given:
        if not isinstance(item, str | os.PathLike) or not (text := os.fsdecode(item)) or "\0" in text:
            raise InputError(f"A file is named by its path, and this {type(item).__name__} is not one.")
    paths = tuple(map(os.fsdecode, given))  # type: ignore[arg-type]
    return paths if len(paths) > 1 else paths[0]


def _absolute(path: str) -> str:
    return path if path == "-" else os.path.abspath(os.path.expanduser(path))


def _stem(given: str) -> str:
    path = PurePath("standard input" if given == "-" else given)
    inner = PurePath(path.stem)
    return inner.stem if path.suffix.lower() in _PACKED and inner.suffix.lower() in SUFFIXES else path.stem


def joined(names: Names | None) -> str | None:
    """A list as one line of CSV, so that a name may hold a comma."""
    if not isinstance(names, list | tuple):
        return names if names is None else str(names)
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(names)
    return line.getvalue()


def _split(names: str) -> list[str]:
    parts = next(csv.reader([printable(names)], skipinitialspace=True), [])
    return list(dict.fromkeys(filter(None, map(str.strip, parts)))) or [names]


_joined = joined
