"""What the series did in each period, and what happened then."""

import numpy as np

from djia_tui.render.terminal.parts.canvas import Canvas, stacked
from djia_tui.render.terminal.periods import events_table, periods_table
from djia_tui.render.theme import Theme
from djia_tui.series.periods import PeriodSource
from djia_tui.tui.input.binding import KeyGroup, key, pair
from djia_tui.tui.pages.page import Page
from djia_tui.windows.points import PointSet

_SOURCES = {
    PeriodSource.PAPER: "from the paper",
    PeriodSource.AUTO: "detected, with hindsight",
    PeriodSource.FILE: "from your file",
}
_HEADING_ROWS = 3


class PeriodsPage(Page):
    title = "Periods"
    reading = (
        "A period runs up to the next one's start, and a window belongs to the period that holds its middle. Its "
        "figures run from its first row to its last; for several series, they are of their equal-weighted index. "
        "Detected periods are the straight pieces that best fit the series (its logarithm, for prices), so they are "
        "drawn with hindsight, as the paper's were."
    )
    _top = 0

    @property
    def caption(self) -> str:
        if (window_set := self.session.known_window_set) is None:
            return ""
        words = window_set.grid.quantity
        return f"{words.volatility.capitalize()} is the spread of the moves; {words.fall} is measured from a peak."

    def key_groups(self) -> list[KeyGroup]:
        return [
            pair("j/down k/up", "Next/previous period", lambda way: self.timeline().step_period(way), "period"),
            key("enter", "Select the period and show it on the map", self._show_on_map, "on map"),
        ]

    def draw(self, width: int, height: int, theme: Theme) -> Canvas:
        session, points = self.session, self.session.window_set
        stats = points.stats
        session.lazy.need(
            "period summaries", lambda _: (stats.period_summaries, stats.period_sizes, stats.period_correlations)
        )
        marked = points.periods.holding(points.anchors[session.window])
        canvas, self._top = session.cached(_tables, points, int(marked), width, height, theme)
        return canvas

    def click(self, x: int, y: int) -> None:
        points, timeline = self.session.window_set, self.timeline()
        periods = points.periods.holding(np.searchsorted(points.grid.dates, timeline.stops))
        if len(stops := np.flatnonzero(periods == self._top + y - 1 - _HEADING_ROWS)):
            timeline.move_to(int(stops[0]))

    def _show_on_map(self) -> None:
        self.mode.show_period()
        self.view.tab = "map"


def _tables(window_set: PointSet, marked: int, width: int, height: int, theme: Theme) -> tuple[Canvas, int]:
    """The page, and the number of periods scrolled off its top."""
    table = Canvas.of(periods_table(window_set, width - 4, theme, marked), width - 4)
    rows, row = min(table.height, height - 2), _HEADING_ROWS + marked
    title = "Periods of the equal-weighted index" if len(window_set.grid.members) > 1 else "Periods"
    source = [(_SOURCES[window_set.periods.source], theme.muted)]
    canvas = table.scrolled(rows, row, theme, _HEADING_ROWS).padded().framed(theme, title, source)
    room = height - canvas.height
    if room and (listed := events_table(window_set, theme, marked)).rows:
        framed = room > 3  # on a short screen, the period's own events matter more than a frame
        events, room = Canvas.of(listed, width - 4), room - 2 if framed else room
        if events.height > room:
            events = Canvas.of(events_table(window_set, theme, marked, only_marked=True), width - 4)
        events = events.scrolled(room, 0, theme).padded()
        canvas = stacked(canvas, events.framed(theme, "Events") if framed else events.padded())
    return Canvas(width, height).paste(canvas), table.top_for(rows, row, _HEADING_ROWS)
