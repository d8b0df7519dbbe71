"""The one way in for data. pandas is imported only when a user's data is read."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, Literal, Protocol, overload, runtime_checkable

import numpy as np
lazy import pandas as pd

from djia_tui.errors import ChoiceNeeded, InputError, require_one_of
from djia_tui.series.bundled import SAMPLES, djia
from djia_tui.series.choices import ALL, DATE_ORDERS, joined, split_names
from djia_tui.series.labels import Labels
from djia_tui.series.notes import of_members
from djia_tui.series.panel import Dataset, Panel
from djia_tui.series.series import Kind, Origin, Series
from djia_tui.text import listed, printable
lazy from djia_tui.series.readers import files, words
lazy from djia_tui.series.readers import labels as reader
lazy from djia_tui.series.readers.containers import formats, frames, sources
lazy from djia_tui.series.readers.ticker import fetch
lazy from djia_tui.series.readers.values import kinds, tidying

if TYPE_CHECKING:
    from djia_tui.series.readers.tables.unread import Unread

_PACKED = (".gz", ".bz2", ".xz", ".zip")
SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xls", ".xlsx", ".xlsm", ".xlsb", ".ods", ".parquet", ".pq", *_PACKED)
"""The endings that a file picker should offer. A file is read by its content, whatever its ending."""

File = str | os.PathLike[str]
Names = str | Sequence[str]


@runtime_checkable
class SupportsArray(Protocol):
    def __array__(self) -> Any: ...


@dataclass(frozen=True)
class Reading:
    """One series that was asked for, or why it could not be read."""

    origin: Origin
    """Of this series alone."""
    outcome: Series | InputError
    dispensable: bool = False
    """Whether it is one among all of a file's series, so that its failure costs only itself."""
    unread: Unread | None = None
    """The columns of its file that no series was taken from."""


@overload
def load(
    path: File | None = None,
    column: None = None,
    date_order: str | None = None,
    ticker: None = None,
    encoding: str | None = None,
    kind: str | None = None,
    sample: None = None,
    labels: Any = None,
) -> Series: ...
@overload
def load(*, kind: str | None = None, sample: Literal["currencies"], labels: Any = None) -> Panel: ...
@overload
def load(
    path: File | Sequence[File] | SupportsArray | None = None,
    column: Names | None = None,
    date_order: str | None = None,
    ticker: Names | None = None,
    encoding: str | None = None,
    kind: str | None = None,
    sample: str | None = None,
    labels: Any = None,
) -> Dataset: ...
def load(
    path: File | Sequence[File] | SupportsArray | None = None,
    column: Names | None = None,
    date_order: str | None = None,
    ticker: Names | None = None,
    encoding: str | None = None,
    kind: str | None = None,
    sample: str | None = None,
    labels: Any = None,
) -> Dataset:
    """Read a Series, or a Panel where several are named. With no arguments, the bundled DJIA.

    Args:
        path: A text file, workbook or Parquet file, packed or not; "-" for standard input; or a list of them.
            Or a pandas Series, a DataFrame or a 1-D array, whose `kind` is to be given.
        column: The header or ticker to read; several, as a list or "A,B"; or "all".
        date_order: "dmy", "mdy" or "ymd", for dates such as 01/02/2024.
        ticker: Symbols to download from Yahoo Finance, in place of a file.
        encoding: A text file's, where it is not UTF-8.
        kind: "prices", "returns", "percent" or "levels". By default, judged from the header and the values.
        sample: "currencies", the European Central Bank's rates, in place of a file.
        labels: Your own word or number for each series or date: a file, a pandas Series or a dict.

    Raises:
        InputError: The data cannot be read, or has several readings. The message names the cause and the remedy.
    """
    if isinstance(path, SupportsArray):
        if any(setting is not None for setting in (column, date_order, ticker, encoding, sample)):
            raise InputError("Of load's settings, only kind and labels apply to data in memory.")
        return with_labels(from_pandas(path, kind), labels)
    origin = Origin(_paths(path), joined(column), date_order, joined(ticker), encoding, kind, sample)
    if origin.path is None and labels is not None:  # the date order and the encoding are then the labels' alone
        origin = replace(origin, date_order=None, encoding=None)
    found = list(readings(origin))
    names = [SAMPLES[sample]().name] if sample else [*map(_stem, origin.paths)] or split_names(origin.ticker or "")
    data = _gathered(found, listed(names, 3), replace(origin, path=_paths([*map(_absolute, origin.paths)] or None)))
    return with_labels(data, labels, date_order, encoding)


