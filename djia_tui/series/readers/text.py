"""CSV and its relatives. pandas splits the body; this adds line numbers and each row's number of fields."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from itertools import islice

import numpy as np
import pandas as pd

from djia_tui.errors import InputError
from djia_tui.series.readers.table import HEAD_ROWS, SPREAD_ROWS, Hint, cell
from djia_tui.series.readers.words import BLANKS

SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "vertical bar", ",": "comma", " ": "spaces"}
"""The first of those that fit equally well is taken, since commas also occur inside dates and numbers."""
_LINE = re.compile(rb"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_TAIL, _BLOCK, _HEAD_BYTES = 2000, 1 << 17, 1 << 17
_FEWEST_LINES, _SPREAD_CELLS = 40, 20_000
_LONG_CELLS = "S128"


class TextTable:
    def __init__(self, data: bytes, separator: str, name: str = "", unit: str = "line") -> None:
        self.data, self.separator, self.name, self.unit = data, separator, name, unit
        self.facts = {"separator": SEPARATORS[separator]}
        self.notes: tuple[str, ...] = ()
        lines = [match[0] for match in islice(_LINE.finditer(data), HEAD_ROWS)]
        offsets = np.cumsum([0, *map(len, lines)])
        del lines[max(_FEWEST_LINES, int(np.searchsorted(offsets, _HEAD_BYTES))) :]  # long lines are data already
        self._offsets = offsets[: len(lines) + 1]
        records = list(self._records(lines))
        self.head = [cells for _, cells in records]
        self._head_lines = [line for line, _ in records]
        self._later_lines: np.ndarray | None = None  # only where rows and lines do not go one for one

    def spread(self) -> list[list[str]]:
        begin, end = self._offsets[-1], len(self.data)
        lines = {}
        count = np.clip(_SPREAD_CELLS // max([1, *map(len, self.head)]), SPREAD_ROWS // 3, SPREAD_ROWS)
        for offset in np.linspace(begin, end, count, dtype=int):
            lines.update({match.start(): match[0] for match in islice(_LINE.finditer(self.data, offset), 1, 2)})
        longest = max(map(len, lines.values()), default=0)
        last = self.data[max(begin, end - _TAIL - 3 * longest) :].splitlines()[1:]
        return [cells for line in (*lines.values(), *last) for _, cells in self._records([line])]

    def columns(self, start: int, hints: dict[int, Hint]) -> dict[int, np.ndarray]:
        try:
            columns = self._typed(start, hints) or self._read(
                start, {column: self._text(start, column) for column in hints}
            )
            if longer := [column for column, cells in columns.items() if _cut_short(cells)]:
                columns |= self._read(start, dict.fromkeys(longer, _LONG_CELLS))
        except pd.errors.ParserError as error:
            self._count_slowly(start)
            raise InputError(f"Its rows cannot be told apart ({error}). Check its quotation marks.") from None
        self._length = start + len(next(iter(columns.values())))
        return columns

    def widths(self, start: int) -> np.ndarray:
        separator, quote, newline = marks = (self.separator + '"\n').encode()
        others = bytes(set(range(256)) - set(marks))
        above = self.data[: self._offset(start)].translate(None, others)
        length = self._length - start
        skeleton = self.data.translate(None, others)[len(above) :] + b"\n" * (self.data[-1] != newline)
        first = skeleton[: skeleton.find(newline) + 1]
        # Most files are alike from their first row until their footer, and then the first row speaks for those.
        alike = max(1, length - 100) if skeleton.startswith(first * (length - 100)) else 1
        codes = np.frombuffer(first + skeleton[len(first) * alike :], np.uint8)
        ends, inside = codes == newline, np.logical_xor.accumulate(codes == quote)
        if (ends & inside).any() or np.count_nonzero(ends) != length - alike + 1:
            return self._count_slowly(start)
        widths = np.diff(np.flatnonzero(ends[ends | ((codes == separator) & ~inside)]), prepend=-1).astype(np.int32)
        return np.pad(widths, (alike - 1, 0), "edge")

    def offsets(self, start: int, column: int) -> None:
        return None

    def row(self, index: int) -> list[str]:
        if index < len(self.head):
            return self.head[index]
        from_end = self._length - index
        tail = self.data[-_TAIL:].splitlines(keepends=True)[1:]
        if self._later_lines is None and 0 < from_end <= len(tail):  # a footer, found without splitting every line
            return next(self._records(tail[-from_end:]))[1]
        lines = map(self._lines.__getitem__, range(self._line(index), len(self._lines)))
        return next(self._records(lines), (0, []))[1]

    def place(self, index: int) -> str:
        return f"{self.unit} {self._line(index) + 1}"

    def all_rows(self) -> list[list[str]]:
        return [cells for _, cells in self._records(self._lines)]

    @cached_property
    def _padded(self) -> bool:
        """Whether cells open with spaces that matter. pandas is much slower when it must skip them."""
        if self.separator.encode() + b" " in self.data[: self._offsets[-1]]:
            return True
        codes = np.frombuffer(self.data if b'"' in self.data else b"", np.uint8)
        blocks = (codes[begin : begin + _BLOCK + 1] for begin in range(0, len(codes), _BLOCK))
        return any(((block[:-1] == ord(" ")) & (block[1:] == ord('"'))).any() for block in blocks)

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
                yield line, list(map(str.strip, cells))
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

    def _text(self, start: int, column: int) -> str:
        """A type with room to spare for a column's first cells."""
        longest = max(len(cell(row, column).encode()) for row in self.head[start:])
        return f"S{min(128, (longest + 11) // 8 * 8)}"

    def _typed(self, start: int, hints: dict[int, Hint]) -> dict[int, np.ndarray] | None:
        """The quick way, in which pandas converts as it splits. None if any cell defies its hint."""
        numbers = {column for column, hint in hints.items() if hint != "text"}
        if not numbers:
            return None
        try:
            columns = self._read(
                start,
                {column: "float" if column in numbers else self._text(start, column) for column in hints},
                decimal="," if "," in hints.values() else ".",
                na_values=list(BLANKS),
            )
        except (ValueError, OverflowError):
            return None
        return None if any(np.isinf(columns[column]).any() for column in numbers) else columns

    def _read(self, start: int, kinds: dict[int, str], **options: object) -> dict[int, np.ndarray]:
        names = [f"c{column}" for column in range(max(kinds) + 1)]
        header, rows = self.separator.join(names).encode() + b"\n", memoryview(self.data)
        read = partial(
            pd.read_csv,
            sep=self.separator,
            usecols=[names[column] for column in kinds],
            dtype={names[column]: np.dtype(kind) for column, kind in kinds.items()},
            index_col=False,
            low_memory=len(kinds) < 50 or len(rows) > 10**8,  # each chunk costs time for every column
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=self._padded,
            **options,
        )
        begin = self._offset(start)
        middle = self.data.find(b"\n", (begin + len(rows)) // 2) + 1 or len(rows)
        try:
            with ThreadPoolExecutor() as pool:
                frames = list(pool.map(read, [_Joined(header, rows[begin:middle]), _Joined(header, rows[middle:])]))
        except pd.errors.ParserError:  # the middle may be inside a quoted cell
            frames = [read(_Joined(header, rows[begin:]))]
        texts = {column: names[column] for column in kinds if kinds[column] != "float"}
        columns = {
            column: np.concatenate([np.asarray(frame.pop(name).to_numpy(), kinds[column]) for frame in frames])
            for column, name in texts.items()
        }
        numbers = np.concatenate([frame.to_numpy(float).T for frame in frames], axis=1)
        return columns | dict(zip(sorted(kinds.keys() - texts), numbers, strict=True))


class _Joined(io.RawIOBase):
    """A header of our own and then the data rows, without a copy of the file."""

    def __init__(self, header: bytes, rows: memoryview) -> None:
        self._header, self._rows = io.BytesIO(header), rows

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        if header := self._header.read(size):
            return header
        block = self._rows if size < 0 else self._rows[:size]
        self._rows = self._rows[len(block) :]
        return bytes(block)


def _cut_short(cells: np.ndarray) -> bool:
    return cells.dtype.kind == "S" and bool(cells.view(np.uint8)[cells.itemsize - 1 :: cells.itemsize].any())


def _digit(line: bytes) -> bool:
    return re.search(rb"\d[-./,]\d|\d{4}", line) is not None


def written(rows: Iterable[Iterable[str]], name: str, unit: str) -> TextTable:
    """Rows from elsewhere as a table, one to a line."""
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        [" ".join(entry.replace("\0", "").split()) for entry in row] for row in rows
    )
    table = TextTable(text.getvalue().encode(), "\t", name, unit)
    table.facts = {}
    return table
