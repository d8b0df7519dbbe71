"""A map's scene in character cells, and what lies where in it."""

from collections.abc import Iterable, Sequence

import numpy as np
from rich.cells import cell_len

from djia_tui.render.camera import Camera, filling_turn
from djia_tui.render.scenes.map import Label, MapScene, Role
from djia_tui.render.scenes.placement import Placer
from djia_tui.render.terminal.map.marks import Grain, draw_marks, grain_for
from djia_tui.render.terminal.parts.canvas import SPACE, Canvas
from djia_tui.render.theme import BOLD, REVERSE, Theme
from djia_tui.render.words import fitted

Cell = tuple[int, int]
CURSOR, MARK, STAR = "◉", "◆", "★"
DATES_APART, LONGEST_NAME, LEAST_FOR_PATH = 6, 16, 10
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
        self._styles = scene.colouring.styles(theme)
        self.canvas = canvas = Canvas(width, height)
        nodes, count = scene.coordinates.nodes, len(scene.points)
        turn = filling_turn(nodes, width, height) if turn is None else turn
        seen = self.camera.project(nodes, canvas.width, canvas.height, turn)
        self.places, self.dots = seen.places[:count], seen.dots[:count]
        x, y = self.dots.T
        self.visible = (x >= 0) & (x < 2 * canvas.width) & (y >= 0) & (y < 4 * canvas.height)
        shown = slice(None) if self.visible.all() else self.visible
        self.grain = (
            grain_for(len(x[shown]), canvas.characters.size, bool(scene.window_set.map_names))
            if grain is None
            else grain
        )

        if scene.coordinates.parents is not None:
            canvas.strokes(seen.dots[:-1], seen.dots[scene.coordinates.parents], theme.faint)
        for steps, style in ((scene.steps, theme.trace), (scene.jumps, theme.warning)):
            if len(steps) and (height >= LEAST_FOR_PATH or len(scene.jumps)):
                canvas.strokes(self.dots[steps], self.dots[steps + 1], style)
        marks = Canvas(width, height)
        if self.visible.any():
            codes = scene.colouring.codes
            codes = codes if scene.selected is None else np.where(scene.selected, codes, scene.colouring.count)
            nearness = None if seen.nearness is None else seen.nearness[:count][shown]
            dots = self.dots.T[:, shown].astype(np.int32)
            draw_marks(marks, dots, codes[shown], scene.colouring, self.grain, theme, nearness)
        canvas.overlay(marks)
        self._blank, self._words = marks.characters == SPACE, np.zeros(marks.characters.shape, bool)
        self._placer = Placer(~self._blank, aspect=2.0)
        if seen.nearness is not None and width >= 24 and height >= 10:
            self._draw_axes()
        self.labelled = self._draw_labels()

    def marked(
        self, cursor: int | None, neighbours: Sequence[int] = (), mark: int | None = None, peers: Iterable[int] = ()
    ) -> Canvas:
        """A copy with the cursor, its neighbours by rank, the marked point, and the cursor's date in each series."""
        canvas, theme = self.canvas.copy(), self.theme
        if mark is not None and cursor is not None:
            self._link(canvas, self.dots[mark], self.dots[cursor], theme.warning)
        peers = [peer for peer in peers if self.visible[peer]]
        for peer in peers:
            canvas.text(*self.cell(peer), CURSOR, self._style(peer) | REVERSE)
        if mark is not None:
            canvas.text(*self.cell(mark), MARK, theme.warning | REVERSE | BOLD)
        if cursor is not None:
            canvas.text(*self.cell(cursor), CURSOR, REVERSE | BOLD)
        self._draw_badges(canvas, neighbours)
        in_focus = (cursor, mark, *neighbours) if self.scene.window_set.map_names else ()
        unnamed = [at for at in in_focus if at is not None and self.visible[at] and at not in self.labelled]
        self._name(canvas, peers + unnamed)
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
        return int(self._styles[self.scene.colouring.codes[point]])

    def _placer_over(self, canvas: Canvas) -> Placer:
        """A placer for the cursor's labels, which may cover marks but not text."""
        return Placer(self._words | (canvas.styles & REVERSE > 0), aspect=2.0)

    def _name(self, canvas: Canvas, points: Sequence[int]) -> None:
        placer = self._placer_over(canvas)
        for point in points:
            name = fitted(self.scene.window_set.name(point), self.scene.window_set.names, LONGEST_NAME)
            if at := placer.place(*self.cell(point), cell_len(name)):
                canvas.text(*at, name, self._style(point) | BOLD)

    def _draw_badges(self, canvas: Canvas, neighbours: Iterable[int]) -> None:
        """Numbers each neighbour on its point, or just beside it if text or another number is in the way."""
        placer = self._placer_over(canvas)
        for rank, point in enumerate(neighbours, 1):
            cell = self.cell(point)
            if self.visible[point] and (at := cell if placer.claim(*cell) else placer.place(*cell, 1, 1, 3, False)):
                canvas.text(*at, str(rank), self.theme.accent | REVERSE | BOLD)

    def _link(self, canvas: Canvas, start: np.ndarray, end: np.ndarray, style: int) -> None:
        """A line of dots behind the marks and the words."""
        line = Canvas(canvas.width, canvas.height)
        line.strokes(start[None], end[None], style)
        canvas.overlay(line, self._blank & ~self._words)

    def _draw_labels(self) -> set[int]:
        """Draws the labels that fit, and returns their points."""
        labelled, dated = set(), list[Cell]()
        for label in self.scene.labels:
            x, y = self.cell(label.point)
            crowded = label.role is Role.DATE and any(abs(x - a) + 2 * abs(y - b) < DATES_APART for a, b in dated)
            if crowded or not self.visible[label.point]:
                continue
            # A mark that is a digit or a letter would join the word.
            touching = label.role not in _POINTED and bool(self.theme.colours) and not self.theme.ascii
            for text, reach in self._attempts(label):
                if at := self._placer.place(x, y, cell_len(text), 1, reach, touching):
                    self._write(label, text, at)
                    labelled.add(label.point)
                    if label.role is Role.DATE:
                        dated.append((x, y))
                    break
        return labelled

    def _attempts(self, label: Label) -> list[tuple[str, int]]:
        """Each wording with how far it may stray, best first. A short label nearby beats a long one far away."""
        width, height = self.canvas.width, self.canvas.height
        if label.role is Role.NAME:  # a crowd has no room for leaders
            return [(text, 6 if self.grain is Grain.DISCS else 2) for text in label.texts]
        texts = [text if self.theme.colours else f"({text})" for text in label.texts]  # the marks are then digits too
        reaches = (max(2, height // 4), 16) if label.role in _POINTED else (2 if label.role is Role.DATE else 4,)
        return [(text, reach) for reach in reaches for text in texts if cell_len(text) <= 0.45 * width]

    def _write(self, label: Label, text: str, at: Cell) -> None:
        (x, y), (left, top), theme, selected = self.cell(label.point), at, self.theme, self.scene.selected
        near = min(max(x, left), left + cell_len(text) - 1)
        if abs(near - x) > 2 or abs(top - y) > 1:
            self._link(self.canvas, self.dots[label.point], np.array([2 * near + 1, 4 * top + 2]), theme.muted)
        own = self._style(label.point)
        style = {Role.UNUSUAL: theme.warning | BOLD, Role.TURBULENT: BOLD, Role.GROUP: own | BOLD}.get(label.role, own)
        style = theme.faint if selected is not None and not selected[label.point] else style
        for column, row, words in ((left, top, text), (x, y, _POINTED.get(label.role, ""))):
            self.canvas.text(column, row, words, style)
            self._words[row, column : column + cell_len(words)] = True

    def _draw_axes(self) -> None:
        corner = Canvas(11, 5)
        origin, directions = np.array([11.0, 10.0]), self.camera.rotation[:2].T * [1, -1]
        corner.strokes(np.tile(origin, (3, 1)), origin + 6.5 * directions, self.theme.muted)
        for name, tip in zip("xyz", origin + 9 * directions, strict=True):
            corner.text(int(tip[0] // 2), int(tip[1] // 4), name, self.theme.muted)
        top = self.canvas.height - corner.height
        whole = Canvas(self.canvas.width, self.canvas.height).paste(corner, 0, top)
        self.canvas.overlay(whole, self._blank)
        self._placer.take(0, top, corner.width, corner.height)
