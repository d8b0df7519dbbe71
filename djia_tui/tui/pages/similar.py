"""When did the market last look like the window at the cursor?"""

from djia_tui.analysis.similar import DEFAULTS, Similar, similar_stretches
from djia_tui.errors import InputError
from djia_tui.presets import QUESTIONS
from djia_tui.render.terminal.canvas import Canvas
from djia_tui.render.terminal.similar import similar_view
from djia_tui.render.theme import Theme
from djia_tui.series.dates import shown
from djia_tui.series.series import Series
from djia_tui.tui import cursor
from djia_tui.tui.input.binding import KeyGroup, key, pair
from djia_tui.tui.pages.page import Page

OWN_DISTANCE, BY_SHAPE = "own distance", "by shape"


class SimilarPage(Page):
    title = "Similar"
    reading = (
        "The ten earlier stretches most like the window at the cursor, from every start day, drawn over it and carried "
        "on for one more window. Nothing after the cursor's window is used. They are matched by shape, unless t "
        "switches to the current normalisation and distance; by shape, the chart rescales each match to the "
        "query, and the table has its true return. Set what followed them against what followed all "
        "stretches: ten cases are few, and this is history, not a forecast."
    )
    _marked = 0

    @property
    def caption(self) -> str:
        return "Earlier stretches like the one at the cursor. Move it, or press g for a date."

    def key_groups(self) -> list[KeyGroup]:
        return [
            pair("j/down k/up", "Next/previous match", self._step, "match"),
            key("enter", "Move the cursor to the match", self._visit, "visit"),
            key("t", "Match by shape, or by the current distance", lambda: self.session.flip(self._switch), "match by"),
        ]

    def draw(self, width: int, height: int, theme: Theme) -> Canvas:
        found = self._found
        marked = self._marked = min(self._marked, len(found.matches) - 1)
        return self.session.cached(similar_view, found, width, height, theme, marked)

    @property
    def _switch(self) -> str:
        """The paper's question would only find the days just before, so under it the view opens on shapes."""
        settings = self.view.settings
        return OWN_DISTANCE if settings == settings.changed(**QUESTIONS["level"].changes) else BY_SHAPE

    @property
    def _found(self) -> Similar:
        session, window_set, series = self.session, self.session.window_set, self.session.series
        assert isinstance(series, Series)
        by_shape = (
            BY_SHAPE in self.view.switches if self._switch == BY_SHAPE else OWN_DISTANCE not in self.view.switches
        )
        settings = self.view.settings.changed(window=window_set.window, **DEFAULTS if by_shape else {})
        date = self.view.cursor or shown(window_set.grid.dates[-1])
        if date == shown(window_set.dates[session.window]):
            date = window_set.end(session.window)
        return session.jobs.need(
            ("similar", settings, date), lambda callback: similar_stretches(series, settings, date, callback=callback)
        )

    def _step(self, direction: int) -> None:
        self._marked = (self._marked + direction) % len(self._found.matches)

    def _visit(self) -> None:
        found, window_set = self._found, self.session.window_set
        middle = found.grid.dates[found.matches[self._marked].first + found.window // 2]
        if middle < window_set.grid.dates[0]:
            raise InputError("That match is before the span. To reach it, set the form's span to everything.")
        cursor.move_to(self.session, int(window_set.windows_at(middle)))
        self.view.tab = "map"
