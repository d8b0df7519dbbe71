"""Where a table's header, dates and numbers are, judged from a sample of its rows."""

import re
from collections import Counter
from dataclasses import dataclass, field

from djia_tui.series.readers import words
from djia_tui.series.readers.datecolumn import DateColumn, find_dates, is_written_date
from djia_tui.series.readers.numbers import is_number
from djia_tui.series.readers.spellings import has_date, has_time
from djia_tui.series.readers.table import Table, cell

_LABEL_ROWS = 15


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
