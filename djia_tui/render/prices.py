"""The paper's Figures 1 and 2: the closes, their moves, and how those are distributed."""

from dataclasses import dataclass

import numpy as np

from djia_tui.analysis.cut import Cut
from djia_tui.render.canvas import Canvas, beside, stacked
from djia_tui.render.chart import Axis, Chart, Curve, chart, outline
from djia_tui.render.heat import density, heat_legend, heat_map
from djia_tui.render.look import BOLD, Look
from djia_tui.render.numbers import measure
from djia_tui.render.strip import ruler_over_time, windows_under
from djia_tui.render.ticks import date_ticks, log_ticks, percent_label, plain_label, round_ticks

MARGIN = 6


@dataclass(frozen=True)
class Figure:
    canvas: Canvas
    over_time: list[tuple[Chart, int]]
    """Its charts with a time axis, each with the row it starts on. They start in column 1."""


def price_figure(cut: Cut, width: int, height: int, look: Look, log: bool = False) -> Figure:
    log = log and cut.grid.positive
    upper = (3 * height + 2) // 5
    closes = _closes(cut, width - 2, upper - 2, look, log)
    moves = _moves_chart(cut, width - 2, height - upper - 2, look)
    canvas = stacked(
        closes.canvas.framed(look, f"{cut.series.name} by period", [("log scale" if log else "linear", look.muted)]),
        moves.canvas.framed(look, _moves_name(cut)),
    )
    return Figure(canvas, [(closes, 1), (moves, upper + 1)])


def distribution_figure(cut: Cut, width: int, height: int, look: Look) -> Figure:
    left = 11 * width // 20
    windows = _window_histograms(cut, left - 2, height - 2, look)
    legend = [*heat_legend("rare", "common", look, 0.2), ("  edge rows hold the rest" * (left > 52), look.muted)]
    canvas = beside(
        windows.canvas.framed(look, f"{_moves_name(cut)} in each window", foot=legend),
        _tails_panel(cut, width - left, height, look),
    )
    return Figure(canvas, [(windows, 1)])


def _time_axis(cut: Cut, width: int) -> Axis:
    return Axis(0, len(cut.grid), date_ticks(cut.grid.dates, width - MARGIN))


def _moves(cut: Cut) -> np.ndarray:
    """The move into each observed row; NaN for the others."""
    grid = cut.grid
    rows, moves = np.flatnonzero(grid.observed), np.full(len(grid), np.nan)
    moves[rows[1:]] = np.diff(grid.levels[rows])
    return moves


def _move_axis(cut: Cut, low: float, high: float, most: int) -> Axis:
    return Axis(low, high, round_ticks(low, high, most, percent_label if cut.grid.positive else plain_label))


def _moves_name(cut: Cut) -> str:
    return "Log returns" if cut.grid.positive else "Changes"


def _mark_periods(drawn: Chart, cut: Cut, look: Look) -> None:
    for period in cut.periods.items[1:]:
        drawn.canvas.column(drawn.column(period.first), 0, drawn.height, "┊", look.faint)


def _closes(cut: Cut, width: int, height: int, look: Look, log: bool) -> Chart:
    """With each period in its colour, with its letter along the top."""
    values = cut.grid.levels if log else cut.grid.values
    low, high = float(values.min()), float(values.max())
    rows, heights = outline(values, 2 * width)
    curves = []
    for index, period in enumerate(cut.periods.items):
        part = slice(max(0, np.searchsorted(rows, period.first) - 1), np.searchsorted(rows, period.last, "right"))
        curves.append(Curve(rows[part], heights[part], look.group(index)))
    ticks = (log_ticks if log else round_ticks)(low, high, max(2, height // 2))
    headroom = (high - low) / max(1, height - 3)
    drawn = chart(width, height, look, _time_axis(cut, width), Axis(low, high + headroom, ticks), curves, MARGIN)
    _mark_periods(drawn, cut, look)
    drawn.fill(ruler_over_time(cut, drawn.width, look))
    return drawn


def _moves_chart(cut: Cut, width: int, height: int, look: Look) -> Chart:
    rows, moves = outline(_moves(cut), 2 * width)
    y = _move_axis(cut, float(moves.min()), float(moves.max()), max(3, height // 2))
    drawn = chart(width, height, look, _time_axis(cut, width), y, [Curve(rows, moves, look.accent)], MARGIN)
    _mark_periods(drawn, cut, look)
    return drawn


def _window_histograms(cut: Cut, width: int, height: int, look: Look) -> Chart:
    """Each window's histogram of moves as a column of heat. Windows that share a column are pooled."""
    moves = _moves(cut)
    rows = np.flatnonzero(np.isfinite(moves))
    reach = float(np.quantile(np.abs(moves[rows]), 0.998))
    y = _move_axis(cut, -reach, reach, max(3, height // 2))
    drawn = chart(width, height, look, _time_axis(cut, width), y, margin=MARGIN)
    if drawn.width:
        windows, of_column = np.unique(windows_under(cut, np.arange(drawn.width), drawn.width), return_inverse=True)
        edges = (cut.middles[windows[1:]] + cut.middles[windows[:-1]]) / 2
        bins = ((1 - y.share(moves[rows])) * 2 * drawn.height).astype(int).clip(0, 2 * drawn.height - 1)
        counts = np.zeros((2 * drawn.height, len(windows)))
        np.add.at(counts, (bins, np.searchsorted(edges, rows)), 1)
        drawn.fill(heat_map(density(counts[:, of_column]), look))
    return drawn


def _tails_panel(cut: Cut, width: int, height: int, look: Look) -> Canvas:
    """The histogram of all moves on a log scale, against the normal curve of the same mean and spread."""
    moves = _moves(cut)
    moves = moves[np.isfinite(moves)]
    x = _move_axis(cut, float(moves.min()), float(moves.max()), max(2, width // 9))
    shares, bins = x.share(moves), max(1, min(width - 9, 2 + int(len(moves) ** 0.5)))
    counts, edges = np.histogram(shares, bins, (0, 1))
    mean, spread = shares.mean(), shares.std() or 1.0
    smooth = np.linspace(0, 1, 8 * max(1, width))
    normal = np.log(len(moves) / bins / spread / np.sqrt(2 * np.pi)) - ((smooth - mean) / spread) ** 2 / 2
    top = float(np.log(1.5 * counts.max()))
    middles = (edges[:-1] + edges[1:])[counts > 0] / 2
    curves = [
        Curve(x.low + smooth * (x.high - x.low), normal, look.warning),
        Curve(x.low + middles * (x.high - x.low), np.log(counts[counts > 0]), look.accent, "•", joined=False),
    ]
    drawn = chart(width - 2, height - 2, look, x, Axis(-0.3, top, log_ticks(-0.3, top, height // 2)), curves)
    kurtosis = float((((shares - mean) / spread) ** 4).mean()) if np.ptp(moves) else None
    legend = [("• observed  ", look.accent), ("⠒⠒ normal", look.warning)]
    return drawn.canvas.framed(look, "All, log scale", [("kurtosis ", look.muted), (measure(kurtosis), BOLD)], legend)
