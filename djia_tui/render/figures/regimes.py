"""The regimes, for a manuscript."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
lazy from matplotlib.collections import LineCollection, PolyCollection
lazy from matplotlib.patches import Patch
lazy from matplotlib.ticker import FuncFormatter, NullFormatter

from djia_tui.analysis.regimes.moves import AHEAD, UNLABELLED
from djia_tui.analysis.regimes.result import Regimes
from djia_tui.analysis.regimes.several import PanelRegimes
from djia_tui.formatting import plain_label
from djia_tui.render.figures.key import add_legend
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.figures.style import INK, MUTED, group_colour, rank_colour, time_axis
from djia_tui.render.figures.text import fitted
from djia_tui.render.scenes.prices import outline
from djia_tui.render.scenes.regime_words import (
    FORECAST_METHOD,
    RANGE,
    agreement_sentence,
    census,
    headline,
    method_sentence,
    outlook,
    record_sentence,
)
from djia_tui.render.scenes.regimes import RECENT, ForecastScene, LaneScene, RegimeScene, column_labels

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_COLUMNS = 2000  # finer than print resolves
_MOST_NAMED = 55
_WARM_UP = "#e6e6e6"


def regimes_figure(found: Regimes) -> FigureSpec:
    words, forecast = found.grid.quantity, ForecastScene.of(found, 2 * RECENT)
    sentences = (
        f"Top: the {words.value} of {found.series.name} coloured by volatility regime, over the model's probabilities.",
        f"The key gives the {words.volatility} {found.grid.per} that followed each label.",
        "Dotted rows are too early for one.",
        f"Bottom: the {words.volatility} of the {AHEAD} rows to each of the last {len(forecast.dates):,}, and the",
        f"forecast of it made {AHEAD} rows before.",
        "".join(headline(found)),
        "".join(outlook(found)),
        record_sentence(found),
        found.verdict if found.skill.proven else "",
        method_sentence(found),
        FORECAST_METHOD,
    )
    key = [f"{each.name}\n{words.volatility} {words.unsigned(each.volatility)}" for each in found.regimes]
    draw = partial(_draw_price, RegimeScene.of(found), forecast, key)
    return FigureSpec(draw, " ".join(filter(None, sentences)), (7.0, 5.3))


def lanes_figure(found: PanelRegimes) -> FigureSpec:
    sentences = "Each series' volatility regime.", census(found), found.verdict, agreement_sentence(found)
    caption = " ".join(filter(None, [*sentences, method_sentence(found)]))
    return FigureSpec(partial(_draw_lanes, LaneScene.of(found)), caption)


def _colours(states: int) -> list[str]:
    """A colour for each regime, then one for the warm-up, which its label of -1 indexes."""
    return [*(rank_colour(label, states) for label in range(states)), _WARM_UP]


def _add_key(figure: Figure, names: list[str]) -> None:
    patches = [Patch(color=each) for each in _colours(len(names))[:-1]]
    add_legend(figure, patches, names, side="upper")


def _draw_price(scene: RegimeScene, forecast: ForecastScene, key: list[str], figure: Figure) -> None:
    figure.set_figheight(max(figure.get_figheight(), 4.4))
    price, band, below = figure.subplots(3, height_ratios=(4, 1.3, 3))
    price.sharex(band)
    price.tick_params(labelbottom=False)
    colours, count = _colours(len(scene.names)), len(scene.labels)
    rows, heights = outline(scene.heights, 8 * _COLUMNS)
    points, labels = np.column_stack([rows, np.exp(heights) if scene.log else heights]), scene.labels[rows]
    starts = np.flatnonzero(np.diff(labels, prepend=labels[0] - 1))
    runs = [points[max(0, start - 1) : stop] for start, stop in zip(starts, [*starts[1:], len(rows)], strict=True)]
    pens = [MUTED if label == UNLABELLED else colours[label] for label in labels[starts]]
    dashes: Any = [":" if label == UNLABELLED else "-" for label in labels[starts]]
    price.add_collection(LineCollection(runs, colors=pens, linestyles=dashes, linewidths=0.7))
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
    _draw_forecast(forecast, below)


def _draw_forecast(scene: ForecastScene, axes: Axes) -> None:
    rows, tint, top = np.arange(len(scene.forecast)), group_colour(2), scene.limits[1]
    axes.plot(scene.outcome, color=INK, linewidth=0.8, label="outcome", zorder=3)
    axes.plot(scene.forecast, color=tint, linewidth=0.8, label="forecast")
    axes.fill_between(rows, scene.low, scene.high, color=tint, alpha=0.18, linewidth=0, label=RANGE)
    time_axis(axes, scene.dates)
    axes.set(xlim=(0, rows[-1]), ylim=(0, top), ylabel=scene.title)
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: scene.quantity.tick(value)))
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 0.96), ncols=3, handlelength=1.2, columnspacing=1)


def _draw_lanes(scene: LaneScene, figure: Figure) -> None:
    axes, states, count = figure.subplots(), len(scene.names), len(scene.series)
    columns, colours, named = min(len(scene.dates), _COLUMNS), _colours(states), count <= _MOST_NAMED
    figure.set_figheight(0.7 + 0.14 * min(count, _MOST_NAMED))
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
    names = fitted(scene.series, 0.32 * figure.get_figwidth()) if named else []
    axes.set_yticks(range(len(names)), names)
    axes.tick_params(axis="y", length=0)
    axes.spines.left.set_visible(False)
    time_axis(axes, scene.dates, 0.65)
    _add_key(figure, list(scene.names))
