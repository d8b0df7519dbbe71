"""Long tables, which stack several series and say in a column of text which row belongs to which."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from djia_tui.series.readers import words
from djia_tui.series.readers.cells.shapes import distinct, members
from djia_tui.series.readers.containers.table import cell
from djia_tui.series.readers.tables import crsp
from djia_tui.series.readers.tables.layout import TableLayout
from djia_tui.text import printable

_MOST_KEYS = 6


@dataclass(frozen=True)
class Stack:
    names: list[str]
    """Empty where no column names the series."""
    codes: np.ndarray
    """Each row's position in `names`."""
    overlapping: bool = False
    """Whether some date has a row of two series."""
    aliases: list[np.ndarray] = field(default_factory=list)
    """The cells of other columns that name the series, such as a ticker beside a permanent code."""

    @cached_property
    def rows(self) -> list[np.ndarray]:
        """The positions of each series' rows."""
        return members(self.codes)

    def succession(self, stamps: np.ndarray) -> list[str]:
        """The names in order of time if each ends before the next begins, as when a ticker is renamed. Else none."""
        if self.overlapping or not self.names:
            return []
        if len(self.names) == 1:
            return self.names
        spans = sorted(
            (stamps[own].min(), stamps[own].max(), name) for own, name in zip(self.rows, self.names, strict=True)
        )
        return [span[2] for span in spans] if all(old[1] < new[0] for old, new in pairwise(spans)) else []

    def find(self, name: str) -> int | None:
        if name in self.names:
            return self.names.index(name)
        alike = [position for position, other in enumerate(self.names) if words.fold(other) == words.fold(name)]
        for cells in self.aliases:
            alike = alike or np.unique(self.codes[np.strings.strip(cells) == name.upper().encode()]).tolist()
        return alike[0] if len(alike) == 1 else None


def key_columns(layout: TableLayout, values: Collection[int]) -> list[int]:
    """The columns that might tell series apart, the likeliest first."""
    others = [column for column in layout.other_columns if column not in values and layout.cells(column)]
    text = [column for column in others if not layout.holds_numbers(column)]
    return list(dict.fromkeys(naming_columns(layout, values) + text))[:_MOST_KEYS]


def naming_columns(layout: TableLayout, values: Collection[int]) -> list[int]:
    """The columns that are headed Ticker or the like, or hold codes. A permanent code comes first, and Name last."""

    def merit(column: int) -> tuple[bool, ...]:
        title = layout.title(column)
        last = words.names_only(title, frozenset({"name"}))
        return title.lower() != crsp.PERMANENT_CODE, layout.holds_numbers(column), last

    others = [column for column in layout.other_columns if column not in values and layout.cells(column)]
    named = [
        column
        for column in others
        if _is_named(layout, column)
        if not layout.holds_numbers(column) or all(map(str.isalnum, layout.cells(column)))
    ]
    code = code_column(layout)
    return sorted(named, key=merit) + ([code] if code in others and code not in named and code is not None else [])


def code_column(layout: TableLayout) -> int | None:
    """A column of whole numbers, such as 600000, that tells apart the rows of one date where no text does."""
    numeric = [column for column in layout.other_columns if layout.holds_numbers(column)]
    if not layout.dated or len(numeric) < 2:
        return None
    when = [*layout.date_columns(numeric[0])]
    when += [time for time in [layout.time_column(when[0])] if time is not None]
    when += [column for column in layout.other_columns if _is_named(layout, column) and column not in numeric]
    for column in numeric[:_MOST_KEYS]:
        if words.names_field(layout.title(column)) or not all(map(str.isdecimal, layout.cells(column))):
            continue
        rows = list({tuple(row): row for row in layout.sample}.values())
        dates, codes = [tuple(cell(row, part) for part in when) for row in rows], [cell(row, column) for row in rows]
        repeats = len(rows) - len(set(dates))
        recurring = 2 * len(set(codes)) <= len(rows) or 2 * repeats >= len(rows)
        if repeats > 1 and recurring and len(set(zip(dates, codes, strict=True))) == len(rows):
            return column
    return None


def unstack(layout: TableLayout, keys: dict[int, np.ndarray], stamps: np.ndarray) -> Stack:
    """Sorts the rows into series, by as few of the key columns as leave each series one row a date."""
    aliases = [cells for column, cells in keys.items() if _is_named(layout, column)]
    return replace(_by_keys(layout, keys, stamps), aliases=aliases)


def _by_keys(layout: TableLayout, keys: dict[int, np.ndarray], stamps: np.ndarray) -> Stack:
    stack = Stack([], np.zeros(len(stamps), np.uint8))
    if not keys:
        return stack
    repeats = remaining = _repeats(stamps, stack.codes)
    for column, cells in keys.items():
        named = _is_named(layout, column) or not layout.header
        if not remaining and (stack.names or not named):
            break
        codes, names = _coded(cells, carry_down=named)
        if len(names) == 1:
            stack = stack if stack.names or not named else Stack(names, codes)
            continue
        joined = _joined(stack, codes, names)
        left = _repeats(stamps, joined.codes) if remaining else 0
        # A remark that happens to differ between two rows of one date does not make them two series.
        is_row_id = len(names) == len(stamps) and any(map(str.isdigit, names[0]))
        splits = remaining - left > (0 if named else len(stamps) / 5) and not is_row_id
        if splits or (_is_named(layout, column) and not stack.names and 2 * len(names) <= len(stamps)):
            stack, remaining = Stack(joined.names, joined.codes, repeats > left or not layout.dated), left
    # A name in another case or Unicode form, or with a stray point or space, is the same, unless the two share a date.
    alike, folded = pd.factorize(
        np.array(["".join(words.fold(name).split()).rstrip(".") for name in stack.names], object)
    )
    if len(folded) < len(stack.names) and _repeats(stamps, alike[stack.codes]) == remaining:
        commonest = np.argsort(-np.bincount(stack.codes), kind="stable")
        names = [stack.names[commonest[first]] for first in np.unique(alike[commonest], return_index=True)[1]]
        return Stack(names, alike[stack.codes], stack.overlapping and len(names) > 1)
    return stack


def _is_named(layout: TableLayout, column: int) -> bool:
    return words.names_series(cell(layout.header, column))


def _repeats(stamps: np.ndarray, codes: np.ndarray) -> int:
    """The number of rows whose series already has a row of their date."""
    days = pd.factorize(stamps.view(np.int64), size_hint=1000)[0]
    pairs = np.sort(days * (int(codes.max()) + 1) + codes)
    return int(np.count_nonzero(pairs[1:] == pairs[:-1]))


def _coded(cells: np.ndarray, carry_down: bool) -> tuple[np.ndarray, list[str]]:
    if carry_down and (blank := cells.astype("S1") == b"").any():  # merged cells name a series on its first row only
        cells = cells[np.maximum.accumulate(np.where(blank, 0, np.arange(len(cells))))]
    codes, texts = distinct(cells)
    shown = [printable(text.decode(errors="replace")).strip() or "(blank)" for text in texts]
    merged, names = pd.factorize(np.array(shown, object))
    return (codes if len(names) == len(texts) else merged[codes]), list(names)


def _joined(stack: Stack, codes: np.ndarray, names: list[str]) -> Stack:
    if len(stack.names) <= 1:
        return Stack(names, codes)
    joined, pairs = pd.factorize(stack.codes.astype(np.int64) * len(names) + codes)
    return Stack([f"{stack.names[pair // len(names)]} {names[pair % len(names)]}" for pair in pairs], joined)
