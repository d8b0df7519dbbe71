"""Legends and colour bars: beside the picture, or below it in a narrow figure."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

lazy from matplotlib.cm import ScalarMappable
lazy from matplotlib.colors import Normalize
lazy from matplotlib.lines import Line2D

from djia_tui.render.colouring import Colouring, Ramp
from djia_tui.render.figures.layout import grow, is_narrow
from djia_tui.render.figures.style import class_style, colour_map
from djia_tui.render.figures.text import LINE, SMALL, fitted, width_of, wrapped
from djia_tui.render.theme import Scale

if TYPE_CHECKING:
    from matplotlib.colorbar import Colorbar
    from matplotlib.figure import Figure

MOST_SWATCHES = 20
"""The most entries in a legend: the palette has 20 colours, and then repeats."""
_ENTRY, _HANDLE, _ROW = 1.7, 0.27, 1.2 * LINE  # in inches


def add_key(figure: Figure, axes: Any, colouring: Colouring, **placing: Any) -> None:
    """Adds a legend for classes, or a colour bar for a ramp. The bar is pointed at an end where values are clipped."""
    key, title = colouring.key, colouring.title if colouring.own else colouring.title.capitalize()
    if not isinstance(key, Ramp):
        if len(key.names) < 2 and not colouring.own:
            return
        codes = list(range(min(len(key.names), MOST_SWATCHES)))
        room = (figure.get_figwidth() - 0.1) / 2 - _HANDLE if is_narrow(figure) else _ENTRY
        # A leading space keeps a name that starts with an underscore, which Matplotlib would leave out.
        labels = [f" {name}" for name in fitted(key.names[:MOST_SWATCHES], room - 0.04)]
        if len(codes) < len(key.names):
            title += f": the first {len(codes)}, then colours repeat"
        if colouring.has_unlabelled:
            codes, labels = [*codes, colouring.count], [*labels, " (no label)"]
        handles = [Line2D([], [], markersize=5, **class_style(colouring, code)) for code in codes]
        add_legend(figure, handles, labels, title)
        return
    extend = ("neither", "min", "max", "both")[key.clipped[0] + 2 * key.clipped[1]]
    title = (key.unit.capitalize() or title) + (" (grey: none)" if colouring.has_unlabelled else "")
    bar = add_bar(figure, ScalarMappable(Normalize(0, 1), colour_map(key.scale)), axes, title, extend=extend, **placing)
    ticks = {at: label for at, label in key.ticks().items() if 0 <= at <= 1}
    ticks = ticks if len(ticks) > 1 else dict(zip((0.0, 1.0), key.ends, strict=True))
    bar.set_ticks(
        list(ticks),
        labels=[label.replace("-", "−") if key.scale is Scale.SIGNED else label for label in ticks.values()],
    )


def add_bar(figure: Figure, shades: Any, axes: Any, title: str, extend: str = "neither", **beside: Any) -> Colorbar:
    """`beside` places it in a wide figure."""
    placing: dict[str, Any] = {"shrink": 0.7, "aspect": 28, "pad": 0.02} | beside
    if is_narrow(figure):
        grow(figure, 0.45)
        placing = {"location": "bottom", "shrink": 0.9, "aspect": 34, "pad": 0.06 / figure.get_figheight()}
    bar = figure.colorbar(shades, ax=axes, extend=extend, label=title, **placing)
    bar.ax.tick_params(length=2, width=0.5)
    bar.ax.spines["outline"].set_visible(False)
    return bar


def add_legend(figure: Figure, handles: Sequence[Any], labels: Sequence[str], title: str = "", side: str = "") -> None:
    """On the "upper" or "lower" side it has as many columns as fit, and the figure grows to hold it."""
    width, entry = figure.get_figwidth() - 0.1, max(map(width_of, labels)) + _HANDLE
    spacing: Any = {"handlelength": 1.2, "handletextpad": 0.3, "labelspacing": 0.3, "columnspacing": 1, "borderpad": 0}
    if not side and (is_narrow(figure) or entry > width / 3 or _ROW * (len(labels) + 3) > figure.get_figheight()):
        side = "lower"
    title = wrapped(title, width - 0.1 if side else _ENTRY + _HANDLE, SMALL + 1, 2 if side else 3)
    if not side:
        figure.legend(handles, labels, title=title, loc="outside right center", **spacing)
        return
    rows = -(-len(labels) // max(1, int(width / entry)))
    grow(figure, 0.1 + _ROW * (rows * max(len(label.splitlines()) for label in labels) + len(title.splitlines())))
    spacing |= {"loc": f"outside {side} center", "ncols": -(-len(labels) // rows)}
    figure.legend(handles, labels, title=title, **spacing)
