"""Finding the table: where its dates, header and numbers are, judged from a sample of its rows."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import takewhile, zip_longest

from djia_tui.errors import InputError
from djia_tui.series.readers import words
from djia_tui.series.readers.cells.date_formats import has_date, has_time
from djia_tui.series.readers.cells.numbers import evident_mark, is_number
from djia_tui.series.readers.containers.table import Table, cell, quoted
from djia_tui.series.readers.tables.date_column import DateColumn, DateStyle, find_dates, find_numbers, is_written_date

_LABEL_ROWS = 15
_SAMPLE_CELLS, _FEWEST_CELLS = 6000, 8  # in all, and of one column


@dataclass(frozen=True, eq=False)
class TableLayout:
    table: Table
    dates: DateColumn
    start: int
    """The first data row."""
    header_row: int | None
    header: list[str]
    """The headings, lined up with the data's columns; empty if there is no header."""
    sample: list[list[str]]
    """Data rows from all over the table, in its order."""
    width: int
    """The usual number of cells in a row."""
    filled: list[list[str]] = field(repr=False)
    """The sample by column, less its blank cells; fewer of each in a wide table."""

    @property
    def dated(self) -> bool:
        return self.dates.style is not DateStyle.ABSENT

    @cached_property
    def has_repeated_dates(self) -> bool:
        return len({cell(row, self.dates.index) for row in self.sample}) < len(self.sample)

    def cells(self, column: int) -> list[str]:
        return self.filled[column] if 0 <= column < len(self.filled) else []

    @cached_property
    def holds_numbers(self) -> Callable[[int], bool]:
        return cache(lambda column: _mostly_numbers(self.cells(column)))

    def title(self, column: int) -> str:
        return cell(self._titles, column) or f"column {column + 1}"

    @cached_property
    def decimal_mark(self) -> str | None:
        """The decimal mark that most of the table's cells show."""
        return evident_mark(text for column in self.other_columns[:20] for text in self.cells(column))

    @cached_property
    def mark_of(self) -> Callable[[int], str | None]:
        """The decimal mark that a column's own cells show, else the table's."""
        return cache(lambda column: evident_mark(self.cells(column)) or self.decimal_mark)

    @cached_property
    def other_columns(self) -> list[int]:
        """All the columns but those of dates and times."""
        when = {*self._first_dates, *self._twins, *map(self.time_column, self._first_dates[:1])}
        return [column for column in range(max(self.width, len(self.header))) if column not in when]

    def label_rows(self) -> list[list[str]]:
        """The other rows above the data, nearest first. A label over merged cells serves each of them."""
        rows = []
        # The first cell is a row's own heading, unless it stands over the first of several blocks.
        first = 1 if self._twins else 2
        for index in reversed(range(max(0, self.start - _LABEL_ROWS), self.start) if self.header else ()):
            row = self.table.head[index]
            if index != self.header_row and any(row[1:]):
                merged = row + [""] * (self.width - len(row))
                for column in range(first, len(merged)):
                    merged[column] = merged[column] or merged[column - 1]
                rows.append(merged if index < (self.header_row or 0) else row)
        return rows

    def date_columns(self, value: int) -> tuple[int, ...]:
        """The column of a value's dates, or those of its year, month and day. Blocks side by side have their own."""
        twins = [column for column in self._twins if column < value]
        return (twins[-1],) if twins and len(self._first_dates) == 1 else self._first_dates

    def time_column(self, date: int) -> int | None:
        if any(map(has_time, self.cells(date))) and not all(text.endswith("00:00:00") for text in self.cells(date)):
            return None
        for column in (*self._headed(words.TIME), date + 1, date - 1):
            texts = self.cells(column) if column != date else []
            named = words.names_only(cell(self.header, column), words.TIME)
            clocks = [_is_clock(text) or (named and text.isdigit()) for text in texts]
            if 2 * sum(clocks) > len(texts) and not any(text.isdigit() and len(text) > 6 for text in texts):
                return column
        return None

    @cached_property
    def _titles(self) -> list[str]:
        """The headings, joined with the cells above them where those change the meaning, as in "Real / Price"."""
        upwards = self.table.head[: self.header_row or 0][::-1]
        above = list(takewhile(lambda row: not cell(row, self.dates.index), upwards))
        stacks = [list(takewhile(bool, (cell(row, column) for row in above))) for column in range(len(self.header))]
        prices = [column for column, text in enumerate(self.header) if words.rank(text) <= words.Rank.PRICE]
        qualified = any(words.qualifies(" ".join(stacks[column])) for column in prices)
        if not qualified and (prices or max(map(len, stacks), default=0) < 2):
            return self.header
        return [" ".join([*reversed(stack), text]).strip() for stack, text in zip(stacks, self.header, strict=True)]

    @cached_property
    def _first_dates(self) -> tuple[int, ...]:
        index, texts = self.dates.index, self.cells(self.dates.index)
        if not self.dated:
            return ()
        named = words.names_only(cell(self.header, index), words.YEAR)
        if not named and not (all(re.fullmatch(r"\d{4}", text) for text in texts) and len(set(texts)) < len(texts)):
            return (index,)
        periods = [column for column, text in enumerate(self.sample[0]) if re.fullmatch(r"Q\d|M\d\d", text)]
        month = (self._headed(words.MONTH) or periods or self._counting(index + 1, "m", 12, 12))[:1]
        day = (self._headed(words.DAY) or self._counting(month[0] + 1, "d", 28, 31))[:1] if month else []
        return (index, *month, *day)

    def _counting(self, column: int, initial: str, least: int, most: int) -> list[int]:
        """`[column]` if it runs from 1 to between `least` and `most`, as months or days do, and its heading agrees."""
        counts = [int(text) if text.isdecimal() and len(text) < 3 else 0 for text in self.cells(column)] or [0]
        fits = min(counts) == 1 and least <= max(counts) <= most
        return [column] if fits and cell(self.header, column).lower()[:1] in ("", initial) else []

    @cached_property
    def _twins(self) -> list[int]:
        """The date columns of further blocks side by side. They are headed like the first, as in Date and Date.1."""
        stems = [text.rstrip("._ 0123456789") for text in self.header]
        return [
            column
            for column, own in enumerate(stems)
            if self.dated and column > self.dates.index and own == stems[self.dates.index]
            if any((own and has_date(text)) or is_written_date(text) for text in self.cells(column))
        ]

    def _headed(self, names: frozenset[str]) -> list[int]:
        return [column for column, text in enumerate(self.header) if words.names_only(text, names)]


