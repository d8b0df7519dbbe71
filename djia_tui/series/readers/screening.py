"""Rows that are not like the rest: remarks are skipped, and damaged or shifted rows are refused."""

import numpy as np

from djia_tui.series.readers import words
from djia_tui.series.readers.datecolumn import is_written_date
from djia_tui.series.readers.layout import TableLayout, is_damaged_date, is_label
from djia_tui.series.readers.numbers import is_number, rough
from djia_tui.series.readers.shapes import groups
from djia_tui.series.readers.table import BadCell, cell, quoted

_SHIFTED = "so its fields may have shifted. Correct the row, and put quotation marks round any value with a separator."


def remarks(layout: TableLayout, date: int, value: int, dated: np.ndarray, blank: np.ndarray) -> tuple[list[int], int]:
    """The undated rows to skip, and where the table ends. Positions count from the first data row."""
    table = layout.table
    skipped: list[int] = []
    last = len(dated) - 1 - int(dated[::-1].argmax())
    for position in np.flatnonzero(~dated & ~blank).tolist():
        row = table.row(layout.start + position)
        when, entry = cell(row, date), cell(row, value)
        if row not in table.head[: layout.start]:  # files joined end to end repeat their headers
            inside = position < last
            pushed = not when and is_number(entry) and any(map(is_written_date, row))
            if pushed or ((inside or any(map(is_number, row))) and is_written_date(entry)):
                raise BadCell(position, f"the date is out of its column, {_SHIFTED}")
            if inside and is_label(entry) and not is_damaged_date(when) and _is_heading(layout, row, position, dated):
                return skipped, position
            run_on = when[:1].isdigit() and any(map(is_number, when.split()[1:]))  # the separator is missing
            damaged = is_damaged_date(when) and (is_number(entry) or run_on or inside)
            if damaged or (inside and is_number(entry)):
                raise BadCell(position, f"{quoted(when)} is not a date. Correct the row, or remove it.")
        elif position < last and position and not dated[position - 1] and _changes_form(layout, position, date):
            return skipped, position
        skipped.append(position)
    return skipped, len(dated)


def _is_heading(layout: TableLayout, row: list[str], position: int, dated: np.ndarray) -> bool:
    """Whether a row of words opens another table, rather than being a remark in this one."""
    labels = sum(map(is_label, row))
    first = cell(row, layout.dates.index)
    set_apart = position > 0 and not dated[position - 1] and (not first or words.names_dates(first))
    return not row[0].startswith("#") and (sum(map(words.names_field, row)) > 0 or set_apart) and labels > 0


def _changes_form(layout: TableLayout, position: int, date: int) -> bool:
    """Whether a repeated header stands over dates of another length, as annual rows do below monthly ones."""
    below = cell(layout.table.row(layout.start + position + 1), date)
    return below.isdigit() and len(below) != len(cell(layout.sample[0], date))


def spare_column(layout: TableLayout) -> int | None:
    """The first column past the header's last name, if it is mostly empty: what lands there has been pushed."""
    named = max((column + 1 for column, text in enumerate(layout.header) if text), default=0)
    spare = named and named < max(map(len, layout.sample)) and 2 * len(layout.cells(named)) < len(layout.sample)
    return named if spare else None


def check_spare(cells: np.ndarray) -> None:
    if pushed := [group.rows[0] for group in groups(cells) if is_number(group.shape)]:
        raise BadCell(min(pushed), f"{quoted(cells[min(pushed)])} is under no heading, {_SHIFTED}")


def check_widths(layout: TableLayout, widths: np.ndarray, positions: np.ndarray, value: int, mark: str) -> None:
    """Refuse a row with a field too many, or one too few where the gap is not at its end."""
    full = len(layout.header) or layout.width
    if layout.table.separator == " " and layout.width < full:
        raise BadCell(0, "the header has more words than the row has fields. Save the file with commas or tabs.")
    if layout.width > full and not any(layout.cells(column) for column in range(full, layout.width)):
        full = layout.width  # every row ends in a separator
    if (widths == full).all():
        return

    def row(index: int) -> list[str]:
        return layout.table.row(layout.start + int(positions[index]))

    ends_filled = all(cell(cells, full - 1) for cells in layout.sample if len(cells) == full)
    for index in np.flatnonzero(widths > full).tolist():
        if any(row(index)[full:]) or not ends_filled:
            raise BadCell(index, f"there are {widths[index]} fields where {full} are expected, {_SHIFTED}")
    capped = np.minimum(widths, full)
    for index in np.flatnonzero(capped[1:] != capped[:-1]).tolist():
        short, long = (index, index + 1) if widths[index] < widths[index + 1] else (index + 1, index)
        if _has_gap(layout, row(short), row(long), value, mark):
            raise BadCell(short, f"there are {widths[short]} fields where {widths[long]} are expected, {_SHIFTED}")


def _has_gap(layout: TableLayout, short: list[str], neighbour: list[str], value: int, mark: str) -> bool:
    """Whether a short row lacks more than its last fields: its last number is then like a later column's."""
    filled = [column for column, text in enumerate(short) if is_number(text) and column != layout.dates.index]
    if not filled:
        return False
    if len(short) <= value and words.rank(layout.title(value)) <= words.Rank.PRICE and cell(neighbour, value):
        return layout.header.count(layout.title(value)) == 1
    sizes = np.array([rough(text, mark) for text in (short[filled[-1]], *neighbour[filled[-1] :])])
    own, *later = np.abs(np.log((sizes[1:] + 1e-9) / (sizes[0] + 1e-9)))
    return any(distance < own or (np.isnan(own) and distance < 0.1) for distance in later)
