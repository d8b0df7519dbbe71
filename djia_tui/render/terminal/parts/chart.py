"""Charts with axes. This is the only module that knows plotext."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rich.text import Text
lazy import plotext as plt

from djia_tui.render.terminal.parts.canvas import BRAILLE, SPACE, Canvas
from djia_tui.render.theme import Theme
from djia_tui.render.ticks import Axis

_NO_LABEL = "_"  # plotext fails on a blank label, and makes up ticks of its own if given none
_one_figure = threading.Lock()  # plotext has one global figure


@dataclass(frozen=True)
class Curve:
    x: np.ndarray
    y: np.ndarray
    style: int
    marker: str = "braille"
    joined: bool = True


@dataclass(frozen=True)
class Chart:
    """A drawn chart, and where its plotting area lies in it."""

    canvas: Canvas
    x: Axis
    y: Axis
    left: int
    width: int
    height: int

    def column(self, x: float) -> int:
        return self.left + int(np.clip(self.x.share(x) * self.width, 0, max(0, self.width - 1)))

    def fill(self, area: Canvas) -> None:
        self.canvas.paste(area, self.left, 0)


def chart(
    width: int, height: int, theme: Theme, x: Axis, y: Axis, curves: Sequence[Curve] = (), margin: int = 0
) -> Chart:
    """Draws the curves in order, with axes. `margin` is the least width of the y labels, to line charts up."""
    margin = max([1, margin, *map(len, y.ticks.values())])
    inner_width, inner_height = width - margin - 1, height - 2
    canvas = Canvas(width, height)
    if inner_width < 4 or inner_height < 1:
        return Chart(canvas, x, y, 0, 0, 0)

    with _one_figure:
        plt.terminal.limit(False, False)
        figure = plt.figure
        figure.clear()
        figure.theme("colorless")
        figure.plot_size(width, height)
        figure.axes(False, axis="x", side=1)
        figure.axes(False, axis="y", side=1)
        # Everything is drawn in the unit square, so plotext never meets a huge, tiny or empty range.
        for name, axis in (("x", x), ("y", y)):
            ticks = {float(axis.share(at)): label for at, label in axis.ticks.items() if 0 <= axis.share(at) <= 1}
            ticks = ticks or {0.0: _NO_LABEL}
            labels = [label.rjust(margin) if name == "y" else label for label in ticks.values()]
            ruler = figure.ruler(name)
            ruler.lim(0, 1)
            ruler.alignment(lim="edge")
            ruler.ticks(list(ticks), labels)
        for number, curve in enumerate(curves):
            across, up = x.share(curve.x), y.share(curve.y)
            # A NaN aborts plotext, and a line far outside is traced before it is clipped.
            keep = (across >= 0) & (across <= 1) & (up >= 0) & (up <= 1)
            if keep.any():
                marker = plt.marker(curve.marker, plt.pixel((number, 0, 0)))
                signal = figure.signal(across[keep].tolist(), up[keep].tolist(), marker=marker)
                figure.draw(signal.lines(curve.joined))
        drawn = figure.build().string().replace(_NO_LABEL, " ")

    canvas.paste(Canvas.of(Text.from_ansi(drawn, no_wrap=True, overflow="crop"), width))
    # Each curve's number was passed to plotext as its red value. Swap that for the curve's real style.
    numbers = np.where(canvas.styles, (canvas.styles >> 16 & 255) + 1, 0)
    canvas.styles = np.array([theme.muted, *(curve.style for curve in curves)])[numbers]
    canvas.styles[:-1, margin] = canvas.styles[-2, margin:] = theme.faint
    canvas.characters[canvas.characters == BRAILLE] = SPACE
    return Chart(canvas, x, y, margin + 1, inner_width, inner_height)
