"""The distance matrix, and the correlation matrices of several series."""

from functools import partial

import numpy as np

from djia_tui.render.figures.matrix import MOST_PANELS, correlation_figure, distance_figure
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
from djia_tui.render.terminal.map.panels import tiled
from djia_tui.render.terminal.matrix import DistancePicture, correlation_panel
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.words import settings_title
from djia_tui.reports.map import MapReport
from djia_tui.reports.report import Sheet
from djia_tui.reports.tree import TreeReport

TREE_ORDER, FILE_ORDER, CORRELATIONS = "tree order", "file order", "correlations"


class MatrixReport(MapReport):
    @property
    def page(self) -> str:
        """Which of the kind of point's `matrices` is up."""
        view = self.study.view
        return view.settings.kind.matrices[-1 if CORRELATIONS in view.switches else 0]

    @property
    def title(self) -> str:
        if self.page == "correlations":
            return "Correlations"
        return settings_title(self.study.view.settings, ("distance", "normalise"))

    @property
    def labels(self) -> np.ndarray:
        return TreeReport(self.study).labels

    @property
    def distances(self) -> DistanceScene:
        lazy, order, labels, count = self.lazy, None, None, None
        whole = lazy.window_set
        if TREE_ORDER in self.study.view.switches:
            lazy, count = lazy.of_tree, lazy.cluster_count(self.study.view.clusters)
            order, labels = lazy.tree.order, self.labels
        work = partial(distance_scene, lazy.window_set, lazy.distances, order, labels, whole)
        return lazy.need((distance_scene, count), work)

    @property
    def order(self) -> np.ndarray:
        """Of the series in `correlations`."""
        as_in_file = FILE_ORDER in self.study.view.switches
        return np.arange(len(self.lazy.window_set)) if as_in_file else self.lazy.tree.order

    @property
    def correlations(self) -> CorrelationScene:
        points, order = self.lazy.window_set, self.order
        key = series_scene, FILE_ORDER in self.study.view.switches
        return self.lazy.need(key, lambda _: series_scene(points, order))

    @property
    def typical(self) -> list[CorrelationScene]:
        """The cursor's matrix, then each cluster's."""
        of_tree, labels = self.lazy.of_tree, self.labels
        points = of_tree.window_set
        order = of_tree.need(series_order, lambda _: series_order(points.basket))
        typical = of_tree.need((typical_scenes, labels.max()), partial(typical_scenes, points, labels, order))
        return [self.study.cached(state_scene, self.lazy.window_set, self.study.cursor, order), *typical]

    def figure(self) -> FigureSpec:
        if self.page == "distances":
            return distance_figure(self.distances, f"Distance ({self.title.replace(' ·', ',')})")
        return correlation_figure(self.typical if self.page == "typical" else [self.correlations])

    def picture(self, sheet: Sheet) -> Canvas:
        if self.page == "distances":
            drawn = DistancePicture(self.distances, sheet.width - 2, sheet.height - 2, sheet.theme)
            return drawn.canvas.framed(sheet.theme, self.title, foot=drawn.legend)
        scenes = self.typical[:MOST_PANELS] if self.page == "typical" else [self.correlations]
        columns = min(len(scenes), 3)
        size = sheet.width // columns, sheet.height if columns == 1 else min(sheet.height, 20)
        return tiled([correlation_panel(scene, *size, sheet.theme) for scene in scenes], columns)


of_view = MatrixReport
