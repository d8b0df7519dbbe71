"""From a file's bytes to the tables in it, whatever its format and orientation."""

import re
from collections.abc import Sequence
from itertools import islice, zip_longest

from djia_tui.errors import ChoiceNeeded, InputError
from djia_tui.series.choices import ENCODINGS
from djia_tui.series.readers.cells.date_formats import has_date
from djia_tui.series.readers.containers import frames, sources
from djia_tui.series.readers.containers.table import Table
from djia_tui.series.readers.containers.text import SEPARATORS, TextTable, written
from djia_tui.series.readers.tables.layout import TableLayout, find, require_no_dates
lazy from djia_tui.series.readers.containers.workbook import sheets

_FEW_ROWS, _SNIFFED_BYTES = 3, 100_000
_UNREAD_FORMATS = {
    rb'\s*(\{\s*"|\[\s*([\[{"]|-?[\d.]+\s*,))': "It is JSON, which is not read. Export it as CSV.",
    rb"(?i)\s*<(!doctype|html|\?xml|table)": "It is a web page or XML, which is not read. Download the data as CSV.",
}


def layouts(data: bytes, encoding: str | None = None) -> list[TableLayout]:
    """A layout for each sheet or archive member with dated numbers. Undated ones count only if there is none."""
    found: list[TableLayout] = []
    members = sources.unpacked(data)
    for name, content in members.items():
        try:
            own = _in_member(content, name, encoding)
        except InputError:
            if len(members) == 1 or name.lower().endswith((".csv", ".tsv", ".xls", ".xlsx", ".parquet")):
                raise
            continue
        for layout in own:
            layout.table.facts = ({"member": name} if name else {}) | layout.table.facts
        found += own
    # A cover sheet often has a date or two.
    return [layout for layout in found if layout.dated and len(layout.sample) >= _FEW_ROWS] or _checked(found)


def plain_table(data: bytes, encoding: str | None = None) -> Table:
    """The first table of two columns or more, as it stands. `encoding` serves only text that is not UTF-8."""
    tables: list[Table] = []
    for name, content in sources.unpacked(data).items():
        if content.startswith(b"PAR1"):
            tables.append(frames.parquet(content, name))
        elif sources.is_workbook(content):
            tables += sheets(content)
        else:
            try:
                text = _utf8(content, None)
            except ChoiceNeeded:
                text = _utf8(content, encoding)
            _require_readable(text[:_SNIFFED_BYTES])
            readings = [TextTable(text, mark, name) for mark in SEPARATORS if mark != " "]
            best = max(readings, key=_split_rows)
            tables.append(best if _split_rows(best) else TextTable(_single_spaced(text), " ", name))
    if not tables:
        raise InputError("It is empty. Export or download it again.")
    return next(filter(_split_rows, tables), tables[0])


def _split_rows(table: Table) -> int:
    return sum(len(row) > 1 for row in table.head)


def frame_layouts(table: frames.FrameTable) -> list[TableLayout]:
    return [layout] if (layout := find(table)) else _checked(_undated([table]))


def _checked(found: list[TableLayout]) -> list[TableLayout]:
    for layout in found:
        if not layout.dated:
            require_no_dates(layout)
    return found


def _in_member(data: bytes, name: str, encoding: str | None) -> list[TableLayout]:
    if data.startswith(b"PAR1"):
        return frame_layouts(frames.parquet(data, name))
    return _in_workbook(data) if sources.is_workbook(data) else _in_text(_utf8(data, encoding), name)


def _in_workbook(data: bytes) -> list[TableLayout]:
    visible = sheets(data)
    found = [layout for sheet in visible if (layout := _best([sheet]))]
    if any(len(layout.sample) >= _FEW_ROWS for layout in found):
        return found
    for sheet in sheets(data, hidden=True):
        if _best([sheet]):
            raise InputError(f"Its data is on the hidden sheet {sheet.name!r}. Unhide that and save the workbook.")
    if not found and visible and visible[0].notes:
        raise InputError(" ".join(visible[0].notes))
    return found or [layout for sheet in visible for layout in _undated([sheet])]


