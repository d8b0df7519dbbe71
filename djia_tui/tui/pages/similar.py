"""When did the market last look like the window at the cursor?"""

from djia_tui.errors import InputError
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.terminal.similar import similar_view
from djia_tui.render.theme import Theme
from djia_tui.reports.similar import OWN_DISTANCE, SHAPES, SimilarReport, asks_by_level, matches_by_shape, of_view
from djia_tui.tui import cursor
from djia_tui.tui.input.binding import KeyGroup, key, pair
from djia_tui.tui.jobs import if_ready
from djia_tui.tui.pages.page import Page


class SimilarPage(Page):
    title = "Similar"
    reading = (
        "The ten earlier stretches, from every start day and in every series, most like the window at the cursor or "
        "the one that ends on a typed day. One is drawn over it, and all are carried on for one more window. Nothing "
        "later is used. They are matched as the question asks; but by shape under the paper's, as a like price level "
        "only finds the months just before. t switches. Set what followed them against what followed all stretches: "
        "ten cases are few, and this is history, not a forecast. Skill is how much of the later volatility was "
        "foretold on earlier days: 1 is all, and 0 is no better than its average."
    )

    @property
    def caption(self) -> str:
        return "Earlier stretches like the cursor's. Move it, or press g for a last day."

    @property
    def inapplicable(self) -> str:
        if (settings := self.view.settings).applies("normalise"):
            return ""
        return f"Similar searches the past for windows, and here the points are {settings.objects}. * changes that."

    def key_groups(self) -> list[KeyGroup]:
        return [
            pair("j/down k/up", "Next/previous match", self._step, "match"),
            key("enter", "Move the cursor to the match", self._visit, "visit"),
            key("t", "Match by shape, or by the current distance", self._switch, "match by"),
        ]

    def draw(self, width: int, height: int, theme: Theme) -> Canvas:
        report = self._report
        record = if_ready(lambda: report.record)
        return self.session.cached(similar_view, report.found, width, height, theme, report.marked, record)

    @property
    def _report(self) -> SimilarReport:
        return of_view(self.session.study)

    def _switch(self) -> None:
        """Toggles between matching by shape and matching by the current distance."""
        view, by_level = self.view, asks_by_level(self.view)
        at_default = matches_by_shape(view) == by_level
        view.switches -= {OWN_DISTANCE, SHAPES}
        if at_default:
            view.switches |= {OWN_DISTANCE if by_level else SHAPES}

    def _step(self, direction: int) -> None:
        report = self._report
        self.view.match = (report.marked + direction) % len(report.found.matches)

    def _visit(self) -> None:
        found, window_set = self._report.found, self.session.window_set
        match = found.matches[self._report.marked]
        middle = found.grids[match.series].dates[match.first + found.window // 2]
        if middle < window_set.grid.dates[0] or match.series not in window_set.names:
            raise InputError("That match is outside the map's span. To reach it, widen the span in the form.")
        cursor.move_to(self.session, int(window_set.windows_at(middle, window_set.member_named(match.series))))
        self.view.tab = "map"
