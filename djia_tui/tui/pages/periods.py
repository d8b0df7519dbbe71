"""What the price did in each period, and what happened then."""

import numpy as np

from djia_tui.render.terminal.canvas import Canvas, stacked
from djia_tui.render.terminal.tables import HEADING_ROWS, events_table, periods_table
from djia_tui.render.theme import Theme
from djia_tui.tui import cursor
from djia_tui.tui.input.binding import KeyGroup, key, pair
from djia_tui.tui.pages.page import Page
from djia_tui.windows.window_set import WindowSet

_SOURCES = {"paper": "from the paper", "auto": "detected from the trend", "file": "from your file"}


class PeriodsPage(Page):
    title = "Periods"
    reading = (
        "A period runs up to the next one's start, and a window belongs to the period that holds its middle. Return is "
        "first close to last, volatility is a year's, and drawdown is the worst fall from a peak. Detected periods "
        "are the straight pieces that best fit the log price, so they are drawn with hindsight, as the paper's were."
    )
    _top = 0

    @property
    def caption(self) -> str:
        return "Volatility is a year's; drawdown is the worst fall from a peak."

    def key_groups(self) -> list[KeyGroup]:
        return [
            pair("j/down k/up", "Next/previous period", lambda way: self.timeline().step_period(way), "period"),
            key("enter", "Select the period and show it on the map", self._show_on_map, "on map"),
        ]

    def draw(self, width: int, height: int, theme: Theme) -> Canvas:
        marked = int(self.session.window_set.period_of[self.session.window])
        return self.session.cached(self._tables, self.session.window_set, width, height, theme, marked)

    def click(self, x: int, y: int) -> None:
        windows = np.flatnonzero(self.session.window_set.period_of == self._top + y - 1 - HEADING_ROWS)
        if len(windows):
            cursor.move_to(self.session, int(windows[0]))

    def _tables(self, window_set: WindowSet, width: int, height: int, theme: Theme, marked: int) -> Canvas:
        def framed(body: Canvas, title: str, aside: str = "") -> Canvas:
            return body.padded().framed(theme, title, [(aside, theme.muted)] * bool(aside))

        table = Canvas.of(periods_table(window_set, width - 4, theme, marked), width - 4)
        rows = min(table.height, height - 2)
        self._top = table.top_for(rows, HEADING_ROWS + marked, HEADING_ROWS)
        upper = framed(
            table.scrolled(rows, HEADING_ROWS + marked, theme, HEADING_ROWS),
            "Periods",
            _SOURCES[window_set.periods.source],
        )
        room = height - upper.height - 2
        events = Canvas.of(events_table(window_set, theme, marked), width - 4)
        if events.height > room:
            events = Canvas.of(events_table(window_set, theme, marked, only_marked=True), width - 4)
        if room < 1 or not window_set.series.bundled:
            return Canvas(width, height).paste(upper)
        return stacked(upper, framed(events.scrolled(room, 0, theme), "Events"))

    def _show_on_map(self) -> None:
        self.select_here()
        self.view.tab = "map"
