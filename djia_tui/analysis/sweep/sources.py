"""The data that a sweep covers: each series by itself, or all together."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain
from os import PathLike, fsdecode
from typing import Any

from djia_tui.errors import InputError
from djia_tui.runtime.progress import Progress, ProgressCallback
from djia_tui.series.choices import ALL
from djia_tui.series.loading import Reading, as_dataset, load, readings
from djia_tui.series.panel import Dataset, Panel
from djia_tui.series.series import Origin, Series
from djia_tui.text import listed, printable


@dataclass(frozen=True)
class SweepSource:
    label: str
    where: str
    """A longer label, for when two are alike."""
    data: Dataset | InputError


def each_series(items: Sequence[Any], origin: Origin, callback: ProgressCallback) -> list[SweepSource]:
    """Each series, or why it could not be read, under a label of its own.

    `items` are paths or data in memory. `origin` says how to read the files, and may name tickers or a sample.
    """
    groups = [_in_item(item, replace(origin, ticker=None)) for item in items]
    if origin.ticker or not items:
        rest = Origin(ticker=origin.ticker, kind=origin.kind) if items else origin
        groups.append(_source(reading, reading.origin.ticker or "") for reading in readings(rest))
    found: dict[tuple[str, str | None], SweepSource] = {}
    for source in chain(*groups):
        found.setdefault((source.where, source.data.fingerprint if isinstance(source.data, Series) else None), source)
        callback(Progress(f"Reading: {len(found):,} series"))
    return list(_told_apart(found.values()))


def together(items: Sequence[Any], origin: Origin, callback: ProgressCallback) -> SweepSource:
    """All the series as one dataset."""
    data: Dataset
    if all(map(is_path, items)):
        data = load(**asdict(replace(origin, path=tuple(items) or None)))
    elif len(items) == 1:
        data = as_dataset(items[0])
    else:
        members = []
        for source in each_series(items, origin, callback):
            if isinstance(source.data, InputError):
                raise source.data
            assert isinstance(source.data, Series)
            members.append(replace(source.data, name=source.label))
        data = Panel(listed([member.name for member in members], 3), tuple(members)) if members[1:] else members[0]
    return SweepSource(printable(data.name), data.name, data)


def is_path(item: Any) -> bool:
    return isinstance(item, str | PathLike)


def _in_item(item: Any, origin: Origin) -> Iterator[SweepSource]:
    if is_path(item):
        path = fsdecode(item)
        return (_source(reading, path) for reading in readings(replace(origin, path=path)))
    data = as_dataset(item)
    return (SweepSource(series.name, series.name, series) for series in data.members)


def _source(reading: Reading, given: str) -> SweepSource:
    data, column = reading.outcome, "" if reading.origin.column in (None, ALL) else str(reading.origin.column)
    where = f"{given} {column}".strip()
    if isinstance(data, InputError):
        return SweepSource(where, where, data)
    telling = not column or data.name.casefold() in column.casefold()
    return SweepSource(data.name if telling else f"{data.name} {column}", where, data)


def _told_apart(found: Collection[SweepSource]) -> Iterator[SweepSource]:
    alike, seen = Counter(source.label for source in found), Counter[str]()
    for source in found:
        label = printable(source.where if alike[source.label] > 1 else source.label)
        seen[label] += 1
        yield replace(source, label=f"{label} ({seen[label]})" if seen[label] > 1 else label)
