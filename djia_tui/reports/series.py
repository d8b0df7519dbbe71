"""The values and their moves, or how the moves are distributed."""

import numpy as np

from djia_tui.analysis.regimes.of_points import row_labels
from djia_tui.render.colouring import colour_name, colouring_of
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.figures.prices import distribution_figure, price_figure
from djia_tui.render.scenes.prices import PriceScene, price_scene
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.terminal.prices import distribution_for, distribution_picture, price_picture
from djia_tui.reports.map import MapReport
from djia_tui.reports.report import Sheet
from djia_tui.runtime.progress import ProgressCallback

HISTOGRAMS, LINEAR = "histograms", "linear"


class SeriesReport(MapReport):
    @property
    def member(self) -> int:
        """The cursor's series."""
        return self.study.cursor // self.lazy.window_set.per_series

    @property
    def prices(self) -> PriceScene:
        lazy, view, member, points = self.lazy, self.study.view, self.member, self.lazy.window_set
        colouring, name = colouring_of(lazy, view.colour, view.clusters), colour_name(points, view.colour)
        log, states = LINEAR not in view.switches, view.regime_count

        def work(callback: ProgressCallback) -> PriceScene:
            # A window's regime is that of its last row, which would be hindsight on the rows before.
            classes = None
            if name == "regime":
                labels = row_labels(points, member, states, callback)
                classes = np.where(labels < 0, np.nan, labels)
            return price_scene(points, None if name == "period" else colouring, log, member, classes, callback)

        return lazy.need((price_scene, name, view.clusters, states, log, member), work)

    def figure(self) -> FigureSpec:
        if HISTOGRAMS in self.study.view.switches:
            return distribution_figure(self.lazy.window_set, self.member)
        return price_figure(self.prices)

    def picture(self, sheet: Sheet) -> Canvas:
        size = sheet.width, sheet.height
        if HISTOGRAMS in self.study.view.switches:
            scene = distribution_for(self.lazy.window_set, *size, self.member)
            return distribution_picture(scene, *size, sheet.theme).canvas
        return price_picture(self.prices, *size, sheet.theme).canvas


of_view = SeriesReport
