"""Finding the table: where its dates, header and numbers are, judged from a sample of its rows."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from djia_tui.series.readers import words
from djia_tui.series.readers.date_formats import has_date, has_time
from djia_tui.series.readers.dates import count_in, is_epoch, is_run_together, is_serial
from djia_tui.series.readers.numbers import is_number
from djia_tui.series.readers.table import Table, cell

_LABEL_ROWS = 15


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
    return is_number(text) and (has_date(text) or is_serial(text) or is_epoch(text))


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
    if all(map(is_run_together, texts)):
        return column == 0 or len(texts) > 2
    sizes = [count_in(text) for text in texts]
    steps = [later - earlier for earlier, later in pairwise(sizes)]
    if not steps or not all(text.isdigit() for text in texts) or min(steps) < 0 < max(steps):
        return False
    if all(len(text) in (10, 13, 16, 19) and text[0] == "1" for text in texts):
        return column == 0 or (len(texts) > 20 and 0 < abs(sizes[-1] - sizes[0]) < sizes[0] / 10)
    return column == 0 and all(1600 <= int(text[:4]) < 2100 and len(text) in (4, 6) for text in texts)


@dataclass(frozen=True, eq=False)
class TableLayout:
    table: Table
    dates: DateColumn
    start: int
    """The first data row."""
    header_row: int | None
    header: list[str]
    """Lined up with the data; empty if there is none."""
    sample: list[list[str]]
    """Dated rows from all over the table, in its order."""
    width: int
    """The usual number of cells in a row."""
    _cells: dict[int, list[str]] = field(default_factory=dict)

    def cells(self, column: int) -> list[str]:
        """The sample's cells, less the blank ones."""
        if column not in self._cells:
            self._cells[column] = [text for row in self.sample if not words.is_missing(text := cell(row, column))]
        return self._cells[column]

    def holds_numbers(self, column: int) -> bool:
        return _mostly_numbers(self.cells(column))

    def title(self, column: int) -> str:
        return cell(self.header, column) or f"column {column + 1}"

    def label_rows(self) -> list[list[str]]:
        """The other rows above the data, nearest first. A label over merged cells serves each of them."""
        rows = []
        # The first cell is a row's own heading, unless it stands over the first of several blocks.
        first = 1 if any(map(self._is_twin, range(self.width))) else 2
        for index in reversed(range(max(0, self.start - _LABEL_ROWS), self.start) if self.header else ()):
            row = self.table.head[index]
            if index != self.header_row and any(row[1:]):
                merged = row + [""] * (self.width - len(row))
                for column in range(first, len(merged)):
                    merged[column] = merged[column] or merged[column - 1]
                rows.append(merged if index < (self.header_row or 0) else row)
        return rows

    def date_columns(self, value: int) -> list[int]:
        """The column of a value's dates, or those of its year, month and day."""
        own = cell(self.header, self.dates.index)
        if words.names_only(own, words.YEAR):
            periods = [column for column, text in enumerate(self.sample[0]) if re.fullmatch(r"Q\d|M\d\d", text)]
            month, day = self._headed(words.MONTH) or periods, self._headed(words.DAY)
            return [self.dates.index, *month[:1], *(day[:1] if month else ())]
        # Blocks side by side have their own dates.
        twins = [column for column in range(value) if self._is_twin(column)]
        return [max(twins, default=self.dates.index)]

    def time_column(self, date: int) -> int | None:
        if any(map(has_time, self.cells(date))) and not all(map(_is_midnight, self.cells(date))):
            return None
        for column in (*self._headed(words.TIME), date + 1, date - 1):
            texts = self.cells(column) if column >= 0 and column != date else []
            named = words.names_only(cell(self.header, column), words.TIME)
            clocks = [(has_time(text) and not has_date(text)) or (named and text.isdigit()) for text in texts]
            if 2 * sum(clocks) > len(texts) and not any(text.isdigit() and len(text) > 6 for text in texts):
                return column
        return None

    def other_columns(self) -> list[int]:
        """All but those that say when."""
        dates = self.date_columns(0)
        when = {*dates, self.time_column(dates[0])}
        columns = range(max(self.width, len(self.header)))
        return [column for column in columns if column not in when and not self._is_twin(column)]

    def _is_twin(self, column: int) -> bool:
        """Whether a later column is headed like the dates, but for a number, and holds dates too."""
        if column <= self.dates.index or not self.header:
            return False
        first, own = (cell(self.header, index).rstrip("._ 0123456789") for index in (self.dates.index, column))
        return first == own and any((own and has_date(text)) or is_written_date(text) for text in self.cells(column))

    def _headed(self, names: frozenset[str]) -> list[int]:
        return [column for column, text in enumerate(self.header) if words.names_only(text, names)]


