"""Laying a figure out at any width, so that no label is clipped or runs into another."""

from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from djia_tui.render.figures.text import wrapped

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NARROW = 5.0
"""Under this many inches, keys go below the picture and panels are stacked."""
_TICK_GAP = {"x": 3.0, "y": 0.0}  # in points


def is_narrow(figure: Figure) -> bool:
    return figure.get_figwidth() < NARROW


def grow(figure: Figure, inches: float) -> None:
    figure.set_figheight(figure.get_figheight() + inches)


def settle(figure: Figure) -> None:
    """Places the axes, wraps the titles that are too long for theirs, and thins crowded ticks."""
    if (engine := figure.get_layout_engine()) is None:
        return
    flat = [each for axes in figure.axes if axes.name != "3d" for each in (axes, *axes.child_axes)]
    for _ in range(3):
        engine.execute(figure)
        changes = [fit(axis) for axes in flat for axis in (axes.xaxis, axes.yaxis) for fit in (_wrap_title, _thin)]
        if not any(changes):
            return
    engine.execute(figure)


def apart(places: np.ndarray, gap: float) -> np.ndarray:
    """Nudges sorted positions in 0..1 until they are at least `gap` apart, keeping them in 0..1."""
    steps = min(gap, 1 / len(places)) * np.arange(len(places))
    pushed = np.maximum.accumulate(places - steps) + np.minimum.accumulate((places - steps)[::-1])[::-1]
    return (pushed / 2).clip(0, 1 - steps[-1]) + steps


def _wrap_title(axis: Any) -> bool:
    label = axis.label
    if len((text := label.get_text()).split()) < 2 and len(text) < 20:
        return False
    room = axis.axes.bbox.size["xy".index(axis.axis_name)] / axis.figure.dpi + 0.1
    label.set_text(wrapped(text, room, label.get_fontsize(), 3))
    return bool(label.get_text() != text)


def _thin(axis: Any) -> bool:
    """Keeps every second, third or later tick, if their labels touch."""
    low, high = sorted(axis.get_view_interval())
    ticks = zip(axis.get_majorticklocs(), axis.get_majorticklabels(), strict=False)
    shown = sorted(((at, label) for at, label in ticks if low <= at <= high and label.get_text()), key=lambda t: t[0])
    along, gap = "xy".index(axis.axis_name), _TICK_GAP[axis.axis_name] * axis.figure.dpi / 72
    spans = [label.get_window_extent().get_points()[:, along] for _, label in shown]
    if axis.axis_name == "x" and shown and shown[0][1].get_rotation():
        gap = 0

    def touch(every: int) -> bool:
        return any(max(a[0], b[0]) - min(a[1], b[1]) < gap for a, b in pairwise(spans[::every]))

    every = next((every for every in range(1, len(shown) + 1) if not touch(every)), 1)
    if every > 1:
        axis.set_ticks([at for at, _ in shown[::every]], [label.get_text() for _, label in shown[::every]])
    return every > 1