def find(table: Table, dated: bool = True) -> TableLayout | None:
    head = table.head
    dates = find_dates(head) if dated else find_numbers(head)
    if dates is None:
        return None
    sample = [row for row in head[dates.run[0] :] + table.spread() if dates.marks(row)]
    width, filled = Counter(map(len, sample)).most_common(1)[0][0], _by_column(sample)
    numbers = [at for at, texts in enumerate(filled) if (at != dates.index or not dated) and _mostly_numbers(texts)]
    if not numbers:
        return None
    header_row = _header_row(head[: dates.run[0]], dates, numbers)
    below = range(0 if header_row is None else header_row + 1, dates.run[0])
    start = next((index for index in below if _is_data(head[index], dates, numbers)), dates.run[0])
    if earlier := [row for row in head[start : dates.run[0]] if dates.marks(row)]:
        filled = _by_column(sample := earlier + sample)
    header = [] if header_row is None else _lined_up(head[header_row], dates, width)
    return TableLayout(table, dates, start, header_row, header, sample, width, filled)


def require_no_dates(layout: TableLayout) -> None:
    """Rows are taken in the file's order only if no column seems to hold dates in some unknown form."""
    for column, texts in enumerate(layout.filled):
        odd = [text for text in texts if not is_number(text) and not _is_clock(text)]
        named = words.names_only(layout.title(column), frozenset({"date", "dates"}))
        if 2 * sum(named or (is_damaged_date(text) and not text.isidentifier()) for text in odd) > len(texts):
            raise InputError(f"{quoted(odd[0])} is neither a number nor a date. Write dates like 2024-01-31.")


def is_damaged_date(text: str) -> bool:
    """Whether a cell that is no date was meant as one, unlike "Total" or "52-week high"."""
    return sum(map(str.isdigit, text)) >= max(3, sum(map(str.isalpha, text)))


def is_label(text: str) -> bool:
    return not (words.is_missing(text) or is_number(text) or has_date(text))


def _is_clock(text: str) -> bool:
    return has_time(text) and not has_date(text)


def _by_column(sample: list[list[str]]) -> list[list[str]]:
    columns = [[text for text in column if text not in words.BLANKS] for column in zip_longest(*sample, fillvalue="")]
    # Dates are near the front, and need all their cells to show their form.
    most = [
        _SAMPLE_CELLS if at < 4 else max(_FEWEST_CELLS, _SAMPLE_CELLS // len(columns)) for at in range(len(columns))
    ]
    thinned = (texts[:: 1 + len(texts) // (limit + 1)] for texts, limit in zip(columns, most, strict=True))
    return [[text for text in texts if not words.is_missing(text)] for texts in thinned]


def _mostly_numbers(texts: list[str]) -> bool:
    return 2 * sum(map(is_number, texts)) >= len(texts) > 0


def _header_row(above: list[list[str]], dates: DateColumn, numbers: list[int]) -> int | None:
    merits = {}
    for index, row in enumerate(above):
        first = cell(row, dates.index)
        named = words.names_dates(first)
        texts = [cell(row, column) for column in numbers]
        labels = [text for text in texts if is_label(text) or (named and is_number(text))]  # some tickers are numbers
        fields = sum(map(words.names_field, labels))
        if labels and (named or fields or 2 * len(labels) >= len(numbers)) and not dates.marks(row):
            covers = 4 * len(labels) > 3 * len(numbers)
            # Of rows that tie, the last is the header, unless it has no heading for the dates.
            merits[index] = covers, fields, named, len(set(labels)), not first, index if first else -index
    return above.index(above[max(merits, key=merits.__getitem__)]) if merits else None


def _is_data(row: list[str], dates: DateColumn, numbers: list[int]) -> bool:
    """Whether a row above the longest run is data, sound or not, rather than a remark."""
    text, filled = cell(row, dates.index), [is_number(cell(row, column)) for column in numbers]
    shifted = any(map(is_written_date, row)) and any(map(is_number, row))
    return dates.marks(row) or shifted or (any(filled) and is_damaged_date(text)) or (all(filled) and not text)


def _lined_up(header: list[str], dates: DateColumn, width: int) -> list[str]:
    """Adds a blank first heading where the header is one cell short, as R writes it."""
    if len(header) == width - 1:
        before = cell(header, max(0, dates.index - 1))
        lacking = (
            words.names_dates(before) if dates.index else words.names_field(before) and not words.names_dates(before)
        )
        if lacking or dates.style is DateStyle.ABSENT:
            return ["", *header]
    return header
