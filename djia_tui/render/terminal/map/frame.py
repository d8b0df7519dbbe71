"""What surrounds a map: its title, a line on how to read it, the price over time, and the legend."""

import numpy as np

from djia_tui.render.colouring import Colouring
from djia_tui.render.scenes.map import Role
from djia_tui.render.terminal.map.marks import Grain
from djia_tui.render.terminal.map.scatter import MARK, STAR, Cell, Scatter
from djia_tui.render.terminal.map.strip import column_of, price_line, ruler_over_time, year_ruler
from djia_tui.render.terminal.parts.canvas import Canvas, Line, stacked, width_of
from djia_tui.render.terminal.parts.legend import legend
from djia_tui.render.theme import BOLD, PLAIN, Theme
from djia_tui.render.view_state import ViewState
from djia_tui.render.words import first_fitting, fitted, map_title, mark_sentences
from djia_tui.windows.points import PointSet

LEAST_FOR_SENTENCE, LEAST_FOR_STRIP, LEAST_FOR_WARNING, LEAST_FOR_TALL_STRIP = 10, 14, 24, 28


class MapFrame:
    """The rows of a panel: a border, how to read it, the map, a rule, the price, the time line and a border.

    In a short panel, the rule is the time line.
    """

    def __init__(self, width: int, height: int, strip: bool = True) -> None:
        self.top = 1 + (height >= LEAST_FOR_SENTENCE) + (height >= LEAST_FOR_WARNING)
        """The map's first row. Its first column is 1."""
        self.strip = 0 if height < LEAST_FOR_STRIP or not strip else 3 if height < LEAST_FOR_TALL_STRIP else 6
        self.size = width - 2, height - 1 - self.top - self.strip
        """The map's width and height."""

    def around(
        self, body: Canvas, strip: Canvas, scatter: Scatter, view: ViewState, aside: Line, keys: bool = True
    ) -> Canvas:
        """Frames the map and its strip. `keys` adds the warning about chance, which names keys of the explorer."""
        window_set, theme, words = scatter.scene.window_set, scatter.theme, Canvas(body.width, self.top - 1)
        meaning = mark_sentences(window_set, view.settings)
        lines = [
            ([f"{meaning[0]} The axes mean nothing.", *meaning], PLAIN),
            (window_set.chance_sentences, theme.muted),
        ]
        for y, (choices, style) in enumerate(lines[: 1 + keys]):
            words.line(1, y, [(first_fitting(choices, body.width - 1), style)])
        title = map_title(view.settings, view.camera.zoom)
        warning = window_set.chance_sentences[-1] if keys and words.height < len(lines) else ""
        key = _key(scatter, warning, keys, keys and view.has_moved, body.width - 4, theme)
        framed = stacked(words, body, strip).framed(theme, title, aside, key)
        if strip.height:
            framed.text(0, self.top + body.height, "├", theme.faint)
            framed.text(framed.width - 1, self.top + body.height, "┤", theme.faint)
        return framed


def time_strip(
    window_set: PointSet, colouring: Colouring, selected: np.ndarray | None, member: int, size: Cell, theme: Theme
) -> Canvas:
    """The rule, the price and the time line."""
    width, height = size
    tall = height > 3
    if not height:
        return Canvas(width, 0)
    line = price_line(window_set, colouring, member, width, height - 1 - tall, theme, selected)
    years = year_ruler(window_set.grid.dates, width, theme)
    if not tall:
        return stacked(years, line)
    if colouring.by_period:
        return stacked(ruler_over_time(window_set, width, theme), line, years)
    grid, rule = window_set.grid, Canvas(width, 1)
    name = f"{window_set.line(member)[0]} {grid.quantity.value}" if len(grid.members) > 1 else grid.quantity.value
    name += ", log scale" if grid.quantity.logarithmic else ""
    rule.text(0, 0, "─" * width, theme.faint)
    rule.label(1, 0, [(fitted(name, window_set.names, width - 6), theme.muted)], width - 4)
    return stacked(rule, line, years)


def strip_marked(strip: Canvas, window_set: PointSet, cursor: int, mark: int | None, theme: Theme) -> Canvas:
    canvas, bottom = strip.copy(), strip.height - (strip.height > 3)
    for point, sign, style in ((mark, MARK, theme.warning), (cursor, "▲", BOLD)):
        if point is not None:
            x = column_of(window_set, point, canvas.width)
            canvas.column(x, 1, bottom, "│", style)
            canvas.text(x, bottom - 1, sign, style)
    return canvas


def _key(scatter: Scatter, warning: str, cursor: bool, badges: bool, width: int, theme: Theme) -> Line:
    """The colours, what else is drawn, and a warning that has no row of its own, as far as there is room."""
    scene = scatter.scene
    line = legend(scene.colouring, theme, width)
    starred = any(label.role is Role.UNUSUAL and label.point in scatter.labelled for label in scene.labels)
    extras = [
        (starred, STAR, theme.warning, scene.window_set.kind.unusual),
        (len(scene.steps), "⠤⠒", theme.muted, "path in time"),
        (scatter.grain is Grain.DENSITY and theme.colours == 256, "▒█", theme.muted, "few, many"),
        (bool(warning), "·", theme.muted, warning),
        (cursor, "◉", BOLD, "cursor"),
        (badges, "1–5", theme.accent | BOLD, "most like it"),
    ]
    for shown, sign, style, meaning in extras:
        entry = [(f"   {sign} ", style), (meaning, theme.muted)]
        if shown and width_of(line + entry) <= width:
            line += entry
    return line
