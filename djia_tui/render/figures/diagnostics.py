"""The diagnostic plots for a manuscript."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
lazy from matplotlib.colors import LogNorm

from djia_tui.render.figures.layout import is_narrow
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.figures.style import PAPER, colour, colour_map
from djia_tui.render.figures.text import wrapped
from djia_tui.render.scenes.diagnostics import Plot
from djia_tui.render.theme import Scale

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PIXELS = 100


def diagnostics_figure(plots: Sequence[Plot]) -> FigureSpec:
    described = (
        f"({letter}) {plot.title.replace(' ·', ' diagram of')}: {plot.y_label} against {plot.x_label}"
        + (f" ({plot.remark})" if plot.remark else "")
        + (", darker where pairs are many." if plot.crowded else ".")
        for letter, plot in zip("abc", plots, strict=False)
    )
    return FigureSpec(partial(_draw, plots), " ".join(described), (7.0, 2.5 if len(plots) > 2 else 3.2))


def _draw(plots: Sequence[Plot], figure: Figure) -> None:
    if stacked := is_narrow(figure):
        figure.set_figheight(0.55 * figure.get_figwidth() * len(plots))
    panels = figure.subplots(*((len(plots), 1) if stacked else (1, len(plots))), squeeze=False).ravel()
    room = figure.get_figwidth() / (1 if stacked else len(plots)) - 0.6
    for letter, plot, axes in zip("abc", plots, panels, strict=False):
        x, y = plot.axes(5, 6)
        if plot.crowded:
            counts = np.ma.masked_equal(plot.counts(_PIXELS, _PIXELS), 0)
            shades, scale = colour_map(Scale.HEAT).with_extremes(bad="white"), LogNorm(0.3, max(2, counts.max()))
            axes.imshow(counts, shades, scale, aspect="auto", interpolation="none", extent=(0, 1, 0, 1))
        else:
            marks = ("o" if plot.dotted else "") + ("-" if plot.joined else "")
            size = 3.5 if plot.joined else 1.8
            axes.plot(x.share(plot.x), y.share(plot.y), marks, color=colour(PAPER.accent), lw=0.9, ms=size)
        axes.set_xticks(x.share(np.array(list(x.ticks))), list(x.ticks.values()))
        axes.set_yticks(y.share(np.array(list(y.ticks))), list(y.ticks.values()))
        x_label, y_label = (label[0].upper() + label[1:] for label in (plot.x_label, plot.y_label))
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.03), xlabel=x_label, ylabel=y_label)
        axes.set_title(wrapped(f"({letter}) {plot.title}", room, 8), loc="left")
