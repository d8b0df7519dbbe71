"""Excel and OpenDocument workbooks. Each sheet becomes text, since its cells may hold dates and numbers as text."""

import io
import re
import zipfile

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from djia_tui.errors import InputError
from djia_tui.series.readers.text import TextTable, written

_UNSAVED = (
    "Some formulas have no saved values, and count as blank. Open the workbook in a spreadsheet and save it again."
)
_BARE_FORMULA = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")


def sheets(data: bytes, hidden: bool = False) -> list[TextTable]:
    """The visible sheets, or the hidden ones."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        grids = {
            sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False, preserve_errors=True
            )
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and (sheet.visible != SheetVisibleEnum.Visible) == hidden
        }
        notes = (_UNSAVED,) if _has_unsaved_formulas(data) else ()
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # the library's Rust panics on some damaged files, and a panic is no Exception
        raise InputError(f"The workbook cannot be read ({error}). Save it again, without a password.") from None
    tables = [written((map(_text, row) for row in grid), name, "row") for name, grid in grids.items()]
    for table in tables:
        table.facts["sheet"], table.notes = table.name, notes
    return tables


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
