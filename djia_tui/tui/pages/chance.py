"""Is the picture more than chance?"""

from collections.abc import Hashable, Sequence

import numpy as np

from djia_tui.analysis.chance.bootstrap import BranchSupport
from djia_tui.analysis.chance.permutation_test import Chance
from djia_tui.analysis.chance.tests import ChanceResult, tested
from djia_tui.errors import Fault
from djia_tui.presets import QUESTIONS
from djia_tui.render.terminal.chance import chance_panel, questions_table, support_panel
from djia_tui.render.terminal.diagnostics import remark
from djia_tui.render.terminal.parts.canvas import Canvas, stacked
from djia_tui.render.theme import Theme
from djia_tui.render.words import chance_title
from djia_tui.tui import cursor
from djia_tui.tui.input.binding import KeyGroup, key, pair
from djia_tui.tui.pages.page import Page
from djia_tui.tui.stepping import preset_of
from djia_tui.windows.selection import Selection

MOST_BARS = 28
_OF_MEMORY = (
    "Memory is how closely points resemble the one after them: 1 is always nearest, and 0.5 is no nearer than any "
    "other. The grey bars are the memory of 199 copies of the data with its moves in shuffled order. If the real "
    "value lies among them, a random walk would draw the same picture. p is the share of copies at least as high; "
    "below 0.05 counts as more than chance. Far below the bars is structure too, such as a cycle. The test goes on "
    "while you look at other views."
)
_OF_SUPPORT = (
    "Where points are series, the tree is built again on 199 histories drawn in blocks from the real one, and a "
    "group's support is the share of those trees that have it."
)


class ChancePage(Page):
    title = "Chance"
    in_time = False
    reading = f"{_OF_MEMORY} {_OF_SUPPORT}"
    _started: Hashable = None
    _stopped: Hashable = None
    _group = 0

    @property
    def _of_groups(self) -> bool:
        return self.view.settings.kind.chance_test == "support"

    @property
    def caption(self) -> str:
        if self._of_groups:
            return "Support is the share of resampled histories whose tree has the group."
        return "Bars are shuffled copies. If the real value is among them, it may be chance."

    def key_groups(self) -> list[KeyGroup]:
        session = self.session
        groups = [pair("j/down k/up", "Next/previous group", self._step, "group")] if self._of_groups else []
        return [
            *groups,
            key("t", "Compare the map with shuffled copies'", lambda: session.show_grid("shuffled"), "shuffled maps"),
            key("enter", "Cancel the test, or start it again", self._toggle, "" if session.known_chance else "cancel"),
        ]

    def draw(self, width: int, height: int, theme: Theme) -> Canvas:
        session, settings = self.session, self.view.settings
        if self._stopped == tested(settings) and not session.known_chance:
            return remark("The test was cancelled. Enter starts it again.", width, height, theme.muted)
        self._started = tested(settings)
        result: ChanceResult = session.chance(settings).result()
        title = chance_title(settings)
        if isinstance(result, BranchSupport):
            self._group = max(0, min(self._group, len(result.groups) - 1))
            return session.cached(support_panel, result, title, width, height, theme, self._group)
        others = self._questions() if settings.applies("normalise") else []
        return session.cached(_memory_page, result, title, others, preset_of(session, "question"), width, height, theme)

    def carry_on(self) -> str:
        settings = self.view.settings
        if self._started != tested(settings) or (job := self.session.chance(settings)).done.is_set():
            return ""
        return f"chance test {job.progress.done or 0:.0%}"

    def select_here(self) -> None:
        result = self.session.known_chance
        if not isinstance(result, BranchSupport):
            super().select_here()
        elif result.groups:
            points = self.session.window_set
            members = np.array([points.member_named(name) for name in result.groups[self._group].names])
            cursor.select(self.session, Selection.of_windows("group", points, members))

    def _questions(self) -> list[tuple[str, Chance | str]]:
        """Each question's test or its status. A test starts only when the one before it has finished."""
        tests: list[tuple[str, Chance | str]] = []
        for name, question in QUESTIONS.items():
            job = self.session.chance(self.view.settings.changed(**question.changes))
            if isinstance(job.error, Fault):
                raise job.error
            tests.append((name, job.value or ("does not apply" if job.error else "testing…")))
            if not job.done.is_set():
                break
        return tests

    def _step(self, direction: int) -> None:
        self._group += direction

    def _toggle(self) -> None:
        this = tested(self.view.settings)
        self._started, self._stopped = None, None if self._stopped == this else this


def _memory_page(
    chance: Chance,
    title: str,
    questions: Sequence[tuple[str, Chance | str]],
    marked: str | None,
    width: int,
    height: int,
    theme: Theme,
) -> Canvas:
    below = Canvas(0, 0)
    if questions:
        table = Canvas.of(questions_table(dict(questions), marked, theme), width - 4)
        below = table.padded().framed(theme, "Three questions")
    bars = min(MOST_BARS, max(1, height - below.height - 8 - 2 * len(chance.notes)))
    canvas = stacked(chance_panel(chance, title, width, bars, theme), below)
    return Canvas(width, height).paste(canvas)
