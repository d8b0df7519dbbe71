"""Matrices of distances and of correlations, as heat maps."""

import textwrap
from collections.abc import Callable

import numpy as np
from rich.cells import cell_len

from djia_tui.formatting import measure
from djia_tui.render.scenes.matrix import CorrelationScene, DistanceScene, pooled, spread
from djia_tui.render.terminal.map.strip import periods_along
from djia_tui.render.terminal.parts.canvas import Canvas, Line
from djia_tui.render.terminal.parts.heat import correlation_legend, correlation_levels, heat_legend, heat_map, text_on
from djia_tui.render.theme import BOLD, PLAIN, REVERSE, Scale, Theme
from djia_tui.render.words import distinct, fitted

_LONGEST_NAME = 12
_SMALL_ROWS = 8


class DistancePicture:
    """Near pairs are strong and far ones fade. `selected` is a mask of the scene's points."""

    def __init__(
        self, scene: DistanceScene, width: int, height: int, theme: Theme, selected: np.ndarray | None = None
    ) -> None:
        self.theme, self.order, self._place = theme, scene.order, np.argsort(scene.order)
        remarks = [*textwrap.wrap(scene.explanation, max(1, width - 1)), scene.sample.capitalize()]
        remarks = [remark for remark in remarks if remark] if height > 12 else []
        self.height = max(1, height - 3 - len(remarks))
        down = scene.ticks(3 * self.height, self.height // 2)
        self.left = 3 + min(_LONGEST_NAME, max(map(cell_len, down.values()), default=0))
        self.width = max(1, width - self.left)
        self.legend = heat_legend(f"far ≥{measure(scene.far)}", "0 near", theme)
        self.canvas = Canvas(width, height).paste(self._heat(scene, selected), self.left, 1)
        self._draw_groups(scene)
        for place, label in down.items():
            short = fitted(label, scene.window_set.names, self.left - 3)
            self.canvas.text(0, 1 + self._cell(place, self.height), short, theme.muted)
        free = 0
        for place, whole in scene.ticks(self.width, self.width // 8).items():
            label = fitted(whole, scene.window_set.names, _LONGEST_NAME) if whole in scene.window_set.names else whole
            if free <= (x := self.left + self._cell(place, self.width)) <= width - cell_len(label):
                self.canvas.text(x, self.height + 1, "╵", theme.faint)
                free = self.canvas.text(x, self.height + 2, label, theme.muted) + 1
        for y, remark in enumerate(remarks, self.height + 3):
            self.canvas.text(1, y, remark, PLAIN if remark in scene.explanation else theme.muted)

    def marked(self, cursor: int, neighbours: np.ndarray, mark: int | None = None) -> Canvas:
        """A copy with the cursor on the diagonal and on the axes, and its neighbours numbered along its row."""
        canvas, y = self.canvas.copy(), 1 + self._cell(self._place[cursor], self.height)
        _write_badges(canvas, self._column, cursor, neighbours, mark, y, range(1, self.height + 1), self.theme)
        canvas.text(self.left - 1, y, "▸", BOLD)
        canvas.text(self._column(cursor), self.height + 1, "▲", BOLD)
        return canvas

    def point_at(self, x: int) -> int:
        return int(self.order[spread(len(self.order), self.width)[np.clip(x - self.left, 0, self.width - 1)]])

    def _heat(self, scene: DistanceScene, selected: np.ndarray | None) -> Canvas:
        levels = 1 - pooled(scene.shares, 2 * self.height, self.width)
        heat = heat_map(levels, self.theme)
        if selected is not None:
            rows, columns = (pooled(selected[self.order, None] * 1.0, n, 1) > 0 for n in (self.height, self.width))
            outside, faded = ~(rows | columns.T), heat_map(levels, self.theme, Scale.GREY)
            heat.characters[outside], heat.styles[outside] = faded.characters[outside], faded.styles[outside]
        return heat

    def _draw_groups(self, scene: DistanceScene) -> None:
        groups, names = scene.groups
        top, side = (
            periods_along(scene.window_set, cells) if scene.is_one_history else groups[spread(len(groups), cells)]
            for cells in (self.width, self.height)
        )
        starts = np.flatnonzero(np.diff(top, prepend=-1)).tolist()
        for start, stop in zip(starts, [*starts[1:], self.width], strict=True):
            style, name = self.theme.group(top[start]), names[top[start]]
            self.canvas.text(self.left + start, 0, "─" * (stop - start), style)
            if len(name) == 1 or cell_len(name) < stop - start:
                self.canvas.text(self.left + start, 0, name, style | BOLD)
        for y, group in enumerate(side.tolist()):
            new = len(names[group]) == 1 and (y == 0 or group != side[y - 1])
            style = self.theme.group(group)
            self.canvas.text(self.left - 2, y + 1, names[group] if new else "│", style | BOLD if new else style)

    def _cell(self, place: float, cells: int) -> int:
        return min(cells - 1, int((place + 0.5) * cells / len(self.order)))

    def _column(self, point: int) -> int:
        return self.left + self._cell(self._place[point], self.width)


class CorrelationPicture:
    """A heat map of correlations. A `place` indexes `scene.names`. If all fit, each series gets equal pixels."""

    def __init__(
        self, scene: CorrelationScene, width: int, height: int, theme: Theme, selected: np.ndarray | None = None
    ) -> None:
        self.scene, self.theme, count = scene, theme, len(scene.names)
        self._name_width = min(_LONGEST_NAME, max(map(cell_len, scene.names)), width // 5)
        self._names = names = distinct(scene.names, self._name_width)
        rows = max(1, height - 2 if height > 20 else height)
        tall = 2 * rows // count
        if tall > 1:
            tall -= tall % 2
        self.height = -(-count * tall // 2) or rows
        self._paired = tall == 1 and width >= 2 * self._name_width + 2 + count
        self.left = (self._name_width + 1) * (2 if self._paired else 1)
        wide = min((width - self.left) // count, 2 * tall + 2)
        self.width = wide * count or max(1, width - self.left)
        self._pixels = count * tall or 2 * rows
        self._levels = correlation_levels(scene.values, scene.limits)
        self.legend = correlation_legend(scene.limits, theme)
        values = pooled(self._levels, self._pixels, self.width)
        values = np.vstack([values, np.full((self._pixels % 2, self.width), np.nan)])
        self.canvas = Canvas(width, height).paste(heat_map(values, theme), self.left)
        self._selected = selected
        self._numbered = tall > 1 and wide > 4
        if self._numbered:
            self._write_values(wide)
        for place in reversed(range(count)):  # so that a row with several series shows its first
            self._write_name(self.canvas, place)
        lines = max(map(cell_len, names)) // max(1, wide) + 1  # stagger names over these lines, so none touch
        for place, name in enumerate(names if wide and lines <= min(3, height - self.height) else ()):
            x = min(self.left + place * wide + max(0, wide - cell_len(name) + 1) // 2, width - cell_len(name))
            self.canvas.text(x, self.height + place % lines, name, theme.muted)

    def marked(self, cursor: int, neighbours: np.ndarray, mark: int | None = None) -> Canvas:
        canvas = self.canvas.copy()
        self._write_name(canvas, cursor, REVERSE | BOLD)
        _write_badges(canvas, self._column, cursor, neighbours, mark, self._row(cursor), range(self.height), self.theme)
        return canvas

    def place_at(self, x: int, y: int) -> int:
        """The series at a click: its column's inside the matrix, or its row's on the names at the left."""
        second = self._paired and x > self._name_width
        share = (2 * y + second + 0.5) / self._pixels if x < self.left else (x - self.left + 0.5) / self.width
        return int(np.clip(share * len(self.scene.names), 0, len(self.scene.names) - 1))

    def _row(self, place: int) -> int:
        return int((place + 0.5) * self._pixels / len(self.scene.names) - 0.5) // 2

    def _column(self, place: int) -> int:
        """The screen column of a series' badge: its cell's middle, or the left edge if the cell shows a number."""
        offset = 0 if self._numbered else 0.5
        return self.left + int((place + offset) * self.width / len(self.scene.names))

    def _write_name(self, canvas: Canvas, place: int, style: int | None = None) -> None:
        x, y = self._name_width + 1 if self._paired and place % 2 else 0, self._row(place)
        lit = PLAIN if self._selected is None else BOLD if self._selected[place] else self.theme.faint
        canvas.text(x, y, " " * self._name_width)
        canvas.text(x, y, self._names[place], lit if style is None else style)

    def _write_values(self, wide: int) -> None:
        for (row, column), value in np.ndenumerate(self.scene.values):
            x, y = self.left + column * wide + (wide - 3) // 2, self._row(row)
            if row != column and not np.isnan(value):
                words = f"{value:.2f}".replace("0.", ".").replace("-.00", ".00").rjust(4)[:4]
                self.canvas.text(x, y, words, text_on(float(self._levels[row, column]), self.theme))


def correlation_panel(
    scene: CorrelationScene, width: int, height: int, theme: Theme, style: int | None = None
) -> Canvas:
    """A framed correlation matrix, with as many of its episodes as fit listed below."""
    lines = min(max(1, height // 7), 3) if scene.episodes else 0
    picture = CorrelationPicture(scene, width - 2, max(1, height - 2 - lines), theme)
    body, left = Canvas(width - 2, height - 2).paste(picture.canvas), list(scene.episodes)
    each = max(1, (width - 2) // (max(map(len, left), default=0) + 2))
    for y in range(body.height - lines, body.height):
        last = y == body.height - 1 and len(left) > each
        taken = each - (last and (each * (len(left[0]) + 2) + 4 > width - 2) and each > 1)
        shown, left = left[:taken], left[taken:]
        body.line(0, y, [(", ".join(shown), PLAIN), (f" +{len(left)}" if last else "", theme.muted)])
    foot: Line = [(scene.remark, theme.muted)] if scene.remark else picture.legend
    return body.framed(theme, scene.title, [("r ", theme.muted), (f"{scene.mean:.2f}", BOLD)], foot, style)


def small_heat_map(correlations: np.ndarray, order: np.ndarray, width: int, theme: Theme) -> Canvas:
    rows = min(_SMALL_ROWS, len(correlations))
    return heat_map(pooled(correlations[np.ix_(order, order)], 2 * rows, max(1, min(width, 4 * rows))), theme)


def _write_badges(
    canvas: Canvas,
    column: Callable[[int], int],
    cursor: int,
    neighbours: np.ndarray,
    mark: int | None,
    y: int,
    rows: range,
    theme: Theme,
) -> None:
    """Draws the cursor, mark and neighbours on row `y`. A badge that would touch another shifts a row or is dropped."""
    taken = [(column(cursor), y)]
    canvas.text(*taken[0], "◉", REVERSE | BOLD)
    badges = [] if mark is None or mark == cursor else [(mark, "◆", theme.warning)]
    badges += [(point, str(rank), theme.accent) for rank, point in enumerate(neighbours.tolist(), 1)]
    for point, badge, style in badges:
        x, beside = column(point), (row for row in (y, y - 1, y + 1) if row in rows)
        if free := [row for row in beside if all(row != b or abs(x - a) > 1 for a, b in taken)]:
            taken.append((x, free[0]))
            canvas.text(*taken[-1], badge, style | REVERSE | BOLD)
