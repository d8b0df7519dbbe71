"""Matrices of distances and of correlations, for a manuscript."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from djia_tui.render.figures.key import add_bar
from djia_tui.render.figures.layout import is_narrow
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.figures.prices import mark_periods
from djia_tui.render.figures.style import INK, colour_map
from djia_tui.render.figures.text import LINE, SMALL, characters_in, fitted, width_of, wrapped
from djia_tui.render.scenes.dendrogram import HINDSIGHT
from djia_tui.render.scenes.matrix import CorrelationScene, DistanceScene
from djia_tui.render.theme import Scale

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_DRAWN_AS_SHAPES = 60
MOST_PANELS = 12
_LISTED = 3
_NEGATIVE = -0.1


def distance_figure(scene: DistanceScene, quantity: str) -> FigureSpec:
    points = scene.window_set
    which = scene.sample or f"the {len(points):,} {points.kind.title}"
    order = f"in time order. {scene.explanation}" if scene.is_one_history else "series by series, each in time order."
    order = order if scene.clusters is None else f"in tree order, with the clusters outlined. {HINDSIGHT}"
    caption = f"The distance between every two of {which}, {order}".strip() + " Dark cells are near pairs."
    return FigureSpec(partial(_draw_distances, scene, quantity), caption, (6.4, 5.4))


def correlation_figure(scenes: Sequence[CorrelationScene]) -> FigureSpec:
    """One matrix, or a state's followed by the clusters' typical ones."""
    scenes, first = scenes[:MOST_PANELS], scenes[0]
    caption = f"Correlations between the moves of {len(first.names):,} series, {first.title.replace('→', 'to')}"
    if len(scenes) == 1:
        caption += f" (mean {first.mean:.2f})."
    else:
        caption += f"; then the mean matrix of each cluster of states, with its longest episodes. {HINDSIGHT}"
    caption = " ".join([caption, *dash_sentence(*(scene.values for scene in scenes))])
    return FigureSpec(partial(_draw_correlations, scenes), caption, (6.4, 5.4) if len(scenes) == 1 else (7.0, 7.0))


def dash_negatives(axes: Axes, values: np.ndarray, edges: np.ndarray) -> None:
    """In grey, a negative correlation has the same shade as a positive one."""
    rows, columns = np.nonzero(_dashed(values))
    if len(rows):
        x = edges[columns, None] + (0.3, 0.7, np.nan)
        axes.plot(x.ravel(), np.repeat(edges[rows] + 0.5, 3), color=INK, lw=0.5, solid_capstyle="butt")


def dash_sentence(*matrices: np.ndarray) -> list[str]:
    dashed = any(_dashed(values).any() for values in matrices)
    return [f"A dash marks a correlation below −{-_NEGATIVE}."] if dashed else []


def _dashed(values: np.ndarray) -> np.ndarray:
    return (values < _NEGATIVE) & (len(values) <= MOST_DRAWN_AS_SHAPES)


def correlation_shades(lowest: float) -> str:
    return "RdBu_r" if lowest < 0 else "Reds"


def _image(axes: Axes, values: np.ndarray, side: float, **shading: Any) -> Any:
    """Draws a small matrix as vector cells, and a large one as a lossless image, which viewers open faster."""
    if max(values.shape) > MOST_DRAWN_AS_SHAPES:
        image: Any = axes.imshow(values, interpolation="none", extent=(0, side, side, 0), **shading)
    else:
        edges = (np.linspace(0, side, count + 1) for count in values.shape[::-1])
        image = axes.pcolormesh(*edges, values, edgecolors="face", lw=0.1, **shading)
    axes.set(xlim=(0, side), ylim=(side, 0), aspect="equal")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=2, width=0.5)
    return image


def _draw_distances(scene: DistanceScene, quantity: str, figure: Figure) -> None:
    axes, count = figure.subplots(), len(scene.order)
    shades = colour_map(Scale.HEAT).reversed()
    image = _image(axes, scene.shares * scene.far, count, cmap=shades, vmin=0, vmax=scene.far)
    width = figure.get_figwidth()
    ticks = scene.ticks(characters_in(0.7 * width), int(3.2 * width))
    places, labels = np.array(list(ticks)) + 0.5, fitted(list(ticks.values()), min(1.4, 0.3 * width))
    if is_narrow(figure):
        figure.set_figheight(width)
    add_bar(figure, image, axes, quantity, "max")
    axes.set_xticks(places, labels, rotation=0 if scene.is_one_history else 90)
    axes.set_yticks(places, labels)
    if scene.is_one_history:
        mark_periods(axes, scene.window_set, 0.7)
        axes.set_xlabel(scene.window_set.grid.clock.axis_title)
    else:
        groups, names = scene.groups
        edges = np.flatnonzero(np.diff(groups, prepend=-1, append=-1))
        for first, stop in pairwise(edges):
            axes.plot([first, stop, stop, first, first], [first, first, stop, stop, first], color="white", lw=0.7)
            if scene.clusters is not None and (stop - first) / count * 0.65 * width > 0.11:
                axes.text((first + stop) / 2, -count / 100, names[groups[first]], color=INK, ha="center", va="bottom")


def _draw_correlations(scenes: Sequence[CorrelationScene], figure: Figure) -> None:
    width, narrow, alone = figure.get_figwidth(), is_narrow(figure), len(scenes) == 1
    columns = 1 if alone else 2 if narrow or len(scenes) in (2, 4) else 3
    rows, count, (low, high) = -(-len(scenes) // columns), len(scenes[0].names), scenes[0].limits
    names = fitted(scenes[0].names, min(1.4, (0.3 if alone else 0.2) * width))
    side = (width - max(map(width_of, names)) - (0.2 if narrow else 1.0)) / columns - (0 if alone else 0.1)
    places = np.arange(0, count, -(-count // int(side / LINE)))
    names = [names[place] for place in places]
    if narrow or not alone:
        figure.set_figheight(width if alone else rows * (side + 8 * LINE))
    panels = figure.subplots(rows, columns, squeeze=False).ravel()
    for index, (axes, scene) in enumerate(zip(panels, scenes, strict=False)):
        image = _image(axes, scene.values, count, cmap=correlation_shades(low), vmin=low, vmax=high)
        dash_negatives(axes, scene.values, np.arange(count + 1))
        named = slice(None if index % columns == 0 else 0)
        axes.set_yticks(places[named] + 0.5, names[named])
        if alone:
            axes.set_xticks(places + 0.5, names, rotation=90)
            continue
        more = len(scene.episodes) - _LISTED
        lines = [*scene.episodes[:_LISTED], *([f"and {more:,} shorter"] if more > 0 else [])]
        axes.set_xticks([])
        listed = "\n".join(wrapped(line.replace("→", "to"), side) for line in lines)
        axes.annotate(listed, (0.5, 0), (0, -3), "axes fraction", "offset points", size=SMALL, ha="center", va="top")
        axes.set_title(f"{wrapped(scene.title.replace('→', 'to'), side)}\nmean {scene.mean:.2f}", size=SMALL, pad=3)
    for axes in panels[len(scenes) :]:
        axes.set_axis_off()
    add_bar(figure, image, panels.tolist(), "Correlation", "max" if high < 1 else "neither")
