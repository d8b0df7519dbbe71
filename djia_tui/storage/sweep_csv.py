"""sweep.csv: rows are added as they finish, and read back by column name to resume.

A stored row is kept when its `key` (the data) and its settings (as they were resolved) are those of a planned row.
"""

import codecs
import csv
import fcntl
import json
import os
from collections import namedtuple
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import combinations, count, product
from pathlib import Path
from typing import Any, NamedTuple

from djia_tui import __version__
from djia_tui.analysis import pipeline
from djia_tui.analysis.comparison import essential
from djia_tui.analysis.sweep.plan import Plan, key_of
from djia_tui.analysis.sweep.rows import CHANCE_FIGURES, SUPPORT_FIGURES, SweepRow
from djia_tui.analysis.windowing import resolved
from djia_tui.errors import InputError
from djia_tui.measures import MEASURES
from djia_tui.series.panel import Dataset
from djia_tui.series.periods import PeriodSource, seeks_changes
from djia_tui.series.series import Kind, Series
from djia_tui.settings import SPECS, Settings, as_text, flag
from djia_tui.storage.files import csv_text, replaced, write_files, writing_to
from djia_tui.text import listed, printable
from djia_tui.windows.slicing import Align, Window

NAME = "sweep.csv"
_TESTED = (*CHANCE_FIGURES, *SUPPORT_FIGURES)
HEADER = ("series", *SPECS, "windows", *MEASURES, *_TESTED, "error", "notes", "key", "version")
UNDEFINED = "NA"
"""A measure that the method has, but that is undefined here. The cell is empty where the method has none."""

_FIRST_VERSION = "0.1.0"
_ABSENT = {"version": _FIRST_VERSION, "align": Align.START, "market": "keep"}
"""What a file without these columns stands for. Any other absent setting was at its default."""
_FirstSettings = namedtuple(  # type: ignore[name-match]
    "Settings",
    "normalise window overlap distance weights method dims perplexity exaggeration neighbours min_dist seed "
    "start end periods period_count",
)
"""Prints as the first version's settings did, which went into its keys."""


class _Defaults(NamedTuple):
    changes: dict[str, str]
    of: Callable[[Settings], bool] = lambda settings: True
    of_levels: bool = False
    """Whether only levels had it. It then holds for a setting that was given too, as `auto` has a new meaning."""


_EARLIER_DEFAULTS = (
    _Defaults({"align": Align.START}),
    _Defaults({"market": "keep", "distance": "correlation"}, lambda settings: settings.objects == "series"),
    _Defaults(
        {"periods": PeriodSource.TRENDS.value}, lambda settings: settings.periods in (None, PeriodSource.AUTO), True
    ),
    _Defaults(
        {"window": str(Window.USUAL)}, lambda settings: settings.window is None and settings.objects == "windows", True
    ),
)
"""Those of released versions, whose commands must still finish their sweeps."""


