"""A sweep's CSV file: rows are added as they finish, and read back to resume."""

import csv
import fcntl
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from djia_tui.analysis.sweep.rows import CHANCE_FIGURES, KeyGroup
from djia_tui.errors import InputError
from djia_tui.measures import MEASURES
from djia_tui.settings import SPECS, as_text
from djia_tui.storage.files import csv_text, require_free, write_files
from djia_tui.text import printable

NAME = "sweep.csv"
HEADER = ("series", *SPECS, "windows", *MEASURES, *CHANCE_FIGURES, "error", "notes", "key")
UNDEFINED = "NA"
"""A measure that the method has, but that is undefined here. The cell is empty where the method has none."""


class Log:
    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / NAME
        self.notes: list[str] = []

    def resume(self, planned: Sequence[KeyGroup]) -> list[KeyGroup]:
        """The planned rows that the file has finished. Failures are tried again, and other rows are set aside."""
        by_key = {row.key: row for row in planned if row.key}
        kept, others = {}, []
        for line in self._whole_lines():
            cells = dict(zip(HEADER, next(csv.reader([line])), strict=False))
            if cells.get("error") or not line.strip():
                continue
            if (row := by_key.get(cells.get("key", ""))) and (row := _filled_in(row, cells)) and _line(row) == line:
                kept[row.key] = row
            else:
                others.append(line)
        if others:
            name = next(name for n in count(1) if not os.path.lexists(self.folder / (name := f"earlier-{n}.csv")))
            write_files(self.folder, {name: csv_text([HEADER]) + "".join(others)})
            self.notes.append(f"Rows from other data or settings ({len(others):,}) were moved to {name}.")
        if kept:
            self.notes.append(f"Resumed with {len(kept):,} of {len(planned):,} rows already done.")
        return list(kept.values())

    def rewrite(self, rows: Sequence[KeyGroup]) -> None:
        write_files(self.folder, {NAME: csv_text([HEADER]) + "".join(map(_line, rows))}, overwrite=True)

    def add(self, row: KeyGroup) -> None:
        with _explained(self.path), self.path.open("a", encoding="utf-8", newline="") as file:
            file.write(_line(row))

    def _whole_lines(self) -> list[str]:
        """What follows the last line break was cut short."""
        if not self.path.exists():
            return []
        with _explained(self.path):
            text = self.path.read_text("utf-8-sig", "replace")
        header = csv_text([HEADER])
        if not (text.startswith(header) or header.startswith(text)):
            raise InputError(
                f"{printable(str(self.path))} does not have this version's columns, so it cannot be resumed. "
                "Choose another folder, or start again (--overwrite, without --resume).",
                "out",
            )
        return [f"{line}\n" for line in text.split("\n")[1:-1]]


def require_room(folder: Path | None, resume: bool, overwrite: bool) -> None:
    if folder is None:
        if resume:
            raise InputError("Resuming needs the folder that the sweep was written to (--out).", "resume")
        return
    if not (resume or overwrite) and os.path.lexists(folder / NAME):
        raise InputError(
            f"{printable(str(folder))} already has {NAME}. Continue it (--resume), replace it (--overwrite), "
            "or choose another folder.",
            "out",
        )
    require_free(folder, [])


@contextmanager
def opened(folder: Path) -> Iterator[Log]:
    """The folder's log, which no other sweep may use meanwhile."""
    with _explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        handle = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network file systems have no locks
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                where = printable(str(folder))
                raise InputError(f"Another sweep is writing to {where}. Choose another folder.", "out") from None
        yield Log(folder)
    finally:
        os.close(handle)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Could not use {printable(str(path))}: {error.strerror}.", "out") from error


def _line(row: KeyGroup) -> str:
    settings = (printable(as_text(getattr(row.settings, name, None))) for name in SPECS)
    figures = {name: UNDEFINED if value is None else value for name, value in row.quality.items()} | (row.chance or {})
    notes = json.dumps(list(map(printable, row.notes)), ensure_ascii=False) if row.notes else ""
    measured = (figures.get(name) for name in (*MEASURES, *CHANCE_FIGURES))
    return csv_text([(row.series, *settings, row.windows, *measured, printable(row.error or ""), notes, row.key)])


def _filled_in(row: KeyGroup, cells: dict[str, str]) -> KeyGroup | None:
    with suppress(ValueError, TypeError):
        return replace(
            row,
            settings=row.settings and row.settings.changed(window=row.settings.window or cells["window"]),
            windows=int(cells["windows"]),
            quality={
                name: None if cells[name] == UNDEFINED else float(cells[name]) for name in MEASURES if cells[name]
            },
            chance={name: float(cells[name]) for name in CHANCE_FIGURES} if cells["p"] else None,
            notes=tuple(json.loads(cells["notes"] or "[]")),
        )
    return None
