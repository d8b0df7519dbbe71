"""The closes, their moves, and how those are distributed."""

import numpy as np

from djia_tui.render.canvas import Canvas
from djia_tui.render.look import BOLD, Look
from djia_tui.render.prices import Figure, distribution_figure, price_figure
from djia_tui.render.strip import windows_under
from djia_tui.tui import cursor
from djia_tui.tui.keys import Row, key
from djia_tui.tui.views.page import Page

HISTOGRAMS, LOG = "histograms", "log"


class SeriesPage(Page):
    title = "Series"
    inspected = True
    reading = (
        "The closes, coloured by period, over the moves from each observed row to the next. On a log scale, equal "
        "ratios look equal. The second page has each window's histogram as a column of heat, and the histogram "
        "of all moves on a log scale, where a normal curve is a parabola: dots outside it are the fat tails."
    )
    _figure: Figure | None = None

    @property
    def caption(self) -> str:
        if HISTOGRAMS in self.view.switches:
            return "Dots outside the normal curve are fat tails. Its own kurtosis is 3."
        return "The closes by period, and the moves between them. Wide bands are turbulent times."

    def key_rows(self) -> list[Row]:
        return [
            key(
                "t", "Switch between the closes and the histograms", lambda: self.session.flip(HISTOGRAMS), "histograms"
            ),
            key("l", "Switch between a linear and a log scale", self._toggle_log, "log"),
        ]

    def draw(self, width: int, height: int, look: Look) -> Canvas:
        session, cut, switches = self.session, self.session.cut, self.view.switches

        def build() -> Figure:
            if HISTOGRAMS in switches:
                return distribution_figure(cut, width, height, look)
            return price_figure(cut, width, height, look, LOG in switches)

        figure = self._figure = session.memo("series", (width, height, look, switches), build)
        canvas, selected = figure.canvas.copy(), session.selected
        for chart, top in figure.over_time:
            if selected is not None and chart.width:
                unlit = ~selected[windows_under(cut, np.arange(chart.width), chart.width)]
                area = np.s_[top : top + chart.height, 1 + chart.left + np.flatnonzero(unlit)]
                faded = figure.canvas.dimmed(look)
                canvas.characters[area], canvas.inks[area] = faded.characters[area], faded.inks[area]
            x = 1 + chart.column(cut.middles[session.window])
            canvas.column(x, top, top + chart.height, "│", BOLD)
            canvas.text(x, top + chart.height, "▲", BOLD)
        return canvas

    def click(self, x: int, y: int) -> None:
        if self._figure:
            chart = self._figure.over_time[0][0]
            cursor.move_to(self.session, int(windows_under(self.session.cut, x - 1 - chart.left, chart.width)))

    def _toggle_log(self) -> None:
        self.session.flip(LOG)
        if not self.session.cut.grid.positive:
            self.session.say("Values reach 0 or below, so there is no log scale.", warns=True)
