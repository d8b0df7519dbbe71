"""The map, or a tree method's unrooted tree, over the price."""

import time
from dataclasses import replace

import numpy as np

from djia_tui.embedding.coordinates import Coordinates
from djia_tui.measures import MEASURES
from djia_tui.methods import METHODS
from djia_tui.render.camera import Camera
from djia_tui.render.colouring import Colouring, by_time
from djia_tui.render.terminal.canvas import Canvas, Line, stacked
from djia_tui.render.terminal.report import map_legend, map_title
from djia_tui.render.terminal.scatter import Scatter
from djia_tui.render.terminal.strip import PriceStrip, windows_under
from djia_tui.render.theme import REVERSE, Theme
from djia_tui.render.view_state import ViewState
from djia_tui.render.words import measure_line
from djia_tui.tui import cursor
from djia_tui.tui.input.binding import KeyGroup, key, pair, ways
from djia_tui.tui.inspector import jumps_of
from djia_tui.tui.jobs import Job, Waiting, if_ready
from djia_tui.tui.pages.page import Page
from djia_tui.windows.selection import Selection

TURN, PAN, ZOOM = 6.0, 0.2, 1.5
KEYS_COMING, SLOW_FRAMES = 0.09, 1.0
Cell = tuple[int, int]


def turn_or_pan(view: ViewState, three_d: bool, across: int, down: int) -> None:
    camera = view.camera
    view.camera = camera.turned(-TURN * across, TURN * down) if three_d else camera.panned(PAN * across, -PAN * down)


