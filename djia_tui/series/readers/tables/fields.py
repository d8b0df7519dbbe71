"""Whether a table's columns are the fields of a series (open, close, volume) or are each a series.

A word in one heading proves nothing, since companies are called Open Text and Close Brothers. The evidence is in the
whole table: a column of tickers, headings that pair each name with several fields, or values that move as bars do.
"""

import re
from collections import defaultdict

import numpy as np

from djia_tui.series.readers import words
from djia_tui.series.readers.cells.numbers import rough
from djia_tui.series.readers.containers.table import cell
from djia_tui.series.readers.tables.layout import TableLayout
from djia_tui.series.readers.tables.long_tables import naming_columns
from djia_tui.series.readers.words import Rank

_MOST_COMPARED = 12
_LARGEST_GAP = 0.5  # in logs; returns and counts jump about so much that anything would seem to follow them


def series_columns(layout: TableLayout, columns: list[int], every: bool) -> list[int]:
    """The columns that are each a series, whatever their headings say; none if they are fields.

    With `every`, all the series are wanted, so a table is taken for fields only on firm evidence.
    """
    titles = [layout.title(column) for column in columns]
    if not layout.header or naming_columns(layout, columns):
        return []
    fields = [column for column, field in zip(columns, field_headings(titles), strict=True) if field]
    prices = [column for column in fields if words.rank(layout.title(column)) <= Rank.PRICE]
    most = 2 * len(fields) > len(columns)
    if len(fields) == len(columns) and (prices or len(fields) == 1):
        return []
    if prices and _followers(layout, prices[0], columns) >= (1 if most else 2):
        return []
    if every or words.are_tickers(titles):
        return columns
    if prices or (most and any(words.rank(title) <= Rank.PRICE for title in titles)):
        return []
    others = [column for column in columns if column not in fields or not words.is_amount(layout.title(column))]
    return others if len(others) == 1 else columns  # one series may have its volume beside it


def field_headings(titles: list[str]) -> list[bool]:
    """Which headings name a field: alone, as "Adj Close" does, or in a pattern such as "A Open, A Close, B Close"."""
    parts = [words.field_and_name(title) for title in titles]
    fields_by_name = defaultdict(set)
    for field, name in parts:
        if field and name:
            fields_by_name[name].add(field)
    paired = {field for fields in fields_by_name.values() if len(fields) > 1 for field in fields}
    if len({field for field, _ in parts}) == 1 and (len(titles) > 1 or re.search(r"\w[_.]\w", titles[0])):
        paired.add(parts[0][0])
    return [bool(field) and (not name or field in paired) for field, name in parts]


def _followers(layout: TableLayout, price: int, columns: list[int]) -> int:
    """How many columns stay within about a row's move of the price, as an open or a high does and no other stock."""

    def logs(column: int) -> np.ndarray:
        cells = (cell(layout.table.head[row], column) for row in layout.dates.run)
        return np.log([rough(text, layout.decimal_mark or ".") or np.nan for text in cells])

    own, count = logs(price), 0
    for other in sorted(set(columns) - {price}, key=lambda column: abs(column - price))[:_MOST_COMPARED]:
        gaps, moves = (np.abs(array[np.isfinite(array)]) for array in (logs(other) - own, np.diff(own)))
        count += bool(len(gaps) and len(moves) and gaps.mean() < 2 * moves.mean() < _LARGEST_GAP)
    return count
