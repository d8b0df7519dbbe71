"""Every method's measures, and the current one's diagnostics."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from djia_tui.errors import Fault, InputError, Problem
from djia_tui.measures import MEASURES
from djia_tui.methods import METHODS
from djia_tui.render.scenes.dendrogram import sample_words
from djia_tui.render.scenes.diagnostics import Plot
from djia_tui.render.terminal.diagnostics import plot_panel, remark
from djia_tui.render.terminal.parts.canvas import Canvas, beside, shares, stacked
from djia_tui.render.terminal.parts.tables import COMPARED, Measures, comparison_page, text
from djia_tui.render.theme import Theme
from djia_tui.render.words import settings_title
from djia_tui.reports.comparisons import labelled
from djia_tui.reports.quality import DIAGNOSTICS, QualityReport
from djia_tui.tui.input.binding import KeyGroup, key, pair
from djia_tui.tui.jobs import Waiting
from djia_tui.tui.pages.page import Page
from djia_tui.tui.pages.runs import figures_in, jobs_of
from djia_tui.tui.stepping import step_setting
from djia_tui.tui.waiting import unfinished

LEAST_CHART_HEIGHT, WIDTH_FOR_ALL = 11, 100
Outcome = tuple[Measures | str, Problem | None]
"""A method's measures or a word on why there are none, and what stopped it."""


class QualityPage(Page):
    title = "Quality"
    in_time = False
    reading = (
        "Every method on the current distances; ★ marks the best of a column, and an arrow says which way is better.\n"
        + "".join(f"  {measure.title}: {measure.help}\n" for measure in MEASURES.values())
        + "In the Shepard diagram, a faithful picture keeps pairs on one rising line. Stress by dimension shows how "
        "much a flat map loses. A loss curve that has levelled off means that the optimiser has settled."
    )

    @property
    def caption(self) -> str:
        return "★ is the best of a column, and ↑ ↓ say which way is better. ? explains each."

    def key_groups(self) -> list[KeyGroup]:
        return [
            pair("j/down k/up", "Next/previous method", partial(step_setting, self.session, "method"), "method"),
            key(
                "t", "Switch between the table and large diagnostics", lambda: self.session.flip(DIAGNOSTICS), "charts"
            ),
        ]

    def draw(self, width: int, height: int, theme: Theme) -> Canvas:
        self.session.window_set  # noqa: B018 (bad settings get one message, not one for each method)
        if DIAGNOSTICS in self.view.switches:
            return self._diagnostics(width, height, theme)
        table = self._table(width, height, theme)
        if height - table.height >= LEAST_CHART_HEIGHT:
            return stacked(table, self._diagnostics(width, height - table.height, theme))
        for plot in self._report.plots:  # so that `t` and an export find them ready
            with suppress(Waiting, InputError):
                plot()
        more = "Press t for the Shepard diagram and the other charts."
        return stacked(table, remark(more, width, height - table.height, theme.muted))

    @property
    def _report(self) -> QualityReport:
        return QualityReport(self.session.study)

    def _outcomes(self) -> list[Outcome]:
        """In the order of `METHODS`. Where the trees need a sample, all methods get it, so that they compare."""
        session, grid = self.session, self._report.grid
        if not session.lazy.of_tree.thinned:
            return [(figures_in(job), job.error if job else None) for job in jobs_of(session, labelled(grid))]
        found: dict[str, Outcome] = {}
        for settings in sorted(grid, key=lambda each: METHODS[each.method].own_process):
            try:
                found[settings.method] = self._report.quality(settings), None
            except Waiting as waiting:
                found[settings.method] = f"{waiting.job.progress.done or 0:.0%}", None
                break
            except (InputError, Fault) as error:
                found[settings.method] = "failed", error
        return [found.get(method, ("waiting", None)) for method in METHODS]

    def _table(self, width: int, height: int, theme: Theme) -> Canvas:
        settings, lazy, outcomes = self.view.settings, self.session.lazy, self._outcomes()
        rows = [
            (method.title, "fault" if isinstance(error, Fault) else found)
            for method, (found, error) in zip(METHODS.values(), outcomes, strict=True)
        ]
        names = [name for name in (MEASURES if width >= WIDTH_FOR_ALL else COMPARED) if name not in settings.kind.lacks]
        fault = next((error for _, error in outcomes if isinstance(error, Fault)), None)
        report = Canvas.of(text(str(fault), theme.bad), width - 4).padded() if fault else Canvas(0, 0)
        size, marked = (width - 2, max(1, height - 2 - report.height)), list(METHODS).index(settings.method)
        page = stacked(self.session.cached(comparison_page, rows, names, *size, theme, marked), report)
        failed = any(found == "failed" for _, found in rows)
        foot = [("Choose a failed method to see why.", theme.muted)] if failed else []
        if lazy.of_tree.thinned:
            sample = sample_words(len(lazy.of_tree.window_set), lazy.window_set)
            foot.insert(0, (f"{sample.capitalize()}. ", theme.warning))
        return page.framed(theme, f"All methods · {settings_title(settings, ('distance', 'normalise'))}", foot=foot)

    def _diagnostics(self, width: int, height: int, theme: Theme) -> Canvas:
        def panel(plot: Callable[[], Plot], wide: int, tall: int) -> Canvas:
            try:
                return self.session.cached(plot_panel, plot(), wide, tall, theme)
            except Waiting as waiting:
                return unfinished(waiting.job, wide - 2, tall - 2, theme).framed(theme)
            except InputError as error:
                return remark(str(error), wide - 2, tall - 2, theme.bad).framed(theme)

        left, (upper, lower) = width // 2, shares(height, 2)
        if min(upper, lower) < 9:
            parts = zip(self._report.plots, shares(width, 3), strict=True)
            return beside(*(panel(plot, wide, height) for plot, wide in parts))
        shepard, stress, loss = self._report.plots
        small = stacked(panel(stress, width - left, upper), panel(loss, width - left, lower))
        return beside(panel(shepard, left, height), small)
