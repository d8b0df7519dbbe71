"""CSV and its relatives. pandas splits the body; this adds line numbers and each row's number of fields."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from djia_tui.errors import InputError
from djia_tui.series.reading.table import HEAD_ROWS, SPREAD_ROWS, Hint, Table
from djia_tui.series.reading.words import MISSING

SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "vertical bar", ",": "comma", " ": "spaces"}
"""The first of those that fit equally well is taken, since commas also occur inside dates and numbers."""
_LINE = re.compile(rb"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_SHORT_CELLS, _LONG_CELLS = "S32", "S128"
_BLANKS = sorted({spelling for word in MISSING for spelling in (word, word.upper(), word.title())} | {"NaN"})


class Delimited(Table):
    def __init__(self, data: bytes, separator: str, name: str = "", unit: str = "line") -> None:
        self.data, self.separator, self.name, self.unit = data, separator, name, unit
        self.facts = {"separator": SEPARATORS[separator]}
        lines = [match[0] for match in islice(_LINE.finditer(data), HEAD_ROWS)]
        self._offsets = np.cumsum([0, *map(len, lines)])
        records = list(self._records(lines))
        self.head = [cells for _, cells in records]
        self._head_lines = [line for line, _ in records]
        self._later_lines: np.ndarray | None = None  # only where rows and lines do not go one for one

    def spread(self) -> list[list[str]]:
        begin, end = self._offsets[-1], len(self.data)
        lines = {}
        for offset in np.linspace(begin, end, SPREAD_ROWS, dtype=int):
            lines.update({match.start(): match[0] for match in islice(_LINE.finditer(self.data, offset), 1, 2)})
        last = self.data[max(begin, end - 2000) :].splitlines()[1:]
        return [cells for line in (*lines.values(), *last) for _, cells in self._records([line])]

    def columns(self, start: int, hints: dict[int, Hint]) -> dict[int, np.ndarray]:
        try:
            columns = self._typed(start, hints) or self._read(start, dict.fromkeys(hints, _SHORT_CELLS))
            if longer := [column for column, cells in columns.items() if _cut_short(cells)]:
                columns |= self._read(start, dict.fromkeys(longer, _LONG_CELLS))
        except pd.errors.ParserError as error:
            self._count_slowly(start)
            raise InputError(f"Its rows cannot be told apart ({error}). Check its quotation marks.") from None
        self._length = len(next(iter(columns.values())))
        return columns

    def widths(self, start: int) -> np.ndarray:
        separator, quote, newline = marks = (self.separator + '"\n').encode()
        others = bytes(set(range(256)) - set(marks))
        above = self.data[: self._offset(start)].translate(None, others)
        skeleton = self.data.translate(None, others)[len(above) :] + b"\n" * (self.data[-1] != newline)
        first = skeleton[: skeleton.find(newline) + 1]
        uniform = len(skeleton) == len(first) * self._length and skeleton == first * self._length
        codes = np.frombuffer(first if uniform else skeleton, np.uint8)
        ends, inside = codes == newline, np.logical_xor.accumulate(codes == quote)
        if (ends & inside).any() or not (uniform or np.count_nonzero(ends) == self._length):
            return self._count_slowly(start)
        widths = np.diff(np.flatnonzero(ends[ends | ((codes == separator) & ~inside)]), prepend=-1)
        return np.broadcast_to(widths, self._length)

    def row(self, index: int) -> list[str]:
        if index < len(self.head):
            return self.head[index]
        lines = map(self._lines.__getitem__, range(self._line(index), len(self._lines)))
        return next(self._records(lines), (0, []))[1]

    def place(self, index: int) -> str:
        return f"{self.unit} {self._line(index) + 1}"

    def all_rows(self) -> list[list[str]]:
        return [cells for _, cells in self._records(self._lines)]

    @cached_property
    def _lines(self) -> list[bytes]:
        return self.data.splitlines(keepends=True)

    def _line(self, index: int) -> int:
        if index < len(self.head):
            return self._head_lines[index]
        if self._later_lines is not None:
            return int(self._later_lines[index - len(self.head)])
        return self._head_lines[-1] + index - len(self.head) + 1

    def _offset(self, index: int) -> int:
        return int(self._offsets[self._head_lines[index]])

    def _records(self, lines: Iterable[bytes]) -> Iterator[tuple[int, list[str]]]:
        """Each row with the line it starts on, counted from 0."""
        reader = csv.reader(map(bytes.decode, lines), delimiter=self.separator, skipinitialspace=True)
        line = 0
        try:
            for cells in reader:
                yield line, [text.strip() for text in cells]
                line = reader.line_num
        except csv.Error:  # a field too long to be one, which ends the rows that can be told apart
            yield line, []

    def _count_slowly(self, start: int) -> np.ndarray:
        """The widths where cells hold line breaks or stray quotation marks, or lines end in a bare return."""
        lines, widths = np.array([(line, len(cells)) for line, cells in self._records(self._lines)]).T
        self._later_lines = lines[len(self.head) :]
        ends = np.append(lines[1:], len(self._lines))
        for index in start + np.flatnonzero((ends - lines)[start:] > 1):
            swallowed = self._lines[lines[index] + 1 : ends[index]]
            if any(line.count(self.separator.encode()) >= widths[start] - 1 and _digit(line) for line in swallowed):
                raise InputError(f"At {self.place(int(index))}, a quotation mark is left open. Close or remove it.")
        return widths[start:]

    def _typed(self, start: int, hints: dict[int, Hint]) -> dict[int, np.ndarray] | None:
        """The quick way, in which pandas converts as it splits. None if any cell defies its hint."""
        kinds = {column: {"text": _SHORT_CELLS, "iso": None}.get(hint, "float") for column, hint in hints.items()}
        dates, numbers = ([column for column in kinds if kinds[column] == kind] for kind in (None, "float"))
        if not dates and not numbers:
            return None
        try:
            columns = self._read(
                start,
                kinds,
                parse_dates=[f"c{column}" for column in dates],
                decimal="," if "," in hints.values() else ".",
                na_values={f"c{column}": _BLANKS for column in numbers} | {f"c{column}": [""] for column in dates},
            )
        except (ValueError, OverflowError):
            return None
        dated = all(columns[column].dtype.kind == "M" for column in dates)
        return columns if dated and not any(np.isinf(columns[column]).any() for column in numbers) else None

    def _read(self, start: int, kinds: dict[int, str | None], **options: object) -> dict[int, np.ndarray]:
        names = [f"c{column}" for column in range(max(kinds) + 1)]
        frame = pd.read_csv(
            _Body(self.separator.join(names).encode() + b"\n", self.data, self._offset(start)),
            sep=self.separator,
            usecols=[names[column] for column in kinds],
            dtype={names[column]: kind for column, kind in kinds.items() if kind},
            index_col=False,
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            **options,
        )
        return {column: np.ascontiguousarray(frame[names[column]].to_numpy(), kind) for column, kind in kinds.items()}


class _Body(io.RawIOBase):
    """A header of our own and then the data rows, without a copy of the file."""

    def __init__(self, header: bytes, data: bytes, offset: int) -> None:
        self._header, self._rows = io.BytesIO(header), io.BytesIO(data)
        self._rows.seek(offset)

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        return self._header.read(size) or self._rows.read(size)


def _cut_short(cells: np.ndarray) -> bool:
    return cells.dtype.kind == "S" and bool(cells.view(np.uint8)[cells.itemsize - 1 :: cells.itemsize].any())


def _digit(line: bytes) -> bool:
    return re.search(rb"\d[-./,]\d|\d{4}", line) is not None


def written(rows: Iterable[Iterable[str]], name: str, unit: str) -> Delimited:
    """Rows from elsewhere as a table, one to a line."""
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        [" ".join(entry.replace("\0", "").split()) for entry in row] for row in rows
    )
    table = Delimited(text.getvalue().encode(), "\t", name, unit)
    table.facts = {}
    return table
