"""The regimes, for a manuscript."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from djia_tui.analysis.regimes.moves import UNLABELLED
from djia_tui.analysis.regimes.result import Regimes
from djia_tui.analysis.regimes.several import PanelRegimes
from djia_tui.formatting import plain_label
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.figures.style import FAINT, PAPER, colour, time_axis
from djia_tui.render.scenes.prices import outline
from djia_tui.render.scenes.regimes import (
    LaneScene,
    RegimeScene,
    agreement_sentence,
    census,
    column_labels,
    headline,
    method_sentence,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLUMNS = 2000  # finer than print resolves
_MOST_NAMED = 60


def regimes_figure(found: Regimes) -> FigureSpec:
    words = found.grid.quantity
    sentences = (
        f"The {words.value} of {found.series.name} coloured by volatility regime, over the regimes' probabilities.",
        f"The key gives the {words.volatility} {found.grid.per} that followed each label.",
        "".join(headline(found)),
        found.verdict,
        method_sentence(found),
    )
    key = [f"{each.name} ({words.unsigned(each.volatility)})" for each in found.regimes]
    return FigureSpec(partial(_draw_price, RegimeScene.of(found), key), " ".join(sentences), (7.0, 4.0))


def lanes_figure(found: PanelRegimes) -> FigureSpec:
    sentences = "Each series' volatility regime.", found.verdict, census(found), agreement_sentence(found)
    caption = " ".join(filter(None, [*sentences, method_sentence(found)]))
    return FigureSpec(
        partial(_draw_lanes, LaneScene.of(found)), caption, (7.0, min(9.0, 1.0 + 0.16 * len(found.members)))
    )


def _colours(states: int) -> list[str]:
    """A colour for each regime, then one for the warm-up, which its label of -1 indexes."""
    return [*(colour(PAPER.rank(label, states)) for label in range(states)), FAINT]


def _add_key(figure: "Figure", names: list[str]) -> None:
    from matplotlib.patches import Patch

    patches = [Patch(color=each) for each in _colours(len(names))[:-1]]
    figure.legend(patches, names, loc="outside upper center", ncols=len(names), handlelength=1)


def _draw_price(scene: RegimeScene, key: list[str], figure: "Figure") -> None:
    from matplotlib.collections import LineCollection
    from matplotlib.ticker import FuncFormatter, NullFormatter

    price, band = figure.subplots(2, sharex=True, height_ratios=(4, 1))
    colours, count = _colours(len(scene.names)), len(scene.labels)
    rows, heights = outline(scene.heights, 8 * _COLUMNS)
    points, labels = np.column_stack([rows, np.exp(heights) if scene.log else heights]), scene.labels[rows]
    starts = np.flatnonzero(np.diff(labels, prepend=labels[0] - 1))
    runs = [points[max(0, start - 1) : stop] for start, stop in zip(starts, [*starts[1:], len(rows)], strict=True)]
    price.add_collection(LineCollection(runs, colors=[colours[label] for label in labels[starts]], linewidths=0.7))
    if scene.log and np.ptp(heights) > np.log(8):
        price.set_yscale("log")
        price.yaxis.set_major_formatter(FuncFormatter(lambda value, _: plain_label(value)))
        price.yaxis.set_minor_formatter(NullFormatter())
    price.autoscale_view()
    price.set_ylabel(scene.title)
    columns = min(count, _COLUMNS)
    band.stackplot(np.linspace(0, count - 1, columns), scene.shares(columns).T, colors=colours, linewidth=0)
    band.set(ylim=(0, 1), yticks=(0, 0.5, 1), ylabel="Probability")
    time_axis(band, scene.dates)
    _add_key(figure, key)


def _draw_lanes(scene: LaneScene, figure: "Figure") -> None:
    from matplotlib.collections import PolyCollection

    axes, states, count = figure.subplots(), len(scene.names), len(scene.series)
    columns, colours, named = min(len(scene.dates), _COLUMNS), _colours(states), count <= _MOST_NAMED
    half, boxes, fills = 0.4 if named else 0.5, [], []
    for y, row in enumerate(scene.labels):
        labels = column_labels(row, states, columns)
        starts = np.flatnonzero(np.diff(labels, prepend=labels[0] - 1))
        edges = np.append(starts, columns) * (len(scene.dates) - 1) / columns
        for label, left, right in zip(labels[starts], edges, edges[1:], strict=False):
            if label != UNLABELLED:
                boxes.append([(left, y - half), (right, y - half), (right, y + half), (left, y + half)])
                fills.append(colours[label])
    axes.add_collection(PolyCollection(boxes, facecolors=fills, linewidths=0))
    axes.set(ylim=(count - 0.5, -0.5), ylabel="" if named else f"{count:,} series")
    names = scene.series if named else ()
    axes.set_yticks(range(len(names)), names)
    axes.tick_params(axis="y", length=0)
    axes.spines.left.set_visible(False)
    time_axis(axes, scene.dates)
    _add_key(figure, list(scene.names))
