"""Files that hold one table below another, as Kenneth French's do. The first is read, and a note names the rest."""

from dataclasses import replace

import numpy as np

from djia_tui.series.readers.containers.table import quoted
from djia_tui.series.readers.tables.layout import TableLayout
from djia_tui.series.readers.tables.rows import Rows
from djia_tui.text import listed


def first_table(layout: TableLayout, rows: Rows) -> Rows:
    """The rows above any second table, with the titles of the later tables in a note."""
    count = _rows_of_first(layout, rows)
    others = tuple(note for note in rows.notes if not note.startswith("Another table"))
    if count == len(rows.positions) and others == rows.notes:
        return rows
    titles = _titles(layout, layout.start + int(rows.positions[count - 1]) + 1)
    if len(titles) < 2 and count == len(rows.positions):
        return rows
    return replace(
        rows,
        positions=rows.positions[:count],
        dates=rows.dates[np.arange(count)],
        cells={column: cells[:count] for column, cells in rows.cells.items()},
        notes=(*others, f"Only the first table was read. Not read: {listed(titles, 12)}."),
    )


def _rows_of_first(layout: TableLayout, rows: Rows) -> int:
    """A second table repeats the header and the first date, but not, as a second download would, the values."""
    table, positions = layout.table, rows.positions + layout.start
    if layout.dated and layout.header_row is not None and not rows.stack.names:
        for count in (np.flatnonzero(np.diff(positions) > 1) + 1).tolist():
            if rows.dates.stamps[count] == rows.dates.stamps[0]:
                between = map(table.row, range(positions[count - 1] + 1, positions[count]))
                if table.head[layout.header_row] in between and table.row(positions[count]) != table.row(positions[0]):
                    return int(count)
    return len(positions)


def _titles(layout: TableLayout, start: int) -> list[str]:
    """Each table from row `start` on, by its place and the line of text above its header, if it has one."""
    table, titles, title, header = layout.table, [], "", None
    for index in range(start, layout.start + len(table.widths(layout.start))):
        row = table.row(index)
        if layout.dates.marks(row):
            if header is not None:
                titles.append(f"{quoted(title) if title else 'a table'} at {table.place(header)}")
            title, header = "", None
        elif any(row[1:]):
            header = index
        elif any(row):
            title = row[0]
    return titles
