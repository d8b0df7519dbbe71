"""What the series did in each period, and what happened then."""

import numpy as np

from djia_tui.render.terminal.parts.canvas import Canvas, stacked
from djia_tui.render.terminal.parts.chart import Chart
from djia_tui.render.terminal.periods import events_table, periods_picture, periods_table
from djia_tui.render.theme import BOLD, Theme
from djia_tui.reports.periods import PeriodsReport
from djia_tui.tui.input.binding import KeyGroup, key, pair
from djia_tui.tui.pages.page import Page
from djia_tui.windows.points import PointSet

_HEADING_ROWS = 3
_LEAST_CHART = 10
_LEAST_TABLE = _HEADING_ROWS + 3


class PeriodsPage(Page):
    title = "Periods"
    reading = (
        "A period runs up to the next one's start, and a window belongs to the period that holds its middle. Its "
        "figures run from its first row to its last; for several series, they are of their equal-weighted index. "
        "In levels, a period starts where the pattern, the level or the trend changes. The score is high where windows "
        "find their nearest shapes on their own side; a peak over the threshold is kept unless it is only a drift or "
        "a beat. Trends are the straight pieces that best fit the path, and a random walk has them too. All are drawn "
        "with hindsight."
    )
    _top = 0
    _chart: tuple[Chart, int] | None = None
    """With the row that its frame starts on."""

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
        session, points = self.session, self.session.final.window_set
        if session.lazy.provisional:  # they were found during this drawing
            session.keep_working()
        stats = points.stats
        session.lazy.need(
            "period summaries", lambda _: (stats.period_summaries, stats.period_sizes, stats.period_correlations)
        )
        marked = points.periods.holding(points.anchors[session.window])
        scene = PeriodsReport(session.study).scene
        for_evidence = max(_LEAST_CHART + 2, height // 2) if scene.evidence else 0
        room = min(height, max(_LEAST_TABLE, height - for_evidence))
        tables, self._top = session.cached(_tables, points, int(marked), width, room, theme)
        canvas, self._chart = Canvas(width, height).paste(tables), None
        if (left := height - tables.height) >= _LEAST_CHART:
            picture, chart = session.cached(periods_picture, scene, width, left, theme)
            canvas.paste(picture, 0, tables.height)
            canvas.text(1 + chart.column(points.anchors[session.window]), height - 3, "▲", BOLD)
            self._chart = chart, tables.height
        return canvas

    def click(self, x: int, y: int) -> None:
        points, timeline = self.session.window_set, self.timeline()
        if self._chart and y >= self._chart[1]:
            chart, dates = self._chart[0], points.grid.dates
            row = int((x - 0.5 - chart.left) * len(dates) / max(1, chart.width))
            timeline.put_on(dates[min(max(row, 0), len(dates) - 1)])
            return
        periods = points.periods.holding(np.searchsorted(points.grid.dates, timeline.stops))
        if len(stops := np.flatnonzero(periods == self._top + y - 1 - _HEADING_ROWS)):
            timeline.move_to(int(stops[0]))

    def _show_on_map(self) -> None:
        self.mode.show_period()
        self.view.tab = "map"


def _tables(window_set: PointSet, marked: int, width: int, height: int, theme: Theme) -> tuple[Canvas, int]:
    """The tables in at most `height` rows, and the number of periods scrolled off their top."""
    table = Canvas.of(periods_table(window_set, width - 4, theme, marked), width - 4)
    rows, row = min(table.height, height - 2), _HEADING_ROWS + marked
    title = "Index periods" if len(window_set.grid.members) > 1 else "Periods"
    source = [(window_set.periods.credit, theme.muted)]
    canvas = table.scrolled(rows, row, theme, _HEADING_ROWS).padded().framed(theme, title, source)
    room = height - canvas.height
    if room and (listed := events_table(window_set, theme, marked)).rows:
        framed = room > 3  # on a short screen, the period's own events matter more than a frame
        events, room = Canvas.of(listed, width - 4), room - 2 if framed else room
        if events.height > room:
            events = Canvas.of(events_table(window_set, theme, marked, only_marked=True), width - 4)
        events = events.scrolled(room, 0, theme).padded()
        canvas = stacked(canvas, events.framed(theme, "Events") if framed else events.padded())
    return canvas, table.top_for(rows, row, _HEADING_ROWS)
