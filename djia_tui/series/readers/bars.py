"""The close of a table without a header, told from how open, high, low and close must relate."""

import numpy as np

from djia_tui.errors import ChoiceNeeded
from djia_tui.series.readers import dates
from djia_tui.series.readers import epoch_dates as counts
from djia_tui.series.readers.layout import TableLayout
from djia_tui.series.readers.numbers import evident_mark, rough
from djia_tui.series.readers.shapes import encoded
from djia_tui.series.readers.table import BadCell, cell


def close_column(layout: TableLayout, columns: list[int]) -> int | None:
    """None unless four columns in a row are bars, and the opens follow on from the closes."""
    rows = [layout.table.head[index] for index in layout.dates.run]
    direction = _direction(layout, rows)
    if len(rows) < 3 or not direction:
        return None
    mark = evident_mark(cell(row, column) for row in rows for column in columns) or "."
    table = np.array([[rough(cell(row, column), mark) for row in rows[::direction]] for column in columns])
    for position in range(len(columns) - 3):
        first, high, low, last = bars = table[position : position + 4]
        outside = np.isnan(bars).any(axis=0) | (np.fmax(first, last) > high) | (np.fmin(first, last) < low)
        if outside.mean() > 0.05 or not (high > low).any() or _may_be_adjusted(table[position + 4 :], last):
            continue
        onward, backward = np.nansum(np.abs(first[1:] - last[:-1])), np.nansum(np.abs(last[1:] - first[:-1]))
        if 1.25 * min(onward, backward) < max(onward, backward):
            return columns[position + 3 if onward < backward else position]
    return None


def _may_be_adjusted(later: np.ndarray, close: np.ndarray) -> bool:
    with np.errstate(all="ignore"):
        return any(np.mean(np.abs(np.diff(np.log(column / close))) < 1e-3) > 0.6 for column in later)


def _direction(layout: TableLayout, rows: list[list[str]]) -> int:
    """1 if the rows run forwards in time, -1 if backwards and 0 if that is not plain."""
    date = layout.dates.index
    texts, time = [row[date] for row in rows], layout.time_column(date)
    if counts.are_counts(texts):
        return int(np.sign(counts.size(texts[-1]) - counts.size(texts[0])))
    if time is not None and texts[0] == texts[-1]:
        return 1 if cell(rows[0], time).zfill(8) < cell(rows[-1], time).zfill(8) else -1
    cells = encoded(texts)
    try:
        try:
            stamps = dates.parse(cells, dates.spell(cells), None).stamps
        except ChoiceNeeded as open_question:  # dates in order run the same way however they are read
            stamps = dates.parse(cells, dates.spell(cells), open_question.choices[0]).stamps
    except BadCell:
        return 0
    return int(stamps[-1] > stamps[0]) - int(stamps[-1] < stamps[0])
