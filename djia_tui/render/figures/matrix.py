"""Matrices of distances and of correlations, for a manuscript."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.figures.prices import mark_periods
from djia_tui.render.figures.style import INK, colour_map
from djia_tui.render.scenes.dendrogram import HINDSIGHT
from djia_tui.render.scenes.matrix import CorrelationScene, DistanceScene
from djia_tui.render.theme import Scale
from djia_tui.render.words import clipped

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_DRAWN_AS_SHAPES = 60
MOST_PANELS = 12
_LISTED = 3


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
        return FigureSpec(partial(_draw_correlations, scenes, 1), f"{caption} (mean {first.mean:.2f}).", (6.4, 5.4))
    caption += f"; then the mean matrix of each cluster of states, with its longest episodes. {HINDSIGHT}"
    columns = 2 if len(scenes) in (2, 4) else 3
    inches = 7.0, -(-len(scenes) // columns) * (5.6 / columns + 0.75)
    return FigureSpec(partial(_draw_correlations, scenes, columns), caption, inches)


def correlation_shades(lowest: float) -> str:
    return "RdBu_r" if lowest < 0 else "Reds"


def _image(axes: "Axes", values: np.ndarray, side: float, **shading: Any) -> Any:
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


def _draw_distances(scene: DistanceScene, quantity: str, figure: "Figure") -> None:
    axes, count = figure.subplots(), len(scene.order)
    shades = colour_map(Scale.HEAT).reversed()
    image = _image(axes, scene.shares * scene.far, count, cmap=shades, vmin=0, vmax=scene.far)
    figure.colorbar(image, label=quantity, extend="max", shrink=0.7, aspect=28, pad=0.02)
    ticks = scene.ticks(70, 30 if scene.clusters is None else 20)
    places, labels = np.array(list(ticks)) + 0.5, [clipped(label, 24) for label in ticks.values()]
    axes.set_xticks(places, labels, rotation=0 if scene.is_one_history else 90)
    axes.set_yticks(places, labels)
    if scene.is_one_history:
        mark_periods(axes, scene.window_set, 0.024)
        axes.set_xlabel(scene.window_set.grid.clock.axis_title)
    else:
        groups, names = scene.groups
        edges = np.flatnonzero(np.diff(groups, prepend=-1, append=-1))
        for first, stop in pairwise(edges):
            axes.plot([first, stop, stop, first, first], [first, first, stop, stop, first], color="white", lw=0.7)
            if scene.clusters is not None and stop - first > count / 50:
                axes.text((first + stop) / 2, -count / 100, names[groups[first]], color=INK, ha="center", va="bottom")


def _draw_correlations(scenes: Sequence[CorrelationScene], columns: int, figure: "Figure") -> None:
    panels = figure.subplots(-(-len(scenes) // columns), columns, squeeze=False).ravel()
    count, (low, high) = len(scenes[0].names), scenes[0].limits
    places = np.arange(0, count, -(-count // (45, 32, 20)[columns - 1]))
    names, size = [clipped(scenes[0].names[place], 24) for place in places], 7 if columns == 1 else 5
    for index, (axes, scene) in enumerate(zip(panels, scenes, strict=False)):
        image = _image(axes, scene.values, count, cmap=correlation_shades(low), vmin=low, vmax=high)
        named = slice(None if index % columns == 0 else 0)
        axes.set_yticks(places[named] + 0.5, names[named], size=size)
        if len(scenes) == 1:
            axes.set_xticks(places + 0.5, names, size=size, rotation=90)
            continue
        more = len(scene.episodes) - _LISTED
        lines = list(scene.episodes[:_LISTED])
        if more > 0:
            lines.append(f"and {more:,} shorter")
        axes.set_xticks([])
        axes.set_xlabel("\n".join(lines).replace("→", "to"), size=6)
        axes.set_title(f"{scene.title.replace('→', 'to')}\nmean {scene.mean:.2f}", size=7.5)
    for axes in panels[len(scenes) :]:
        axes.set_axis_off()
    extend = "max" if high < 1 else "neither"
    figure.colorbar(image, ax=panels.tolist(), label="Correlation", extend=extend, shrink=0.7, aspect=28, pad=0.02)
