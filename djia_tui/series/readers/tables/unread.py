"""The columns of a file that were not read, so that none goes without a word."""

from collections.abc import Collection
from typing import NamedTuple

from djia_tui.series.readers import words
from djia_tui.series.readers.containers.table import cell
from djia_tui.series.readers.tables.columns import JOIN, Candidate
from djia_tui.series.readers.tables.layout import TableLayout
from djia_tui.series.readers.tables.long_tables import key_columns, naming_columns
from djia_tui.text import listed, printable


class Unread(NamedTuple):
    fact: str
    """The columns' headings, for `info`."""
    note: str
    """A sentence on those that the user may have expected, or empty."""


def unread_columns(
    layouts: list[TableLayout], candidates: list[Candidate], chosen: Collection[Candidate], every: bool, asked: bool
) -> Unread:
    """With `every`, all of them get the note. With a series `asked` for by name none does, and else all but fields."""
    titles: dict[str, bool] = {}
    for layout in layouts:
        values = {one.column for one in candidates if one.layout is layout and one.rank <= max(words.Rank)}
        used = {one.column for one in chosen if one.layout is layout}
        if used:
            keys = key_columns(layout, values) if layout.has_repeated_dates else []
            used.update((naming_columns(layout, values) or keys)[:1])
        for column in layout.other_columns:
            if column not in used and (cell(layout.header, column) or layout.cells(column)):
                title = layout.title(column)
                shown = printable(layout.table.name + JOIN + title if len(layouts) > 1 else title)
                shown += "" if layout.cells(column) else " (blank)"
                titles[shown] = every or (not asked and column in values and not words.names_field(title))
    expected = [title for title, noted in titles.items() if noted]
    note = f"Not read: {', '.join(expected)}. To read a column, name it with --column." if expected else ""
    return Unread(listed(list(titles), 12 if asked else len(titles)), note)
