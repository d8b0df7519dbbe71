"""The price strip under a map, and the row of period letters that time axes carry."""

import numpy as np

from djia_tui.analysis.cut import Cut
from djia_tui.render.canvas import Canvas, stacked
from djia_tui.render.chart import Axis, outline
from djia_tui.render.colouring import Colouring
from djia_tui.render.look import BOLD, REVERSE, Look


def period_ruler(cut: Cut, periods: np.ndarray, look: Look) -> Canvas:
    """A row of period letters, given the period of each column."""
    ruler = Canvas(len(periods), 1)
    starts = np.flatnonzero(np.diff(periods, prepend=-1)).tolist()
    for start, stop in zip(starts, [*starts[1:], len(periods)], strict=False):
        ink = look.group(periods[start])
        ruler.line(start, 0, [(cut.periods.items[periods[start]].letter, ink | BOLD), ("─" * (stop - start - 1), ink)])
    return ruler


def periods_along(cut: Cut, cells: int) -> np.ndarray:
    """The period of each cell of a time axis. Where there is room, a short period borrows a cell for its letter."""
    starts = np.array([period.first for period in cut.periods.items]) * cells // len(cut.grid)
    if 3 * len(starts) <= cells:
        turn = np.arange(len(starts))
        starts = np.minimum(np.maximum.accumulate(starts - turn), cells - len(starts)) + turn
    return np.searchsorted(starts, np.arange(cells), "right") - 1


def ruler_over_time(cut: Cut, width: int, look: Look) -> Canvas:
    return period_ruler(cut, periods_along(cut, width), look)


class PriceStrip:
    """The price in the colours of the map, over a row of period letters."""

    def __init__(
        self, cut: Cut, colouring: Colouring, width: int, height: int, look: Look, selected: np.ndarray | None
    ) -> None:
        self.cut, self.look = cut, look
        line, levels = Canvas(width, height - 1), cut.grid.levels
        rows, values = outline(levels, 2 * line.width)
        up = Axis(levels.min(), levels.max()).share(values)
        dots = np.column_stack([rows * 2 * width / len(levels), (1 - up) * (4 * line.height - 0.01)])
        line.strokes(dots[:-1], dots[1:], 0)
        windows = windows_under(cut, np.arange(line.width), line.width)
        line.inks[:] = colouring.inks[colouring.codes[windows]]
        ruler = ruler_over_time(cut, line.width, look)
        if selected is not None:
            lit = selected[windows]
            lit[cut.middles[selected] * width // len(levels)] = True
            line.inks[:, ~lit] = look.faint
            ruler.inks[:, lit] |= REVERSE
        self.canvas = stacked(line, ruler)

    def marked(self, cursor: int) -> Canvas:
        canvas = self.canvas.copy()
        x = int(self.cut.middles[cursor]) * canvas.width // len(self.cut.grid)
        canvas.column(x, 0, canvas.height - 1, "│", BOLD)
        canvas.text(x, canvas.height - 1, "▲", BOLD)
        return canvas


def windows_under(cut: Cut, columns: np.ndarray | int, width: int) -> np.ndarray:
    """The window under each column, where the whole span takes `width`."""
    rows = ((np.asarray(columns) + 0.5) * len(cut.grid) / max(1, width)).astype(int).clip(0, len(cut.grid) - 1)
    return cut.windows_at(cut.grid.dates[rows])
