"""A map's scene in character cells, and what lies where in it."""

from collections.abc import Iterable

import numpy as np
from rich.cells import cell_len

from djia_tui.render.camera import Camera, filling_turn
from djia_tui.render.scenes.map import Label, MapScene, Role
from djia_tui.render.scenes.placement import Placer
from djia_tui.render.terminal.canvas import SPACE, Canvas
from djia_tui.render.terminal.marks import Grain, draw_marks, grain_for
from djia_tui.render.theme import BOLD, PLAIN, REVERSE, Theme

Cell = tuple[int, int]
CURSOR, MARK, STAR = "◉", "◆", "★"
LABELS_SHARE = 0.085
"""Of a panel's cells, the most that words other than names may take."""
_REACH = {Role.UNUSUAL: 14, Role.TURBULENT: 14, Role.NAME: 6, Role.GROUP: 4, Role.DATE: 4}
_POINTED = {Role.UNUSUAL: STAR, Role.TURBULENT: "●"}


class Scatter:
    def __init__(
        self,
        scene: MapScene,
        width: int,
        height: int,
        theme: Theme,
        camera: Camera | None = None,
        turn: float | None = None,
        grain: Grain | None = None,
    ) -> None:
        """By default, the map is turned to fill the panel and its marks suit the crowding."""
        self.scene, self.theme, self.camera = scene, theme, camera or Camera()
        self.canvas = canvas = Canvas(width, height)
        nodes, count = scene.coordinates.nodes, len(scene.points)
        turn = filling_turn(nodes, width, height) if turn is None else turn
        seen = self.camera.project(nodes, canvas.width, canvas.height, turn)
        self.places, self.dots = seen.places[:count], seen.dots[:count]
        x, y = self.dots.T
        self.visible = (x >= 0) & (x < 2 * canvas.width) & (y >= 0) & (y < 4 * canvas.height)
        shown = slice(None) if self.visible.all() else self.visible
        self.grain = (
            grain_for(len(x[shown]), canvas.characters.size, not scene.window_set.timed) if grain is None else grain
        )

        if scene.coordinates.parents is not None:
            canvas.strokes(seen.dots[:-1], seen.dots[scene.coordinates.parents], theme.faint)
        for steps, style in ((scene.steps, theme.faint), (scene.jumps, theme.warning)):
            if len(steps):
                canvas.strokes(self.dots[steps], self.dots[steps + 1], style)
        marks = Canvas(width, height)
        if self.visible.any():
            codes = scene.colouring.codes
            codes = codes if scene.selected is None else np.where(scene.selected, codes, scene.colouring.count)
            nearness = None if seen.nearness is None else seen.nearness[:count][shown]
            dots = self.dots.T[:, shown].astype(np.int32)
            draw_marks(marks, dots, codes[shown], scene.colouring, self.grain, theme, nearness)
        canvas.overlay(marks)
        self._marks = marks
        self._placer = Placer(marks.characters != SPACE, aspect=2.0)
        if seen.nearness is not None and width >= 24 and height >= 10:
            self._draw_axes()
        self.labelled = self._draw_labels()

    def marked(
        self, cursor: int | None, neighbours: Iterable[int] = (), mark: int | None = None, peers: Iterable[int] = ()
    ) -> Canvas:
        """A copy with the cursor, its neighbours by rank, the marked point, and its date in the other series."""
        canvas, placer, theme = self.canvas.copy(), self._placer.copy(), self.theme
        if mark is not None and cursor is not None:
            self._link(canvas, self.dots[mark], self.dots[cursor], theme.accent)
        for peer in peers:
            canvas.text(*self.cell(peer), CURSOR, self._style(peer) | REVERSE)
        for rank, point in enumerate(neighbours, 1):
            if self.visible[point]:
                cell = self.cell(point)
                at = placer.place(*cell, 1, reach=6) or self._clear_of_badges(canvas, cell)
                if at:
                    canvas.text(*at, str(rank), theme.accent | REVERSE | BOLD)
        if mark is not None:
            canvas.text(*self.cell(mark), MARK, theme.accent | REVERSE | BOLD)
        if cursor is not None:
            canvas.text(*self.cell(cursor), CURSOR, REVERSE | BOLD)
            if not self.scene.window_set.timed and self.visible[cursor] and cursor not in self.labelled:
                name, (x, y) = self.scene.window_set.name(cursor), self.cell(cursor)
                fits = x + cell_len(name) < canvas.width
                canvas.text(x + 1 if fits else x - cell_len(name), y, name, REVERSE | BOLD)
        return canvas

    def cell(self, point: int) -> Cell:
        x, y = self.dots[point].tolist()
        return int(x // 2), int(y // 4)

    def nearest(self, x: int, y: int) -> int:
        across, down = self.dots.T
        return int(((across - (2 * x + 1)) ** 2 + (down - (4 * y + 2)) ** 2).argmin())

    def towards(self, point: int, across: int, down: int) -> int:
        """The next point in a direction, in another cell; the same one if there is none."""
        x, y = self.cell(point)
        right, below = np.floor(self.dots[:, 0] / 2) - x, 2 * (np.floor(self.dots[:, 1] / 4) - y)
        ahead, aside = (right * across, below) if across else (below * down, right)
        cost = np.where(ahead > 0, ahead + 2 * np.abs(aside), np.inf)
        return best if np.isfinite(cost[best := int(cost.argmin())]) else point

    def inside(self, corner: Cell, opposite: Cell) -> np.ndarray:
        (left, top), (right, bottom) = np.sort([corner, opposite], 0).tolist()
        x, y = self.dots.T
        return (x >= 2 * left) & (x < 2 * right + 2) & (y >= 4 * top) & (y < 4 * bottom + 4)

    def _style(self, point: int) -> int:
        colouring = self.scene.colouring
        return int(colouring.styles(self.theme)[colouring.codes[point]])

    def _clear_of_badges(self, canvas: Canvas, cell: Cell) -> Cell | None:
        """Where there is no free cell, a badge covers marks; but never so that two read as one number."""
        badges = (canvas.styles & REVERSE) > 0
        return Placer(badges, aspect=2.0).place(*cell, 1)

    def _link(self, canvas: Canvas, start: np.ndarray, end: np.ndarray, style: int) -> None:
        """A line of dots behind the marks and the words."""
        line = Canvas(canvas.width, canvas.height)
        line.strokes(start[None], end[None], style)
        canvas.overlay(line, self._marks.characters == SPACE)

    def _draw_labels(self) -> set[int]:
        """Gives the points that there was room to label."""
        labels = [label for label in self.scene.labels if self.visible[label.point]]
        budget, labelled = LABELS_SHARE * self.canvas.characters.size, set()
        pointed = [label for label in labels if label.role in _POINTED]
        brief = sum(cell_len(label.texts[0]) for label in pointed) > budget
        styles = self.scene.colouring.styles(self.theme).tolist()
        for label in labels:
            x, y = self.cell(label.point)
            own = styles[self.scene.colouring.codes[label.point]]
            wordy = label.role is Role.UNUSUAL and sum(len(each.texts[0]) for each in pointed[:3]) < budget
            for text in label.texts[-1:] if brief and label.role is Role.UNUSUAL and not wordy else label.texts:
                text = f"({text})" if not self.theme.colours and label.role is not Role.NAME else text
                size = cell_len(text)
                if size > budget and label.role is not Role.NAME:
                    continue
                if at := self._placer.place(x, y, size, reach=_REACH[label.role]):
                    self._write(label, text, at, own)
                    budget -= size
                    labelled.add(label.point)
                    break
        return labelled

    def _write(self, label: Label, text: str, at: Cell, own: int) -> None:
        (x, y), (left, top), theme, selected = self.cell(label.point), at, self.theme, self.scene.selected
        near = min(max(x, left), left + cell_len(text) - 1)
        if label.role is not Role.DATE and (abs(near - x) > 2 or abs(top - y) > 1):
            self._link(self.canvas, self.dots[label.point], np.array([2 * near + 1, 4 * top + 2]), theme.muted)
        style = {
            Role.UNUSUAL: theme.warning | BOLD,
            Role.TURBULENT: BOLD,
            Role.NAME: PLAIN,
            Role.GROUP: own | BOLD,
            Role.DATE: own,
        }[label.role]
        faint = selected is not None and not selected[label.point]
        for canvas in (self.canvas, self._marks):
            canvas.text(left, top, text, theme.faint if faint else style)
            if label.role in _POINTED:
                canvas.text(x, y, _POINTED[label.role], theme.faint if faint else style)

    def _draw_axes(self) -> None:
        corner = Canvas(11, 5)
        origin, directions = np.array([11.0, 10.0]), self.camera.rotation[:2].T * [1, -1]
        corner.strokes(np.tile(origin, (3, 1)), origin + 6.5 * directions, self.theme.muted)
        for name, tip in zip("xyz", origin + 9 * directions, strict=True):
            corner.text(int(tip[0] // 2), int(tip[1] // 4), name, self.theme.muted)
        top = self.canvas.height - corner.height
        whole = Canvas(self.canvas.width, self.canvas.height).paste(corner, 0, top)
        self.canvas.overlay(whole, self._marks.characters == SPACE)
        self._placer.take(0, top, corner.width, corner.height)
