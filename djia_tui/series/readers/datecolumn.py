"""Which column of a table holds the dates, judged from its first rows."""

from dataclasses import dataclass
from itertools import pairwise

from djia_tui.series.readers import epoch_dates as counts
from djia_tui.series.readers import words
from djia_tui.series.readers.numbers import is_number
from djia_tui.series.readers.spellings import has_date
from djia_tui.series.readers.table import cell


@dataclass(frozen=True)
class DateColumn:
    index: int
    run: list[int]
    """The longest unbroken stretch of rows with a date in it."""
    numeric: bool
    """Whether the dates could be mistaken for numbers, as 20200102 could."""
    named: bool

    def holds_date(self, row: list[str]) -> bool:
        text = cell(row, self.index)
        return _is_numeric_date(text) if self.numeric else is_written_date(text)


def is_written_date(text: str) -> bool:
    return has_date(text) and not is_number(text)


def _is_numeric_date(text: str) -> bool:
    return is_number(text) and (has_date(text) or counts.is_serial(text) or counts.is_epoch(text))


def find_dates(head: list[list[str]]) -> DateColumn | None:
    rows = [(index, row) for index, row in enumerate(head) if any(row)]
    width = max((len(row) for _, row in rows), default=0)
    found = [dates for column in range(width) if (dates := _candidate(head, rows, column))]
    if not found:
        return None
    longest = max(len(dates.run) for dates in found)
    found = [dates for dates in found if 2 * len(dates.run) >= longest]
    variety = {dates.index: len({head[row][dates.index] for row in dates.run}) for dates in found}
    most = max((variety[dates.index] for dates in found if not dates.numeric), default=0)

    def merit(dates: DateColumn) -> tuple[bool, ...]:
        written = not dates.numeric and (variety[dates.index] > 1 or dates.named)
        return written, 2 * variety[dates.index] >= most, dates.named

    return max(found, key=merit)


def _candidate(head: list[list[str]], rows: list[tuple[int, list[str]]], column: int) -> DateColumn | None:
    texts = [(index, cell(row, column)) for index, row in rows]
    labels = [text for _, text in texts if text and not is_number(text) and not words.is_missing(text)]
    named = any(words.names_dates(label) and words.rank(label) == words.Rank.OTHER for label in labels)
    written = _longest_run([(index, is_written_date(text)) for index, text in texts]) if labels else []
    numeric = []
    if named or not any(map(words.names_field, labels)):
        numeric = _longest_run([(index, _is_numeric_date(text)) for index, text in texts])
    if len(numeric) > len(written) and (named or _self_evident([head[row][column] for row in numeric], column)):
        return DateColumn(column, numeric, True, named)
    return DateColumn(column, written, False, named) if written else None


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
    if all(map(counts.is_run_together, texts)):
        return column == 0 or len(texts) > 2
    sizes = [counts.size(text) for text in texts]
    steps = [later - earlier for earlier, later in pairwise(sizes)]
    if not steps or not all(text.isdigit() for text in texts) or min(steps) < 0 < max(steps):
        return False
    if all(len(text) in (10, 13, 16, 19) and text[0] == "1" for text in texts):
        return column == 0 or (len(texts) > 20 and 0 < abs(sizes[-1] - sizes[0]) < sizes[0] / 10)
    return column == 0 and all(1600 <= int(text[:4]) < 2100 and len(text) in (4, 6) for text in texts)
