"""The closes, their moves, and how those are distributed."""

import numpy as np

from djia_tui.render.terminal.canvas import Canvas
from djia_tui.render.terminal.prices import Figure, distribution_figure, price_figure
from djia_tui.render.terminal.strip import windows_under
from djia_tui.render.theme import BOLD, Theme
from djia_tui.tui import cursor
from djia_tui.tui.input.binding import KeyGroup, key
from djia_tui.tui.pages.page import Page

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

    def key_groups(self) -> list[KeyGroup]:
        return [
            key(
                "t", "Switch between the closes and the histograms", lambda: self.session.flip(HISTOGRAMS), "histograms"
            ),
            key("l", "Switch between a linear and a log scale", self._toggle_log, "log"),
        ]

    def draw(self, width: int, height: int, theme: Theme) -> Canvas:
        session, window_set, switches = self.session, self.session.window_set, self.view.switches

        drawing = (distribution_figure,) if HISTOGRAMS in switches else (price_figure,)
        log = {} if HISTOGRAMS in switches else {"log": LOG in switches}
        figure = self._figure = session.cached(*drawing, window_set, width, height, theme, **log)
        canvas, selected = figure.canvas.copy(), session.selected
        for chart, top in figure.over_time:
            if selected is not None and chart.width:
                unlit = ~selected[windows_under(window_set, np.arange(chart.width), chart.width)]
                area = np.s_[top : top + chart.height, 1 + chart.left + np.flatnonzero(unlit)]
                faded = figure.canvas.dimmed(theme)
                canvas.characters[area], canvas.styles[area] = faded.characters[area], faded.styles[area]
            x = 1 + chart.column(window_set.middles[session.window])
            canvas.column(x, top, top + chart.height, "│", BOLD)
            canvas.text(x, top + chart.height, "▲", BOLD)
        return canvas

    def click(self, x: int, y: int) -> None:
        if self._figure:
            chart = self._figure.over_time[0][0]
            cursor.move_to(self.session, int(windows_under(self.session.window_set, x - 1 - chart.left, chart.width)))

    def _toggle_log(self) -> None:
        self.session.flip(LOG)
        if not self.session.window_set.grid.positive:
            self.session.say("Values reach 0 or below, so there is no log scale.", warns=True)
