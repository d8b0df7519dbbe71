"""CSV and its relatives. pandas splits the body; this adds line numbers and each row's number of fields."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import chain, islice

import numpy as np
import pandas as pd

from djia_tui.errors import InputError
from djia_tui.series.readers.cells.blanks import BLANKS
from djia_tui.series.readers.cells.shapes import distinct
from djia_tui.series.readers.containers.table import HEAD_ROWS, SPREAD_ROWS

SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "vertical bar", ",": "comma", " ": "spaces"}
"""In order of preference where several fit. Commas come late, since they also occur inside dates and numbers."""
_LINE = re.compile(rb"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_TAIL, _HEAD_BYTES = 2000, 1 << 17
_FEWEST_LINES, _SPREAD_CELLS = 40, 20_000
_CELL_BYTES = (32, 128)  # a column is read again at the second size if a cell fills the first
_NOT_A_NUMBER = rb"(?:[-+]?\d{4}|\s+[-+\d]|(?<=(?i:true|alse)))"  # after an e: pandas reads 1e0005, 1e 5 and True


class TextTable:
    def __init__(self, data: bytes, separator: str, name: str = "", unit: str = "line") -> None:
        self.data, self.separator, self.name, self.unit = data, separator, name, unit
        self.facts = {"separator": SEPARATORS[separator]}
        self.notes: tuple[str, ...] = ()
        lines, self._offsets = list[bytes](), [0]
        for match in islice(_LINE.finditer(data), HEAD_ROWS):
            if len(lines) >= _FEWEST_LINES and match.start() >= _HEAD_BYTES:  # a wide table needs fewer
                break
            lines.append(match[0])
            self._offsets.append(match.end())
        records = list(self._records(lines))
        self.head = [cells for _, cells in records]
        self._head_lines = [line for line, _ in records]

    def spread(self) -> list[list[str]]:
        begin, end = self._offsets[-1], len(self.data)
        lines = {}
        count = np.clip(_SPREAD_CELLS // max([1, *map(len, self.head)]), SPREAD_ROWS // 3, SPREAD_ROWS)
        for offset in np.linspace(begin, end, count, dtype=int):
            lines.update({match.start(): match[0] for match in islice(_LINE.finditer(self.data, offset), 1, 2)})
        longest = max(map(len, lines.values()), default=0)
        last = self.data[max(begin, end - _TAIL - 3 * longest) :].splitlines()[1:]
        return [cells for line in (*lines.values(), *last) for _, cells in self._records([line])]

    def columns(
        self, start: int, texts: Collection[int], numbers: Collection[int], plain: Collection[int] = ()
    ) -> dict[int, np.ndarray]:
        self._require_closed_quotes(start)
        wanted, columns = sorted({*texts, *numbers}), dict[int, np.ndarray]()
        begin = self._offsets[self._head_lines[start]]
        starts = {e: at for e in (b"e", b"E") if (at := self.data.find(e, begin)) >= 0}  # far quicker than [eE]
        misread = any(re.compile(e + _NOT_A_NUMBER).search(self.data, at) for e, at in starts.items())
        floats = () if misread else {*plain} - {*texts}
        for size in _CELL_BYTES:
            columns |= self._read(start, wanted, size, floats) if wanted else {}
            wanted = [column for column in wanted if _fills(columns[column], size)]
        return {column: _stripped(cells) if cells.dtype.kind == "S" else cells for column, cells in columns.items()}

    def widths(self, start: int) -> np.ndarray:
        return self._extents[start:, 1]

    def offsets(self, start: int, column: int) -> None:
        return None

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

    @cached_property
    def _extents(self) -> np.ndarray:
        """Each row's first line and number of fields. pandas tells neither, and pads short rows silently."""
        if (widths := _line_widths(self.data, self.separator)) is not None:
            return np.column_stack([np.arange(len(widths)), widths])
        pairs = ((line, len(cells)) for line, cells in self._split(io.TextIOWrapper(io.BytesIO(self.data), "utf-8")))
        return np.fromiter(chain.from_iterable(pairs), int).reshape(-1, 2)

    def _line(self, index: int) -> int:
        if index < len(self.head):
            return self._head_lines[index]
        return int(self._extents[index, 0]) if index < len(self._extents) else len(self._lines)

    def _split(self, lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
        """Each row with the line it starts on, counted from 0."""
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        line = 0
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num
        except csv.Error:  # an overlong field, after which rows cannot be told apart
            yield line, []

    def _records(self, lines: Iterable[bytes]) -> Iterator[tuple[int, list[str]]]:
        return ((line, list(map(str.strip, cells))) for line, cells in self._split(map(bytes.decode, lines)))

    def _require_closed_quotes(self, start: int) -> None:
        """Refuse a quoted cell that spans lines which look like rows of data."""
        if b'"' not in self.data:
            return
        lines, widths = self._extents.T
        ends = np.append(lines[1:], len(self._lines))
        for index in start + np.flatnonzero((ends - lines)[start:] > 1):
            for line in self._lines[lines[index] + 1 : ends[index]]:
                if line.count(self.separator.encode()) >= widths[start] - 1 and re.search(rb"\d[-./,]\d|\d{4}", line):
                    raise InputError(f"At {self.place(int(index))}, a quotation mark is left open. Close or remove it.")

    def _read(self, start: int, wanted: list[int], size: int, floats: Collection[int] = ()) -> dict[int, np.ndarray]:
        """If a cell of `floats` is neither blank nor a finite number, all the columns are given as text."""
        # With a header of our own, the first row need not reach the last column that is wanted.
        header = self.separator.join(map(str, range(wanted[-1] + 1))).encode() + b"\n"
        # Skipping spaces slows pandas, so they are left for `_stripped` unless they may hide a quote or fill a cell.
        padded = b'"' in self.data or size > _CELL_BYTES[0] or self.separator == " "
        padded |= f"{self.separator} ".encode() in self.data[:_HEAD_BYTES]
        types = {column: np.dtype(float if column in floats else f"S{size}") for column in wanted}
        try:
            frame = pd.read_csv(
                io.BytesIO(header + memoryview(self.data)[self._offsets[self._head_lines[start]] :]),
                sep=self.separator,
                usecols=wanted,
                dtype={str(column): dtype for column, dtype in types.items()},
                index_col=False,
                na_filter=bool(floats),
                na_values=["", "#N/A", *BLANKS.intersection(chain(*self.head, ["NA", "NaN", "null"]))],
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=padded,
            )
        except pd.errors.ParserError as error:
            raise InputError(f"Its rows cannot be told apart ({error}). Check its quotation marks.") from None
        except ValueError:
            if not floats:
                raise
            return self._read(start, wanted, size)
        if start + len(frame) != len(self._extents):
            raise InputError(f"From {self.place(len(self._extents) - 1)}, its rows cannot be told apart. Correct it.")
        columns = {
            column: np.asarray(cells.values, types[column])
            for column, (_, cells) in zip(wanted, frame.items(), strict=True)
        }
        infinite = any(np.isinf(cells).any() for column, cells in columns.items() if column in floats)
        return self._read(start, wanted, size) if infinite else columns


def _line_widths(data: bytes, separator: str) -> np.ndarray | None:
    """Each line's number of fields, unless quotation marks, odd line ends or a huge cell call for `csv`."""
    if separator == " " or (b"\r" in data and re.search(rb"\r(?!\n)", data)):
        return None
    step = csv.field_size_limit() // 2
    if any(data.find(b"\n", at, at + step) < 0 for at in range(0, len(data) - step, step)):
        return None
    marks = data.translate(None, bytes({*range(256)} - {*b'\n"', ord(separator)})).replace(b'""', b"")
    ends = np.frombuffer(marks if data.endswith(b"\n") else marks + b"\n", np.uint8) == ord("\n")
    return None if b'"' in marks else np.diff(np.flatnonzero(ends), prepend=-1)


def _fills(cells: np.ndarray, size: int) -> bool:
    return cells.dtype.kind == "S" and bool(np.ascontiguousarray(cells).view(np.uint8)[size - 1 :: size].any())


def _stripped(cells: np.ndarray) -> np.ndarray:
    """Without surrounding spaces, in an array no wider than is needed."""
    cells = cells.astype(f"S{np.strings.str_len(cells).max(initial=1)}")
    if (octets := cells.view(np.uint8)).max(initial=0) < 128:
        return np.strings.strip(cells) if (octets - 1).min(initial=255) < ord(" ") else cells  # padding wraps to 255
    codes, texts = distinct(cells)  # bytes.strip leaves no-break spaces
    return np.array([text.decode(errors="ignore").strip().encode() for text in texts], "S")[codes]


def written(rows: Iterable[Iterable[str]], name: str, unit: str) -> TextTable:
    """A table of rows that were not read as text, such as a sheet's. `unit` is what messages call a row."""
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        [" ".join(entry.replace("\0", "").split()) for entry in row] for row in rows
    )
    table = TextTable(text.getvalue().encode(), "\t", name, unit)
    table.facts = {}
    return table