def with_labels[Data: Dataset](
    data: Data, labels: Any, date_order: str | None = None, encoding: str | None = None
) -> Data:
    """The data with labels from a file, a pandas Series or a dict. With None, the data as it is."""
    if labels is None:
        return data
    origin, given = data.origin or Origin(), _paths(labels) if isinstance(labels, str | os.PathLike) else None
    if given == "-":
        raise InputError("Labels cannot come from standard input. Name a file.", "labels")
    path = _absolute(given) if isinstance(given, str) else None
    origin = replace(
        origin, labels=path, date_order=date_order or origin.date_order, encoding=encoding or origin.encoding
    )
    if origin.date_order is not None:
        require_one_of("date_order", origin.date_order, DATE_ORDERS)
    try:
        if isinstance(labels, Labels):
            found = labels
        elif path:
            found = reader.from_file(path, data, origin.encoding, origin.date_order)
        else:
            found = reader.from_memory(labels, data)
    except (InputError, MemoryError) as error:
        raise _refusal(error, f"Labels {given}" if given else "Labels") from None
    return replace(data, labels=found, origin=data.origin and origin)


def readings(origin: Origin) -> Iterator[Reading]:
    """Each series that an origin names. A file is parsed once, however many are taken from it."""
    _check(origin)
    if origin.paths:
        for path in dict.fromkeys(origin.paths):
            yield from _from_file(path, origin)
    elif origin.ticker is not None:
        for symbol in split_names(origin.ticker):
            yield _tried(own := replace(origin, ticker=symbol), partial(fetch, own))
    elif origin.sample is not None:
        panel = SAMPLES[origin.sample]()
        for name in panel.names if origin.column in (None, ALL) else split_names(origin.column):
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


def from_pandas(data: Any, kind: str | None = None) -> Dataset:
    """A pandas Series, all the series of a DataFrame, or an array, treated as a file's rows are."""
    if kind is not None:
        require_one_of("kind", kind, tuple(Kind))
    found = frames.FrameTable(data) if _is_table(data) else frames.in_memory(data)
    if isinstance(found, frames.FrameTable):
        contents = files.Contents(formats.frame_layouts(found), "series", Origin(column=ALL, kind=kind))
        columns = contents.columns()
        reads = [(Origin(column=column), partial(contents.series, column)) for column in columns]
        unread = contents.unread(columns)
    else:
        evidence, unread = [], None
        for position in kinds.peers(len(found)):
            with suppress(InputError):  # it is raised again below
                evidence.append(tidying.cleaned(found[position], kind).evidence)
        table = kinds.TableKind(evidence) if evidence and not kind else None
        reads = [(Origin(column=one.name), partial(tidying.tidy, one, kind, table=table)) for one in found]
    try:
        gathered = _gathered([_tried(*read, None, len(reads) > 1, unread) for read in reads], "DataFrame")
    except ChoiceNeeded as question:
        if question.setting == "kind":
            question.hint = 'Pass it through dj.load(data, kind="returns"), or "percent" or "levels".'
        raise
    return replace(gathered, origin=None)


def _is_table(data: Any) -> bool:
    """Whether a dated DataFrame may be a long table, or hold a price's fields, and so needs reading as a file does."""
    if not isinstance(data, pd.DataFrame) or not isinstance(data.index, pd.DatetimeIndex) or data.shape[1] < 2:
        return False
    titles = [*map(str, data.columns)]
    return not data.empty and (data.index.has_duplicates or not (words.are_series(titles) or words.are_tickers(titles)))


def _check(origin: Origin) -> None:
    sources = {"a file": origin.path, "--ticker": origin.ticker, "--sample": origin.sample}
    if len(given := [name for name, value in sources.items() if value is not None]) > 1:
        remedy = " To pick a ticker from a file, use --column." if given[1] == "--ticker" else ""
        raise InputError(f"Give {given[0]} or {given[1]}, not both.{remedy}", given[1].lstrip("-"))
    for setting, choices in (("date_order", DATE_ORDERS), ("kind", tuple(Kind)), ("sample", SAMPLES)):
        if (value := getattr(origin, setting)) is not None:
            require_one_of(setting, value, choices)
    for setting in ("column", "date_order", "encoding"):
        if origin.path is None and getattr(origin, setting) is not None and not (setting == "column" and origin.sample):
            raise InputError(f"--{setting.replace('_', '-')} applies to a file. Name one, or leave it out.", setting)
    if origin.path is None and origin.ticker is None and origin.kind not in (None, Kind.PRICES):
        raise InputError("The bundled data is prices. Leave --kind out, or name a file.", "kind")


