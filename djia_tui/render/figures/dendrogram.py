"""A folded tree for a manuscript."""

import re
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from djia_tui.analysis.chance.bootstrap import FIRM
from djia_tui.analysis.lazy_result import LazyResult
from djia_tui.formatting import counted
from djia_tui.render.colouring import Swatches
from djia_tui.render.figures.key import add_key
from djia_tui.render.figures.layout import is_narrow
from djia_tui.render.figures.matrix import correlation_shades, dash_negatives, dash_sentence
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.figures.style import FAINT, INK, MUTED, class_style, colours_of, time_axis
from djia_tui.render.figures.text import SMALL, characters_in, fitted, wrapped
from djia_tui.render.scenes.dendrogram import HINDSIGHT, TreeScene, names_within, tree_scene
from djia_tui.render.view_state import ViewState
from djia_tui.render.words import first_fitting

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

ROWS = 40
_ROW_INCHES, _FOLD = 0.14, 0.3
_TICK_GAP = 0.08  # as a share of the axis


def dendrogram_figure(lazy: LazyResult, view: ViewState) -> FigureSpec:
    scene = tree_scene(lazy, view, ROWS)
    points, folded = scene.window_set, not all(map(scene.is_leaf, scene.tips))
    sentences = [f"Dendrogram of {scene.sample or f'{len(points):,} {points.kind.title}'}."]
    if folded:
        sentences.append("A triangle is a folded branch, with its size in brackets.")
    if scene.clusters > 1:
        sentences.append(f"The dashed line cuts it into {counted(scene.clusters, 'cluster')}, which are lettered.")
    if scene.timeline:
        if scene.clusters > 1:
            sentences.append(HINDSIGHT)
        sentences.append(f"The right panel shows when each branch's {points.kind.title} fall.")
    else:
        which = "the mean of Pearson's r between every two rows" if folded else "Pearson's r between every two series"
        sentences.append(f"The right panel shows {which}, in the same order.")
        sentences += dash_sentence(scene.correlations)
    if test := lazy.groups_test:
        sentences.append(test.sentence)
    if scene.support is not None:
        sentences.append(
            "Numbers are each branch's support, where it is at least 50: the percentage of block-resampled histories "
            "whose tree has that group."
        )
    return FigureSpec(partial(_draw, scene), " ".join(sentences))


def _draw(scene: TreeScene, figure: Figure) -> None:
    figure.set_figheight(max(2.6, 1.0 + _ROW_INCHES * len(scene.tips)))
    ratios = (1, 1) if is_narrow(figure) else (3, 2) if scene.timeline else (2, 3)
    panels = figure.subplots(1, 2, width_ratios=ratios)
    colours = colours_of(scene.colouring) if scene.colouring else np.tile((0, 0, 0, 1.0), (scene.tree.size, 1))
    _draw_branches(panels[0], scene, colours, _tip_labels(scene, min(2.8, 0.46 * figure.get_figwidth())))
    if scene.timeline:
        _draw_times(panels[1], scene, colours)
    else:
        _draw_correlations(figure, panels[1], scene)
    for axes in panels:
        axes.set_ylim(len(scene.tips) - 0.3, -0.7)
        axes.spines["left"].set_visible(False)
    if scene.colouring and scene.colouring.title != "cluster":  # clusters are lettered beside their branches
        add_key(figure, list(panels), scene.colouring)


def _tip_labels(scene: TreeScene, room: float) -> list[str]:
    """Each row's cluster, its names or dates, and its size and support, within `room` inches."""
    points, labels = scene.window_set, []
    short = dict(zip(points.names, fitted(points.names, room * (0.75 if points.map_names else 0.4)), strict=True))
    for tip in scene.tips:
        asides = [] if scene.is_leaf(tip) else [f"{scene.tree.counts[tip]:,}"]
        asides += [] if (share := scene.support_of(tip)) is None else [f"support {100 * share:.0f}"]
        before = f"{scene.letter(tip)} · " if scene.clusters > 1 else ""
        after = f" ({'; '.join(asides)})" if asides else ""
        leaves, width = scene.tree.leaves(tip), characters_in(1.15 * room) - len(before + after)
        if points.map_names:
            words = names_within([short[points.name(leaf)] for leaf in leaves], width)
        else:
            name = points.name(leaves[0])
            phrases = [each.replace(name, short.get(name, name)) for each in points.branch_phrases(leaves, width)]
            phrases.append(re.sub(r"( →|(?<= episodes)) .*", "", phrases[-1]))
            words = first_fitting((each.replace("→", "to") for each in phrases), width)
        labels.append(wrapped(before + words + after, 1.1 * room, most_lines=1))
    return labels


