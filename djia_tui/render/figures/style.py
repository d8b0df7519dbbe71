"""What all figures share: colours that print on white, their keys, and the time axis."""

import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np

from djia_tui.render.colouring import Colouring, Ramp
from djia_tui.render.theme import Scale, Theme
from djia_tui.render.ticks import date_ticks
from djia_tui.render.words import clipped
from djia_tui.series.clock import clock_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.colorbar import Colorbar
    from matplotlib.colors import Colormap
    from matplotlib.figure import Figure

PAPER = Theme(dark=False)
INK, MUTED, FAINT = "#1c1c1c", "#626262", "#c4c4c4"
MOST_SWATCHES = 20
"""The most entries in a legend: the palette has 20 colours, and then repeats."""
_KEY_CHARACTERS = 24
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


def colour_map(scale: Scale) -> "Colormap":
    from matplotlib import colormaps
    from matplotlib.colors import ListedColormap

    name, start, stop = _COLOUR_MAPS[scale]
    return ListedColormap(colormaps[name](np.linspace(start, stop, 256))).with_extremes(bad=FAINT)


def colours_of(colouring: Colouring) -> np.ndarray:
    """N×4: each point's red, green, blue and opacity."""
    from matplotlib.colors import to_rgba_array

    if isinstance(colouring.key, Ramp):
        return colour_map(colouring.key.scale)(colouring.values.astype(float))
    return to_rgba_array([colour(style) for style in colouring.styles(PAPER)])[colouring.codes]


def add_key(figure: "Figure", axes: Any, colouring: Colouring, **placing: Any) -> "Colorbar | None":
    """Adds a legend for classes, or a colour bar for a ramp. The bar is pointed at an end where values are clipped."""
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import Normalize
    from matplotlib.lines import Line2D

    key, title = colouring.key, colouring.title.capitalize()
    if colouring.own:
        title = _folded(colouring.title, 40 if isinstance(key, Ramp) else _KEY_CHARACTERS)
    if not isinstance(key, Ramp):
        names = key.names[:MOST_SWATCHES]
        handles = [Line2D([], [], ls="", marker="o", color=colour(key.style(i, PAPER))) for i in range(len(names))]
        if len(names) < len(key.names):
            title += f": the first {len(names)},\nthen colours repeat"
        # A leading space keeps a name that starts with an underscore, which Matplotlib would leave out.
        lines = 2 if len(names) <= MOST_SWATCHES // 2 else 1
        labels = [" " + _folded(name, _KEY_CHARACTERS, lines).replace("\n", "\n ") for name in names]
        if colouring.has_unlabelled:
            handles.append(Line2D([], [], ls="", marker="o", color=colour(PAPER.faint)))
            labels.append(" (no label)")
        figure.legend(handles, labels, title=title, loc="outside right center", handletextpad=0, labelspacing=0.3)
        return None
    extend = ("neither", "min", "max", "both")[key.clipped[0] + 2 * key.clipped[1]]
    shades, ticks = ScalarMappable(Normalize(0, 1), colour_map(key.scale)), key.ticks()
    placing = {"shrink": 0.7, "aspect": 28, "pad": 0.02, **placing}
    bar = figure.colorbar(shades, ax=axes, extend=extend, **placing)
    ticks = {at: label for at, label in ticks.items() if 0 <= at <= 1}
    ticks = ticks if len(ticks) > 1 else dict(zip((0.0, 1.0), key.ends, strict=True))
    bar.set_ticks(
        list(ticks),
        labels=[label.replace("-", "−") if key.scale is Scale.SIGNED else label for label in ticks.values()],
    )
    bar.set_label((key.unit.capitalize() or title) + (" (grey: none)" if colouring.has_unlabelled else ""))
    bar.ax.tick_params(length=2, width=0.5)
    bar.ax.spines["outline"].set_visible(False)
    return bar


def _folded(text: str, width: int, most_lines: int = 2) -> str:
    """So that the user's long words leave room for the picture."""
    lines = textwrap.wrap(text, width) or [""]
    return "\n".join([*lines[: most_lines - 1], clipped(" ".join(lines[most_lines - 1 :]), width)]).strip()


def time_axis(axes: "Axes", dates: np.ndarray, characters: int = 90) -> None:
    """Labels an x axis whose positions are the rows of `dates`, and which is about that many characters long."""
    ticks = date_ticks(dates, characters)
    axes.set_xlim(0, max(1, len(dates) - 1))
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.set_xlabel(clock_of(dates).axis_title)