def _utf8(data: bytes, encoding: str | None) -> bytes:
    try:
        plain = encoding is None and data.isascii()
        text = data if plain else data.decode(encoding or "utf-8").lstrip("\ufeff").encode()
    except LookupError:
        raise InputError(f"There is no encoding called {encoding!r}. Try {', '.join(ENCODINGS)}.", "encoding") from None
    except ValueError as error:
        line = len(data[: getattr(error, "start", 0) + 1].splitlines())
        raise ChoiceNeeded(f"At line {line}, it is not {encoding or 'UTF-8'} text.", "encoding", [*ENCODINGS]) from None
    if b"\0" in text:
        raise ChoiceNeeded(f"It is not {encoding or 'UTF-8'} text.", "encoding", [*ENCODINGS])
    if not text or text.isspace():
        raise InputError("It is empty. Export or download it again.")
    return text


def _require_readable(start: bytes) -> None:
    for pattern, message in _UNREAD_FORMATS.items():
        if re.match(pattern, start):
            raise InputError(message)


def _in_text(data: bytes, name: str) -> list[TableLayout]:
    start = data[:_SNIFFED_BYTES].decode(errors="ignore").encode()
    _require_readable(start)
    readings = [TextTable(data, mark, name) for mark in SEPARATORS if mark != " " and mark.encode() in start]
    if layout := _best(readings):
        return [layout]
    spaced = TextTable(_single_spaced(start), " ")
    if find(spaced) and (layout := find(TextTable(_single_spaced(data), " ", name))):
        return [layout]
    lone = find(TextTable(data, "\t", name), dated=False) if b"\t" not in start else None
    if lone and _is_one_column(lone):
        lone.table.facts = {}
        return [lone]
    return _undated(readings) or _undated([TextTable(_single_spaced(data), " ", name)] if find(spaced, False) else [])


def _is_one_column(lines: TableLayout) -> bool:
    """Whether each whole line is one number, as 1,234.5 may be, rather than two cells.

    It is if the heading lacks that comma or space, unless the lines start with R's row numbers, which have no heading.
    """
    parts = [re.split("[, ]", text, maxsplit=1) for text in lines.cells(0)]
    if all(len(part) == 1 for part in parts):
        return True
    counted = [part[0] for part in parts[:3]] in (["0", "1", "2"], ["1", "2", "3"])
    mark = "," if any("," in text for text in lines.cells(0)) else " "
    return bool(lines.header) and mark not in lines.header[0] and not counted


def _undated(readings: Sequence[Table]) -> list[TableLayout]:
    return list(islice(filter(None, (find(table, dated=False) for table in readings)), 1))


def _single_spaced(data: bytes) -> bytes:
    return b"\n".join(b" ".join(line.split()) for line in data.splitlines())


def _best(readings: list[TextTable]) -> TableLayout | None:
    """The separator's reading with the most dated rows. If none has any, try transposed and one-column tables."""
    for attempt in (find, _on_its_side, _in_one_column):
        if found := [layout for layout in map(attempt, readings) if layout]:
            return max(found, key=lambda layout: len(layout.sample))
    return None


def _on_its_side(table: TextTable) -> TableLayout | None:
    """Statistical offices put the dates across the top and one series in each row."""
    for index, row in enumerate(table.head):
        labels = [re.sub(r"\s*\[\w+\]$", "", text) for text in row]
        if sum(map(has_date, labels)) >= max(_FEW_ROWS, len(row) // 3):
            below = [cells for cells in table.all_rows()[index + 1 :] if sum(map(bool, cells)) > 1]
            turned = written(zip_longest(labels, *below, fillvalue=""), table.name, "column")
            turned.facts = table.facts | {"layout": f"dates across {table.place(index)}"}
            return find(turned)
    return None


def _in_one_column(table: TextTable) -> TableLayout | None:
    """Split the first column again: a spreadsheet that expects another separator puts each whole line there."""
    if any(any(row[1:]) for row in table.head):
        return None
    data = "\n".join(" ".join(row[:1]).replace("\n", " ") for row in table.all_rows()).encode()
    layout = find(TextTable(data, ",", table.name, table.unit)) or find(TextTable(data, ";", table.name, table.unit))
    if layout:
        layout.table.facts = table.facts | layout.table.facts
    return layout
