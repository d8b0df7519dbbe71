"""Maps and unrooted trees for the page, alone or in a grid."""

from collections.abc import Sequence
from dataclasses import replace
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

import numpy as np

from djia_tui.analysis.lazy_result import LazyResult
from djia_tui.formatting import measure
from djia_tui.measures import MEASURES
from djia_tui.methods import METHODS
from djia_tui.render.camera import Camera, filling_turn, turned
from djia_tui.render.colouring import Ramp
from djia_tui.render.figures.labels import draw_labels
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.figures.style import FAINT, INK, MUTED, PAPER, add_key, colour, colours_of
from djia_tui.render.scenes.grid import Facet
from djia_tui.render.scenes.map import MOST_STEPS, MapScene, Role, lettered, scene_of
from djia_tui.render.ticks import round_ticks
from djia_tui.render.view_state import ViewState
from djia_tui.render.words import mark_sentences
from djia_tui.settings import Settings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDTH = 7.0
MOST_MARKS = 20_000
"""Above this many points, a 2-D map is rasterised and a 3-D one sampled, to keep the file small."""
FEWEST_PIXELS, MOST_PIXELS = 280, 700


def map_figure(lazy: LazyResult, view: ViewState) -> FigureSpec:
    """In the explorer it raises Waiting until all that it shows is known."""
    scene, settings, own = _filling(lettered(scene_of(lazy, view))), lazy.settings, lazy.result.own_measure
    method, score = METHODS[settings.method], f"{MEASURES[own].title} {measure(lazy.measure(own))}"

    def draw(figure: "Figure") -> None:
        axes = _draw_map(figure, (1, 1, 1), scene, settings, view.camera, WIDTH)
        add_key(figure, axes, scene.colouring, pad=0.08 if axes.name == "3d" else 0.02)
        draw_labels(figure, [(axes, scene)], 7.5)

    what = f"{method.title} map" if scene.coordinates.parents is None else method.title
    opening = f"{what} of {len(scene.points):,} {scene.window_set.kind.title} ({score})."
    limits = ["The gaps between groups, and their sizes, mean little."] if settings.method in ("tsne", "umap") else []
    sentences = opening, mark_sentences(scene.window_set, settings, "point")[0], *_reading([scene]), *limits
    return FigureSpec(draw, " ".join(sentences), (WIDTH, _height(scene.coordinates.nodes)))


