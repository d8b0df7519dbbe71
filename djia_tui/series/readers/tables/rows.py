"""A table's rows, dated and checked: remarks are skipped, and damaged or shifted rows are refused."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from djia_tui.series.readers import words
from djia_tui.series.readers.cells import dates, numbers
from djia_tui.series.readers.cells.blanks import is_missing
from djia_tui.series.readers.cells.date_formats import has_date, has_time
from djia_tui.series.readers.cells.dates import Dates
from djia_tui.series.readers.cells.numbers import is_number, rough
from djia_tui.series.readers.cells.shapes import by_shape
from djia_tui.series.readers.containers.table import BadCell, cell, quoted
from djia_tui.series.readers.tables.date_column import DateStyle, is_written_date
from djia_tui.series.readers.tables.layout import TableLayout, is_damaged_date, is_label
from djia_tui.series.readers.tables.long_tables import Stack, key_columns, unstack

_BARE = re.compile(r"[-+.0-9eE]*")
_SHIFTED = "so its fields may have shifted. Correct the row, and put quotation marks round any value with a separator."


@dataclass(frozen=True)
class Rows:
    positions: np.ndarray
    """Of the data rows, counted from the first."""
    dates: Dates
    cells: dict[int, np.ndarray]
    """Of each column of values."""
    stack: Stack
    facts: dict[str, str]
    notes: tuple[str, ...]


def decimal_marks(layout: TableLayout, value: int) -> tuple[str | None, str]:
    """The decimal mark that the sample shows, if any, and the one customary in such a file."""
    commas = layout.table.separator == ";" and any("," in text for text in layout.cells(value))
    return layout.mark_of(value), "," if commas else "."


def has_custom(layout: TableLayout, text: str) -> bool:
    """Whether the separator and language of the file settle the decimal mark of a cell like 1,234 or 1.234."""
    if "," in text and layout.table.separator != ",":
        return layout.table.separator == ";" and _points_may_group(layout)
    return not _points_may_group(layout)


def _points_may_group(layout: TableLayout) -> bool:
    """Whether dotted dates, or semicolons under a foreign header, suggest a country that writes 1.234,5."""
    dotted = re.match(r"\d\d?\.\d\d?\.\d", cell(layout.sample[0], layout.dates.index))
    english = re.search(r"(?i)date|time", layout.title(layout.dates.index))
    return bool(dotted or (layout.table.separator == ";" and not english))


def read_rows(layout: TableLayout, values: Sequence[int], date_order: str | None, mark: str | None = None) -> Rows:
    """Reads columns of values that share their dates in one pass. `mark` is the decimal mark that the user gave."""
    table, when = layout.table, layout.date_columns(values[0])
    date, time = (when[0], layout.time_column(when[0])) if when else (layout.dates.index, None)
    keys, spare = key_columns(layout, set(values)), _spare_column(layout)
    counted = layout.dates.style is DateStyle.NUMERIC and len(when) == 1 and dates.are_counts(layout.cells(date))
    texts = {column for column in (date, *when, time, *keys, spare) if column is not None}
    bare = [value for value in values if _BARE.fullmatch("".join(layout.cells(value)))]
    plain = [value for value in bare if (mark or layout.mark_of(value)) == "."]
    columns = table.columns(layout.start, texts, [*values, date] if counted else values, plain)
    widths = table.widths(layout.start)

    cells = columns[date]
    for part in when[1:]:
        cells = np.where(_blank(cells), b"", cells + np.bytes_(b"-") + columns[part])
    written = bool(when) and cells.dtype.kind == "S" and not counted
    formats = dates.spell(cells) if written else []
    dated = _dated(cells, formats)
    positions, end, skipped = np.arange(len(cells)), len(cells), list[int]()
    try:
        if not dated.all():
            empty = ~dated
            for entries in (cells, *(columns[value] for value in values)):
                empty[empty] = _blank(entries[empty])
            if when:
                skipped, end = _remarks(layout, date, values[0], dated, empty)
            else:
                skipped, dated = _undated_remarks(cells, dated, empty)
            positions = np.flatnonzero(dated[:end])
            cells, widths = cells[positions], widths[positions]
            columns = {column: entries[positions] for column, entries in columns.items()}
            formats = dates.spell(cells) if written else []
        shown, customary = decimal_marks(layout, values[0])
        _check_widths(layout, widths, positions, max(values), shown or customary)
        if spare is not None:
            _check_spare(columns[spare])
        if not when:
            found = Dates(np.arange(1, len(cells) + 1), "")
        elif cells.dtype.kind == "M":
            offsets = table.offsets(layout.start, date)
            found = Dates(cells, "year-month-day", None if offsets is None else offsets[positions])
        elif written:
            found = dates.parse(cells, formats, date_order)
        else:
            found = dates.from_counts(numbers.parse(cells, None, ".").values)
        if time is not None:
            found = _with_times(found, columns[time])
    except BadCell as fault:
        raise fault.at(table.place(layout.start + int(positions[fault.position]))) from None
    stack = unstack(layout, {key: columns[key] for key in keys}, found.stamps)
    facts = table.facts | _skipped_facts(layout, skipped)
    if when:
        facts["date column"] = " and ".join(layout.title(column) for column in (*when, time) if column is not None)
        facts["dates"] = f"{found.description}, like {quoted(cell(layout.sample[0], date))}"
    unread = (
        [f"Another table starts at {table.place(layout.start + end)}, and was not read."] if end < len(dated) else []
    )
    return Rows(positions, found, {value: columns[value] for value in values}, stack, facts, (*table.notes, *unread))


def _skipped_facts(layout: TableLayout, skipped: list[int]) -> dict[str, str]:
    place = layout.table.place
    facts = {"header": "none" if layout.header_row is None else place(layout.header_row)}
    above = [index for index in range(layout.start) if index != layout.header_row and any(layout.table.head[index])]
    if rows := above + [layout.start + position for position in skipped]:
        unit = place(layout.start).split()[0] + ("s" if len(rows) > 1 else "")
        places = ", ".join(place(index).split()[-1] for index in rows[:12]) + (", …" if len(rows) > 12 else "")
        facts["skipped"] = f"{len(rows):,} without data: {unit} {places}"
    return facts


def _blank(cells: np.ndarray) -> np.ndarray:
    return _shaped(cells, is_missing) if cells.dtype.kind == "S" else np.isnan(cells)


def _shaped(cells: np.ndarray, test: Callable[[str], bool]) -> np.ndarray:
    """Whether each cell's shape passes a test."""
    passed = np.zeros(len(cells), bool)
    for shape, rows in by_shape(cells):
        passed[rows] = test(shape)
    return passed


