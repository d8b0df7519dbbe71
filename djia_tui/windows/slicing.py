"""How many windows some rows hold, and their feature vectors."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum, auto

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from djia_tui.series.bundled import PAPER_END, PAPER_START
from djia_tui.series.calendar import Grid
from djia_tui.series.panel import Dataset
from djia_tui.windows.normalise import Normalisation

EVERY = slice(None)
USUAL_WINDOW = 60
FEWEST_USEFUL, MOST_USEFUL = 30, 3000
FEWEST_OF_CYCLES = 20
"""Windows of whole cycles are in phase with each other, which is worth a smaller map."""


class Window(IntEnum):
    USUAL = 0
    """As a setting: the default for the series' length, whatever its cycle. Like None, it is false."""

    def __str__(self) -> str:
        return self.name.lower()


class Align(StrEnum):
    START = auto()
    END = auto()


@dataclass(frozen=True)
class Choice:
    title: str
    help: str


ALIGNMENTS: dict[str, Choice] = {
    Align.END.value: Choice("end", "The last window ends on the last row, so the latest days are on the map."),
    Align.START.value: Choice("start", "The first window begins on the first row, as in the paper."),
}


def alignment(data: Dataset, grid: Grid, asked: str | None) -> Align:
    as_in_paper = data.bundled and (str(grid.dates[0]), str(grid.dates[-1])) == (PAPER_START, PAPER_END)
    return Align(asked or (Align.START if as_in_paper else Align.END))


def default_window(length: int) -> int:
    """The paper's 60 rows, unless that gives too few windows for a map or too many for a quick one."""
    if length > USUAL_WINDOW * MOST_USEFUL:
        return USUAL_WINDOW * -(-length // (USUAL_WINDOW * MOST_USEFUL))
    shortest = min(5, max(2, length // 12))
    return next((window for window in (USUAL_WINDOW, 30, 20, 10) if length // window >= FEWEST_USEFUL), shortest)


def suited_window(grid: Grid) -> int:
    """The whole number of cycles that is nearest to the default window, if that leaves enough windows."""
    usual = default_window(len(grid))
    whole = round(max(1, round(usual / grid.cycle)) * grid.cycle) if grid.cycle else usual
    return whole if len(grid) // whole >= FEWEST_OF_CYCLES else usual


def step_for(window: int, overlap: float) -> int:
    return max(1, round((1 - overlap) * window))


def window_count(length: int, window: int, step: int) -> int:
    return max(0, 1 + (length - window) // step)


def windows_of(
    values: np.ndarray, window: int, step: int, offset: int, rule: Normalisation, among: slice | np.ndarray = EVERY
) -> np.ndarray:
    """One normalised window a row, the first at `offset`. The result may be a view of `values`."""
    return rule.of_windows(sliding_window_view(rule.of_series(values), window)[offset::step][among])
