"""Excel and OpenDocument workbooks. Each sheet becomes text, since its cells may hold dates and numbers as text."""

import io

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from djia_tui.errors import InputError
from djia_tui.series.readers.text import TextTable, written


def sheets(data: bytes) -> list[TextTable]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        grids = {
            sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False, preserve_errors=True
            )
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        }
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # the library's Rust panics on some damaged files, and a panic is no Exception
        raise InputError(f"The workbook cannot be read ({error}). Save it again, without a password.") from None
    tables = [written((map(_text, row) for row in grid), name, "row") for name, grid in grids.items()]
    for table in tables:
        table.facts["sheet"] = table.name
    return tables


def _text(entry: object) -> str:
    if isinstance(entry, float):
        return repr(entry).removesuffix(".0")
    return entry.value if isinstance(entry, CellError) else str(entry)
