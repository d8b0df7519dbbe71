"""The distance matrix, and the correlation matrices of several series."""

import numpy as np

from djia_tui.analysis.lazy_result import LazyResult
from djia_tui.render.colouring import CLUSTER_LETTERS
from djia_tui.render.figures.matrix import correlation_figure, distance_figure
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.scenes.matrix import (
    CorrelationScene,
    DistanceScene,
    distance_scene,
    series_order,
    series_scene,
    state_scene,
    typical_scenes,
)
from djia_tui.render.terminal.canvas import Canvas
from djia_tui.render.terminal.matrix import CorrelationPicture, DistancePicture, correlation_panel
from djia_tui.render.terminal.panels import arrangement, boxes
from djia_tui.render.theme import BOLD, Theme
from djia_tui.render.words import settings_title
from djia_tui.tui import cursor
from djia_tui.tui.input.binding import KeyGroup, key, pair
from djia_tui.tui.pages.page import Page
from djia_tui.tui.pages.tree import cut_keys
from djia_tui.windows.objects import Objects

TREE_ORDER, FILE_ORDER, CORRELATIONS = "tree order", "file order", "correlations"


class MatrixPage(Page):
    title = "Matrix"
    inspected = True
    reading = (
        "The true distance between every two points, with nothing lost to a map. Strong cells are near pairs. In time "
        "order, a block on the diagonal is a spell that stayed alike, and a patch off it is a return to an earlier "
        "state. In tree order, blocks are the tree's clusters, which use hindsight. Where points are series, cells "
        "are correlations, and green ones are negative. For states, enter shows the cursor's correlations beside each "
        "cluster's mean matrix and longest episodes."
    )
    _picture: DistancePicture | CorrelationPicture | None = None

    @property
    def caption(self) -> str:
        if self.session.trailing or self._of_states:
            return "Strong cells are series that move together. A block on the diagonal is a group."
        return "Strong cells are near pairs. A block on the diagonal stayed alike."

    @property
    def heading(self) -> str:
        return (
            "Correlations" if self.session.trailing else settings_title(self.view.settings, ("distance", "normalise"))
        )

    def key_groups(self) -> list[KeyGroup]:
        flip = self.session.flip
        if self.session.trailing:
            return [
                pair("j/down k/up", "Next/previous series", self._step_series, "series"),
                key("t", "Switch between tree order and the file's", lambda: flip(FILE_ORDER), "order"),
            ]
        order = key("t", "Switch between time order and tree order", lambda: flip(TREE_ORDER), "order")
        hint = "distances" if self._of_states else "correlations"
        correlations = key("enter", "Switch between distances and correlations", lambda: flip(CORRELATIONS), hint)
        states, clustered = self.view.settings.objects == Objects.STATES, TREE_ORDER in self.view.switches
        return (
            [order] * (not self._of_states)
            + [correlations] * states
            + [cut_keys(self.session)] * (clustered or self._of_states)
        )

    def draw(self, width: int, height: int, theme: Theme) -> Canvas:
        self._picture = None
        if self._of_states:
            return self._draw_states(width, height, theme)
        return (self._draw_series if self.session.trailing else self._draw_distances)(width - 2, height - 2, theme)

    def figure(self) -> FigureSpec:
        if self.session.trailing or self._of_states:
            return correlation_figure(self._states if self._of_states else [self._series])
        return distance_figure(self._distances, f"Distance ({self.heading.replace(' ·', ',')})")

    def click(self, x: int, y: int) -> None:
        if isinstance(self._picture, CorrelationPicture):
            cursor.move_to(self.session, int(self._series_order[self._picture.place_at(x - 1, y - 1)]))
        elif self._picture:
            shown, whole = self._distances.window_set, self.session.window_set
            point = self._picture.point_at(x - 1)
            cursor.move_to(self.session, int(whole.windows_at(shown.dates[point], shown.members[point])))

    @property
    def _of_states(self) -> bool:
        return self.view.settings.objects == Objects.STATES and CORRELATIONS in self.view.switches

    @property
    def _distances(self) -> DistanceScene:
        lazy, order, labels, count = self.session.lazy, None, None, None
        whole = lazy.window_set
        if TREE_ORDER in self.view.switches:
            lazy, count = lazy.of_tree, lazy.cluster_count(self.view.clusters)
            order, labels = lazy.tree.order, self._labels(lazy)
        points, distances = lazy.window_set, lazy.distances
        return lazy.need(
            (distance_scene, count), lambda callback: distance_scene(points, distances, order, labels, whole, callback)
        )

    @property
    def _series_order(self) -> np.ndarray:
        lazy = self.session.lazy
        return np.arange(len(lazy.window_set)) if FILE_ORDER in self.view.switches else lazy.tree.order

    @property
    def _series(self) -> CorrelationScene:
        points, order = self.session.window_set, self._series_order
        return self.session.lazy.need(
            (series_scene, FILE_ORDER in self.view.switches), lambda _: series_scene(points, order)
        )

    @property
    def _states(self) -> list[CorrelationScene]:
        """The cursor's matrix, then each cluster's."""
        session, lazy = self.session, self.session.lazy.of_tree
        points, labels = lazy.window_set, self._labels(lazy)
        order = lazy.need(series_order, lambda _: series_order(points.basket))
        typical = lazy.need(
            (typical_scenes, labels.max()), lambda callback: typical_scenes(points, labels, order, callback)
        )
        return [session.cached(state_scene, session.window_set, session.window, order), *typical]

    def _labels(self, of_tree: LazyResult) -> np.ndarray:
        return self.session.cached(of_tree.tree.cut, of_tree.cluster_count(self.view.clusters))

    def _draw_distances(self, width: int, height: int, theme: Theme) -> Canvas:
        session, scene, selection = self.session, self._distances, self.view.selection
        shown, whole, nearest = scene.window_set, session.window_set, session.nearest
        selected = session.cached(selection.mask, shown) if selection else None
        self._picture = picture = session.cached(DistancePicture, scene, width, height, theme, selected)
        nearest = shown.windows_at(whole.dates[nearest], whole.members[nearest])
        drawn = picture.marked(self.view.window_in(shown), nearest, self.view.mark_in(shown))
        order = "time order" if scene.clusters is None else "tree order, with hindsight"
        return drawn.framed(theme, self.heading, [(order, theme.muted)], picture.legend)

    def _draw_series(self, width: int, height: int, theme: Theme) -> Canvas:
        session, scene, order = self.session, self._series, self._series_order
        selected = session.selected if session.selected is None else session.cached(np.take, session.selected, order)
        self._picture = picture = session.cached(CorrelationPicture, scene, width, height, theme, selected)
        places = np.argsort(order)
        how = FILE_ORDER if FILE_ORDER in self.view.switches else TREE_ORDER
        foot = [*picture.legend, (f"  {scene.title} · {how}", theme.muted)]
        aside = [("mean r ", theme.muted), (f"{scene.mean:.2f}", BOLD)]
        mark = None if session.marked is None else places[session.marked]
        return picture.marked(places[session.window], places[session.nearest], mark).framed(
            theme, self.heading, aside, foot
        )

    def _draw_states(self, width: int, height: int, theme: Theme) -> Canvas:
        """The cursor's matrix stays first, and the page of clusters shown is the one that holds the cursor's."""
        (state, *typical), of_tree = self._states, self.session.lazy.of_tree
        own = int(self._labels(of_tree)[self.view.window_in(of_tree.window_set)])
        places = boxes(*arrangement(min(1 + len(typical), 6), width, height - 1), width, height - 1)
        each = max(1, len(places) - 1)
        shown = [state, *typical[own // each * each :][:each]]
        canvas = Canvas(width, height)
        for scene, (x, y, wide, tall) in zip(shown, places, strict=False):
            style = theme.accent if scene in (state, typical[own]) else None
            canvas.paste(self.session.cached(correlation_panel, scene, wide, tall, theme, style), x, y)
        some = f" {len(shown) - 1} of {len(typical)} are shown." * (len(shown) <= len(typical))
        canvas.line(
            1,
            height - 1,
            [
                (f"The cursor is in cluster {CLUSTER_LETTERS[own]}.", theme.accent),
                (f" Clusters use hindsight.{some}", theme.muted),
            ],
        )
        return canvas

    def _step_series(self, direction: int) -> None:
        order = self._series_order
        place = int(np.argmax(order == self.session.window)) + direction
        cursor.move_to(self.session, int(order[min(max(place, 0), len(order) - 1)]))
