"""Maps and unrooted trees, and what lies where in them."""

from collections.abc import Iterable, Sequence

import numpy as np

from djia_tui.embedding.coordinates import Coordinates
from djia_tui.render.camera import Camera
from djia_tui.render.colouring import Colouring
from djia_tui.render.terminal.canvas import SPACE, Canvas
from djia_tui.render.theme import BOLD, REVERSE, Theme

CELLS_A_POINT = 3  # with less room than this, points are drawn in braille
_BY_NEARNESS = np.array([ord(mark) for mark in "••●"])
_LABEL_PLACES = sorted(
    ((x, y) for x in range(-6, 7) for y in range(-3, 4)), key=lambda at: (at[0] ** 2 + 4.4 * at[1] ** 2, -at[0], at[1])
)


class Scatter:
    def __init__(
        self,
        coordinates: Coordinates,
        colouring: Colouring,
        width: int,
        height: int,
        theme: Theme,
        camera: Camera | None = None,
        selected: np.ndarray | None = None,
        path: bool = False,
        jumps: Sequence[int] = (),
    ) -> None:
        """`selected` dims the other windows. `jumps` are the windows whose step to the next stands out on the path."""
        self.theme, self.camera, self.colouring = theme, camera or Camera(), colouring
        self.canvas = Canvas(width, height)
        count = len(coordinates.points)
        seen = self.camera.project(coordinates.nodes, self.canvas.width, self.canvas.height)
        self.places, self.dots = seen.places[:count], seen.dots[:count]
        self.cells = np.floor(self.dots / [2, 4]).astype(np.intp)
        self.visible = ((self.cells >= 0) & (self.cells < [width, height])).all(1)
        lit = np.ones(count, bool) if selected is None else selected

        if coordinates.parents is not None:
            self.canvas.strokes(seen.dots[:-1], seen.dots[coordinates.parents], theme.faint)
        if path:
            steps = np.array(jumps, np.intp)
            self.canvas.strokes(self.dots[:-1], self.dots[1:], theme.faint)
            self.canvas.strokes(self.dots[steps], self.dots[steps + 1], theme.warning)
        if self.visible.any():
            self._draw_points(lit, seen.nearness)
            self._draw_letters(lit)
        if seen.nearness is not None and width >= 24 and height >= 10:
            self._draw_axes()

    def marked(self, cursor: int | None, neighbours: Iterable[int] = ()) -> Canvas:
        """A copy with the cursor, and its neighbours numbered from the nearest."""
        canvas = self.canvas.copy()
        for rank, window in reversed(list(enumerate(neighbours, 1))):
            canvas.text(*self.cell(window), str(rank), self.theme.accent | REVERSE | BOLD)
        if cursor is not None:
            canvas.text(*self.cell(cursor), "◉", REVERSE | BOLD)
        return canvas

    def cell(self, window: int) -> tuple[int, int]:
        x, y = self.cells[window].tolist()
        return x, y

    def nearest(self, x: int, y: int) -> int:
        return int(np.hypot(*(self.dots - [2 * x + 1, 4 * y + 2]).T).argmin())

    def towards(self, window: int, across: int, down: int) -> int:
        """The next window in a direction, in another cell; the same one if there is none."""
        offsets = (self.cells - self.cells[window]) * [1, 2]
        ahead, aside = offsets @ [across, down], np.abs(offsets @ [down, across])
        cost = np.where(ahead > 0, ahead + 2 * aside, np.inf)
        return int(cost.argmin()) if np.isfinite(cost).any() else window

    def inside(self, corner: tuple[int, int], opposite: tuple[int, int]) -> np.ndarray:
        low, high = np.sort([corner, opposite], 0)
        return ((self.cells >= low) & (self.cells <= high)).all(1)

    def _draw_points(self, lit: np.ndarray, nearness: np.ndarray | None) -> None:
        canvas, colouring, theme = self.canvas, self.colouring, self.theme
        windows = np.flatnonzero(self.visible)
        cells = self.cells[windows] @ [1, canvas.width]

        # A shared cell takes its majority's colour, with any selected point outvoting the rest.
        unlit = len(colouring.styles)
        codes = np.where(lit[windows], colouring.codes[windows], unlit)
        ballots, votes = np.unique(cells * (unlit + 1) + codes, return_counts=True)
        cell, code = np.divmod(ballots, unlit + 1)
        ranked = np.lexsort((np.where(code == unlit, 0, votes), cell))
        winners = ranked[np.append(np.diff(cell[ranked]) != 0, True)]
        cell, code = cell[winners], code[winners]

        size = np.full(len(cell), 2)
        if nearness is not None:
            front = np.zeros(canvas.characters.size)
            np.maximum.at(front, cells, nearness[windows])
            size = np.digitize(front[cell], [0.2, 0.55])
        characters, styles = canvas.characters.reshape(-1), np.append(colouring.styles, theme.faint)[code]
        if not theme.colours:
            characters[cell] = np.array([ord(glyph) for glyph in colouring.glyphs + "·"])[code]
            styles |= np.array([theme.faint, 0, BOLD * (nearness is not None)])[size]
        elif theme.ascii or CELLS_A_POINT * len(windows) <= canvas.characters.size:
            characters[cell] = _BY_NEARNESS[np.where(code == unlit, 0, size)]
            styles = theme.receded(styles, 0.7 * (size == 0))
        else:
            characters[cell] = SPACE
            x, y = self.dots[windows].astype(np.intp).T
            canvas.dots(x, y, 0)
            # A lone dot is too faint to show its colour, so it gets a square of four.
            lone = np.bincount(cells)[cells] == 1
            canvas.dots(np.r_[x[lone] ^ 1, x[lone], x[lone] ^ 1], np.r_[y[lone], y[lone] ^ 1, y[lone] ^ 1], 0)
            styles = theme.receded(styles, (2 - size) / 2)
        canvas.styles.reshape(-1)[cell] = styles

    def _draw_letters(self, lit: np.ndarray) -> None:
        """Each group's letter, in the free cell nearest to its most central point."""
        canvas = self.canvas
        taken = np.zeros(canvas.characters.shape, bool)
        taken[tuple(self.cells[self.visible].T[::-1])] = True
        for group, letter in enumerate(self.colouring.letters):
            members = np.flatnonzero((self.colouring.groups == group) & self.visible)
            if not len(members):
                continue
            sample = self.dots[members[:: -(-len(members) // 25)]]
            crowding = np.sqrt(np.abs(sample[:, None] - sample).sum(2)).sum(1)
            across, down = (sample[crowding.argmin()] // [2, 4]).astype(int).tolist()
            places = ((across + x, down + y) for x, y in _LABEL_PLACES)
            free = ((x, y) for x, y in places if 0 <= x < canvas.width and 0 <= y < canvas.height and not taken[y, x])
            x, y = next(free, (across, down))
            taken[y, max(0, x - 1) : x + 2] = True
            canvas.text(x, y, letter, BOLD if lit[members].any() else self.theme.faint)

    def _draw_axes(self) -> None:
        corner = Canvas(11, 5)
        origin, directions = np.array([11.0, 10.0]), self.camera.rotation[:2].T * [1, -1]
        corner.strokes(np.tile(origin, (3, 1)), origin + 6.5 * directions, self.theme.muted)
        for name, tip in zip("xyz", origin + 9 * directions, strict=True):
            corner.text(int(tip[0] // 2), int(tip[1] // 4), name, self.theme.muted)
        under = self.canvas.characters[-corner.height :, : corner.width]
        free = (under == SPACE) & (corner.characters != SPACE)
        under[free] = corner.characters[free]
        self.canvas.styles[-corner.height :, : corner.width][free] = corner.styles[free]