def grid_figure(facets: Sequence[Facet], camera: Camera, opening: str) -> FigureSpec:
    """The facets share one colour scale. `opening` starts the caption."""
    columns = len(facets) if len(facets) < 3 else 2 if len(facets) == 4 else 3
    rows, side = -(-len(facets) // columns), (WIDTH - 0.7) / columns
    scenes = [lettered(facet.scene) for facet in facets]
    names = [f"({ascii_lowercase[index % 26]})" for index in range(len(facets))]

    def draw(figure: "Figure") -> None:
        panels = []
        solid = any(scene.points.shape[1] == 3 for scene in scenes)
        margin = 0.04 if solid else 0.0  # the layout leaves no room for the name of a box's upright axis
        figure.set_layout_engine(
            "constrained", wspace=0.04 + 2 * margin, hspace=0.03, rect=(margin, 0.01, 1 - margin, 0.99)
        )
        for index, (facet, scene) in enumerate(zip(facets, scenes, strict=True)):
            axes = _draw_map(figure, (rows, columns, index + 1), scene, facet.run.settings, camera, side)
            axes.set_title(
                f"{names[index]} {facet.title.replace(' · ', ', ')}", loc="left", fontsize=8, pad=3, wrap=True
            )
            panels.append(axes)
        size = {"shrink": min(0.8, 3.2 / (rows * side)), "fraction": 0.03, "pad": 0.04 if solid else 0.02}
        add_key(figure, panels, scenes[0].colouring, **size)
        draw_labels(figure, list(zip(panels, scenes, strict=True)), 6.5 if columns < 3 else 5.5)

    listed = (
        f"{name} {facet.title.replace(' · ', ', ')}: N = {len(facet.scene.points):,}, "
        f"{MEASURES[facet.measure[0]].title} {measure(facet.measure[1])}"
        for name, facet in zip(names, facets, strict=True)
    )
    caption = " ".join([opening, "; ".join(listed) + ".", *_reading(scenes)])
    return FigureSpec(draw, caption, (WIDTH, rows * min(side, 5.4) * 0.93))


def _reading(scenes: Sequence[MapScene]) -> list[str]:
    """A sentence for each kind of thing that is drawn."""
    scene, roles = scenes[0], {label.role for each in scenes for label in each.labels}
    window_set, dates, key = scene.window_set, scene.window_set.grid.dates, scene.colouring.key
    starts = ", ".join(f"{period.letter} {dates[period.first]}" for period in window_set.periods.items)
    lettering = Role.PERIOD in roles or scene.colouring.by_period
    sentences = {
        f"Colour shows {scene.colouring.title}.": True,
        "Grey points are outside the selection.": scene.selected is not None,
        "A pointed end of the scale holds all values beyond it.": isinstance(key, Ramp) and any(key.clipped),
        "The grey line joins successive points.": any(len(each.steps) for each in scenes),
        "Long steps back to places that it has visited are left out.": any(
            0 < len(each.steps) < len(each.window_set.followed) <= MOST_STEPS for each in scenes
        ),
        "Its longest jumps are orange.": len(scene.jumps),
        "Stars are the most unusual points: the farthest from their five nearest.": Role.UNUSUAL in roles,
        "Rings are the peaks of volatility.": Role.TURBULENT in roles,
        f"Letters mark the periods, which start on {starts}.": lettering,
        "In a tree, distance runs along the branches, to the scale of the bar.": any(
            each.coordinates.parents is not None for each in scenes
        ),
        f"Above {MOST_MARKS:,} points, a flat map is an image, darker where they pile up, and one in 3-D shows an "
        "evenly spaced sample.": any(len(each.points) > MOST_MARKS for each in scenes),
    }
    return [sentence for sentence, applies in sentences.items() if applies]


def _height(nodes: np.ndarray) -> float:
    """The height in inches of a figure with one map at the page's width."""
    across, up = np.ptp(nodes, axis=0)[:2]
    return 5.6 if nodes.shape[1] == 3 else float(np.clip(0.6 + 5.4 * up / (across or 1), 3.4, 5.6))


def _filling(scene: MapScene) -> MapScene:
    """Rotates a tree to fill the page. A map is left alone, so that it matches its exported coordinates."""
    tree = scene.coordinates
    if tree.forks is None:
        return scene
    turn = filling_turn(tree.nodes, 230, 100)
    return replace(scene, coordinates=replace(tree, points=turned(tree.points, turn), forks=turned(tree.forks, turn)))


def _draw_map(
    figure: "Figure", place: tuple[int, int, int], scene: MapScene, settings: Settings, camera: Camera, inches: float
) -> Any:
    from matplotlib.colors import to_rgba

    nodes, parents = scene.coordinates.nodes, scene.coordinates.parents
    points, solid = nodes[: len(scene.points)], nodes.shape[1] == 3
    axes: Any = (
        figure.add_subplot(*place, projection="3d", computed_zorder=False) if solid else figure.add_subplot(*place)
    )
    lines = [(scene.steps, scene.steps + 1, FAINT, 0.5), (scene.jumps, scene.jumps + 1, colour(PAPER.warning), 0.8)]
    if parents is not None:
        lines.append((np.arange(len(parents)), parents, "#8c8c8c", 0.35))
    for starts, ends, ink, width in lines:
        if len(starts):
            # One line with gaps, which is far smaller in a file than a line for each piece.
            pieces = np.stack([nodes[starts], nodes[ends], np.full_like(nodes[ends], np.nan)], 1)
            axes.plot(*pieces.reshape(-1, nodes.shape[1]).T, color=ink, linewidth=width, zorder=1)

    colours, order = colours_of(scene.colouring), np.arange(0, len(points), -(-len(points) // MOST_MARKS))
    if scene.selected is not None:
        colours[~scene.selected] = to_rgba(FAINT)
        order = order[np.argsort(scene.selected[order], kind="stable")]
    if len(points) > MOST_MARKS and not solid:
        _draw_density(axes, points, colours)
    else:
        diameter = float(np.clip(4.2 * inches**0.6 / len(order) ** 0.22, 1.0, 6))
        style = {"depthshade": False} if solid else {}
        axes.scatter(*points[order].T, s=diameter**2, c=colours[order], linewidths=0, zorder=2, **style)
    if parents is not None:
        _tree_axes(axes, nodes)
    else:
        _map_axes(axes, points, METHODS[settings.method].title if inches == WIDTH else "", inches)
    if solid:
        _box_axes(axes, points, camera, inches)
    return axes


def _draw_density(axes: Any, points: np.ndarray, colours: np.ndarray) -> None:
    """Each pixel has its points' mean colour, and is more opaque the more there are."""
    across = np.clip(len(points) ** 0.5, FEWEST_PIXELS, MOST_PIXELS)
    low, side = points.min(0), float(np.ptp(points, axis=0).max() / across) or 1.0
    x, y = ((points - low) / side).astype(np.intp).T
    shape, pixels = (y.max() + 1, x.max() + 1), y * (x.max() + 1) + x
    counts = np.bincount(pixels, minlength=shape[0] * shape[1])
    image = [np.bincount(pixels, channel, len(counts)) / np.maximum(counts, 1) for channel in colours.T[:3]]
    opacity = (counts > 0) * (0.6 + 0.4 * np.log1p(counts) / np.log1p(np.quantile(counts[counts > 0], 0.95)))
    extent = low[0], low[0] + side * shape[1], low[1], low[1] + side * shape[0]
    pixels = np.stack([*image, opacity], 1).clip(0, 1).reshape(*shape, 4)
    axes.imshow(pixels, origin="lower", extent=extent, interpolation="none", zorder=2)
    axes.use_sticky_edges = False
    axes.autoscale()


def _map_axes(axes: Any, points: np.ndarray, name: str, inches: float) -> None:
    """Gives all axes one scale, so that distances stay true. Without a `name`, they are called x, y and z."""
    solid, size = points.shape[1] == 3, 7.5 if inches > 4 else 6 if inches > 2.5 else 5
    for number, letter in enumerate("xyz"[: points.shape[1]], 1):
        axis = getattr(axes, f"{letter}axis")
        axis.set_label_text(f"{name} {number}" if name else letter, fontsize=size + 0.5)
        axis.get_offset_text().set_fontsize(size)
        axis.labelpad = 2 * size - 19 if solid and inches < 4 else 2
    axes.tick_params(labelsize=size, width=0.5, length=2, colors=MUTED, pad=size - 8.5 if solid else 2)
    if not solid:
        axes.locator_params(nbins=6 if inches > 4 else 4, steps=[1, 2, 5, 10])
        axes.margins(0.07)
        axes.set_aspect("equal", "datalim")


def _box_axes(axes: Any, points: np.ndarray, camera: Camera, inches: float) -> None:
    """A box seen as the explorer's camera sees it."""
    centre, extent = (points.max(0) + points.min(0)) / 2, np.ptp(points, axis=0)
    extent = np.maximum(extent, 0.55 * extent.max() or 1)  # a flat box has no room for its ticks
    for letter, at, side in zip("xyz", centre, extent, strict=True):
        # Ticks keep away from the corners, where they would run into the next axis's.
        wanted = max(2, round((5 if inches > 4 else 3.4 if inches > 2.5 else 2.4) * side / extent.max()))
        tries = (round_ticks(at - 0.47 * side, at + 0.47 * side, most) for most in range(wanted, wanted + 9))
        ticks, axis = next((each for each in tries if len(each) > 1), {}), getattr(axes, f"{letter}axis")
        axis.set_ticks(list(ticks), [label.replace("-", "−") for label in ticks.values()])
        axis.set_pane_color("white")
        axis.line.set(color=MUTED, linewidth=0.5)
        axis.pane.set(edgecolor=FAINT, linewidth=0.4)
        axes.set(**{f"{letter}lim": (at - 0.56 * side, at + 0.56 * side)})
    axes.view_init(camera.pitch, camera.yaw, vertical_axis="y")
    axes.set_proj_type("ortho")
    axes.set_box_aspect(extent, zoom=0.88 if inches > 4 else 1)  # the layout leaves no room for a 3-D axis's title


def _tree_axes(axes: Any, nodes: np.ndarray) -> None:
    """No axes, which would mean nothing, but a bar for the length of the branches."""
    from mpl_toolkits.axes_grid1.anchored_artists import AnchoredSizeBar

    axes.margins(0.07)
    axes.set_aspect("equal", "datalim")
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color=FAINT)
    if extent := float(np.ptp(nodes, axis=0).max()):
        length, words = list(round_ticks(0, extent, 12).items())[1]
        font = {"size": 6}
        bar = AnchoredSizeBar(
            axes.transData, length, words, "lower right", 0.6, 0, 2, False, color=INK, fontproperties=font
        )
        bar.size_bar.get_children()[0].set_linewidth(0.7)
        axes.add_artist(bar)
