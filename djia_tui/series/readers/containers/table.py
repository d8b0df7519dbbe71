"""What the reader needs from a file of any format."""

from collections.abc import Collection
from typing import Protocol

import numpy as np

from djia_tui.errors import InputError

HEAD_ROWS = 300
SPREAD_ROWS = 200


class Table(Protocol):
    """Rows of cells, counted from 0 with titles and headers included."""

    name: str
    """The sheet or archive member, or empty."""
    facts: dict[str, str]
    notes: tuple[str, ...]
    head: list[list[str]]
    """The first rows, with their cells stripped."""
    separator: str

    def spread(self) -> list[list[str]]:
        """Rows from all over the table below the head, the last ones among them."""

    def columns(
        self, start: int, texts: Collection[int], numbers: Collection[int], plain: Collection[int] = ()
    ) -> dict[int, np.ndarray]:
        """Whole columns from row `start` on, as stripped UTF-8 bytes.

        A table with typed columns gives its dates as datetime64, and `numbers` as float64. Any other may give
        as float64 those that are `plain`: expected to be bare numbers, in which a point is a decimal point.
        """

    def widths(self, start: int) -> np.ndarray:
        """The number of cells in each row that `columns` gave."""

    def offsets(self, start: int, column: int) -> np.ndarray | None:
        """From UTC, for a column that `columns` gave as datetime64 and whose time zone is known."""

    def row(self, index: int) -> list[str]: ...

    def place(self, index: int) -> str:
        """Where the user finds a row, such as "line 12"."""


class BadCell(Exception):
    """A fault at a position in a column. Whoever knows the rows' places turns it into an InputError."""

    def __init__(self, position: int, problem: str, setting: str | None = None) -> None:
        self.position, self.problem, self.setting = int(position), problem, setting

    def at(self, place: str) -> InputError:
        return InputError(f"At {place}, {self.problem}", self.setting)


def cell(row: list[str], column: int) -> str:
    return row[column] if 0 <= column < len(row) else ""


def quoted(text: str | bytes) -> str:
    """A cell as a message shows it."""
    shown = (text.decode(errors="replace") if isinstance(text, bytes) else text).strip()
    return f"'{shown[:60]}…'" if len(shown) > 60 else f"'{shown}'"
