"""Excel and OpenDocument workbooks. Each sheet becomes text, since its cells may hold dates and numbers as text."""

import io
import re
import warnings
import zipfile
from decimal import Decimal
from typing import Any

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum
lazy import openpyxl

from djia_tui.errors import InputError
from djia_tui.series.readers.containers.table import HEAD_ROWS
from djia_tui.series.readers.containers.text import TextTable, written

_UNSAVED = (
    "Some formulas have no saved values, and count as blank. Open the workbook in a spreadsheet and save it again."
)
_BARE_FORMULA = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_PERCENT_STYLE = re.compile(rb'<(?:\w+:)?xf [^>]*numFmtId="(?:9|10)"|formatCode="[^"]*%')
_LITERALS = re.compile(r'"[^"]*"|[\\_*].')  # of a number format, in which a % sign is mere text

Grid = list[list[object]]


def sheets(data: bytes, hidden: bool = False) -> list[TextTable]:
    """The visible sheets, or the hidden ones."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        grids: dict[str, Any] = {
            sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False, preserve_errors=True
            )
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and (sheet.visible != SheetVisibleEnum.Visible) == hidden
        }
        notes = [_UNSAVED] if _has_unsaved_formulas(data) else []
    except KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:  # the library's Rust panics on some damaged files, and a panic is no Exception
        raise InputError(f"The workbook cannot be read ({error}). Save it again, without a password.") from None
    try:
        _show_percentages(data, grids)
    except Exception:  # openpyxl refuses styles that spreadsheets accept, with errors of any type
        notes.append("Its number formats cannot be read, so a cell shown as 4.25% counts as 0.0425.")
    tables = [written((map(_text, row) for row in grid), name, "row") for name, grid in grids.items()]
    for table in tables:
        table.facts["sheet"], table.notes = table.name, tuple(notes)
    return tables


def _show_percentages(data: bytes, grids: dict[str, Grid]) -> None:
    """Rewrite 0.0425 as 4.25% where an .xlsx file shows it so. calamine gives no formats, so openpyxl is asked."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/styles.xml" not in archive.namelist() or not _PERCENT_STYLE.search(archive.read("xl/styles.xml")):
            return
    with warnings.catch_warnings(action="ignore"):  # about features that it would lose on saving
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        for name, grid in grids.items():
            for column, first in _percent_columns(book[name], grid).items():
                for row in grid[first:]:
                    if _is_number(row[column]):
                        row[column] = f"{Decimal(_text(row[column])).scaleb(2):f}%"


def _percent_columns(sheet: Any, grid: Grid) -> dict[int, int]:
    """Each column of percentages, with the row where they start. Empty if one has plain numbers among them.

    openpyxl is slow, so it reads only until every column has shown a number, and the head of the sheet at least.
    """
    starts = (
        next((index for index, entry in enumerate(column) if _is_number(entry)), 0)
        for column in zip(*grid, strict=True)
    )
    firsts: dict[int, int] = {}
    plain = set()
    sheet.reset_dimensions()  # some programs state them wrongly
    rows = sheet.iter_rows(max_row=max(starts, default=0) + HEAD_ROWS)
    for index, (cells, entries) in enumerate(zip(rows, grid, strict=False)):
        for column, (cell, entry) in enumerate(zip(cells, entries, strict=False)):
            if not _is_number(entry) or entry == 0:
                continue
            if "%" in _LITERALS.sub("", cell.number_format or ""):
                firsts.setdefault(column, index)
            elif column in firsts or "." in _text(entry):  # a whole number above them is a heading
                plain.add(column)
    return {} if plain & firsts.keys() else firsts


def _is_number(entry: object) -> bool:
    return type(entry) in (int, float)


def _has_unsaved_formulas(data: bytes) -> bool:
    """Programs that write .xlsx files do not calculate. A saved value of empty text has the type "str"."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return False
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        starts = (archive.open(name).read(1 << 18) for name in archive.namelist() if name.startswith("xl/worksheets/"))
        cells = (
            xml[xml.rfind(b"<c ", 0, at.start()) : at.start()] for xml in starts for at in _BARE_FORMULA.finditer(xml)
        )
        return any(b't="str"' not in text for text in cells)


def _text(entry: object) -> str:
    if isinstance(entry, float):
        return repr(entry).removesuffix(".0")
    return entry.value if isinstance(entry, CellError) else str(entry)
