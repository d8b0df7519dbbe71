"""Maps and unrooted trees for the page, alone or in a grid."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

import numpy as np
lazy from matplotlib.colors import to_rgba
lazy from mpl_toolkits.axes_grid1.anchored_artists import AnchoredSizeBar

from djia_tui.analysis.lazy_result import LazyResult
from djia_tui.formatting import measure
from djia_tui.measures import MEASURES
from djia_tui.methods import METHODS
from djia_tui.render.camera import Camera, filling_turn, turned
from djia_tui.render.colouring import Ramp
from djia_tui.render.figures.key import add_key
from djia_tui.render.figures.labels import BOX_ZOOM, draw_labels
from djia_tui.render.figures.layout import NARROW, is_narrow
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.figures.style import FAINT, INK, MUTED, PAPER, class_style, colour, colours_of
from djia_tui.render.figures.text import LINE, SMALL, characters_in, wrapped
from djia_tui.render.scenes.grid import Facet
from djia_tui.render.scenes.map import MOST_STEPS, MapScene, Role, lettered, scene_of
from djia_tui.render.theme import Scale
from djia_tui.render.ticks import round_ticks
from djia_tui.render.view_state import ViewState
from djia_tui.render.words import distinct, mark_sentences
from djia_tui.series.dates import shown

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDTH = 7.0
MOST_MARKS = 20_000
"""Above this many points, a 2-D map is rasterised and a 3-D one sampled, to keep the file small."""
FEWEST_PIXELS, MOST_PIXELS = 280, 700
TICKED = 2.6
"""A panel narrower than this many inches has no room for ticks."""


def map_figure(lazy: LazyResult, view: ViewState) -> FigureSpec:
    """In the explorer it may raise Waiting."""
    scene, own = _filling(lettered(scene_of(lazy, view))), lazy.result.own_measure
    settings, camera = lazy.settings, view.camera
    method, score = METHODS[settings.method], f"{MEASURES[own].title} {measure(lazy.measure(own))}"
    what = f"{method.title} map" if scene.coordinates.parents is None else method.title
    opening = f"{what} of {len(scene.points):,} {scene.window_set.kind.title} ({score})."
    limits = ["The gaps between groups, and their sizes, mean little."] if settings.method in ("tsne", "umap") else []
    sentences = opening, mark_sentences(scene.window_set, settings, "point")[0], *_reading([scene]), *limits
    return FigureSpec(
        partial(_draw_one, scene, method.title, camera), " ".join(sentences), (WIDTH, _height(scene.coordinates.nodes))
    )


def grid_figure(facets: Sequence[Facet], camera: Camera, opening: str) -> FigureSpec:
    """The facets share one colour scale. `opening` starts the caption."""
    scenes = [lettered(facet.scene) for facet in facets]
    names = [f"({ascii_lowercase[index % 26]})" for index in range(len(facets))]
    titles = [facet.title.replace(" · ", ", ") for facet in facets]
    listed = (
        f"{name} {facet.title.replace(' · ', ', ')}: N = {len(facet.scene.points):,}, "
        f"{MEASURES[facet.measure[0]].title} {measure(facet.measure[1])}"
        for name, facet in zip(names, facets, strict=True)
    )
    caption = " ".join([opening, "; ".join(listed) + ".", "Each panel has its own scale.", *_reading(scenes, names)])
    return FigureSpec(partial(_draw_grid, scenes, names, titles, camera), caption, (WIDTH, WIDTH))


def _draw_one(scene: MapScene, title: str, camera: Camera, figure: Figure) -> None:
    axes = _draw_map(figure, (1, 1, 1), scene, title, camera, figure.get_figwidth())
    add_key(figure, axes, scene.colouring, pad=0.08 if axes.name == "3d" else 0.02)
    draw_labels(figure, [(axes, scene)])


def _draw_grid(
    scenes: Sequence[MapScene], names: Sequence[str], titles: Sequence[str], camera: Camera, figure: Figure
) -> None:
    columns, narrow = _columns(len(scenes), is_narrow(figure)), is_narrow(figure)
    rows, side = -(-len(scenes) // columns), (figure.get_figwidth() - (0.05 if narrow else 0.8)) / columns
    solid = any(scene.points.shape[1] == 3 for scene in scenes)
    margin = 0.04 if solid and side > TICKED else 0.0  # the layout leaves no room for a box's upright title
    figure.set_layout_engine("constrained", wspace=0.02 + 2 * margin, rect=(margin, 0.01, 1 - margin, 0.99))
    size, room = SMALL if side < TICKED else SMALL + 1, side - (0.15 if side < TICKED else 0.7)
    short = distinct(titles, 2 * characters_in(room, size))
    headings = [wrapped(f"{name} {title}", room, size, 3) for name, title in zip(names, short, strict=True)]
    lines = max(heading.count("\n") for heading in headings) + 1
    figure.set_figheight(rows * (min(side, 5.4) * 0.9 + LINE * lines + 0.05))
    panels = []
    for index, (scene, heading) in enumerate(zip(scenes, headings, strict=True)):
        panels.append(axes := _draw_map(figure, (rows, columns, index + 1), scene, "", camera, side))
        axes.set_title(heading, loc="left", fontsize=size, pad=3, y=1)
    placing = {"shrink": min(0.8, 3.2 / (rows * side)), "fraction": 0.03, "pad": 0.04 if margin else 0.02}
    add_key(figure, panels, _keyed(scenes).colouring, **placing)
    draw_labels(figure, list(zip(panels, scenes, strict=True)))


def _columns(panels: int, narrow: bool) -> int:
    if narrow:
        return min(panels, 2 if panels <= 8 else 3)
    return panels if panels < 3 else 2 if panels == 4 else 3


def _keyed(scenes: Sequence[MapScene]) -> MapScene:
    """The scene whose key explains the most."""
    return max(scenes, key=lambda scene: scene.colouring.count)


def _period_sentence(scenes: Sequence[MapScene], names: Sequence[str]) -> str:
    """The first day of each lettered period, panel by panel where they differ."""
    panels: dict[str, list[str]] = {}
    for scene, name in zip(scenes, names, strict=True):
        if scene.colouring.by_period or any(label.role is Role.PERIOD for label in scene.labels):
            grid, periods = scene.window_set.grid, scene.window_set.periods.items
            starts = ", ".join(f"{each.letter} {grid.clock.one(shown(grid.dates[each.first]))}" for each in periods)
            panels.setdefault(starts, []).append(name)
    if [len(each) for each in panels.values()] == [len(scenes)]:
        return f"Letters mark the periods, which start on {next(iter(panels))}."
    each = (f"In {', '.join(names)} they start on {starts}." for starts, names in panels.items())
    return " ".join(["Letters mark the periods.", *each]) if panels else ""


def _reading(scenes: Sequence[MapScene], names: Sequence[str] = ("",)) -> list[str]:
    """A sentence for each kind of thing that is drawn, in any panel."""
    colouring, roles = _keyed(scenes).colouring, {label.role for each in scenes for label in each.labels}
    key, periods = colouring.key, _period_sentence(scenes, names)
    plain = [name for name, each in zip(names, scenes, strict=True) if each.colouring.title != colouring.title]
    exception = f", except in {', '.join(plain)}" if plain else ""
    sentences = {
        f"Colour shows {colouring.title}{exception}.": True,
        "Triangles point up for positive values, and down for negative.": isinstance(key, Ramp)
        and key.scale is Scale.SIGNED,
        "Pale grey dots are outside the selection.": any(each.selected is not None for each in scenes),
        "A pointed end of the scale holds all values beyond it.": isinstance(key, Ramp) and any(key.clipped),
        "The grey line joins successive points.": any(len(each.steps) for each in scenes),
        "Long steps back to places that it has visited are left out.": any(
            0 < len(each.steps) < len(each.window_set.followed) <= MOST_STEPS for each in scenes
        ),
        "Its longest jumps are orange and dashed.": any(len(each.jumps) for each in scenes),
        "Stars are the most unusual points: the farthest from their five nearest.": Role.UNUSUAL in roles,
        "Rings are the peaks of volatility.": Role.TURBULENT in roles,
        periods: periods,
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
    figure: Figure, place: tuple[int, int, int], scene: MapScene, name: str, camera: Camera, inches: float
) -> Any:
    nodes, parents = scene.coordinates.nodes, scene.coordinates.parents
    points, solid = nodes[: len(scene.points)], nodes.shape[1] == 3
    axes: Any = (
        figure.add_subplot(*place, projection="3d", computed_zorder=False) if solid else figure.add_subplot(*place)
    )
    lines = [
        (scene.steps, scene.steps + 1, FAINT, 0.5, "-"),
        (scene.jumps, scene.jumps + 1, colour(PAPER.warning), 0.8, "--"),
    ]
    if parents is not None:
        lines.append((np.arange(len(parents)), parents, "#8c8c8c", 0.35, "-"))
    for starts, ends, ink, width, dashes in lines:
        if len(starts):
            # One line with gaps, which is far smaller in a file than a line for each piece.
            pieces = np.stack([nodes[starts], nodes[ends], np.full_like(nodes[ends], np.nan)], 1)
            axes.plot(*pieces.reshape(-1, nodes.shape[1]).T, color=ink, linewidth=width, linestyle=dashes, zorder=1)
    _draw_points(axes, points, scene, inches)
    if parents is not None:
        _tree_axes(axes, nodes)
    else:
        _map_axes(axes, points, name, inches)
    if solid:
        _box_axes(axes, points, camera, inches)
    return axes


def _draw_points(axes: Any, points: np.ndarray, scene: MapScene, inches: float) -> None:
    colouring, solid = scene.colouring, points.shape[1] == 3
    lit = np.ones(len(points), bool) if scene.selected is None else scene.selected
    if len(points) > MOST_MARKS and not solid:
        _draw_density(axes, points, np.where(lit[:, None], colours_of(colouring), to_rgba(FAINT)))
        return
    order = np.arange(0, len(points), -(-len(points) // MOST_MARKS))
    diameter = float(np.clip(4.2 * inches**0.6 / len(order) ** 0.22, 1.0, 6))

    def plot(which: np.ndarray, size: float, **style: Any) -> None:
        if len(which):
            axes.plot(*points[which].T, markersize=size, zorder=2, in_layout=False, **style)

    plot(order[~lit[order]], 0.7 * diameter, linestyle="", marker="o", color=FAINT, markeredgewidth=0)
    order = order[lit[order]]
    shaped = not isinstance(colouring.key, Ramp) or colouring.key.scale is Scale.SIGNED
    if shaped or inches < TICKED or colouring.has_unlabelled:
        # Markers of one colour are also written far faster than a scatter's, so small panels make do with 20 shades.
        for code in sorted(np.unique(colouring.codes[order]).tolist(), key=lambda code: code != colouring.count):
            size = diameter * (1.2 if shaped else 1)
            plot(order[colouring.codes[order] == code], size, **class_style(colouring, code))
    else:
        style = {"depthshade": False} if solid else {}
        axes.scatter(*points[order].T, s=diameter**2, c=colours_of(colouring)[order], linewidths=0, zorder=2, **style)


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
    solid = points.shape[1] == 3
    if inches < TICKED:
        axes.set(**{f"{letter}ticks": [] for letter in "xyz"[: points.shape[1]]})
        axes.spines[:].set(visible=not solid, color=FAINT)
    else:
        for number, letter in enumerate("xyz"[: points.shape[1]], 1):
            axis = getattr(axes, f"{letter}axis")
            axis.set_label_text(f"{name} {number}" if name and not (solid and inches < NARROW) else letter)
            axis.labelpad = -1 if solid and inches < NARROW else 2
        axes.tick_params(width=0.5, length=2, colors=MUTED, pad=2 if not solid else 0 if inches > NARROW else -1.5)
        if not solid:
            axes.locator_params(nbins=6 if inches > 4 else 4, steps=[1, 2, 5, 10])
    if not solid:
        axes.margins(0.07)
        axes.set_aspect("equal", "datalim")


def _box_axes(axes: Any, points: np.ndarray, camera: Camera, inches: float) -> None:
    """A box seen as the explorer's camera sees it."""
    centre, extent = (points.max(0) + points.min(0)) / 2, np.ptp(points, axis=0)
    extent = np.maximum(extent, 0.55 * extent.max() or 1)  # a flat box has no room for its ticks
    for letter, at, side in zip("xyz", centre, extent, strict=True):
        # Ticks keep away from the corners, where they would run into the next axis's.
        wanted = max(2, round((5 if inches > NARROW else 3) * side / extent.max()))
        tries = (round_ticks(at - 0.47 * side, at + 0.47 * side, most) for most in range(wanted, wanted + 9))
        ticks, axis = next((each for each in tries if len(each) > 1), {}), getattr(axes, f"{letter}axis")
        if inches >= TICKED:
            axis.set_ticks(list(ticks), [label.replace("-", "−") for label in ticks.values()])
        axis.set_pane_color("white")
        axis.line.set(color=MUTED, linewidth=0.5)
        axis.pane.set(edgecolor=FAINT, linewidth=0.4)
        axes.set(**{f"{letter}lim": (at - 0.56 * side, at + 0.56 * side)})
    axes.view_init(camera.pitch, camera.yaw, vertical_axis="y")
    axes.set_proj_type("ortho")
    axes.set_box_aspect(extent, zoom=1.15 if inches < TICKED else BOX_ZOOM)


def _tree_axes(axes: Any, nodes: np.ndarray) -> None:
    """No axes, which would mean nothing, but a bar for the length of the branches."""
    axes.margins(0.07)
    axes.set_aspect("equal", "datalim")
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color=FAINT)
    if extent := float(np.ptp(nodes, axis=0).max()):
        length, words = list(round_ticks(0, extent, 12).items())[1]
        font = {"size": SMALL}
        bar = AnchoredSizeBar(
            axes.transData, length, words, "lower right", 0.6, 0, 2, False, color=INK, fontproperties=font
        )
        bar.size_bar.get_children()[0].set_linewidth(0.7)
        axes.add_artist(bar)