def _from_file(given: str, origin: Origin) -> Iterator[Reading]:
    origin, source = replace(origin, path=_absolute(given)), "Standard input" if given == "-" else given
    try:
        tables = formats.layouts(sources.contents(_absolute(given)), origin.encoding)
        contents = files.Contents(tables, _stem(given), origin)
        columns = contents.columns()
    except (InputError, MemoryError) as error:
        yield Reading(origin, _refusal(error, source))
        return
    dispensable, unread = len(columns) > 1 and origin.column == ALL, contents.unread(columns)
    for column in columns:
        yield _tried(replace(origin, column=column), partial(contents.series, column), source, dispensable, unread)


def _tried(
    origin: Origin,
    read: Callable[[], Series],
    source: str | None = None,
    dispensable: bool = False,
    unread: Unread | None = None,
) -> Reading:
    try:
        return Reading(origin, read(), unread=unread)
    except (InputError, MemoryError) as error:
        dispensable = dispensable and not isinstance(error, ChoiceNeeded | MemoryError)
        return Reading(origin, _refusal(error, source), dispensable)


def _refusal(error: InputError | MemoryError, source: str | None) -> InputError:
    if isinstance(error, MemoryError):
        error = InputError("There is too little memory to read it. Keep fewer rows.")
    return (error.within(source) if source else error).with_traceback(None)


def _gathered(found: list[Reading], name: str, origin: Origin | None = None) -> Dataset:
    """Joins the series that were read into one dataset, whose notes name whatever was left out."""
    sound = [(reading.origin, reading.outcome) for reading in found if isinstance(reading.outcome, Series)]
    failed = [(reading, reading.outcome) for reading in found if isinstance(reading.outcome, InputError)]
    for reading, error in failed:
        if not reading.dispensable or len(sound) < 2:
            raise error
    unreadable = ", ".join(reading.origin.column or "" for reading, _ in failed)
    notes = [printable(f"Left out, as unreadable: {unreadable}. {error}") for _, error in failed[:1]]
    unread = [*dict.fromkeys(reading.unread for reading in found if reading.unread)]
    notes += dict.fromkeys(one.note for one in unread if one.note)
    others = "; ".join(dict.fromkeys(one.fact for one in unread if one.fact))
    unread_facts = {"not read": others} if others else {}
    if len(sound) == 1:
        only = sound[0][1]
        return replace(only, facts=only.facts | unread_facts, notes=(*notes, *only.notes)) if others else only
    names = _told_apart([series.name for _, series in sound], [own for own, _ in sound])
    calendars = [one.dates for _, one in sound]
    if len({np.unique(one.dates - one.instants).tobytes() for _, one in sound if one.instants is not None}) > 1:
        calendars = [one.dates if one.instants is None else one.instants for _, one in sound]
        notes.append("The series are in different time zones, so times that give an offset are in UTC.")
    members = tuple(
        replace(one, name=own, dates=dates)
        for (_, one), own, dates in zip(sound, names, _shared(calendars), strict=True)
    )
    facts = {
        label: text for label, text in members[0].facts.items() if all(one.facts.get(label) == text for one in members)
    }
    notes += of_members(members, [member.notes for member in members])
    return Panel(printable(name), members, origin, facts | unread_facts, tuple(notes))


def _shared(calendars: list[np.ndarray]) -> Iterator[np.ndarray]:
    """Equal dates become one array, which saves memory and lets the basket search it once."""
    seen: dict[tuple[object, ...], np.ndarray] = {}
    for dates in calendars:
        first = seen.setdefault((dates.dtype, len(dates), int(dates.view(np.int64).sum())), dates)
        yield first if np.array_equal(first.view(np.int64), dates.view(np.int64)) else dates


def _told_apart(names: list[str], origins: list[Origin]) -> list[str]:
    """Renames series that share a name, after their column, file or folder, or else with a number."""
    alike = defaultdict(list)
    for index, name in enumerate(names):
        alike[name].append(index)
    for clash in (indices for indices in alike.values() if len(indices) > 1):
        for labels in zip(*(_labels(origins[index]) for index in clash), strict=True):
            if all(labels) and len(set(labels)) == len(clash):
                for index, label in zip(clash, labels, strict=True):
                    names[index] = printable(label)
                break
    seen = Counter[str]()
    for index, name in enumerate(names):
        seen[name] += 1
        names[index] = f"{name} ({seen[name]})" if seen[name] > 1 else name
    return names


def _labels(origin: Origin) -> tuple[str, ...]:
    path, column = "".join(origin.paths), origin.column or ""
    stem, folder = _stem(path), PurePath(path).parent.name
    return column, stem, f"{stem} {column}".strip(), f"{folder}/{stem}".strip("/")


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
