"""The periods of a span: the paper's, detected ones, or a user's."""

import csv
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase

import numpy as np

from djia_tui.errors import InputError
from djia_tui.series import bundled
from djia_tui.series.calendar import Grid
from djia_tui.series.change_points import change_points
from djia_tui.series.dates import rows_between, typed_time
from djia_tui.series.panel import Dataset
from djia_tui.text import printable

LETTERS = ascii_uppercase + ascii_lowercase
LARGEST_FILE = 1_000_000


class PeriodSource(StrEnum):
    PAPER = "paper"
    AUTO = "auto"
    FILE = "file"

    @property
    def credit(self) -> str:
        """Where they came from, for a caption."""
        return {"paper": "those of the paper", "auto": "detected", "file": "from a file"}[self]


@dataclass(frozen=True)
class Period:
    letter: str
    name: str
    title: str
    first: int
    last: int
    """The row on which the next period starts, or the span's last."""


@dataclass(frozen=True)
class Periods:
    source: PeriodSource
    items: tuple[Period, ...]

    nbytes = 4000

    def holding(self, rows: np.ndarray | int) -> np.ndarray:
        """The index of each row's period."""
        return np.searchsorted([period.first for period in self.items], rows, "right") - 1


def periods_of(series: Dataset, grid: Grid, choice: str | None = None, count: int | None = None) -> Periods:
    """`choice` is `paper`, `auto` or a file; by default the paper's where they apply and no count is asked for."""
    if choice is None:
        span = (str(grid.dates[0]), str(grid.dates[-1]))
        as_in_paper = series.bundled and span == (bundled.PAPER_START, bundled.PAPER_END)
        choice = PeriodSource.PAPER if as_in_paper and count is None else PeriodSource.AUTO
    if choice == PeriodSource.AUTO:
        starts = change_points(grid.levels, count)
        return _from_marks(
            PeriodSource.AUTO, grid, [(int(row), a, a, "") for row, a in zip(starts, LETTERS, strict=False)]
        )

    def row(start: str) -> int:
        return rows_between(grid.dates, start, None).start

    if choice == PeriodSource.PAPER:
        if not grid.clock.has_years:
            raise InputError("This series has no dates, so the paper's periods do not apply. Use auto.", "periods")
        table = bundled.table("periods.csv")
        marks = [(row(start), name, name, title if series.bundled else "") for start, name, title in table]
        marks.append((rows_between(grid.dates, None, bundled.PAPER_END).stop, ">", "after", "after"))
        return _from_marks(PeriodSource.PAPER, grid, marks)
    named = zip(_read_periods(Path(choice), grid.dates), LETTERS, strict=False)
    return _from_marks(PeriodSource.FILE, grid, [(row(start), letter, name, name) for (start, name), letter in named])


def _from_marks(source: PeriodSource, grid: Grid, marks: list[tuple[int, str, str, str]]) -> Periods:
    """Each mark is a first row, letter, name and title. Those with no rows in the span drop out."""
    marks = [(0, "<", "before", "before"), *marks]
    stops = [mark[0] for mark in marks[1:]] + [len(grid)]
    periods = (
        Period(letter, name, title, first, min(stop, len(grid) - 1))
        for (first, letter, name, title), stop in zip(marks, stops, strict=True)
        if first < stop
    )
    return Periods(source, tuple(periods))


def _read_periods(path: Path, axis: np.ndarray) -> list[tuple[str, str]]:
    where = f"The periods file {printable(str(path))}"
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"{where} is over 1 MB. It should hold a few start,name rows.", "periods")
        lines = path.read_text("utf-8-sig").splitlines()
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        raise InputError(f"{where} cannot be read: {reason}. Give paper, auto or a file.", "periods") from error

    found: dict[np.datetime64, tuple[str, str]] = {}
    separator = max(",;\t", key="".join(lines[:1]).count)
    for number, cells in enumerate(csv.reader(lines, delimiter=separator), 1):
        start, *name = [cell.strip() for cell in cells] or [""]
        if not (start or any(name)) or (not found and start.isalpha()):
            continue
        date = typed_time(start, axis, f"{where}, line {number}: start").astype("datetime64[s]")
        if date in found:
            raise InputError(f"{where}, line {number}: two periods start on {start}.", "periods")
        found[date] = (start, printable(", ".join(filter(None, name))) or start)
    if not 0 < len(found) <= len(LETTERS):
        raise InputError(f"{where} has {len(found)} start,name rows; it needs 1 to {len(LETTERS)}.", "periods")
    return [found[date] for date in sorted(found)]
