"""The distance matrix, and the correlation matrices of several series."""

import numpy as np

from djia_tui.render.colouring import CLUSTER_LETTERS
from djia_tui.render.terminal.map.panels import arrangement, boxes
from djia_tui.render.terminal.matrix import CorrelationPicture, DistancePicture, correlation_panel
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.theme import BOLD, Theme
from djia_tui.reports.matrix import CORRELATIONS, FILE_ORDER, TREE_ORDER, MatrixReport
from djia_tui.tui import cursor
from djia_tui.tui.input.binding import KeyGroup, key, pair
from djia_tui.tui.pages.page import Page
from djia_tui.tui.pages.tree import cut_keys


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
    def _report(self) -> MatrixReport:
        return MatrixReport(self.session.study)

    @property
    def caption(self) -> str:
        if self._report.page == "distances":
            return "Strong cells are near pairs. A block on the diagonal stayed alike."
        return "Strong cells are series that move together. A block on the diagonal is a group."

    @property
    def heading(self) -> str:
        return self._report.title

    def key_groups(self) -> list[KeyGroup]:
        flip, page = self.session.flip, self._report.page
        if page == "correlations":
            return [
                pair("j/down k/up", "Next/previous series", self._step_series, "series"),
                key("t", "Switch between tree order and the file's", lambda: flip(FILE_ORDER), "order"),
            ]
        groups = []
        if page == "distances":
            groups.append(key("t", "Switch between time order and tree order", lambda: flip(TREE_ORDER), "order"))
        if len(self.view.settings.kind.matrices) > 1:
            other = "correlations" if page == "distances" else "distances"
            groups.append(key("enter", "Switch between distances and correlations", lambda: flip(CORRELATIONS), other))
        if page == "typical" or TREE_ORDER in self.view.switches:
            groups.append(cut_keys(self.session))
        return groups

    def draw(self, width: int, height: int, theme: Theme) -> Canvas:
        self._picture = None
        if (page := self._report.page) == "typical":
            return self._draw_states(width, height, theme)
        return (self._draw_series if page == "correlations" else self._draw_distances)(width - 2, height - 2, theme)

    def click(self, x: int, y: int) -> None:
        if isinstance(self._picture, CorrelationPicture):
            cursor.move_to(self.session, int(self._report.order[self._picture.place_at(x - 1, y - 1)]))
        elif self._picture:
            shown, whole = self._report.distances.window_set, self.session.window_set
            point = self._picture.point_at(x - 1)
            cursor.move_to(self.session, int(whole.windows_at(shown.dates[point], shown.members[point])))

    def _draw_distances(self, width: int, height: int, theme: Theme) -> Canvas:
        session, scene, selection = self.session, self._report.distances, self.view.selection
        shown, whole, nearest = scene.window_set, session.window_set, session.nearest
        selected = session.cached(selection.mask, shown) if selection else None
        self._picture = picture = session.cached(DistancePicture, scene, width, height, theme, selected)
        nearest = shown.windows_at(whole.dates[nearest], whole.members[nearest])
        drawn = picture.marked(self.view.window_in(shown), nearest, self.view.mark_in(shown))
        order = "time order" if scene.clusters is None else "tree order, with hindsight"
        return drawn.framed(theme, self.heading, [(order, theme.muted)], picture.legend)

    def _draw_series(self, width: int, height: int, theme: Theme) -> Canvas:
        session, scene, order = self.session, self._report.correlations, self._report.order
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
        """Draws the cursor's matrix, then the page of cluster matrices that includes the cursor's cluster."""
        (state, *typical), of_tree = self._report.typical, self.session.lazy.of_tree
        own = int(self._report.labels[self.view.window_in(of_tree.window_set)])
        places = boxes(*arrangement(min(1 + len(typical), 6), width, height - 1), width, height - 1)
        each = max(1, len(places) - 1)
        shown = [state, *typical[own // each * each :][:each]]
        canvas = Canvas(width, height)
        for scene, (x, y, wide, tall) in zip(shown, places, strict=False):
            style = theme.accent if scene in (state, typical[own]) else None
            canvas.paste(self.session.cached(correlation_panel, scene, wide, tall, theme, style), x, y)
        some = f" {len(shown) - 1} of {len(typical)} are shown." if len(shown) <= len(typical) else ""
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
        order = self._report.order
        place = int(np.argmax(order == self.session.window)) + direction
        cursor.move_to(self.session, int(order[min(max(place, 0), len(order) - 1)]))
