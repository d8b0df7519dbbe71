"""The periods and the evidence for them. Their table is in every export."""

from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.figures.periods import periods_figure
from djia_tui.render.scenes.periods import PeriodsScene, periods_scene
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.terminal.periods import periods_picture
from djia_tui.reports.map import MapReport
from djia_tui.reports.report import Sheet


class PeriodsReport(MapReport):
    @property
    def scene(self) -> PeriodsScene:
        points = self.lazy.window_set
        return self.lazy.need(periods_scene, lambda _: periods_scene(points))

    def figure(self) -> FigureSpec:
        return periods_figure(self.scene)

    def picture(self, sheet: Sheet) -> Canvas:
        return periods_picture(self.scene, sheet.width, sheet.height, sheet.theme)[0]


of_view = PeriodsReport
