"""The periods of a span: the paper's, changes of behaviour, trends, or a user's."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase

import numpy as np

from djia_tui.errors import InputError
from djia_tui.formatting import counted
from djia_tui.series import bundled
from djia_tui.series.calendar import Grid
from djia_tui.series.change_points import change_points
from djia_tui.series.dates import rows_between, typed_time
from djia_tui.series.panel import Dataset
from djia_tui.series.series import Kind
from djia_tui.text import printable

LETTERS = ascii_uppercase + ascii_lowercase
LARGEST_FILE = 1_000_000


class PeriodSource(StrEnum):
    PAPER = "paper"
    AUTO = "auto"
    TRENDS = "trends"
    FILE = "file"
    PENDING = "pending"
    """Not found yet. One period stands in for them, and is no result."""


DETECTED = (PeriodSource.AUTO, PeriodSource.TRENDS)
BUILT_IN = (PeriodSource.PAPER, *DETECTED)
"""The choices of the `periods` setting that are not files."""
_OF_THE_PATH = "that describe the path; a random walk has them too"


@dataclass(frozen=True)
class Period:
    letter: str
    name: str
    title: str
    first: int
    last: int
    """The row on which the next period starts, or the span's last."""
    reason: str = ""
    """Why a change of behaviour was found at its start: pattern, level, trend or count."""


@dataclass(frozen=True, eq=False)
class ChangeScores:
    """What the search for changes of behaviour saw."""

    rows: np.ndarray
    scores: np.ndarray
    """For a change of pattern at each of `rows`. NaN where none can be tested."""
    threshold: float
    by_pieces: bool
    """Whether no pattern changed, and the boundaries are those of flat or straight pieces."""
    counted: bool
    """Whether the number of periods was asked for."""


@dataclass(frozen=True)
class Periods:
    source: PeriodSource
    items: tuple[Period, ...]
    evidence: ChangeScores | None = None

    nbytes = 30_000

    @classmethod
    def pending_on(cls, grid: Grid) -> Periods:
        return cls(PeriodSource.PENDING, (Period("?", "?", "being found", 0, len(grid) - 1),))

    @property
    def pending(self) -> bool:
        return self.source is PeriodSource.PENDING

    @property
    def credit(self) -> str:
        """What they are, as a phrase."""
        if evidence := self.evidence:
            if len(self.items) == 1:
                return "as asked" if evidence.counted else "no change of behaviour was found"
            if evidence.by_pieces:
                return f"pieces {_OF_THE_PATH}"
            return "the likeliest splits, as many as asked" if evidence.counted else "changes of behaviour"
        if self.source is PeriodSource.TRENDS:
            return f"trends {_OF_THE_PATH}"
        return {"paper": "those of the paper", "file": "from a file", "pending": "still being found"}[self.source]

    @property
    def sentence(self) -> str:
        return f"{counted(len(self.items), 'period')}: {self.credit}."

    def holding(self, rows: np.ndarray | int) -> np.ndarray:
        """The index of each row's period."""
        return np.searchsorted([period.first for period in self.items], rows, "right") - 1


def names_a_file(choice: str | None) -> bool:
    return choice is not None and choice not in BUILT_IN


def seeks_changes(data: Dataset, choice: str | None) -> bool:
    """Whether the periods are changes of behaviour, which take long to find. For prices, `auto` gives trends."""
    detected = choice == PeriodSource.AUTO or (choice is None and not data.bundled)
    return detected and all(member.kind is Kind.LEVELS for member in data.members)


def lettered(source: PeriodSource, grid: Grid, firsts: Iterable[int]) -> Periods:
    return _from_marks(source, grid, [(int(row), a, a, "") for row, a in zip(firsts, LETTERS, strict=False)])


def periods_of(series: Dataset, grid: Grid, choice: str | None = None, count: int | None = None) -> Periods:
    """Any periods but changes of behaviour. By default the paper's, where they apply and no count is asked for."""
    if choice is None:
        span = (str(grid.dates[0]), str(grid.dates[-1]))
        as_in_paper = series.bundled and span == (bundled.PAPER_START, bundled.PAPER_END)
        choice = PeriodSource.PAPER if as_in_paper and count is None else PeriodSource.TRENDS
    if choice in DETECTED:
        return lettered(PeriodSource.TRENDS, grid, change_points(grid.levels, count))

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
        raise InputError(f"{where} cannot be read: {reason}. Give paper, auto, trends or a file.", "periods") from error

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
