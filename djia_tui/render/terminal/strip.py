"""The price strip under a map, and the row of period letters that time axes carry."""

import numpy as np

from djia_tui.render.colouring import Colouring
from djia_tui.render.terminal.canvas import Canvas, stacked
from djia_tui.render.terminal.chart import Axis, outline
from djia_tui.render.theme import BOLD, REVERSE, Theme
from djia_tui.windows.window_set import WindowSet


def period_ruler(window_set: WindowSet, periods: np.ndarray, theme: Theme) -> Canvas:
    """A row of period letters, given the period of each column."""
    ruler = Canvas(len(periods), 1)
    starts = np.flatnonzero(np.diff(periods, prepend=-1)).tolist()
    for start, stop in zip(starts, [*starts[1:], len(periods)], strict=False):
        style = theme.group(periods[start])
        ruler.line(
            start,
            0,
            [(window_set.periods.items[periods[start]].letter, style | BOLD), ("─" * (stop - start - 1), style)],
        )
    return ruler


def periods_along(window_set: WindowSet, cells: int) -> np.ndarray:
    """The period of each cell of a time axis. Where there is room, a short period borrows a cell for its letter."""
    starts = np.array([period.first for period in window_set.periods.items]) * cells // len(window_set.grid)
    if 3 * len(starts) <= cells:
        turn = np.arange(len(starts))
        starts = np.minimum(np.maximum.accumulate(starts - turn), cells - len(starts)) + turn
    return np.searchsorted(starts, np.arange(cells), "right") - 1


def ruler_over_time(window_set: WindowSet, width: int, theme: Theme) -> Canvas:
    return period_ruler(window_set, periods_along(window_set, width), theme)


class PriceStrip:
    """The price in the colours of the map, over a row of period letters."""

    def __init__(
        self,
        window_set: WindowSet,
        colouring: Colouring,
        width: int,
        height: int,
        theme: Theme,
        selected: np.ndarray | None,
    ) -> None:
        self.window_set, self.theme = window_set, theme
        line, levels = Canvas(width, height - 1), window_set.grid.levels
        rows, values = outline(levels, 2 * line.width)
        up = Axis(levels.min(), levels.max()).share(values)
        dots = np.column_stack([rows * 2 * width / len(levels), (1 - up) * (4 * line.height - 0.01)])
        line.strokes(dots[:-1], dots[1:], 0)
        windows = windows_under(window_set, np.arange(line.width), line.width)
        line.styles[:] = colouring.styles[colouring.codes[windows]]
        ruler = ruler_over_time(window_set, line.width, theme)
        if selected is not None:
            lit = selected[windows]
            lit[window_set.middles[selected] * width // len(levels)] = True
            line.styles[:, ~lit] = theme.faint
            ruler.styles[:, lit] |= REVERSE
        self.canvas = stacked(line, ruler)

    def marked(self, cursor: int) -> Canvas:
        canvas = self.canvas.copy()
        x = int(self.window_set.middles[cursor]) * canvas.width // len(self.window_set.grid)
        canvas.column(x, 0, canvas.height - 1, "│", BOLD)
        canvas.text(x, canvas.height - 1, "▲", BOLD)
        return canvas


def windows_under(window_set: WindowSet, columns: np.ndarray | int, width: int) -> np.ndarray:
    """The window under each column, where the whole span takes `width`."""
    rows = (
        ((np.asarray(columns) + 0.5) * len(window_set.grid) / max(1, width))
        .astype(int)
        .clip(0, len(window_set.grid) - 1)
    )
    return window_set.windows_at(window_set.grid.dates[rows])
