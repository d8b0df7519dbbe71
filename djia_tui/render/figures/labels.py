"""A scene's labels on the page, clear of its points and of each other."""

from collections.abc import Sequence
from itertools import combinations, product
from typing import TYPE_CHECKING, Any

import numpy as np
lazy from matplotlib.lines import Line2D
lazy from mpl_toolkits.mplot3d.proj3d import proj_transform

from djia_tui.render.figures.layout import settle
from djia_tui.render.figures.style import INK, MUTED
from djia_tui.render.figures.text import SMALL, width_of
from djia_tui.render.scenes.map import MapScene, Role
from djia_tui.render.scenes.placement import Placer

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CELL = 2.0
"""The side of the placing grid's cells, in points."""
MOST_BRANCHES = 4000
BOX_ZOOM = 0.88
"""Of a 3-D box with ticks, whose titles the layout leaves no room for."""
_TITLE_ROOM = 0.62  # inches
_REACH = {Role.UNUSUAL: 36, Role.TURBULENT: 36, Role.NAME: 12}
_MARKERS = {Role.UNUSUAL: ("*", 11), Role.TURBULENT: ("o", 7)}


def draw_labels(figure: Figure, panels: Sequence[tuple[Any, MapScene]]) -> None:
    """Labels each (axes, scene) panel. Call it last, because it freezes the figure's layout."""
    settle(figure)
    figure.set_layout_engine(None)
    for axes, scene in panels:
        axes.apply_aspect()
        if axes.name == "3d" and len(axes.get_xticks()):
            _leave_room_for_title(axes)
        _label_panel(axes, scene)


def _on_page(axes: Any, places: np.ndarray) -> np.ndarray:
    """As shares of the panel's width and height."""
    flat = np.column_stack(proj_transform(*places.T, axes.get_proj())[:2]) if axes.name == "3d" else places
    return (axes.transData - axes.transAxes).transform(flat)


def _corners(axes: Any) -> np.ndarray:
    return _on_page(axes, np.array(list(product(axes.get_xlim(), axes.get_ylim(), axes.get_zlim()))))


def _leave_room_for_title(axes: Any) -> None:
    """Shrinks a wide box whose upright title would be off the page."""
    across = axes.transAxes.transform(_corners(axes))[:, 0] / axes.figure.dpi
    if (short := _TITLE_ROOM - across.min()) > 0:
        sides = np.ptp([axes.get_xlim(), axes.get_ylim(), axes.get_zlim()], axis=1)
        axes.set_box_aspect(sides, zoom=BOX_ZOOM * (1 - 2 * short / np.ptp(across)))


def _label_panel(axes: Any, scene: MapScene) -> None:
    shares = _on_page(axes, scene.points)
    cells = axes.bbox.size * 72 / axes.figure.dpi / CELL
    taken = np.zeros(cells.astype(int)[::-1] + 1, bool)
    x, y = (shares * cells).astype(int).clip(0, cells.astype(int)).T
    for across in (-1, 0, 1):
        for up in (-1, 0, 1):
            taken[(y + up).clip(0, len(taken) - 1), (x + across).clip(0, taken.shape[1] - 1)] = True
    if axes.name == "3d" and len(axes.get_xticks()):  # the tick labels are around the box
        taken |= _outside(_corners(axes) * cells, taken.shape)
    if scene.coordinates.parents is not None and len(shares) <= MOST_BRANCHES:
        nodes = _on_page(axes, scene.coordinates.nodes) * cells
        along = np.linspace(nodes[:-1], nodes[scene.coordinates.parents], 200).astype(int).clip(0, cells.astype(int))
        taken[along[..., 1], along[..., 0]] = True
    for bar in axes.artists:  # a tree's scale
        corners = axes.transAxes.inverted().transform(bar.get_window_extent().get_points())
        (left, bottom), (right, top) = (corners * cells).astype(int).clip(0)
        taken[bottom : top + 2, left : right + 2] = True
    placer = Placer(taken)
    on_axes: Any = {"transform": axes.transAxes, "clip_on": False, "zorder": 5}

    for label in scene.labels:
        if label.role in _MARKERS:
            marker, diameter = _MARKERS[label.role]
            style: Any = {"marker": marker, "markersize": diameter, "fillstyle": "none", "markeredgewidth": 0.6}
            axes.add_artist(Line2D(shares[[label.point], 0], shares[[label.point], 1], color=INK, **style, **on_axes))
            placer.take(int(x[label.point]) - 2, int(y[label.point]) - 2, 5, 5)
    for label in scene.labels:
        at, bold = (int(x[label.point]), int(y[label.point])), label.role in (Role.PERIOD, Role.GROUP)
        weight = "bold" if bold else "normal"
        for text in label.texts:
            box = np.ceil(np.array([72 * width_of(text, SMALL, weight), SMALL + 1]) / CELL).astype(int)
            if box[0] > cells[0]:
                continue
            if corner := placer.place(*at, int(box[0]), int(box[1]), _REACH.get(label.role, 18)):
                write = axes.text2D if axes.name == "3d" else axes.text
                centre = (corner + box / 2) / cells
                # On white and on top, so that other labels' leaders pass behind it.
                words = write(
                    *centre, text, color=INK, size=SMALL, weight=weight, ha="center", va="center_baseline", **on_axes
                )
                words.set(bbox={"facecolor": "white", "linewidth": 0, "pad": 0.1}, zorder=6)
                end = np.clip(shares[label.point] * cells, corner, corner + box)
                if np.hypot(*(end - at)) > (3.8 if label.role is Role.NAME else 3.2):
                    leader = np.column_stack([shares[label.point], end / cells])
                    axes.add_artist(Line2D(*leader, color=MUTED, linewidth=0.35, **on_axes))
                break


def _outside(corners: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """The cells beside and below a box's outline. Those above it are free."""
    floor = np.full(shape[1], np.inf)
    for start, end in combinations(corners, 2):
        x, y = np.linspace(start, end, 2 * shape[1]).T
        np.minimum.at(floor, x.astype(int).clip(0, shape[1] - 1), y)
    return np.arange(shape[0])[:, None] <= floor
