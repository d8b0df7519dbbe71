"""The rows of one table, checked and dated, with the cells of one column of values."""

import re
from dataclasses import dataclass

import numpy as np

from djia_tui.series.readers import dates, numbers, screening, words
from djia_tui.series.readers import epoch_dates as counts
from djia_tui.series.readers.dates import Dates
from djia_tui.series.readers.layout import TableLayout
from djia_tui.series.readers.shapes import groups
from djia_tui.series.readers.stacked import Stack, key_columns, unstack
from djia_tui.series.readers.table import BadCell, Hint, cell, quoted


@dataclass(frozen=True)
class Body:
    positions: np.ndarray
    """Of the dated rows, counted from the first data row."""
    dates: Dates
    cells: np.ndarray
    stack: Stack
    skipped: list[int]
    cut: int | None
    """Where another table begins."""


def decimal_marks(layout: TableLayout, value: int) -> tuple[str | None, str]:
    """The decimal mark that the sample shows, if any, and the one customary in such a file."""
    others = (text for column in layout.other_columns()[:20] for text in layout.cells(column))
    shown = numbers.evident_mark(layout.cells(value)) or numbers.evident_mark(others)
    commas = any("," in text for text in layout.cells(value))
    return shown, "," if commas and layout.table.separator == ";" else "."


def has_custom(layout: TableLayout, text: str) -> bool:
    """Whether custom settles a cell like 1,234 or 1.234 where no other cell does."""
    if "," in text and layout.table.separator != ",":
        return layout.table.separator == ";" and _points_may_group(layout)
    return not _points_may_group(layout)


def _points_may_group(layout: TableLayout) -> bool:
    """Whether the file has the marks of a country that writes 1.234,5."""
    dotted = re.match(r"\d\d?\.\d\d?\.\d", cell(layout.sample[0], layout.dates.index))
    english = re.search(r"(?i)date|time", layout.title(layout.dates.index))
    return bool(dotted or (layout.table.separator == ";" and not english))


def read(layout: TableLayout, value: int, date_order: str | None) -> Body:
    when = layout.date_columns(value)
    time, keys, spare = layout.time_column(when[0]), key_columns(layout, value), screening.spare_column(layout)
    counted = layout.dates.numeric and len(when) == 1 and counts.are_counts(layout.cells(when[0]))
    shown, customary = decimal_marks(layout, value)
    hints: dict[int, Hint] = {column: "text" for column in (*when, time, *keys, spare) if column is not None}
    hints[value] = _number_hint(layout, value, shown)
    if counted and hints[value] != ",":
        hints[when[0]] = "."
    columns = layout.table.columns(layout.start, hints)
    widths = layout.table.widths(layout.start)

    cells = columns[when[0]]
    for part in when[1:]:
        cells = np.where(_blank(cells), b"", cells + np.bytes_(b"-") + np.strings.strip(columns[part]))
    spelt = dates.spell(cells) if cells.dtype.kind == "S" and not counted else []
    dated = _dated(cells, spelt)
    positions, end = np.arange(len(cells)), len(cells)
    skipped: list[int] = []
    try:
        if not dated.all():
            empty = ~dated
            empty[empty] = _blank(cells[empty]) & _blank(columns[value][empty])
            skipped, end = screening.remarks(layout, when[0], value, dated, empty)
            positions = np.flatnonzero(dated[:end])
            only_footer = dated[: len(positions)].all()  # the usual case, in which no row moves
            kept = slice(len(positions)) if only_footer else positions
            cells, widths = cells[kept], widths[kept]
            columns = {column: entries[kept] for column, entries in columns.items()}
            if only_footer and end == len(dated):
                spelt = [(group, found) for group, found in spelt if found and found.form]
            elif spelt:
                spelt = dates.spell(cells)
        screening.check_widths(layout, widths, positions, value, shown or customary)
        if spare is not None:
            screening.check_spare(columns[spare])
        found = _parse_dates(cells, spelt, date_order)
        if time is not None:
            found = _with_times(found, columns[time])
    except BadCell as fault:
        raise fault.at(layout.table.place(layout.start + int(positions[fault.position]))) from None
    stack = unstack(layout, {key: columns[key] for key in keys}, found.stamps)
    return Body(positions, found, columns[value], stack, skipped, end if end < len(dated) else None)


def _number_hint(layout: TableLayout, value: int, shown: str | None) -> Hint:
    texts = layout.cells(value)
    # Only a mixture, such as 998 and 1.002, needs the whole column to tell a decimal point from a thousands point.
    if shown is None and len({"." in text for text in texts}) == 1 and not _points_may_group(layout):
        shown = "."
    if shown is None or not all(numbers.is_plain(text, shown) for text in texts):
        return "text"
    return "," if shown == "," else "."


def _blank(cells: np.ndarray) -> np.ndarray:
    if cells.dtype.kind != "S":
        return np.isnan(cells)
    blank = np.zeros(len(cells), bool)
    for group in groups(cells):
        blank[group.where] = words.is_missing(group.shape)
    return blank


def _dated(cells: np.ndarray, spelt: list) -> np.ndarray:
    if cells.dtype.kind != "S":
        return ~np.isnan(cells)
    dated = np.zeros(len(cells), bool)
    for group, found in spelt:
        dated[group.where] = bool(found and found.form)
    for group in () if spelt else groups(cells):
        dated[group.where] = numbers.is_number(group.shape)
    return dated


def _parse_dates(cells: np.ndarray, spelt: list, date_order: str | None) -> Dates:
    if cells.dtype.kind == "M":
        return Dates(cells, "year-month-day")
    return dates.parse(cells, spelt, date_order) if spelt else counts.parse(numbers.parse(cells, None, ".").values)


def _with_times(days: Dates, cells: np.ndarray) -> Dates:
    cells = np.strings.strip(cells)
    if (bare := np.strings.isdigit(cells)).any():  # 93000, 930 or 9
        longest = np.strings.str_len(cells[bare]).max()
        digits = np.strings.zfill(cells + np.bytes_(b"00") if longest <= 2 else cells, 6 if longest > 4 else 4)
        cells = np.where(bare, np.bytes_(b"T") + digits, cells)
    spelt = [(group, found) for group, found in dates.spell(cells) if not words.is_missing(group.shape)]
    if odd := [group.rows[0] for group, found in spelt if not found or found.form]:
        raise BadCell(min(odd), f"{quoted(cells[min(odd)])} is not a time of day. Correct it.")
    return dates.with_clock(days, cells, [(group, found) for group, found in spelt if found])
