"""The values, their moves, and how those are distributed."""

import numpy as np

from djia_tui.render.scenes.matrix import spread
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.terminal.parts.chart import Chart
from djia_tui.render.terminal.prices import SeriesPicture, distribution_for, distribution_picture, price_picture
from djia_tui.render.theme import BOLD, Theme
from djia_tui.reports.series import HISTOGRAMS, LINEAR, SeriesReport
from djia_tui.tui import cursor
from djia_tui.tui.input.binding import KeyGroup, key, pair
from djia_tui.tui.pages.page import Page


class SeriesPage(Page):
    title = "Series"
    inspected = True
    reading = (
        "The series in the chosen colouring, under the periods' letters and over its moves from each observed row to "
        "the next. On a log scale, equal ratios look equal. Several prices all start from 100, and the cursor's is "
        "the bright one. The second page has each window's histogram as a column of heat, and the histogram "
        "of all moves on a log scale, where a normal curve is a parabola: dots outside it are the fat tails."
    )
    _picture: SeriesPicture | None = None

    @property
    def caption(self) -> str:
        if HISTOGRAMS in self.view.switches:
            return "Dots outside the normal curve are fat tails. Its own kurtosis is 3."
        return "The series, and its moves from row to row. Wide bands are turbulent times."

    def key_groups(self) -> list[KeyGroup]:
        flip, several = self.session.flip, len(self.session.series.names) > 1
        groups = [
            key("t", "Switch between the series and the histograms", lambda: flip(HISTOGRAMS), "histograms"),
            key("l", "Switch between a log and a linear scale", self._toggle_log, "scale"),
        ]
        if several:
            groups.append(pair("j/down k/up", "Next/previous series", self._step_series, "series"))
        return groups

    def draw(self, width: int, height: int, theme: Theme) -> Canvas:
        session, points, member = self.session, self.session.window_set, self._report.member
        if HISTOGRAMS in self.view.switches:
            work = (distribution_for, width, height, member)
            scene = session.lazy.need(work, lambda _: distribution_for(points, width, height, member))
            self._picture = session.cached(distribution_picture, scene, width, height, theme)
        else:
            self._picture = session.cached(price_picture, self._report.prices, width, height, theme)
        canvas, window = self._picture.canvas.copy(), session.window
        for chart, top in self._picture.over_time:
            if chart.width and (lit := self._lit(chart)) is not None:
                area = np.s_[top : top + chart.height, 1 + chart.left + np.flatnonzero(~lit)]
                faded = self._picture.canvas.dimmed(theme)
                canvas.characters[area], canvas.styles[area] = faded.characters[area], faded.styles[area]
            if (mark := session.marked) is not None:
                canvas.text(1 + chart.column(points.anchors[mark]), top + chart.height, "◆", theme.warning | BOLD)
            x = 1 + chart.column(points.anchors[window])
            canvas.column(x, top, top + chart.height, "│", BOLD)
            canvas.text(x, top + chart.height, "▲", BOLD)
        return canvas

    def click(self, x: int, y: int) -> None:
        if self._picture and (chart := self._picture.over_time[0][0]).width:
            row = self._rows_under(chart)[np.clip(x - 1 - chart.left, 0, chart.width - 1)]
            self.timeline().put_on(self.session.window_set.grid.dates[row])

    @property
    def _report(self) -> SeriesReport:
        return SeriesReport(self.session.study)

    def _rows_under(self, chart: Chart) -> np.ndarray:
        return spread(len(self.session.window_set.grid), chart.width)

    def _lit(self, chart: Chart) -> np.ndarray | None:
        """The columns of the selection or, where points are series, of their trailing window."""
        points, rows = self.session.window_set, self._rows_under(chart)
        if shared := points.shared_rows:
            return (rows >= shared[0] - len(points.grid) / chart.width) & (rows <= shared[1])
        selected = self.session.selected
        return None if selected is None else selected[points.windows_at(points.grid.dates[rows], self._report.member)]

    def _step_series(self, direction: int) -> None:
        points = self.session.window_set
        if len(points.names) == 1:
            self.session.say("A state is of all the series together.")
        cursor.move_to(self.session, (self.session.window + direction * points.per_series) % len(points))

    def _toggle_log(self) -> None:
        if self.session.window_set.grid.quantity.logarithmic:
            self.session.flip(LINEAR)
        else:
            self.session.say("Ratios of these values mean nothing, so there is no log scale.", warns=True)
