"""The values over their moves, and the moves' histograms."""

from dataclasses import dataclass

import numpy as np
from rich.cells import cell_len

from djia_tui.formatting import measure
from djia_tui.render.scenes.prices import (
    DistributionScene,
    PriceScene,
    Trace,
    distribution_scene,
    move_axis,
    outline,
)
from djia_tui.render.terminal.map.strip import ruler_over_time
from djia_tui.render.terminal.parts.canvas import SPACE, Canvas, beside, stacked, width_of
from djia_tui.render.terminal.parts.chart import Chart, Curve, chart
from djia_tui.render.terminal.parts.heat import density, heat_legend, heat_map
from djia_tui.render.terminal.parts.legend import legend
from djia_tui.render.theme import BOLD, REVERSE, Theme
from djia_tui.render.ticks import Axis, date_ticks, log_ticks, round_ticks
from djia_tui.render.words import fitted
from djia_tui.windows.points import PointSet

MARGIN = 7
"""The width of the left labels, so that charts line up."""
_LONGEST_NAME = 12


@dataclass(frozen=True)
class SeriesPicture:
    canvas: Canvas
    over_time: list[tuple[Chart, int]]
    """The charts that have a time axis, each with its top row on the canvas. Their left edge is column 1."""


def price_picture(scene: PriceScene, width: int, height: int, theme: Theme) -> SeriesPicture:
    upper = (3 * height + 2) // 5 if not scene.behind else (7 * height) // 10
    names = min(_LONGEST_NAME, max((cell_len(trace.name) for trace in scene.behind), default=-1)) + 1
    low, high = scene.limits
    ticks = (log_ticks if scene.log else round_ticks)(low, high, max(2, upper // 2 - 1))
    y = Axis(low, high + (high - low) / max(1, upper - 5), ticks)  # with a row for the periods' letters
    moves = scene.moves.heights if len(scene.moves.heights) else np.zeros(1)
    y_moves = move_axis(scene.grid, (moves.min(), moves.max()), max(3, (height - upper) // 2 - 1))
    margin = max(MARGIN, *map(len, (y.ticks | y_moves.ticks).values()), 0)
    x = _time_axis(scene.window_set, width - 2 - names)
    top = chart(width - 2 - names, upper - 2, theme, x, y, [_curve(scene.main, width, BOLD)], margin)
    bottom = chart(
        width - 2 - names, height - upper - 2, theme, x, y_moves, [_curve(scene.moves, width, theme.accent)], margin
    )
    if top.width:
        _colour(top, scene, theme)
    for drawn in (top, bottom):
        for period in scene.window_set.periods.items[1:]:
            drawn.canvas.column(drawn.column(period.first), 0, drawn.height, "┊", theme.faint)
    top.fill(ruler_over_time(scene.window_set, top.width, theme))
    aside = [(f"{scene.quantity}, {'log scale' if scene.log else 'linear'}", theme.muted)]
    key = legend(scene.main.colouring, theme, width - 8) if scene.main.colouring else []
    moves_title = scene.moves.name.capitalize()
    if scene.behind:
        moves_title += f" of {scene.main.name}"
    title, everyone = scene.title.capitalize() if scene.of_index else scene.title, scene.window_set.names
    canvas = stacked(
        beside(top.canvas, _names(scene, top, names, theme)).framed(
            theme, fitted(title, everyone, width - width_of(aside) - 9), aside, key
        ),
        beside(bottom.canvas, Canvas(names, 0)).framed(theme, fitted(moves_title, everyone, width - 6)),
    )
    return SeriesPicture(canvas, [(top, 1), (bottom, upper + 1)])


def distribution_for(window_set: PointSet, width: int, height: int, member: int = 0) -> DistributionScene:
    """The scene that suits a picture of this size."""
    left = _left_width(width)
    columns, bins = max(1, left - MARGIN - 3), max(2, 2 * (height - 4))
    return distribution_scene(window_set, columns, bins, width - left - 9, member)


def distribution_picture(scene: DistributionScene, width: int, height: int, theme: Theme) -> SeriesPicture:
    points, left = scene.window_set, _left_width(width)
    y = move_axis(scene.grid, (-scene.reach, scene.reach), max(3, height // 2 - 1))
    drawn = chart(left - 2, height - 2, theme, _time_axis(points, left - 2), y, margin=MARGIN)
    if drawn.width:
        columns = np.arange(drawn.width) * scene.counts.shape[1] // drawn.width
        drawn.fill(heat_map(density(scene.counts[:, columns]), theme))
    key = heat_legend("rare", "common", theme, 0.2)
    if left > 52:
        key.append(("  edge rows hold the rest", theme.muted))
    whose = f"of {points.series_title(scene.member)}"
    title = f"{scene.grid.quantity.moves.capitalize()} {whose if len(points.grid.members) > 1 else 'in each window'}"
    canvas = beside(drawn.canvas.framed(theme, title, foot=key), _tails_panel(scene, width - left, height, theme))
    return SeriesPicture(canvas, [(drawn, 1)])


def _left_width(width: int) -> int:
    return 11 * width // 20


def _time_axis(window_set: PointSet, width: int) -> Axis:
    return Axis(0, len(window_set.grid), date_ticks(window_set.grid.dates, width - MARGIN))


def _curve(trace: Trace, width: int, style: int) -> Curve:
    kept, heights = outline(trace.heights, 2 * width)
    return Curve(trace.rows[kept], heights, style)


def _styles_along(trace: Trace, drawn: Chart, theme: Theme) -> np.ndarray:
    """The colour of a trace in each column of a chart."""
    if trace.colouring is None:
        return np.full(drawn.width, theme.faint)
    points = np.searchsorted(trace.rows, (np.arange(drawn.width) + 0.5) * drawn.x.high / drawn.width)
    return trace.colouring.styles(theme)[trace.colouring.codes[np.minimum(points, len(trace.rows) - 1)]]


def _colour(drawn: Chart, scene: PriceScene, theme: Theme) -> None:
    """Colours the main curve, and draws the other series behind it. plotext is too slow for dozens of curves."""
    area = Canvas(drawn.width, drawn.height)
    for trace in scene.behind:
        points = np.linspace(0, len(trace.rows) - 1, min(len(trace.rows), drawn.width)).astype(int)
        shares = np.column_stack([drawn.x.share(trace.rows[points]), 1 - drawn.y.share(trace.heights[points])])
        dots = shares * (2 * drawn.width - 0.01, 4 * drawn.height - 0.01)
        styles = _styles_along(trace, drawn, theme)
        styles = theme.receded(styles, np.full(drawn.width, 1.1)) if trace.colouring else styles
        area.strokes(dots[:-1], dots[1:], styles[dots[1:, 0].astype(int) // 2])
    inside = np.s_[: drawn.height, drawn.left : drawn.left + drawn.width]
    main = drawn.canvas.characters[inside] != SPACE
    styles = _styles_along(scene.main, drawn, theme)
    if scene.behind:
        styles = styles | BOLD
    area.characters[main] = drawn.canvas.characters[inside][main]
    area.styles[main] = np.broadcast_to(styles, main.shape)[main]
    drawn.fill(area)


def _names(scene: PriceScene, drawn: Chart, width: int, theme: Theme) -> Canvas:
    """Each series' name beside the end of its curve, if that row is free. The main one comes first."""
    canvas, taken = Canvas(width, drawn.canvas.height), set()
    for trace in (scene.main, *scene.behind) if drawn.width and width else ():
        row = min(int((1 - drawn.y.share(trace.heights[-1])) * drawn.height), drawn.height - 1)
        if row not in taken:
            taken.add(row)
            style = int(_styles_along(trace, drawn, theme)[-1]) if trace.colouring else theme.muted
            name = "index" if trace is scene.main and scene.of_index else trace.name
            canvas.text(
                1,
                row,
                fitted(name, scene.window_set.names, width - 1),
                style | BOLD | REVERSE if trace is scene.main else style,
            )
    return canvas


def _tails_panel(scene: DistributionScene, width: int, height: int, theme: Theme) -> Canvas:
    x = move_axis(scene.grid, scene.normal[0][[0, -1]], max(2, width // 9))
    top = float(np.log(1.5 * scene.totals.max()))
    curves = [Curve(*scene.normal, theme.warning), Curve(scene.middles, np.log(scene.totals), theme.accent, "•", False)]
    drawn = chart(width - 2, height - 2, theme, x, Axis(-0.3, top, log_ticks(-0.3, top, height // 2)), curves)
    key = [("• observed  ", theme.accent), ("⠒⠒ normal", theme.warning)]
    aside = [("kurtosis ", theme.muted), (measure(scene.kurtosis), BOLD)]
    return drawn.canvas.framed(theme, "All, log scale", aside, key)
