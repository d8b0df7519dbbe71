"""From a file's bytes to the dated tables in it, whatever its format and however they lie."""

import re
from itertools import zip_longest

from djia_tui.errors import InputError
from djia_tui.series.readers import sources
from djia_tui.series.readers.date_formats import has_date
from djia_tui.series.readers.layout import TableLayout, find
from djia_tui.series.readers.table import HEAD_ROWS
from djia_tui.series.readers.text import SEPARATORS, TextTable, written

_FEW_ROWS = 3


def layouts(data: bytes) -> list[TableLayout]:
    """One for each sheet or archive member that holds dated numbers."""
    found: list[TableLayout] = []
    members = sources.unpacked(data)
    for name, content in members.items():
        try:
            found += _in_member(content, name)
        except InputError:
            if len(members) == 1 or name.lower().endswith((".csv", ".tsv", ".xls", ".xlsx", ".parquet")):
                raise
    if not found:
        raise InputError(
            f"No table of dates and numbers starts in its first {HEAD_ROWS} lines. "
            "It needs a column of dates, such as 2024-01-31, with a column of values beside it."
        )
    # A cover sheet often has a date or two.
    return [layout for layout in found if len(layout.sample) >= _FEW_ROWS] or found


def _in_member(data: bytes, name: str) -> list[TableLayout]:
    if data.startswith(b"PAR1"):
        from djia_tui.series.readers.parquet import Parquet

        found = [find(Parquet(data, name))]
    elif sources.is_workbook(data):
        from djia_tui.series.readers.workbook import sheets

        found = [_best([sheet]) for sheet in sheets(data)]
    else:
        found = [_in_text(_utf8(data), name)]
    layouts = [layout for layout in found if layout]
    if name:
        for layout in layouts:
            layout.table.facts = {"member": name} | layout.table.facts
    return layouts


def _utf8(data: bytes) -> bytes:
    if not data or data.isspace():
        raise InputError("It is empty. Export or download it again.")
    try:
        text = data if data.isascii() else data.decode("utf-8-sig").encode()
    except UnicodeDecodeError as error:
        line = len(data[: error.start + 1].splitlines())
        raise InputError(f"At line {line}, it is not UTF-8 text. Save it as CSV in UTF-8, or as a workbook.") from None
    if b"\0" in text:
        raise InputError("It is not UTF-8 text. Save it as CSV in UTF-8, or as a workbook.")
    return text


def _in_text(data: bytes, name: str) -> TableLayout | None:
    present = [separator for separator in SEPARATORS if separator != " " and separator.encode() in data[:100_000]]
    if layout := _best([TextTable(data, separator, name) for separator in present]):
        return layout
    if not find(TextTable(_single_spaced(data[:100_000].decode(errors="ignore").encode()), " ")):
        return None
    return find(TextTable(_single_spaced(data), " ", name))


def _single_spaced(data: bytes) -> bytes:
    return b"\n".join(b" ".join(line.split()) for line in data.splitlines())


def _best(readings: list[TextTable]) -> TableLayout | None:
    """The reading that finds the most dated rows; failing any, a table on its side or packed into one column."""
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
    """A spreadsheet that expects another separator keeps each line whole, and saves it so."""
    if any(any(row[1:]) for row in table.head):
        return None
    data = "\n".join(" ".join(row[:1]).replace("\n", " ") for row in table.all_rows()).encode()
    layout = find(TextTable(data, ",", table.name, table.unit)) or find(TextTable(data, ";", table.name, table.unit))
    if layout:
        layout.table.facts = table.facts | layout.table.facts
    return layout
