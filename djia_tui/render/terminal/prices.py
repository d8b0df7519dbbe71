"""The paper's Figures 1 and 2: the closes, their moves, and how those are distributed."""

from dataclasses import dataclass

import numpy as np

from djia_tui.render.numbers import measure
from djia_tui.render.terminal.canvas import Canvas, beside, stacked
from djia_tui.render.terminal.chart import Axis, Chart, Curve, chart, outline
from djia_tui.render.terminal.heat import density, heat_legend, heat_map
from djia_tui.render.terminal.strip import ruler_over_time, windows_under
from djia_tui.render.theme import BOLD, Theme
from djia_tui.render.ticks import date_ticks, log_ticks, percent_label, plain_label, round_ticks
from djia_tui.windows.window_set import WindowSet

MARGIN = 6


@dataclass(frozen=True)
class Figure:
    canvas: Canvas
    over_time: list[tuple[Chart, int]]
    """Its charts with a time axis, each with the row it starts on. They start in column 1."""


def price_figure(window_set: WindowSet, width: int, height: int, theme: Theme, log: bool = False) -> Figure:
    log = log and window_set.grid.positive
    upper = (3 * height + 2) // 5
    closes = _closes(window_set, width - 2, upper - 2, theme, log)
    moves = _moves_chart(window_set, width - 2, height - upper - 2, theme)
    canvas = stacked(
        closes.canvas.framed(
            theme, f"{window_set.series.name} by period", [("log scale" if log else "linear", theme.muted)]
        ),
        moves.canvas.framed(theme, _moves_name(window_set)),
    )
    return Figure(canvas, [(closes, 1), (moves, upper + 1)])


def distribution_figure(window_set: WindowSet, width: int, height: int, theme: Theme) -> Figure:
    left = 11 * width // 20
    windows = _window_histograms(window_set, left - 2, height - 2, theme)
    legend = [*heat_legend("rare", "common", theme, 0.2), ("  edge rows hold the rest" * (left > 52), theme.muted)]
    canvas = beside(
        windows.canvas.framed(theme, f"{_moves_name(window_set)} in each window", foot=legend),
        _tails_panel(window_set, width - left, height, theme),
    )
    return Figure(canvas, [(windows, 1)])


def _time_axis(window_set: WindowSet, width: int) -> Axis:
    return Axis(0, len(window_set.grid), date_ticks(window_set.grid.dates, width - MARGIN))


def _moves(window_set: WindowSet) -> np.ndarray:
    """The move into each observed row; NaN for the others."""
    grid = window_set.grid
    rows, moves = np.flatnonzero(grid.observed), np.full(len(grid), np.nan)
    moves[rows[1:]] = np.diff(grid.levels[rows])
    return moves


def _move_axis(window_set: WindowSet, low: float, high: float, most: int) -> Axis:
    return Axis(low, high, round_ticks(low, high, most, percent_label if window_set.grid.positive else plain_label))


def _moves_name(window_set: WindowSet) -> str:
    return "Log returns" if window_set.grid.positive else "Changes"


def _mark_periods(drawn: Chart, window_set: WindowSet, theme: Theme) -> None:
    for period in window_set.periods.items[1:]:
        drawn.canvas.column(drawn.column(period.first), 0, drawn.height, "┊", theme.faint)


def _closes(window_set: WindowSet, width: int, height: int, theme: Theme, log: bool) -> Chart:
    """With each period in its colour, with its letter along the top."""
    values = window_set.grid.levels if log else window_set.grid.values
    low, high = float(values.min()), float(values.max())
    rows, heights = outline(values, 2 * width)
    curves = []
    for index, period in enumerate(window_set.periods.items):
        part = slice(max(0, np.searchsorted(rows, period.first) - 1), np.searchsorted(rows, period.last, "right"))
        curves.append(Curve(rows[part], heights[part], theme.group(index)))
    ticks = (log_ticks if log else round_ticks)(low, high, max(2, height // 2))
    headroom = (high - low) / max(1, height - 3)
    drawn = chart(
        width, height, theme, _time_axis(window_set, width), Axis(low, high + headroom, ticks), curves, MARGIN
    )
    _mark_periods(drawn, window_set, theme)
    drawn.fill(ruler_over_time(window_set, drawn.width, theme))
    return drawn


def _moves_chart(window_set: WindowSet, width: int, height: int, theme: Theme) -> Chart:
    rows, moves = outline(_moves(window_set), 2 * width)
    y = _move_axis(window_set, float(moves.min()), float(moves.max()), max(3, height // 2))
    drawn = chart(width, height, theme, _time_axis(window_set, width), y, [Curve(rows, moves, theme.accent)], MARGIN)
    _mark_periods(drawn, window_set, theme)
    return drawn


def _window_histograms(window_set: WindowSet, width: int, height: int, theme: Theme) -> Chart:
    """Each window's histogram of moves as a column of heat. Windows that share a column are pooled."""
    moves = _moves(window_set)
    rows = np.flatnonzero(np.isfinite(moves))
    reach = float(np.quantile(np.abs(moves[rows]), 0.998))
    y = _move_axis(window_set, -reach, reach, max(3, height // 2))
    drawn = chart(width, height, theme, _time_axis(window_set, width), y, margin=MARGIN)
    if drawn.width:
        windows, of_column = np.unique(
            windows_under(window_set, np.arange(drawn.width), drawn.width), return_inverse=True
        )
        edges = (window_set.middles[windows[1:]] + window_set.middles[windows[:-1]]) / 2
        bins = ((1 - y.share(moves[rows])) * 2 * drawn.height).astype(int).clip(0, 2 * drawn.height - 1)
        counts = np.zeros((2 * drawn.height, len(windows)))
        np.add.at(counts, (bins, np.searchsorted(edges, rows)), 1)
        drawn.fill(heat_map(density(counts[:, of_column]), theme))
    return drawn


def _tails_panel(window_set: WindowSet, width: int, height: int, theme: Theme) -> Canvas:
    """The histogram of all moves on a log scale, against the normal curve of the same mean and spread."""
    moves = _moves(window_set)
    moves = moves[np.isfinite(moves)]
    x = _move_axis(window_set, float(moves.min()), float(moves.max()), max(2, width // 9))
    shares, bins = x.share(moves), max(1, min(width - 9, 2 + int(len(moves) ** 0.5)))
    counts, edges = np.histogram(shares, bins, (0, 1))
    mean, spread = shares.mean(), shares.std() or 1.0
    smooth = np.linspace(0, 1, 8 * max(1, width))
    normal = np.log(len(moves) / bins / spread / np.sqrt(2 * np.pi)) - ((smooth - mean) / spread) ** 2 / 2
    top = float(np.log(1.5 * counts.max()))
    middles = (edges[:-1] + edges[1:])[counts > 0] / 2
    curves = [
        Curve(x.low + smooth * (x.high - x.low), normal, theme.warning),
        Curve(x.low + middles * (x.high - x.low), np.log(counts[counts > 0]), theme.accent, "•", joined=False),
    ]
    drawn = chart(width - 2, height - 2, theme, x, Axis(-0.3, top, log_ticks(-0.3, top, height // 2)), curves)
    kurtosis = float((((shares - mean) / spread) ** 4).mean()) if np.ptp(moves) else None
    legend = [("• observed  ", theme.accent), ("⠒⠒ normal", theme.warning)]
    return drawn.canvas.framed(theme, "All, log scale", [("kurtosis ", theme.muted), (measure(kurtosis), BOLD)], legend)