def _dated(cells: np.ndarray, formats: dates.Formats) -> np.ndarray:
    """Whether each cell is a written date or, with no `formats`, a number."""
    if not formats:
        return _shaped(cells, is_number) if cells.dtype.kind == "S" else ~np.isnan(cells)
    dated = np.zeros(len(cells), bool)
    for rows, found in formats:
        dated[rows] = bool(found and found.form)
    return dated


def _with_times(days: Dates, cells: np.ndarray) -> Dates:
    if (bare := np.strings.isdigit(cells)).any():  # 93000, 930 or 9
        longest = np.strings.str_len(cells[bare]).max()
        digits = np.strings.zfill(cells + np.bytes_(b"00") if longest <= 2 else cells, 6 if longest > 4 else 4)
        cells = np.where(bare, np.bytes_(b"T") + digits, cells)
    if (odd := _shaped(cells, lambda shape: has_date(shape) or not (has_time(shape) or is_missing(shape)))).any():
        raise BadCell(int(odd.argmax()), f"{quoted(cells[odd.argmax()])} is not a time of day. Correct it.")
    return dates.with_clock(days, cells, dates.spell(cells))


def _remarks(layout: TableLayout, date: int, value: int, dated: np.ndarray, blank: np.ndarray) -> tuple[list[int], int]:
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


def _undated_remarks(cells: np.ndarray, numbered: np.ndarray, blank: np.ndarray) -> tuple[list[int], np.ndarray]:
    """The rows to skip and the data rows of an undated table. Only # comments and a footer are skipped."""
    data, worded = ~blank, ~numbered & ~_blank(cells)
    if worded.any():
        footer = np.arange(len(cells)) > np.flatnonzero(numbered).max(initial=0)
        data &= ~(worded & (footer | np.strings.startswith(cells, b"#")))
    return np.flatnonzero(~data & ~blank).tolist(), data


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


def _spare_column(layout: TableLayout) -> int | None:
    """The first column past the header's last name, if it is mostly empty. A number there shows a shifted row."""
    named = max((column + 1 for column, text in enumerate(layout.header) if text), default=0)
    filled = sum(not is_missing(cell(row, named)) for row in layout.sample)
    return named if 0 < named < len(layout.filled) and 2 * filled < len(layout.sample) else None


def _check_spare(cells: np.ndarray) -> None:
    if (pushed := _shaped(cells, is_number)).any():
        raise BadCell(int(pushed.argmax()), f"{quoted(cells[pushed.argmax()])} is under no heading, {_SHIFTED}")


def _check_widths(layout: TableLayout, widths: np.ndarray, positions: np.ndarray, value: int, mark: str) -> None:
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
    """Whether a short row lacks a field in its middle, as when its last number resembles a later column's."""
    filled = [column for column, text in enumerate(short) if is_number(text) and column != layout.dates.index]
    if not filled:
        return False
    if len(short) <= value and words.rank(layout.title(value)) <= words.Rank.PRICE and cell(neighbour, value):
        return layout.header.count(cell(layout.header, value)) == 1
    sizes = np.array([rough(text, mark) for text in (short[filled[-1]], *neighbour[filled[-1] :])])
    own, *later = np.abs(np.log((sizes[1:] + 1e-9) / (sizes[0] + 1e-9)))
    return any(distance < own or (np.isnan(own) and distance < 0.1) for distance in later)