class MapPage(Page):
    title = "Map"
    inspected = True
    reading = (
        "Each point is one window of the series, and windows that are alike lie close. The axes mean nothing. "
        "Letters mark the periods, ◉ is the cursor, and 1 to 5 are its nearest windows by the true distance: where "
        "they lie far from it, the map misleads. With a tree method, distance runs along the branches, not across "
        "the gaps. By price level, any trending series draws a path, even a shuffled one; view 9 tests that."
    )
    _scatter: Scatter | None = None
    _frame: tuple[np.ndarray | None, float] = (None, 0.0)
    _box: tuple[Cell, Cell] | None = None

    @property
    def caption(self) -> str:
        method = METHODS[self.view.settings.method]
        return f"{method.title}: {method.help}"

    @property
    def heading(self) -> str:
        return map_title(self.view)

    @property
    def advice(self) -> str:
        if self.view.settings.normalise in ("zscore", "log", "none"):
            return "By price level, even a shuffled series draws a path. Press a for other questions, or 9 to test it."
        return "Near points are alike; the axes mean nothing. Press 9 to test it against chance."

    @property
    def prompt(self) -> str:
        return "Move the corner with h j k l (H J K L go faster), then press B." * bool(self._box)

    def key_groups(self) -> list[KeyGroup]:
        return [
            ways("h j/down k/up l", "Move the cursor on the map", self._walk, "move"),
            ways("H J K L", "Turn a 3-D map, or pan a flat one", self._turn, "turn" * self._three_d),
            ways("shift+left shift+down shift+up shift+right", "Pan", self._pan),
            pair("+/= -", "Zoom/unzoom at the cursor", self._zoom),
            key("0", "Reset the zoom and the turn", lambda: setattr(self.view, "camera", Camera())),
            key("p", "Show the path through time, and its jumps", self._toggle_path),
            key("B", "Start or end a box selection", self._toggle_box),
        ]

    def draw(self, width: int, height: int, theme: Theme) -> Canvas:
        session, view, self._scatter = self.session, self.view, None
        coordinates, result = session.lazy.coordinates, session.lazy.result
        try:
            colouring, name = session.colouring(theme), view.colour
        except Waiting:
            colouring, name = self._by_time(theme), f"time, until {view.colour} is ready"
        inputs = (width, height, theme, colouring, view.camera, view.selection, view.path)
        scatter = self._scatter = session.memo(
            "map", inputs, lambda: self._plot(coordinates, colouring, width, height, theme)
        )
        canvas = scatter.marked(session.window, session.nearest)
        if self._box:
            (left, top), (right, bottom) = np.sort(self._box, 0).tolist()
            canvas.styles[top : bottom + 1, [left, right]] = canvas.styles[[top, bottom], left:right] = (
                theme.accent | REVERSE
            )
        try:
            own = measure_line(result.own_measure, session.lazy.measure(result.own_measure), theme)
        except Waiting:
            own = [(f"{MEASURES[result.own_measure].title} …", theme.muted)]
        return self._framed(canvas, colouring, height, theme, own, name)

    def meanwhile(self, task: Job, width: int, height: int, theme: Theme) -> Canvas:
        """The optimiser's latest frame; or the last picture; or, the first time, the price."""
        session = self.session
        if (window_set := session.known_window_set) is None:
            return self.faded(width, height, theme)
        colouring = self._by_time(theme)
        # A frame takes longer to draw than a key does, so frames slow down while keys are coming.
        if task.framed - self._frame[1] > SLOW_FRAMES or time.monotonic() - session.touched > KEYS_COMING:
            self._frame = task.frame, task.framed
        points, framed = self._frame
        if points is not None and framed >= task.began and session.animation:
            inputs = (width, height, theme, framed, self.view.camera, self.view.selection)
            scatter = session.memo(
                "frame", inputs, lambda: self._plot(Coordinates(points), colouring, width, height, theme)
            )
            return self._framed(scatter.marked(session.window), colouring, height, theme)
        if self.last:
            inside = Canvas(width - 2, height - 2 - _strip_height(height))
            return self._framed(inside.paste(self.last.dimmed(theme), -1, -1), colouring, height, theme)
        price = PriceStrip(window_set, colouring, width - 2, height - 2, theme, None)
        return price.canvas.framed(theme, foot=map_legend("the price, until the map is ready", colouring.legend))

    def click(self, x: int, y: int) -> None:
        if scatter := self._scatter:
            on_map = y <= scatter.canvas.height
            under = windows_under(self.session.window_set, x - 1, scatter.canvas.width)
            cursor.move_to(self.session, scatter.nearest(x - 1, y - 1) if on_map else int(under))

    def drag(self, start: Cell, end: Cell) -> None:
        if self._scatter and start[1] <= self._scatter.canvas.height:
            self._select_box((start[0] - 1, start[1] - 1), (end[0] - 1, end[1] - 1))
        else:
            self.click(*end)

    def clear(self) -> None:
        self._box = None
        super().clear()

    @property
    def _three_d(self) -> bool:
        return self.view.settings.parameters.get("dims") == 3

    def _by_time(self, theme: Theme) -> Colouring:
        return self.session.memo("time", theme, lambda: by_time(self.session.window_set, theme))

    def _plot(self, coordinates: Coordinates, colouring: Colouring, width: int, height: int, theme: Theme) -> Scatter:
        view, jumps = self.view, if_ready(lambda: jumps_of(self.session)) if self.view.path else None
        size = width - 2, height - 2 - _strip_height(height)
        steps = [jump.window for jump in jumps or ()]
        scatter = Scatter(coordinates, colouring, *size, theme, view.camera, self.session.selected, view.path, steps)
        if self._box and not (np.array(self._box) < size).all():
            self._box = None
        return scatter

    def _framed(
        self, canvas: Canvas, colouring: Colouring, height: int, theme: Theme, aside: Line = (), name: str = "time"
    ) -> Canvas:
        session, size = self.session, (canvas.width, _strip_height(height))
        ruled = int(size[1] > 3)
        if size[1]:
            inputs = (size, theme, colouring, self.view.selection)
            strip = session.memo(
                "strip",
                inputs,
                lambda: PriceStrip(session.window_set, colouring, size[0], size[1] - ruled, theme, session.selected),
            )
            canvas = stacked(canvas, Canvas(0, ruled), strip.marked(session.window))
        framed = canvas.framed(theme, map_title(self.view), aside, map_legend(name, colouring.legend))
        if ruled:
            framed.text(0, height - 1 - size[1], f"├{'─' * canvas.width}┤", theme.faint)
            framed.label(
                2,
                height - 1 - size[1],
                [("price, log scale" if session.window_set.grid.positive else "value", theme.muted)],
                20,
            )
        return framed

    def _walk(self, across: int, down: int) -> None:
        if self._scatter and self._box:
            fixed, (x, y) = self._box
            size = self._scatter.canvas.width - 1, self._scatter.canvas.height - 1
            self._box = fixed, (min(max(x + 2 * across, 0), size[0]), min(max(y + down, 0), size[1]))
            self._select_box(*self._box)
        elif self._scatter:
            cursor.move_to(self.session, self._scatter.towards(self.session.window, across, down))

    def _turn(self, across: int, down: int) -> None:
        if self._box:
            self._walk(4 * across, 4 * down)
        else:
            turn_or_pan(self.view, self._three_d, across, down)

    def _pan(self, across: int, down: int) -> None:
        turn_or_pan(self.view, False, across, down)

    def _zoom(self, direction: int) -> None:
        if self._scatter:
            self.view.camera = self.view.camera.zoomed(ZOOM**direction, self._scatter.places[self.session.window])

    def _toggle_path(self) -> None:
        self.view.path = not self.view.path
        self.session.say("The path joins windows in time order. Press f to visit its biggest jumps." * self.view.path)

    def _toggle_box(self) -> None:
        if self._box or not self._scatter:
            self._box = None
            return
        window = self.session.window
        if not self._scatter.visible[window]:
            across, up = self._scatter.places[window].tolist()
            self.view.camera = replace(self.view.camera, across=across, up=up)
            self.session.say("The cursor was out of sight. Press B again to start the box there.")
            return
        self._box = (self._scatter.cell(window),) * 2
        self._select_box(*self._box)

    def _select_box(self, corner: Cell, opposite: Cell) -> None:
        if self._scatter:
            inside = np.flatnonzero(self._scatter.inside(corner, opposite))
            cursor.select(
                self.session, Selection.of_windows("box", self.session.window_set, inside) if len(inside) else None
            )


def _strip_height(height: int) -> int:
    return 0 if height < 14 else 3 if height < 28 else 6
