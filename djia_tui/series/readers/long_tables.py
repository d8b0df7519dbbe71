"""Long tables, which stack several series and say in a column of text which row belongs to which."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from djia_tui.series.readers import words
from djia_tui.series.readers.layout import TableLayout
from djia_tui.series.readers.table import cell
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

    @cached_property
    def rows(self) -> list[np.ndarray]:
        """Of each series."""
        return np.split(np.argsort(self.codes, kind="stable"), np.cumsum(np.bincount(self.codes))[:-1])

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
        return alike[0] if len(alike) == 1 else None


def key_columns(layout: TableLayout, values: Collection[int]) -> list[int]:
    """The columns that might tell series apart, those headed Ticker or the like first, and then Name."""
    others = [column for column in layout.other_columns if column not in values]
    named = [column for column in others if _is_named(layout, column) and layout.cells(column)]
    text = [column for column in others if layout.cells(column) and not layout.holds_numbers(column)]
    named = [column for column in named if column in text or all(map(str.isalnum, layout.cells(column)))]
    named.sort(key=lambda column: (column not in text, words.names_only(layout.title(column), frozenset({"name"}))))
    return list(dict.fromkeys(named + text))[:_MOST_KEYS]


def unstack(layout: TableLayout, keys: dict[int, np.ndarray], stamps: np.ndarray) -> Stack:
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
    # A name in another case or Unicode form is the same name, unless the two share a date.
    alike, folded = pd.factorize(np.array([words.fold(name) for name in stack.names], object))
    if len(folded) < len(stack.names) and _repeats(stamps, alike[stack.codes]) == remaining:
        names = [stack.names[first] for first in np.unique(alike, return_index=True)[1]]
        return Stack(names, alike[stack.codes], stack.overlapping and len(names) > 1)
    return stack


def _is_named(layout: TableLayout, column: int) -> bool:
    return words.names_series(cell(layout.header, column))


def _repeats(stamps: np.ndarray, codes: np.ndarray) -> int:
    ticks = stamps.view(np.int64)
    if (ticks[1:] > ticks[:-1]).all() or (ticks[1:] < ticks[:-1]).all():
        return 0
    pairs = ticks - ticks.min()
    span, count = int(pairs.max()) + 1, int(codes.max()) + 1
    if span * count > 8 * len(ticks):
        pairs, seen = pd.factorize(ticks)
        span = len(seen)
    if count > 1:
        pairs *= count
        pairs += codes
    if (possible := span * count) > 8 * len(ticks):
        return len(ticks) - len(pd.unique(pairs))
    present = np.zeros(possible, bool)
    present[pairs] = True
    return len(ticks) - int(np.count_nonzero(present))


def _coded(cells: np.ndarray, carry_down: bool) -> tuple[np.ndarray, list[str]]:
    if carry_down and (blank := cells.astype("S1") == b"").any():  # merged cells name a series on its first row only
        cells = cells[np.maximum.accumulate(np.where(blank, 0, np.arange(len(cells))))]
    codes, texts = pd.factorize(cells.astype(object))
    shown = [printable(text.decode(errors="replace")).strip() or "(blank)" for text in texts]
    merged, names = pd.factorize(np.array(shown, object))
    return (codes if len(names) == len(texts) else merged[codes]), list(names)


def _joined(stack: Stack, codes: np.ndarray, names: list[str]) -> Stack:
    if len(stack.names) <= 1:
        return Stack(names, codes)
    joined, pairs = pd.factorize(stack.codes.astype(np.int64) * len(names) + codes)
    return Stack([f"{stack.names[pair // len(names)]} {names[pair % len(names)]}" for pair in pairs], joined)