def _draw_branches(axes: Axes, scene: TreeScene, colours: np.ndarray, labels: list[str]) -> None:
    x = {node: scene.scale.share(scene.tree.heights[node]) for node in scene.tips + scene.joins}
    y: dict[int, float] = {tip: row for row, tip in enumerate(scene.tips)}
    pens: dict[int, Any] = {
        node: FAINT if not scene.is_lit(node) else MUTED if (leaf := scene.typical(node)) is None else colours[leaf]
        for node in x
    }
    for join in reversed(scene.joins):
        upper, lower = scene.children(join)
        y[join] = (y[upper] + y[lower]) / 2
        for child in (upper, lower):
            axes.plot([x[join], x[child]], [y[child]] * 2, color=pens[child], lw=0.9)
        axes.plot([x[join]] * 2, [y[upper], y[lower]], color=pens[join], lw=0.9)
        if (share := scene.support_of(join)) is not None:
            at, weight = (x[join], scene.seam(join) + 0.5), "bold" if share >= FIRM else "normal"
            axes.annotate(
                f"{100 * share:.0f}",
                at,
                (1.5, -0.4),
                textcoords="offset points",
                size=SMALL,
                weight=weight,
                va="center",
            )
    colouring = scene.colouring
    classed = colouring and isinstance(colouring.key, Swatches) and colouring.title != "cluster"
    for row, tip in enumerate(scene.tips):
        if colouring and classed and (leaf := scene.typical(tip)) is not None:
            axes.plot(0, row, markersize=4.5, clip_on=False, zorder=3, **class_style(colouring, colouring.codes[leaf]))
        if scene.is_leaf(tip):
            axes.plot([x[tip], 0], [row, row], color=FAINT, lw=0.5, ls=":")
        else:
            axes.fill([x[tip], 0, 0], [row, row - _FOLD, row + _FOLD], color=pens[tip], lw=0.4)
    if scene.above_cut:
        axes.axvline(scene.scale.share(scene.cut_height), color=INK, lw=0.6, ls=(0, (4, 3)), zorder=0)
    ticks: dict[float, str] = {}
    for height, label in sorted(scene.scale.ticks(7).items()):
        if not ticks or scene.scale.share(height) - max(ticks) > _TICK_GAP:
            ticks[scene.scale.share(height)] = label
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.set(xlim=(1.02, 0), xlabel=f"Height ({scene.scale.name})" if scene.scale.name else "Height")
    overhung = any(scene.support_of(join) is not None and x[join] < 0.3 for join in scene.joins)  # by its number
    axes.set_yticks(range(len(labels)), labels)
    axes.tick_params(axis="y", length=0, labelleft=False, labelright=True, pad=16 if overhung else 5)


def _draw_times(axes: Axes, scene: TreeScene, colours: np.ndarray) -> None:
    points, leaves = scene.window_set, np.arange(scene.tree.size)
    first, last = points.territory(leaves, leaves)
    axes.hlines(range(len(scene.tips)), 0, len(points.grid), color=FAINT, lw=0.3)
    least = len(points.grid) / 130  # so that a lone window still shows
    axes.hlines(scene.row_of, first, np.maximum(last + 1, first + least), colors=colours.tolist(), lw=5)
    time_axis(axes, points.grid.dates, 0.25)
    axes.set_yticks([])


def _draw_correlations(figure: Figure, axes: Axes, scene: TreeScene) -> None:
    edges, (low, high) = np.arange(len(scene.tips) + 1) - 0.5, scene.correlation_limits
    shades = correlation_shades(low)
    cells = axes.pcolormesh(
        edges, edges, scene.correlations, cmap=shades, vmin=low, vmax=high, edgecolors="face", lw=0.1
    )
    dash_negatives(axes, scene.correlations, edges)
    for node in scene.tree.cut_nodes(scene.clusters) if scene.clusters > 1 else ():
        rows = scene.row_of[scene.tree.leaves(node)]
        first, stop = edges[rows.min()], edges[rows.max() + 1]
        axes.plot(
            [first, stop, stop, first, first], [first, first, stop, stop, first], color=INK, lw=0.7, clip_on=False
        )
    axes.set(xticks=[], yticks=[], xlim=edges[[0, -1]])
    axes.spines["bottom"].set_visible(False)
    height = figure.get_figheight() - 0.7
    figure.colorbar(
        cells, axes.inset_axes((0.1, -0.16 / height, 0.8, 0.07 / height)), location="bottom", label="Correlation"
    )
