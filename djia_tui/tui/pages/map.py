"""The map, or a tree method's unrooted tree, over the price."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from djia_tui.embedding.coordinates import Coordinates
from djia_tui.errors import InputError
from djia_tui.measures import MEASURES
from djia_tui.methods import METHODS
from djia_tui.presets import QUESTIONS
from djia_tui.render.camera import Camera, filling_turn
from djia_tui.render.colouring import Colouring, colouring_of, pending_colouring
from djia_tui.render.scenes.map import Label, landmarks_of, map_scene
from djia_tui.render.terminal.map.frame import MapFrame, strip_marked, time_strip
from djia_tui.render.terminal.map.scatter import Cell, Scatter
from djia_tui.render.terminal.map.strip import price_line, windows_under, year_ruler
from djia_tui.render.terminal.parts.canvas import Canvas, Line, stacked
from djia_tui.render.terminal.parts.legend import measure_line
from djia_tui.render.theme import BOLD, REVERSE, Theme
from djia_tui.render.view_state import ViewState
from djia_tui.render.words import map_title
from djia_tui.tui import cursor
from djia_tui.tui.input.binding import KeyGroup, key, pair, ways
from djia_tui.tui.jobs import Job, Waiting, if_ready
from djia_tui.tui.pages.page import Page
from djia_tui.tui.stepping import preset_of
from djia_tui.windows.selection import Selection

TURN, PAN, ZOOM = 6.0, 0.2, 1.5
KEYS_COMING, SLOW_FRAMES = 0.09, 1.0
MOST_PEERS = 60
_PATH_WORDS = {
    True: "The whole path joins windows in time order. Press f to visit its biggest jumps.",
    False: "No path.",
    None: "The path is drawn where it is no tangle.",
}


@dataclass(frozen=True)
class Held:
    """The last map of series, and how it was shown."""

    names: tuple[str, ...]
    source: Coordinates
    shown: Coordinates
    turn: float


def turn_or_pan(view: ViewState, three_d: bool, across: int, down: int) -> None:
    camera = view.camera
    view.camera = camera.turned(-TURN * across, TURN * down) if three_d else camera.panned(PAN * across, -PAN * down)


class MapPage(Page):
    title = "Map"
    inspected = True
    reading = (
        "Each mark is one window of the series (with several series, it may be a whole series or a state of them all), "
        "and those that are alike lie close. The axes mean nothing. ◉ is the cursor, and 1 to 5 are its nearest by the "
        "true distance: where they lie far from it, the map misleads. ★ is unusual: far from all others. The faint "
        "path joins windows in time order, less its long steps back; p draws it all. With a tree method, distance runs "
        "along the branches, not across the gaps. By price level, any trending series draws a path, even a shuffled "
        "one; view 9 tests that."
    )
    _scatter: Scatter | None = None
    _layout = MapFrame(0, 0)
    _frame: tuple[Coordinates | None, float] = (None, 0.0)
    _box: tuple[Cell, Cell] | None = None
    _held: Held | None = None

    @property
    def caption(self) -> str:
        method = METHODS[self.view.settings.method]
        return f"{method.title}: {method.help}"

    @property
    def heading(self) -> str:
        return map_title(self.view.settings, self.view.camera.zoom)

    @property
    def heading_beside_settings(self) -> str:
        settings, points = self.view.settings, self.session.window_set
        question = preset_of(self.session, "question") if settings.applies("normalise") else None
        if question is None or self.view.camera.zoom > 1 or self._three_d or not points.grid.quantity.rise_is_good:
            return self.heading
        return QUESTIONS[question].question

    @property
    def prompt(self) -> str:
        return "Move the corner with h j k l (H J K L go faster), then press B." if self._box else ""

    def key_groups(self) -> list[KeyGroup]:
        return [
            ways("h j/down k/up l", "Move the cursor on the map", self._walk, "move"),
            ways("H J K L", "Turn a 3-D map, or pan a flat one", self._turn, "turn" if self._three_d else ""),
            ways("shift+left shift+down shift+up shift+right", "Pan", self._pan),
            pair("+/= -", "Zoom/unzoom at the cursor", self._zoom),
            key("0", "Reset the zoom and the turn", lambda: setattr(self.view, "camera", Camera())),
            key("p", "Show or hide the path through time, and its jumps", self._toggle_path),
            key("B", "Start or end a box selection", self._toggle_box),
        ]

    def draw(self, width: int, height: int, theme: Theme) -> Canvas:
        session, lazy = self.session, self.session.lazy
        self._scatter, self._layout = None, MapFrame(width, height)
        colouring, own = self._colouring(), METHODS[lazy.settings.method].measure
        coordinates, turn = self._steadied(lazy.coordinates)
        aside: Line = [(f"{MEASURES[own].title} …", theme.muted)]
        landmarks: tuple[Label, ...] = ()
        try:
            aside = measure_line(own, lazy.measure(own), theme)
            with suppress(InputError):  # the map is worth having without them
                landmarks = landmarks_of(lazy)  # last, so that it does not hold up the first picture
            colouring = colouring_of(lazy, self.view.colour, self.view.clusters)
        except Waiting:
            if self.mode.whole_frames and self.last:
                raise
        jumps = (self.view.path and if_ready(lambda: lazy.jumps)) or ()
        scene = session.cached(
            map_scene, session.window_set, coordinates, colouring, self.view.selection, self.view.path, landmarks, jumps
        )
        scatter = self._scatter = session.cached(Scatter, scene, *self._layout.size, theme, self.view.camera, turn)
        # The badges would hide marks of the first picture, before the user has asked about any.
        nearest = session.nearest.tolist() if self.view.has_moved else []
        canvas = scatter.marked(session.window, nearest, session.marked, self._peers())
        if self._box and not (np.array(self._box) < self._layout.size).all():
            self._box = None
        if self._box:
            (left, top), (right, bottom) = np.sort(self._box, 0).tolist()
            edge = theme.accent | REVERSE
            canvas.styles[top : bottom + 1, [left, right]] = canvas.styles[[top, bottom], left:right] = edge
        return self._layout.around(canvas, self._strip(colouring, theme), scatter, self.view, aside)

    def meanwhile(self, job: Job, width: int, height: int, theme: Theme) -> Canvas:
        """The optimiser's latest frame; or the last picture; or, the first time, the price."""
        session, window_set = self.session, self.session.known_window_set
        if window_set is None or (self.mode.whole_frames and self.last):
            return super().meanwhile(job, width, height, theme)
        # A frame takes longer to draw than a key does, so frames slow down while keys are coming.
        due = job.framed - self._frame[1] > SLOW_FRAMES or time.monotonic() - session.touched > KEYS_COMING
        if due and job.frame is not None and job.framed != self._frame[1]:
            self._frame = Coordinates(job.frame), job.framed
        (coordinates, framed), colouring = self._frame, self._colouring()
        if coordinates and framed >= job.began and len(coordinates.points) == len(window_set) and session.animation:
            scene = session.cached(map_scene, window_set, coordinates, colouring, self.view.selection, False)
            scatter = session.cached(Scatter, scene, *self._layout.size, theme, self.view.camera)
            return self._layout.around(
                scatter.marked(session.window), self._strip(colouring, theme), scatter, self.view, ()
            )
        if self.last:
            return self.faded(width, height, theme).paste(
                self._strip(colouring, theme), 1, height - 1 - self._layout.strip
            )
        price = price_line(window_set, colouring, 0, width - 2, height - 3, theme)
        years = year_ruler(window_set.grid.dates, width - 2, theme)
        return stacked(price, years).framed(theme, foot=[("the series, until the map is ready", BOLD)])

    def click(self, x: int, y: int) -> None:
        if not (scatter := self._scatter):
            return
        window_set = self.session.window_set
        if y < self._layout.top + scatter.canvas.height:
            cursor.move_to(self.session, scatter.nearest(x - 1, y - self._layout.top))
        elif not window_set.shared_rows:
            first = self.session.window - self.session.window % window_set.per_series
            cursor.move_to(self.session, first + int(windows_under(window_set, x - 1, scatter.canvas.width)))
        else:
            timeline = self.timeline()
            row = (x - 1) * len(timeline.axis) // scatter.canvas.width
            timeline.put_on(timeline.axis[np.clip(row, 0, len(timeline.axis) - 1)])

    def drag(self, start: Cell, end: Cell) -> None:
        top = self._layout.top
        if self._scatter and start[1] < top + self._scatter.canvas.height:
            self._select_box((start[0] - 1, start[1] - top), (end[0] - 1, end[1] - top))
        else:
            self.click(*end)

    def clear(self) -> None:
        self._box = None
        super().clear()

    @property
    def _three_d(self) -> bool:
        return self.view.settings.parameters.get("dims") == 3

    def _colouring(self) -> Colouring:
        session = self.session
        try:
            return colouring_of(session.lazy, self.view.colour, self.view.clusters)
        except Waiting:
            return session.cached(pending_colouring, session.window_set, session.colour)

    def _steadied(self, coordinates: Coordinates) -> tuple[Coordinates, float | None]:
        """Aligns a map of series with the previous one, so that it holds still while the trailing window moves."""
        window_set, held = self.session.window_set, self._held
        if not window_set.shared_rows:
            return coordinates, None
        if held is None or held.names != window_set.names:
            shown = self.view.faced(coordinates)
            held = Held(window_set.names, coordinates, shown, filling_turn(shown.nodes, *self._layout.size))
        elif held.source is not coordinates:
            self.view.facing = tuple(coordinates.turn_towards(held.shown.points).ravel().tolist())
            held = replace(held, source=coordinates, shown=self.view.faced(coordinates))
        self._held = held
        return held.shown, held.turn

    def _peers(self) -> range:
        peers = self.session.window_set.peers(self.session.window)
        return peers if len(peers) <= MOST_PEERS else range(0)

    def _strip(self, colouring: Colouring, theme: Theme) -> Canvas:
        session, window_set, layout = self.session, self.session.window_set, self._layout
        member, size = session.window // window_set.per_series, (layout.size[0], layout.strip)
        strip = session.cached(time_strip, window_set, colouring, session.selected, member, size, theme)
        return strip_marked(strip, window_set, session.window, session.marked, theme)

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
        """Cycles from the default path to the whole path, to none, and back."""
        self.view.path = {None: True, True: False, False: None}[self.view.path]
        points = self.session.window_set
        pathless = f"{points.kind.title.capitalize()} do not follow one another, so they have no path."
        self.session.say(pathless if points.shared_rows else _PATH_WORDS[self.view.path])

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
