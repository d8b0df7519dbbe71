"""Which column of a table holds the dates, if any does, judged from its first rows."""

from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from djia_tui.series.readers import words
from djia_tui.series.readers.cells.date_formats import has_date
from djia_tui.series.readers.cells.dates import count_in, is_epoch, is_run_together, is_serial
from djia_tui.series.readers.cells.numbers import is_number
from djia_tui.series.readers.containers.table import cell

_PROBED_CELLS = 3000


class DateStyle(Enum):
    WRITTEN = auto()
    NUMERIC = auto()
    """Dates that look like numbers, such as 20200102."""
    ABSENT = auto()
    """There are no dates, so the first column of numbers marks the data rows."""


@dataclass(frozen=True)
class DateColumn:
    index: int
    run: list[int]
    """The longest unbroken stretch of data rows."""
    style: DateStyle
    named: bool = False

    def marks(self, row: list[str]) -> bool:
        """Whether this column shows a row to be data."""
        text = cell(row, self.index)
        if self.style is DateStyle.WRITTEN:
            return is_written_date(text)
        return _is_numeric_date(text) if self.style is DateStyle.NUMERIC else is_number(text)


def is_written_date(text: str) -> bool:
    return has_date(text) and not is_number(text)


def _is_numeric_date(text: str) -> bool:
    return is_number(text) and (has_date(text) or is_serial(text) or is_epoch(text))


def find_dates(head: list[list[str]]) -> DateColumn | None:
    rows = [(index, row) for index, row in enumerate(head) if any(row)]
    width = max((len(row) for _, row in rows), default=0)
    probes = [row for _, row in rows[:: -1 - len(rows) * width // _PROBED_CELLS]]  # of a wide table, a few rows only
    columns = {
        at
        for row in probes
        for at, text in enumerate(row)
        if is_written_date(text) or ((at < 10 or text.isdigit()) and _is_numeric_date(text))
    }
    found = [dates for column in sorted(columns | {0}) if (dates := _candidate(head, rows, column))]
    if not found:
        return None
    longest = max(len(dates.run) for dates in found)
    found = [dates for dates in found if 2 * len(dates.run) >= longest]
    variety = {dates.index: len({head[row][dates.index] for row in dates.run}) for dates in found}
    most = max((variety[dates.index] for dates in found if dates.style is DateStyle.WRITTEN), default=0)

    def merit(dates: DateColumn) -> tuple[bool, ...]:
        written = dates.style is DateStyle.WRITTEN and (variety[dates.index] > 1 or dates.named)
        return written, 2 * variety[dates.index] >= most, dates.named

    return max(found, key=merit)


def find_numbers(head: list[list[str]]) -> DateColumn | None:
    """In a table whose rows mostly hold numbers, the first column that is filled in half of those rows."""
    rows = [(index, row) for index, row in enumerate(head) if any(row)]
    numbered = sum(any(map(is_number, row)) for _, row in rows)
    for column in range(max((len(row) for _, row in rows), default=0) if 2 * numbered > len(rows) else 0):
        flags = [(index, is_number(cell(row, column))) for index, row in rows]
        if sum(flag for _, flag in flags) >= max(3, numbered / 2):
            return DateColumn(column, _longest_run(flags), DateStyle.ABSENT)
    return None


def _candidate(head: list[list[str]], rows: list[tuple[int, list[str]]], column: int) -> DateColumn | None:
    texts = [(index, cell(row, column)) for index, row in rows]
    labels = [text for _, text in texts if text and not is_number(text) and not words.is_missing(text)]
    named = any(words.names_dates(label) and words.rank(label) == words.Rank.OTHER for label in labels)
    written = _longest_run([(index, is_written_date(text)) for index, text in texts]) if labels else []
    numeric = []
    if named or not any(map(words.names_field, labels)):
        numeric = _longest_run([(index, _is_numeric_date(text)) for index, text in texts])
    counted = len(numeric) > len(written) and not _counts_up(head, numeric, column)
    if counted and (named or _self_evident([head[row][column] for row in numeric], column)):
        return DateColumn(column, numeric, DateStyle.NUMERIC, named)
    return DateColumn(column, written, DateStyle.WRITTEN, named) if written else None


def _counts_up(head: list[list[str]], run: list[int], column: int) -> bool:
    """Whether what look like years or day numbers go on from smaller numbers, as elapsed seconds do."""
    before, first, second = (cell(head[max(0, row)], column) for row in (run[0] - 1, run[0], run[:2][-1]))
    lead = count_in(first) - count_in(before)
    return (
        is_number(before) and count_in(first) < 10**5 and 0 < lead <= 5 * (count_in(second) - count_in(first) or lead)
    )


def _longest_run(flags: list[tuple[int, bool]]) -> list[int]:
    runs: list[list[int]] = [[]]
    for index, flag in flags:
        if flag:
            runs[-1].append(index)
        elif runs[-1]:
            runs.append([])
    return max(runs, key=len)


def _self_evident(texts: list[str], column: int) -> bool:
    """Whether numbers that no header calls dates can only be dates."""
    if all(map(is_run_together, texts)):
        return column == 0 or len(texts) > 2
    sizes = [count_in(text) for text in texts]
    steps = [later - earlier for earlier, later in pairwise(sizes)]
    if not steps or not all(text.isdigit() for text in texts) or min(steps) < 0 < max(steps):
        return False
    if all(len(text) in (10, 13, 16, 19) and text[0] == "1" for text in texts):
        return column == 0 or (len(texts) > 20 and 0 < abs(sizes[-1] - sizes[0]) < sizes[0] / 10)
    return column == 0 and all(1600 <= int(text[:4]) < 2100 and len(text) in (4, 6) for text in texts)
