"""What all figures share: colours and marks that print on white and in grey, and the time axis."""

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
lazy from matplotlib import colormaps
lazy from matplotlib.colors import ListedColormap, to_hex, to_rgb, to_rgba_array

from djia_tui.render.colouring import Colouring, Ramp
from djia_tui.render.figures.text import characters_in
from djia_tui.render.theme import Scale, Theme
from djia_tui.render.ticks import date_ticks
from djia_tui.series.clock import clock_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.colors import Colormap

PAPER = Theme(dark=False)
INK, MUTED, FAINT = "#1c1c1c", "#626262", "#c4c4c4"
_RANKS = ("#7cbdec", "#35a887", "#b5650d", "#a3201f", "#560a30")
"""From calm to stressed, each darker than the last."""
_LIGHTNESS = (0.3, 0.62, 0.45)
"""Of successive groups, so that neighbours differ in grey."""
_MARKERS = "os^DvPX<>p"
# Each stops short of the shades that vanish on white.
_COLOUR_MAPS = {
    Scale.TIME: ("viridis", 0.0, 0.95),
    Scale.SIZE: ("plasma", 0.0, 0.88),
    Scale.SIGNED: ("coolwarm", 1.0, 0.0),
    Scale.HEAT: ("magma", 1.0, 0.0),
    Scale.GREY: ("Greys", 0.0, 0.5),
}


def colour(style: int) -> str:
    """The hex colour of one of `PAPER`'s styles, such as `PAPER.accent`."""
    return f"#{int(style) & 0xFFFFFF:06x}"


@cache
def colour_map(scale: Scale) -> Colormap:
    name, start, stop = _COLOUR_MAPS[scale]
    return ListedColormap(colormaps[name](np.linspace(start, stop, 256))).with_extremes(bad=FAINT)


@cache
def group_colour(index: int) -> str:
    """A period's or a cluster's hue on screen, at its own lightness."""
    rgb, wanted = np.array(to_rgb(colour(PAPER.group(index)))), _LIGHTNESS[index % len(_LIGHTNESS)]
    own = float(rgb @ (0.3, 0.59, 0.11))
    return to_hex(tuple(rgb * wanted / own if wanted < own else 1 - (1 - rgb) * (1 - wanted) / (1 - own)))


def rank_colour(index: int, count: int) -> str:
    return _RANKS[round(4 * index / max(1, count - 1))]


def class_style(colouring: Colouring, code: int) -> dict[str, Any]:
    """Line2D's keywords for the points of one code. Each class has its own marker, and so has each sign."""
    key, marker, filled = colouring.key, "o", True
    if code == colouring.count:
        shade, marker, filled = FAINT, "x", False
    elif isinstance(key, Ramp):
        shade = colour_map(key.scale)((code + 0.5) / colouring.count)  # type: ignore[assignment]
        marker = "o" if key.scale is not Scale.SIGNED else "v" if code < colouring.count / 2 else "^"
    else:
        shade = rank_colour(code, colouring.count) if key.ranked else group_colour(code)
        marker, filled = _MARKERS[code % len(_MARKERS)], code // len(_MARKERS) % 2 == 0
    edge = {"markeredgewidth": 0} if filled else {"markeredgewidth": 0.6, "fillstyle": "none"}
    return {"linestyle": "", "marker": marker, "color": shade, **edge}


def colours_of(colouring: Colouring) -> np.ndarray:
    """N×4: each point's red, green, blue and opacity."""
    if isinstance(colouring.key, Ramp):
        return colour_map(colouring.key.scale)(colouring.values.astype(float))
    return to_rgba_array([class_style(colouring, code)["color"] for code in range(colouring.count + 1)])[
        colouring.codes
    ]


def time_axis(axes: Axes, dates: np.ndarray, share: float = 0.85) -> None:
    """Labels an x axis whose positions are the rows of `dates`, and which takes about that share of the width."""
    width = share * axes.figure.bbox.width / axes.figure.dpi
    tries = (date_ticks(dates, int(more * characters_in(width))) for more in (1, 1.4, 2, 3))
    ticks = next((each for each in tries if len(each) > 1), date_ticks(dates, 90))
    axes.set_xlim(0, max(1, len(dates) - 1))
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.set_xlabel(clock_of(dates).axis_title)
