"""Every method's measures, and the current one's diagnostics."""

from collections.abc import Callable
from functools import partial

from djia_tui.analysis.comparison import combinations
from djia_tui.analysis.diagnostics import shepard, stress_by_dimension
from djia_tui.embedding.embedding import Embedding
from djia_tui.errors import InputError
from djia_tui.measures import MEASURES
from djia_tui.methods import METHODS
from djia_tui.render.terminal.canvas import Canvas, beside, shares, stacked
from djia_tui.render.terminal.diagnostics import loss_panel, remark, shepard_panel, stress_panel
from djia_tui.render.terminal.tables import COMPARED, comparison_page
from djia_tui.render.theme import Theme
from djia_tui.render.words import settings_title
from djia_tui.tui.input.binding import KeyGroup, key, pair
from djia_tui.tui.jobs import Fault, Waiting
from djia_tui.tui.pages.comparisons import figures_in, labelled, tasks_of
from djia_tui.tui.pages.page import Page
from djia_tui.tui.stepping import step_setting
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
        more = "Press t for the Shepard diagram and the other charts."
        return stacked(table, remark(more, width, height - table.height, theme.muted))

    def _table(self, width: int, height: int, theme: Theme) -> Canvas:
        settings, entries = self.view.settings, labelled(combinations(self.view.settings, method=METHODS))
        tasks = tasks_of(self.session, entries)
        rows = [(entry.label, figures_in(task)) for entry, task in zip(entries, tasks, strict=True)]
        marked = list(METHODS).index(settings.method)

        page = self.session.cached(comparison_page, rows, COMPARED, width - 2, height - 2, theme, marked)
        foot = [("Choose a failed method to see why.", theme.muted)] * any(task and task.error for task in tasks)
        title = f"All methods · {settings_title(settings, ('distance', 'normalise'))}"
        return page.framed(theme, title, foot=foot)

    def _diagnostics(self, width: int, height: int, theme: Theme) -> Canvas:
        session, lazy, method = self.session, self.session.lazy, self.view.settings.method

        def pairs(wide: int, tall: int) -> Canvas:
            result = lazy.result
            found = lazy.need("shepard", lambda _: shepard(result))
            return session.cached(shepard_panel, found, method, wide, tall, theme)

        def stress(wide: int, tall: int) -> Canvas:
            distances = lazy.distances
            work = partial(stress_by_dimension, distances, method)
            curve = session.jobs.need(("stress", lazy.settings), work, lasting=True)
            return session.cached(stress_panel, curve, wide, tall, theme)

        def loss(wide: int, tall: int) -> Canvas:
            picture = lazy.result.embedding
            losses = picture.losses if isinstance(picture, Embedding) else ()
            return session.cached(loss_panel, losses, method, wide, tall, theme)

        left, (upper, lower) = width // 2, shares(height, 2)
        if min(upper, lower) < 9:
            parts = zip((pairs, stress, loss), shares(width, 3), strict=True)
            return beside(*(_or_waiting(part, part_width, height, theme) for part, part_width in parts))
        small = stacked(_or_waiting(stress, width - left, upper, theme), _or_waiting(loss, width - left, lower, theme))
        return beside(_or_waiting(pairs, left, height, theme), small)


def _or_waiting(panel: Callable[[int, int], Canvas], width: int, height: int, theme: Theme) -> Canvas:
    try:
        return panel(width, height)
    except Fault:
        raise
    except Waiting as waiting:
        return unfinished(waiting.task, width - 2, height - 2, theme).framed(theme)
    except InputError as error:
        return remark(str(error), width - 2, height - 2, theme.bad).framed(theme)
