"""The peer of the explorer's map: each key redraws 3,193 points, coloured by time, through plotext into a Static."""

from typing import ClassVar

import numpy as np
import plotext as plt
from rich.text import Text
from textual.app import App
from textual.widgets import Static

import djia_tui as dj

POINTS = dj.analyse(experiment="E12").points


class Scatter(App):
    BINDINGS: ClassVar = [("left", "draw"), ("L", "draw")]
    cursor = 0

    def compose(self):
        yield Static()

    def on_mount(self):
        self.action_draw()

    def action_draw(self):
        self.cursor += 1
        plt.terminal.limit(False, False)
        figure = plt.figure
        figure.clear()
        figure.theme("colorless")
        figure.plot_size(*self.size)
        for shade, part in enumerate(np.array_split(POINTS, 20)):
            marker = plt.marker("braille", plt.pixel((12 * shade, 200, 255 - 12 * shade)))
            figure.draw(figure.signal(*part.T.tolist(), marker=marker))
        figure.draw(figure.signal(*POINTS[[self.cursor]].T.tolist(), marker=plt.marker("◉")))
        self.query_one(Static).update(Text.from_ansi(figure.build().string()))


Scatter().run()
