"""When did the market last look like the window at the cursor?"""

from functools import partial

from djia_tui.analysis.similar import DEFAULTS, Similar, similar_stretches
from djia_tui.errors import InputError
from djia_tui.presets import QUESTIONS
from djia_tui.render.caption import captioned, data_sentence
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.figures.similar import similar_figure
from djia_tui.render.terminal.canvas import Canvas
from djia_tui.render.terminal.similar import similar_view
from djia_tui.render.theme import Theme
from djia_tui.series.dates import shown
from djia_tui.storage.files import table_text
from djia_tui.tui import cursor
from djia_tui.tui.as_of import day_at_cursor
from djia_tui.tui.input.binding import KeyGroup, key, pair
from djia_tui.tui.pages.page import Page
from djia_tui.windows.objects import Objects

OWN_DISTANCE, BY_SHAPE = "own distance", "by shape"


class SimilarPage(Page):
    title = "Similar"
    reading = (
        "The ten earlier stretches, from every start day and in every series, most like the window at the cursor or "
        "the one that ends on a typed day. One is drawn over it, and all are carried on for one more window. Nothing "
        "later is used. They are matched as the question asks; but by shape under the paper's, as a like price level "
        "only finds the months just before. t switches. Set what followed them against what followed all stretches: "
        "ten cases are few, and this is history, not a forecast."
    )

    @property
    def caption(self) -> str:
        return "Earlier stretches like the cursor's. Move it, or press g for a last day."

    @property
    def inapplicable(self) -> str:
        if (objects := self.view.settings.objects) == Objects.WINDOWS:
            return ""
        return f"Similar searches the past for windows, and here the points are {objects}. * changes that."

    def key_groups(self) -> list[KeyGroup]:
        return [
            pair("j/down k/up", "Next/previous match", self._step, "match"),
            key("enter", "Move the cursor to the match", self._visit, "visit"),
            key("t", "Match by shape, or by the current distance", self._switch, "match by"),
        ]

    def draw(self, width: int, height: int, theme: Theme) -> Canvas:
        return self.session.cached(similar_view, self._found, width, height, theme, self._marked)

    def figure(self) -> FigureSpec:
        return similar_figure(self._found, self._marked)

    def figure_caption(self, figure: FigureSpec) -> str:
        found = self._found
        return captioned(figure.caption, data_sentence(self.session.series, found.grid), " ".join(found.data_notes))

    def tables(self) -> dict[str, str]:
        return {"matches.csv": table_text(self._found.to_dict()["matches"])}

    @property
    def _marked(self) -> int:
        return min(self.view.match, len(self._found.matches) - 1)

    @property
    def _by_level(self) -> bool:
        """Whether the question is the paper's, under which the view opens on shapes."""
        return self.view.settings == self.view.settings.changed(**QUESTIONS["level"].changes)

    @property
    def _by_shape(self) -> bool:
        return BY_SHAPE in self.view.switches or (self._by_level and OWN_DISTANCE not in self.view.switches)

    @property
    def _found(self) -> Similar:
        session, window_set = self.session, self.session.window_set
        settings = self.view.settings.changed(window=window_set.window, **DEFAULTS if self._by_shape else {})
        # The last window may stop short of the last row, and it is the latest days that people ask about.
        latest = not self.view.cursor_exact and (session.window + 1) % window_set.per_series == 0
        date = shown(window_set.grid.dates[-1]) if latest else day_at_cursor(session)
        query = window_set.name(session.window)
        search = partial(similar_stretches, session.series, settings, date, None, 10, query=query)
        return session.jobs.need(("similar", settings, date, query), search)

    def _switch(self) -> None:
        wanted = {OWN_DISTANCE} if self._by_level else {BY_SHAPE}
        if self._by_shape != self._by_level:
            wanted.clear()
        self.view.switches = self.view.switches - {OWN_DISTANCE, BY_SHAPE} | wanted

    def _step(self, direction: int) -> None:
        self.view.match = (self._marked + direction) % len(self._found.matches)

    def _visit(self) -> None:
        found, window_set = self._found, self.session.window_set
        match = found.matches[self._marked]
        middle = found.grids[match.series].dates[match.first + found.window // 2]
        if middle < window_set.grid.dates[0] or match.series not in window_set.names:
            raise InputError("That match is outside the map's span. To reach it, widen the span in the form.")
        cursor.move_to(self.session, int(window_set.windows_at(middle, window_set.member_named(match.series))))
        self.view.tab = "map"
