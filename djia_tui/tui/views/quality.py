"""Every method's measures, and the current one's diagnostics."""

from collections.abc import Callable
from functools import partial

from djia_tui.analysis.cells import combinations
from djia_tui.analysis.diagnostics import shepard, stress_by_dimension
from djia_tui.errors import InputError
from djia_tui.geometry.maps.layout import Layout
from djia_tui.geometry.measures import MEASURES
from djia_tui.geometry.methods import METHODS
from djia_tui.render.canvas import Canvas, beside, shares, stacked
from djia_tui.render.diagnostics import loss_panel, remark, shepard_panel, stress_panel
from djia_tui.render.look import Look
from djia_tui.render.tables import COMPARED, comparison_page
from djia_tui.render.words import settings_title
from djia_tui.tui.jobs import Fault, Waiting
from djia_tui.tui.keys import Row, key, pair
from djia_tui.tui.stepping import step_setting
from djia_tui.tui.views.grids import figures_in, labelled, tasks_of
from djia_tui.tui.views.page import Page
from djia_tui.tui.waiting import unfinished

DIAGNOSTICS = "diagnostics"
LEAST_CHART_HEIGHT = 11


class QualityPage(Page):
    title = "Quality"
    reading = (
        "Every method on the current distances; ★ marks the best of a column, and an arrow says which way is better.\n"
        + "".join(f"  {measure.title}: {measure.help}\n" for measure in MEASURES.values())
        + "In the Shepard diagram, a faithful picture keeps pairs on one rising line. Stress by dimension shows how "
        "much a flat map loses. A loss curve that has levelled off means that the optimiser has settled."
    )

    @property
    def caption(self) -> str:
        return "★ is the best of a column, and ↑ ↓ say which way is better. ? explains each."

    def key_rows(self) -> list[Row]:
        return [
            pair("j/down k/up", "Next/previous method", partial(step_setting, self.session, "method"), "method"),
            key(
                "t", "Switch between the table and large diagnostics", lambda: self.session.flip(DIAGNOSTICS), "charts"
            ),
        ]

    def draw(self, width: int, height: int, look: Look) -> Canvas:
        self.session.cut  # noqa: B018 (bad settings get one message, not one for each method)
        if DIAGNOSTICS in self.view.switches:
            return self._diagnostics(width, height, look)
        table = self._table(width, height, look)
        if height - table.height >= LEAST_CHART_HEIGHT:
            return stacked(table, self._diagnostics(width, height - table.height, look))
        more = "Press t for the Shepard diagram and the other charts."
        return stacked(table, remark(more, width, height - table.height, look.muted))

    def _table(self, width: int, height: int, look: Look) -> Canvas:
        settings, entries = self.view.settings, labelled(combinations(self.view.settings, method=METHODS))
        tasks = tasks_of(self.session, entries)
        rows = [(entry.label, figures_in(task)) for entry, task in zip(entries, tasks, strict=True)]
        marked = list(METHODS).index(settings.method)

        build = partial(comparison_page, rows, COMPARED, width - 2, height - 2, look, marked)
        foot = [("Choose a failed method to see why.", look.muted)] * any(task and task.error for task in tasks)
        title = f"All methods · {settings_title(settings, ('distance', 'normalise'))}"
        return self.session.memo("methods", (repr(rows), width, height, look), build).framed(look, title, foot=foot)

    def _diagnostics(self, width: int, height: int, look: Look) -> Canvas:
        session, findings, method = self.session, self.session.findings, self.view.settings.method

        def pairs(wide: int, tall: int) -> Canvas:
            result = findings.result
            found = findings.need("shepard", lambda _: shepard(result))
            return session.memo("shepard", (wide, tall, look), lambda: shepard_panel(found, method, wide, tall, look))

        def stress(wide: int, tall: int) -> Canvas:
            distances = findings.distances
            work = partial(stress_by_dimension, distances, method)
            curve = session.jobs.need(("stress", findings.settings), work, lasting=True)
            return session.memo("stress", (wide, tall, look), lambda: stress_panel(curve, wide, tall, look))

        def loss(wide: int, tall: int) -> Canvas:
            picture = findings.result.picture
            losses = picture.losses if isinstance(picture, Layout) else ()
            return session.memo("loss", (wide, tall, look), lambda: loss_panel(losses, method, wide, tall, look))

        left, (upper, lower) = width // 2, shares(height, 2)
        if min(upper, lower) < 9:
            parts = zip((pairs, stress, loss), shares(width, 3), strict=True)
            return beside(*(_or_waiting(part, part_width, height, look) for part, part_width in parts))
        small = stacked(_or_waiting(stress, width - left, upper, look), _or_waiting(loss, width - left, lower, look))
        return beside(_or_waiting(pairs, left, height, look), small)


def _or_waiting(panel: Callable[[int, int], Canvas], width: int, height: int, look: Look) -> Canvas:
    try:
        return panel(width, height)
    except Fault:
        raise
    except Waiting as waiting:
        return unfinished(waiting.task, width - 2, height - 2, look).framed(look)
    except InputError as error:
        return remark(str(error), width - 2, height - 2, look.bad).framed(look)
