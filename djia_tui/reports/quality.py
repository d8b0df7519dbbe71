"""Every method's measures, and the current one's diagnostics."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from djia_tui.analysis.comparison import combinations
from djia_tui.analysis.diagnostics import shepard, stress_by_dimension
from djia_tui.embedding.embedding import Embedding
from djia_tui.errors import Fault, InputError
from djia_tui.measures import MEASURES
from djia_tui.methods import METHODS
from djia_tui.render.figures.diagnostics import diagnostics_figure
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.scenes.diagnostics import Plot, loss_plot, shepard_plot, stress_plot
from djia_tui.render.terminal.diagnostics import plot_panel
from djia_tui.render.terminal.parts.canvas import Canvas, beside, shares
from djia_tui.reports.comparisons import Entry, run_of
from djia_tui.reports.map import MapReport
from djia_tui.reports.report import Sheet
from djia_tui.settings import Settings
from djia_tui.storage.files import table_text

DIAGNOSTICS = "diagnostics"


class QualityReport(MapReport):
    @property
    def grid(self) -> list[Settings]:
        return combinations(self.lazy.settings, method=METHODS)

    def quality(self, settings: Settings) -> dict[str, float | None]:
        """Where the trees need a sample, all methods get it, so that they compare."""
        if self.lazy.of_tree.thinned:
            return replace(self.lazy, settings=settings, thinned=True).quality
        return run_of(self.study, Entry("", settings)).quality

    @property
    def plots(self) -> list[Callable[[], Plot]]:
        return [self._shepard, self._stress, self._loss]

    @property
    def names(self) -> tuple[str, ...]:
        return self.file_names if DIAGNOSTICS in self.study.view.switches else (*self.file_names, "methods.csv")

    def figure(self) -> FigureSpec:
        return diagnostics_figure(plots) if (plots := self._drawable) else super().figure()

    def picture(self, sheet: Sheet) -> Canvas | None:
        if not (plots := self._drawable):
            return None
        widths = zip(plots, shares(sheet.width, len(plots)), strict=True)
        return beside(*(plot_panel(plot, width, min(sheet.height, 20), sheet.theme) for plot, width in widths))

    def tables(self) -> dict[str, str]:
        rows = []
        for settings in () if DIAGNOSTICS in self.study.view.switches else self.grid:
            with suppress(InputError, Fault):
                found = self.quality(settings)
                rows.append({"method": settings.method} | {name: found.get(name) for name in MEASURES})
        return {"methods.csv": table_text(rows)} if rows else {}

    @property
    def _drawable(self) -> list[Plot]:
        plots = []
        for plot in self.plots:
            with suppress(InputError):
                plots.append(plot())
        return [plot for plot in plots if len(plot.x)]

    def _shepard(self) -> Plot:
        result = self.lazy.result
        return self.lazy.need(shepard, lambda _: shepard_plot(shepard(result), result.settings.method))

    def _stress(self) -> Plot:
        distances, settings = self.lazy.distances, self.lazy.settings
        work = partial(stress_by_dimension, distances, settings.method)
        return self.study.cached(stress_plot, self.study.needs((stress_plot, settings), work, lasting=True))

    def _loss(self) -> Plot:
        picture, method = self.lazy.result.embedding, self.lazy.settings.method
        return self.study.cached(loss_plot, picture.losses if isinstance(picture, Embedding) else (), method)


of_view = QualityReport
