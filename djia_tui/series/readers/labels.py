"""Reads a table of labels. The data that they are for settles whether its first column holds names or times."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from djia_tui.errors import InputError
from djia_tui.series.dates import ROW_NUMBER, is_dated, shown
from djia_tui.series.labels import Labels, is_known
from djia_tui.series.panel import Dataset
from djia_tui.series.readers.cells import dates, numbers
from djia_tui.series.readers.cells.blanks import is_missing
from djia_tui.series.readers.cells.date_formats import has_date
from djia_tui.series.readers.containers import formats, frames, sources
from djia_tui.series.readers.containers.table import BadCell, Table, cell, quoted
from djia_tui.text import listed, printable

_UNTITLED = "label"
_WEIGHT = re.compile(r"(?i)weights?\W*")
_WORDS_NOT_BLANKS = ("na", "none")  # North America, say


def from_file(path: str, data: Dataset, encoding: str | None, date_order: str | None) -> Labels:
    return _read(formats.plain_table(sources.contents(path), encoding), data, date_order)


def from_memory(labels: Any, data: Dataset) -> Labels:
    """A dict, a pandas Series, or a DataFrame laid out as a file is."""
    if isinstance(labels, Mapping):
        labels = pd.Series(dict(labels))
    if isinstance(labels, pd.Series):
        labels = labels.to_frame(_UNTITLED if labels.name is None else labels.name).rename_axis("key")
    if not isinstance(labels, pd.DataFrame):
        raise InputError(f"Labels come from a file, a pandas Series or a dict, not this {type(labels).__name__}.")
    return _read(frames.FrameTable(labels), data, None)


def _read(table: Table, data: Dataset, date_order: str | None) -> Labels:
    first = next((index for index, row in enumerate(table.head) if sum(map(bool, row)) > 1), None)
    if table.head and not any(table.head[0][:1]) and any(table.head[0]):
        first = 0  # pandas leaves the first heading blank
    if first is None:
        raise InputError("It needs two columns: names or dates, and then their labels.")
    headed = isinstance(table, frames.FrameTable) or _is_heading(table.head[first:], data)
    header, start = table.head[first] if headed else [], first + headed
    if start >= len(table.head):
        raise InputError("It has a heading but no labels.")
    weight = next((column for column, text in enumerate(header) if column and _WEIGHT.fullmatch(text)), None)
    value = 2 if weight == 1 and cell(header, 2) else 1
    columns = table.columns(start, {0}, ()) | table.columns(start, (), {value, weight or value})
    rows = np.flatnonzero(~np.isnat(columns[0]) if is_dated(columns[0]) else columns[0] != b"")
    if not len(rows):
        raise InputError("Its first column is empty. It needs names or dates there.")
    mark = "," if table.separator == ";" else "."
    try:
        keys = _keys(columns[0][rows], data, date_order)
        values = _values(columns[value][rows], mark)
        weights = _weights(columns[weight][rows], mark) if weight and keys.dtype.kind == "U" else None
        kept = _distinct(keys, values, weights)
    except BadCell as fault:
        raise fault.at(table.place(start + int(rows[fault.position]))) from None
    used = {0, value, weight if weights is not None else 0}
    filled = {column for row in table.head[start:] for column, text in enumerate(row) if text}
    extra = [cell(header, column) or f"column {column + 1}" for column in sorted(filled - used)]
    title = printable(cell(header, value)) or _UNTITLED
    notes = [*table.notes, *([f"The labels are {title}. Not read: {listed(extra, 5)}."] if extra else [])]
    labels = Labels(title, keys[kept], values[kept], None if weights is None else weights[kept])
    _require_match(labels, data)
    return replace(labels, notes=tuple(map(printable, notes)))


def _is_heading(rows: list[list[str]], data: Dataset) -> bool:
    (key, value, *_), below = rows[0], [cell(row, 1) for row in rows[1:]]
    if any(map(_WEIGHT.fullmatch, rows[0][1:])) or not key:
        return True
    if _are_named([key], data) or has_date(key) or ROW_NUMBER.fullmatch(key):
        return False
    timed = any(has_date(cell(row, 0)) for row in rows[1:3]) and not _are_named([cell(row, 0) for row in rows], data)
    return timed or not (numbers.is_number(value) or value in below)


def _are_named(keys: list[str], data: Dataset) -> bool:
    return not {name.casefold() for name in data.names}.isdisjoint(key.casefold() for key in keys)


def _texts(cells: np.ndarray) -> np.ndarray:
    distinct, codes = np.unique(cells, return_inverse=True)
    return np.array([printable(text.decode(errors="ignore")) for text in distinct.astype("S").tolist()], str)[codes]


def _keys(cells: np.ndarray, data: Dataset, date_order: str | None) -> np.ndarray:
    if is_dated(cells):
        return _in_days(cells)
    sample = [text.decode(errors="ignore") for text in cells[:: 1 + len(cells) // 200].tolist()]
    timed = 2 * sum(has_date(text) or numbers.is_number(text) for text in sample) > len(sample)
    if not timed or np.isin(cells, [name.encode() for name in data.names]).any():
        return _texts(cells)
    whole = np.strings.isdigit(cells).all() and np.strings.str_len(cells).max() < 19
    if not is_dated(data.dates) and whole:
        return cells.astype(np.int64)
    if whole and all(len(text) == 4 for text in sample):
        return _in_days(cells.astype("M8[Y]"))
    if whole and not all(map(has_date, sample)):
        counts = cells.astype(float)
        return _in_days(dates.from_counts(counts).stamps) if dates.are_epoch_times(counts) else _texts(cells)
    return _in_days(dates.parse(cells, dates.spell(cells), date_order).stamps)


def _in_days(stamps: np.ndarray) -> np.ndarray:
    days = stamps.astype("M8[D]")
    return days if (days == stamps).all() else stamps.astype("M8[us]")


def _values(cells: np.ndarray, mark: str) -> np.ndarray:
    """Numbers if most cells are, so that a slip in one is refused and does not turn them all into words."""
    if cells.dtype.kind == "f":
        return cells
    sample = [text for text in _texts(cells[:: 1 + len(cells) // 2000]).tolist() if not is_missing(text)]
    if sum(map(numbers.is_number, sample)) >= 0.8 * len(sample) > 0:
        return numbers.parse(cells, None, mark).values
    texts = _texts(cells)
    blanks = [text for text in np.unique(texts).tolist() if is_missing(text) and text.lower() not in _WORDS_NOT_BLANKS]
    return np.where(np.isin(texts, blanks), "", texts)


def _weights(cells: np.ndarray, mark: str) -> np.ndarray:
    return numbers.parse(cells, None, mark).values


def _distinct(keys: np.ndarray, *columns: np.ndarray | None) -> np.ndarray:
    """The first row of each key, in the keys' order. A key may come again only with the same label."""
    _, firsts, codes = np.unique(keys, return_index=True, return_inverse=True)
    for column in columns:
        if column is not None:
            earlier = column[firsts[codes]]
            if (differs := (column != earlier) & ((column == column) | (earlier == earlier))).any():  # NaN is NaN
                row = int(differs.argmax())
                name = keys[row] if keys.dtype.kind == "U" else shown(keys[row])
                raise BadCell(row, f"{quoted(name)} comes again, with another label or weight. Keep one of them.")
    return firsts


def _require_match(labels: Labels, data: Dataset) -> None:
    if labels.by_name:
        found = labels.find_names(data.names)
        theirs, ours = listed(labels.keys.tolist(), 3), listed(data.names, 3)
        problem = f"None of its names ({theirs}) is a series here ({ours}). Its first column needs those, or dates."
    else:
        found = labels.find_rows(data.dates)
        theirs, ours = (" to ".join(map(shown, times[[0, -1]])) for times in (labels.keys, data.dates))
        problem = f"It runs from {theirs}, and labels no row of the data, which runs from {ours}."
    if (found < 0).all():
        raise InputError(problem)
    if not is_known(labels.at(found)).any():
        raise InputError(f"Its column of labels, {labels.title}, is blank wherever it meets the data.")