def find(table: Table) -> TableLayout | None:
    head = table.head
    dates = find_dates(head)
    if dates is None:
        return None
    sample = [row for row in head[dates.run[0] :] + table.spread() if dates.holds_date(row)]
    width = Counter(map(len, sample)).most_common(1)[0][0]
    columns = [column for column in range(max(map(len, sample))) if column != dates.index]
    numbers = [column for column in columns if _mostly_numbers([cell(row, column) for row in sample])]
    if not numbers:
        return None
    header_row = _header_row(head[: dates.run[0]], dates, numbers)
    below = range(0 if header_row is None else header_row + 1, dates.run[0])
    start = next((index for index in below if _is_data(head[index], dates, numbers)), dates.run[0])
    sample[:0] = [row for row in head[start : dates.run[0]] if dates.holds_date(row)]
    header = [] if header_row is None else _lined_up(head[header_row], dates, width)
    return TableLayout(table, dates, start, header_row, header, sample, width)


def is_damaged_date(text: str) -> bool:
    """Whether a cell that is no date was meant as one, unlike "Total" or "52-week high"."""
    return sum(map(str.isdigit, text)) >= max(3, sum(map(str.isalpha, text)))


def is_label(text: str) -> bool:
    return not (words.is_missing(text) or is_number(text) or has_date(text))


def _is_midnight(text: str) -> bool:
    return text.endswith("00:00:00")


def _mostly_numbers(texts: list[str]) -> bool:
    filled = [text for text in texts if not words.is_missing(text)]
    return 2 * sum(map(is_number, filled)) >= len(filled) > 0


def _header_row(above: list[list[str]], dates: DateColumn, numbers: list[int]) -> int | None:
    merits = {}
    for index, row in enumerate(above):
        first = cell(row, dates.index)
        named = words.names_dates(first)
        texts = [cell(row, column) for column in numbers]
        labels = [text for text in texts if is_label(text) or (named and is_number(text))]  # some tickers are numbers
        fields = sum(map(words.names_field, labels))
        if labels and (named or fields or 2 * len(labels) >= len(numbers)) and not dates.holds_date(row):
            covers = 4 * len(labels) > 3 * len(numbers)
            # Of rows that tie, the last is the header, unless it has no heading for the dates.
            merits[index] = covers, fields, named, len(set(labels)), not first, index if first else -index
    return above.index(above[max(merits, key=merits.__getitem__)]) if merits else None


def _is_data(row: list[str], dates: DateColumn, numbers: list[int]) -> bool:
    """Whether a row above the longest run is data, sound or not, rather than a remark."""
    text, filled = cell(row, dates.index), [is_number(cell(row, column)) for column in numbers]
    shifted = any(map(is_written_date, row)) and any(map(is_number, row))
    return dates.holds_date(row) or shifted or (any(filled) and is_damaged_date(text)) or (all(filled) and not text)


def _lined_up(header: list[str], dates: DateColumn, width: int) -> list[str]:
    """R leaves out the heading of the first column, comma and all."""
    if len(header) == width - 1:
        before = cell(header, max(0, dates.index - 1))
        if words.names_dates(before) if dates.index else words.names_field(before) and not words.names_dates(before):
            return ["", *header]
    return header
