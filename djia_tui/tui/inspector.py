"""The inspector: the boxes about the cursor, the mark, the selection and the picture, as many as fit."""

from collections.abc import Callable

from djia_tui.analysis.groups import ThenAndNow, then_and_now
from djia_tui.analysis.stretches import Cluster, likest_periods
from djia_tui.analysis.two_points import PointPair, compare_points, sampled_distances
from djia_tui.formatting import measure
from djia_tui.methods import METHODS, TREES
from djia_tui.render.terminal import inspector as boxes
from djia_tui.render.terminal.parts.canvas import Canvas, Line
from djia_tui.render.theme import Theme
from djia_tui.tui.jobs import if_ready
from djia_tui.tui.pages.page import Page
from djia_tui.tui.session import Session
lazy from djia_tui.render.scenes.matrix import series_order
lazy from djia_tui.render.terminal.matrix import small_heat_map

ROWS_FOR_CURSOR, ROWS_FOR_ASKED = 16, 11
"""For the point with its nearest, and for each box that the user asked for. Short of room, those come first."""
Part = Callable[[], Canvas | None]


def notes_of(session: Session) -> tuple[str, ...]:
    """The notes on the analysis, or only those on its points while the result is pending."""
    lazy = session.lazy

    def of_result() -> tuple[str, ...]:
        result = lazy.result
        return lazy.need("notes", lambda _: result.notes)

    return if_ready(of_result) or if_ready(lambda: session.window_set.notes) or ()


def cursor_line(session: Session, theme: Theme) -> Line:
    """The one-line substitute for the inspector on a small screen."""
    if change := if_ready(lambda: _marked_change(session)):
        return boxes.then_and_now_line(change, theme)
    if pair := if_ready(lambda: _marked_pair(session)):
        return boxes.pair_line(session.window_set, pair, theme)
    return boxes.window_line(session.window_set, session.window, theme)


def _marked_change(session: Session) -> ThenAndNow | None:
    """How the basket's correlations differ between the marked date and the cursor's."""
    if (mark := session.view.mark) is None or (marked := session.marked) is None:
        return None
    points = session.window_set
    then, now = points.returns_at(mark.time, marked), points.returns_at(None, session.window)
    if then is None or now is None or then == now:
        return None
    return session.lazy.need((then_and_now, then, now), lambda _: then_and_now(points.basket, then, now))


def _marked_pair(session: Session) -> PointPair | None:
    if (marked := session.marked) is None or (marked == session.window and _marked_change(session)):
        return None
    distances = session.lazy.distances
    sample = session.lazy.need(sampled_distances, lambda _: sampled_distances(distances))
    return session.cached(compare_points, distances, sample, marked, session.window)


