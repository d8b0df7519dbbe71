"""From lists of values and of files to the settings and the series of a sweep."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from djia_tui.analysis import pipeline
from djia_tui.analysis.comparison import combinations
from djia_tui.errors import ChoiceNeeded, InputError, require_one_of
from djia_tui.presets import PRESETS
from djia_tui.runtime.progress import Progress, ProgressCallback
from djia_tui.series.loading import DATE_ORDERS, as_series, load
from djia_tui.series.periods import periods_of
from djia_tui.series.series import Series
from djia_tui.settings import ALIASES, SPECS, Settings
from djia_tui.text import printable

ALL = "all"


@dataclass(frozen=True)
class Source:
    label: str
    where: str
    """A longer label, for when two are alike."""
    series: Series | None = None
    error: InputError | None = None


def listed(value: Any) -> list[Any]:
    """The items of comma-separated text or of a collection; anything else is a list of one."""
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return list(value) if isinstance(value, Iterable) else [value]


def settings_grid(options: Mapping[str, Any]) -> list[Settings]:
    """Every combination of the values given for settings and presets. A bad value is refused."""
    axes = {}
    for spelling, value in options.items():
        require_one_of("A setting", name := ALIASES.get(spelling, spelling), (*SPECS, *PRESETS))
        if value is not None:
            axes[name] = [value] if name == "weights" else _values(name, value)
    return combinations(Settings(), **axes)


def _values(name: str, value: Any) -> list[Any]:
    usual = tuple(PRESETS[name]) if name in PRESETS else SPECS[name].usual
    values: list[Any] = []
    for item in listed(value):
        everything = isinstance(item, str) and item.lower() == ALL
        if everything and not usual:
            raise InputError(f"{name} has no usual values for `all` to stand for. List the ones you want.", name)
        values += usual if everything else [item]
    if not values:
        raise InputError(f"{name} has no values. List some, with commas between them.", name)
    return values


def periods_files(grid: Sequence[Settings]) -> dict[str, bytes]:
    """The contents of each periods file, tried on the bundled series so that a bad one is refused before any work."""
    files = {}
    for path in {settings.periods for settings in grid} - {"paper", "auto"}:
        if path is not None:
            periods_of(load(), pipeline.grid(load(), Settings()), path)
            files[path] = Path(path).expanduser().read_bytes()
    return files


def sources(
    items: Sequence[Any], column: Any, date_order: str | None, ticker: Any, callback: ProgressCallback
) -> list[Source]:
    """Each series, or why it could not be read, under a label of its own. With none named, the bundled one."""
    columns, tickers = ([str(name) for name in listed(names or ())] for names in (column, ticker))
    if date_order is not None:
        require_one_of("date_order", date_order, DATE_ORDERS)
    if not items:
        load(None, ",".join(columns) or None, date_order)  # refuses what applies only to files
    readings = [_read(item, columns, date_order) for item in items or [None] * (not tickers)]
    downloads = (_tried(partial(load, None, ticker=symbol), symbol) for symbol in tickers)
    found: dict[tuple[str, str | None], Source] = {}
    for source in chain(*readings, downloads):
        found.setdefault((source.where, source.series.fingerprint if source.series else None), source)
        callback(Progress(f"Reading: {len(found):,} series"))
    return list(_told_apart(found.values()))


def _read(item: Any, columns: Sequence[str], date_order: str | None) -> Iterator[Source]:
    if not isinstance(item, str | PathLike):
        series = as_series(item)
        yield Source(series.name, series.name, series)
        return
    read = partial(load, item, date_order=date_order)
    if not columns:
        yield _tried(read, item)
    for column in columns:
        if column != ALL:  # in lower case only, as ALL is a ticker
            yield _tried(read, item, column)
        elif isinstance(error := (usual := _tried(read, item)).error, ChoiceNeeded) and error.setting == "column":
            yield from (_tried(read, item, choice) for choice in error.choices)
        else:
            yield usual


def _tried(read: Callable[[str | None], Series], origin: object, column: str | None = None) -> Source:
    where = f"{origin} {column}" if column else str(origin)
    try:
        series = read(column)
    except InputError as error:
        return Source(where, where, error=error.with_traceback(None))
    telling = not column or series.name.casefold() in column.casefold()
    return Source(series.name if telling else f"{series.name} {column}", where, series)


def _told_apart(found: Collection[Source]) -> Iterator[Source]:
    alike, seen = Counter(source.label for source in found), Counter[str]()
    for source in found:
        label = printable(source.where if alike[source.label] > 1 else source.label)
        seen[label] += 1
        yield replace(source, label=f"{label} ({seen[label]})" if seen[label] > 1 else label)