class SweepLog:
    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / NAME
        self.notes: list[str] = []

    def resume(self, plan: Plan, given: Collection[str]) -> tuple[Plan, dict[int, SweepRow]]:
        """The plan to go on with, and its finished rows. Failures are tried again, and other rows are set aside.

        `given` names the settings that the user gave. The others may take the defaults that the stored rows had.
        """
        header, *lines = self._whole_lines()
        columns = _cells(header)
        records = {line: _ABSENT | dict(zip(columns, _cells(line), strict=False)) for line in lines}
        stored = {line: _row(record) for line, record in records.items() if not record.get("error")}
        released = "market" not in columns
        kept, flags = _matches(plan, stored, released), ""
        for as_then, changes in _earlier_plans(plan, given):
            if len(kept) == len(stored):
                break
            if len(more := _matches(as_then, stored, released)) > len(kept):
                plan, kept = as_then, more
                flags = " ".join(f"{flag(name)} {value}" for name, value in changes.items())
        if flags:
            self.notes.append(f"The rest is done as the stored rows were, with {flags}.")

        used = {line for line, _ in kept.values()}
        if unknown := [printable(name) for name in columns if name not in HEADER]:
            name = self._set_aside(header, lines)
            self.notes.append(f"The file had columns that this version lacks ({listed(unknown)}). {name} is a copy.")
        elif others := [line for line in stored if line not in used]:
            name = self._set_aside(header, others)
            self.notes.append(f"Rows from other data or settings ({len(others):,}) were moved to {name}.")
        rows = {number: row for number, (_, row) in kept.items()}
        if rows:
            versions = [row.version for row in rows.values() if row.version != __version__]
            by = f" ({len(versions):,} by version {listed(sorted(set(versions)))})" if versions else ""
            self.notes.append(f"Resumed with {len(rows):,} of {len(plan.rows):,} rows already done{by}.")
        return plan, rows

    def rewrite(self, rows: Iterable[SweepRow]) -> None:
        write_files(self.folder, {NAME: csv_text([HEADER]) + "".join(map(_line, rows))}, overwrite=True)

    def add(self, row: SweepRow) -> None:
        line = _line(row)
        with writing_to(self.path), self.path.open("a+b") as file:
            file.seek(0)
            if line.isascii() or file.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8:
                file.write(line.encode())
            else:  # the first row that needs a byte-order mark, which goes before all the others
                write_files(self.folder, {NAME: self.path.read_text("utf-8", "replace") + line}, overwrite=True)

    def _whole_lines(self) -> list[str]:
        """The header and the rows. What follows the last line break was cut short."""
        with writing_to(self.path):
            text = self.path.read_text("utf-8-sig", "replace") if self.path.exists() else ""
        if (header := csv_text([HEADER])).startswith(text):
            return [header]
        lines = [f"{line}\n" for line in text.split("\n")[:-1] if line.strip()]
        if not (lines and {"series", "windows", "key"} <= set(_cells(lines[0]))):
            raise InputError(
                f"{printable(str(self.path))} does not have a sweep's columns, so it cannot be resumed. "
                "Choose another folder, or start again (--overwrite, without --resume).",
                "out",
            )
        return lines

    def _set_aside(self, header: str, lines: list[str]) -> str:
        name = next(name for n in count(1) if not replaced(self.folder, [name := f"earlier-{n}.csv"]))
        write_files(self.folder, {name: header + "".join(lines)})
        return name


@contextmanager
def opened(folder: Path) -> Iterator[SweepLog]:
    """The folder's log, which no other sweep may use meanwhile."""
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        handle = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network file systems have no locks
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                where = printable(str(folder))
                raise InputError(f"Another sweep is writing to {where}. Choose another folder.", "out") from None
        yield SweepLog(folder)
    finally:
        os.close(handle)


def _cells(line: str) -> list[str]:
    with suppress(csv.Error):
        return next(csv.reader([line]))
    return []


def _line(row: SweepRow) -> str:
    settings = (printable(as_text(getattr(row.settings, name, None))) for name in SPECS)
    figures = {
        name: UNDEFINED if value is None else value for name, value in (row.quality | (row.chance or {})).items()
    }
    notes = json.dumps(list(map(printable, row.notes)), ensure_ascii=False) if row.notes else ""
    measured = (figures.get(name) for name in (*MEASURES, *_TESTED))
    error = printable(row.error or "")
    return csv_text([(row.series, *settings, row.windows, *measured, error, notes, row.key, row.version)])


def _row(record: Mapping[str, str]) -> SweepRow | None:
    """None for a damaged one."""

    def figures(names: Iterable[str]) -> dict[str, Any]:
        return {name: None if record[name] == UNDEFINED else float(record[name]) for name in names if record.get(name)}

    with suppress(ValueError, TypeError, KeyError):
        return SweepRow(
            record["series"],
            Settings(**{name: record.get(name) or None for name in SPECS}),  # type: ignore[arg-type]
            record["key"],
            int(record["windows"]),
            figures(MEASURES),
            figures(_TESTED) or None,
            tuple(map(str, json.loads(record.get("notes") or "[]"))),
            version=printable(record["version"]),
        )
    return None


