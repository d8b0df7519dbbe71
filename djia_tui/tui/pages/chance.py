"""Is the picture more than chance?"""

from collections.abc import Hashable
from typing import Any

from djia_tui.analysis.chance.permutation_test import Chance
from djia_tui.presets import QUESTIONS
from djia_tui.render.terminal.canvas import Canvas, stacked
from djia_tui.render.terminal.chance import chance_panel, questions_table
from djia_tui.render.terminal.diagnostics import remark
from djia_tui.render.terminal.inspector import box, wrapped
from djia_tui.render.theme import Theme
from djia_tui.render.words import settings_title
from djia_tui.tui.input.binding import KeyGroup, key
from djia_tui.tui.pages.page import Page
from djia_tui.tui.session import chance_key
from djia_tui.tui.stepping import preset_of

MOST_BARS = 16


class ChancePage(Page):
    title = "Chance"
    reading = (
        "Memory is how closely windows resemble the one after them: 1 is always nearest, and 0.5 is no nearer than any "
        "other. The grey bars are the memory of 199 copies of the series with its moves in shuffled order. If the real "
        "value lies among them, a random walk would draw the same picture. p is the share of copies at least as high; "
        "below 0.05 counts as more than chance. The test goes on while you look at other views."
    )
    _started: Hashable = None
    _stopped: Hashable = None

    @property
    def caption(self) -> str:
        return "Among the bars, a random walk draws the same picture. a asks another question."

    def key_groups(self) -> list[KeyGroup]:
        return [
            key(
                "t",
                "Compare the map with those of shuffled copies",
                lambda: self.session.show_grid("shuffled"),
                "shuffled maps",
            ),
            key(
                "enter",
                "Cancel the test, or start it again",
                self._toggle,
                "" if self.session.known_chance else "cancel",
            ),
        ]

    def draw(self, width: int, height: int, theme: Theme) -> Canvas:
        session, settings = self.session, self.view.settings
        if self._stopped == chance_key(settings) and not session.known_chance:
            return remark("The test was cancelled. Enter starts it again.", width, height, theme.muted)
        self._started = chance_key(settings)
        chance, others = session.chance(settings).result(), {}
        for name, question in QUESTIONS.items():
            task = session.chance(settings.changed(**question.changes))
            others[name] = task.value or ("does not apply" if task.error else "testing…")
            if not task.done.is_set():
                break

        title, marked = settings_title(settings, ("normalise", "distance")), preset_of(session, "question")
        return session.cached(self._panels, chance, tuple(others.items()), title, marked, width, height, theme)

    def _panels(
        self, chance: Chance, others: Any, title: str, marked: str | None, width: int, height: int, theme: Theme
    ) -> Canvas:
        table = Canvas.of(questions_table(dict(others), marked, width - 4, theme), width - 4)
        lower = table.padded().framed(theme, "Three questions")
        bars = min(MOST_BARS, max(1, height - lower.height - 8))
        canvas = stacked(chance_panel(chance, title, width, bars, theme), lower)
        reading = box("How to read it", wrapped(self.reading, width, theme.muted), width, theme)
        return Canvas(width, height).paste(stacked(canvas, *[reading] * (canvas.height + reading.height <= height)))

    def carry_on(self) -> str:
        settings = self.view.settings
        if self._started != chance_key(settings) or (task := self.session.chance(settings)).done.is_set():
            return ""
        return f"chance test {task.progress.done or 0:.0%}"

    def _toggle(self) -> None:
        this = chance_key(self.view.settings)
        self._started, self._stopped = None, None if self._stopped == this else this