class Inspector:
    """Stacks boxes by priority. Each box's method returns it, returns None, or raises Waiting."""

    def __init__(self, session: Session, page: Page, on_map: bool, width: int, theme: Theme) -> None:
        self._session, self._view, self._lazy, self._page = session, session.view, session.lazy, page
        self._on_map, self._width, self._theme = on_map, width, theme
        self.has_shown_notes = False

    def draw(self, height: int) -> Canvas:
        notes = self._words("Notes", " ".join(notes_of(self._session)), self._theme.warning)
        asked_for: list[Part] = [self._then_and_now, self._pair, self._selection, self._jumps]
        near: list[Part] = [self._nearest, self._farthest]
        asked = sum(map(bool, (self._view.mark, self._view.selection, self._view.path)))
        tight = asked and height < ROWS_FOR_CURSOR + asked * ROWS_FOR_ASKED
        parts = [*asked_for, *near, self._point] if tight else [self._point, *asked_for, *near]
        canvas, y = Canvas(self._width, height), 0
        for part in (*parts, notes, self._unusual):
            if (drawn := if_ready(part)) and y + drawn.height <= height:
                canvas.paste(drawn, 0, y)
                y += drawn.height
                self.has_shown_notes |= part is notes
        return canvas

    def quality(self) -> Canvas | None:
        """The measures of a map or tree. Each has its row before it is known, so that the boxes below hold still."""
        if not (self._on_map or self._page.of_tree):
            return None
        of_tree, settings = self._page.of_tree, self._view.settings
        method = (settings.as_tree if of_tree else settings).method

        def shown(name: str) -> tuple[str, str]:
            words = if_ready(lambda: measure((self._lazy.of_tree if of_tree else self._lazy).measure(name)))
            return name, words or "…"

        names = [METHODS[method].measure, *([] if method in TREES else ["trustworthiness"])]
        return self._box(boxes.quality_box, tuple(map(shown, names)), self._session.known_chance)

    def _box(self, draw: Callable[..., Canvas], *arguments: object) -> Canvas:
        return self._session.cached(draw, *arguments, self._width, self._theme)

    def _words(self, title: str, text: str, style: int) -> Part:
        return lambda: self._box(boxes.words_box, title, text, style) if text else None

    def _point(self) -> Canvas:
        window_set, index = self._lazy.window_set, self._session.window
        self._lazy.need("facts", lambda _: window_set.facts(0))  # slow once: it computes every point's facts
        heat = None
        if (matrix := self._session.cached(window_set.own_matrix, index)) is not None:
            order = self._lazy.need(series_order, lambda _: series_order(window_set.basket))
            heat = self._session.cached(small_heat_map, matrix, order, self._width - 4, self._theme)
        return self._box(boxes.point_box, window_set, index, heat)

    def _pair(self) -> Canvas | None:
        pair = _marked_pair(self._session)
        return self._box(boxes.pair_box, self._lazy.window_set, pair) if pair else None

    def _selection(self) -> Canvas | None:
        session, chosen, mask = self._session, self._view.selection, self._session.selected
        if chosen is None or mask is None:
            return None
        window_set, distances = self._lazy.window_set, self._lazy.distances
        if not mask.any():
            return self._words(f"Selected: {chosen.label}", "It lies outside this span.", self._theme.muted)()
        if window_set.kind.groups == "members":
            return self._box(boxes.chosen_series_box, window_set, chosen, mask)
        group = session.worked_out(Cluster.of, window_set, mask)
        likest = session.worked_out(likest_periods, window_set, distances, mask)
        return self._box(boxes.selection_box, window_set, chosen, group, likest)

    def _nearest(self) -> Canvas:
        session = self._session
        points, origin = self._lazy.window_set, None if session.has_selected else session.window
        title = "Nearest, the market aside" if points.market_words else "Nearest, by true distance"
        title = "Most like the selection" if session.has_selected else title
        numbered = self._view.has_moved or self._view.tab != "map"  # as the picture is
        return self._box(boxes.nearest_box, points, title, session.likest, origin, numbered)

    def _farthest(self) -> Canvas | None:
        if not self._view.settings.kind.farthest or not len((farthest := self._session.farthest).windows):
            return None
        return self._box(boxes.nearest_box, self._lazy.window_set, "Farthest", farthest, self._session.window, False)

    def _then_and_now(self) -> Canvas | None:
        change = _marked_change(self._session)
        return self._box(boxes.then_and_now_box, change) if change else None

    def _jumps(self) -> Canvas | None:
        jumps = self._lazy.jumps if self._view.path else ()
        return self._box(boxes.jumps_box, self._lazy.window_set, jumps) if jumps else None

    def _unusual(self) -> Canvas | None:
        """Names the map's stars. Where they are an artefact of the distance, only `U` lists them, with the reason."""
        if not self._on_map:
            return None
        self._lazy.result  # noqa: B018 (the picture comes first)
        if (unusual := self._lazy.unusual).caveat or not unusual.top:
            return None
        return self._box(boxes.unusual_box, self._lazy.window_set, unusual, if_ready(lambda: self._lazy.unusual_chance))