def _earlier_plans(plan: Plan, given: Collection[str]) -> Iterator[tuple[Plan, dict[str, str]]]:
    """The plan under each mix of earlier defaults that alters it, the smallest first, with what was changed."""
    members = (member for each in plan.sources if not isinstance(each.data, InputError) for member in each.data.members)
    levels = any(member.kind is Kind.LEVELS for member in members)
    usable = [earlier for earlier in _EARLIER_DEFAULTS if levels or not earlier.of_levels]
    tried = [list(plan.grid)]
    for mix in (mix for size in range(len(usable)) for mix in combinations(usable, size + 1)):
        grid, changed = tried[0], dict[str, str]()
        for earlier in mix:
            changes = {name: value for name, value in earlier.changes.items() if earlier.of_levels or name not in given}
            grid, changed = [each.changed(**changes) if earlier.of(each) else each for each in grid], changed | changes
        if grid not in tried:
            tried.append(grid)
            yield replace(plan, grid=grid), changed


def _meaning(data: Dataset, settings: Settings, released: bool = False) -> Settings:
    """Equal for settings that give the same row. In a `released` version, all detected periods were trends."""
    detected = settings.periods == PeriodSource.AUTO or (settings.periods is None and not data.bundled)
    trends = detected and (released or not seeks_changes(data, settings.periods))
    return essential(settings.changed(periods=PeriodSource.TRENDS.value) if trends else settings)


def _matches(plan: Plan, stored: Mapping[str, SweepRow | None], released: bool) -> dict[int, tuple[str, SweepRow]]:
    """For each planned row that is stored, its line and the row with its figures."""
    data_of = {row.key: data for data, row in plan.rows if data}
    rows = {line: row for line, row in stored.items() if row}
    current_keys = _current_keys(plan, rows.values())
    lines: dict[tuple[str, Settings], list[str]] = {}
    for line, row in rows.items():
        assert row.settings
        if (key := current_keys.get(row.key, row.key)) in data_of:
            lines.setdefault((key, _meaning(data_of[key], row.settings, released)), []).append(line)
    keys, found = {key for key, _ in lines}, {}
    for number, (data, planned) in enumerate(plan.rows):
        if data and planned.settings and planned.key in keys:
            with suppress(InputError):
                settings = resolved(planned.settings, pipeline.points(data, planned.settings))
                if alike := lines.get((planned.key, _meaning(data, settings))):
                    line = alike.pop(0)
                    found[number] = line, replace(rows[line], series=planned.series, settings=settings, key=planned.key)
    return found


def _current_keys(plan: Plan, rows: Iterable[SweepRow]) -> dict[str, str]:
    """Today's key for each key of the first version, which read all values as prices."""
    planned = {(data, row.settings.periods, row.key) for data, row in plan.rows if row.settings}
    prices = [(data, *rest) for data, *rest in planned if isinstance(data, Series) and data.kind is not Kind.LEVELS]
    candidates: dict[tuple[str, str | None], list[Any]] = {}
    found: dict[str, str] = {}
    for row in rows:
        if row.version == _FIRST_VERSION and row.settings:
            # Rows with one label share their data, so only the first is tried on every series.
            group = row.series, row.settings.periods
            fitting = [each for each in candidates.get(group, prices) if row.key in _first_keys(row, each[0], plan)]
            candidates.setdefault(group, fitting)
            found.update((row.key, key) for _, periods, key in fitting if periods == row.settings.periods)
    return found


def _first_keys(row: SweepRow, series: Series, plan: Plan) -> Iterator[str]:
    """The file has the label as escaped for spreadsheets, and the window that was used, asked for or not."""
    settings = _FirstSettings(*(getattr(row.settings, name) for name in _FirstSettings._fields))
    inputs, periods = (series.fingerprint, series.bundled, plan.chance), plan.periods_files.get(settings.periods)
    for label, window in product({row.series, row.series.removeprefix("'")}, (settings.window, None)):
        yield key_of(_FIRST_VERSION, label, inputs, settings._replace(window=window), periods)
