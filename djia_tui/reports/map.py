"""The map, or a tree method's unrooted tree. The other views of one analysis build on its report."""

from dataclasses import dataclass

from djia_tui.analysis.lazy_result import LazyResult
from djia_tui.render.caption import analysis_sentences
from djia_tui.render.figures.map import map_figure
from djia_tui.render.figures.output import FigureSpec
from djia_tui.reports.report import Report
from djia_tui.reports.study import Study


@dataclass(frozen=True)
class MapReport(Report):
    study: Study

    @property
    def lazy(self) -> LazyResult:
        """What its picture is of."""
        return self.study.lazy

    def figure(self) -> FigureSpec:
        return map_figure(self.study.lazy, self.study.view)

    def sentences(self) -> list[str]:
        agreement = self.study.lazy.agreement(self.study.view.clusters)
        return [*analysis_sentences(self.lazy.window_set, self.lazy.settings), agreement.sentence if agreement else ""]


of_view = MapReport
