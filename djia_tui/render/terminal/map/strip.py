"""The price strip under a map, and the rows of years and period letters that time axes carry."""

import numpy as np

from djia_tui.render.colouring import Colouring
from djia_tui.render.scenes.prices import outline
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.theme import BOLD, Theme
from djia_tui.render.ticks import Axis, date_ticks
from djia_tui.windows.points import PointSet


def period_ruler(window_set: PointSet, periods: np.ndarray, theme: Theme) -> Canvas:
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


def periods_along(window_set: PointSet, cells: int) -> np.ndarray:
    """The period of each cell of a time axis. Where there is room, a short period borrows a cell for its letter."""
    starts = np.array([period.first for period in window_set.periods.items]) * cells // len(window_set.grid)
    if 3 * len(starts) <= cells:
        turn = np.arange(len(starts))
        starts = np.minimum(np.maximum.accumulate(starts - turn), cells - len(starts)) + turn
    return np.searchsorted(starts, np.arange(cells), "right") - 1


def ruler_over_time(window_set: PointSet, width: int, theme: Theme) -> Canvas:
    return period_ruler(window_set, periods_along(window_set, width), theme)


def year_ruler(dates: np.ndarray, width: int, theme: Theme) -> Canvas:
    """A time line with round dates, each centred where it falls."""
    ruler = Canvas(width, 1)
    ruler.text(0, 0, "─" * width, theme.faint)
    for row, label in date_ticks(dates, width).items():
        x = round(row * width / len(dates) - len(label) / 2)
        ruler.text(min(max(x, 0), width - len(label)), 0, label, theme.muted)
    return ruler


def price_line(
    window_set: PointSet,
    colouring: Colouring,
    member: int,
    width: int,
    height: int,
    theme: Theme,
    selected: np.ndarray | None = None,
) -> Canvas:
    """One series, in its points' colours. Where points are series, their index with the window highlighted."""
    levels = window_set.line(member)[1].levels
    line = Canvas(width, height)
    rows, values = outline(levels, 2 * line.width)
    up = Axis(levels.min(), levels.max()).share(values)
    dots = np.column_stack([rows * 2 * width / len(levels), (1 - up) * (4 * line.height - 0.01)])
    line.strokes(dots[:-1], dots[1:], 0)
    if shared := window_set.shared_rows:
        first, last = np.array(shared) * width // len(levels)
        line.styles[:] = theme.faint
        line.styles[:, first : last + 1] = theme.accent
        return line
    own = slice(member * window_set.per_series, (member + 1) * window_set.per_series)
    windows = own.start + windows_under(window_set, np.arange(line.width), line.width)
    line.styles[:] = colouring.styles(theme)[colouring.codes[windows]]
    if selected is not None:
        lit = selected[windows]
        lit[window_set.middles[own][selected[own]] * width // len(levels)] = True
        line.styles[:, ~lit] = theme.faint
    return line


def column_of(window_set: PointSet, index: int, width: int) -> int:
    return int(window_set.anchors[index]) * width // len(window_set.grid)


def windows_under(window_set: PointSet, columns: np.ndarray | int, width: int) -> np.ndarray:
    """The window under each column, where the whole span takes `width`."""
    rows = (
        ((np.asarray(columns) + 0.5) * len(window_set.grid) / max(1, width))
        .astype(int)
        .clip(0, len(window_set.grid) - 1)
    )
    return window_set.windows_at(window_set.grid.dates[rows])
