"""The paper's Figures 1 and 2 for a manuscript: the values with their moves, and the moves' histograms."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
lazy from matplotlib.colors import LogNorm

from djia_tui.formatting import measure
from djia_tui.render.colouring import Swatches
from djia_tui.render.figures.key import add_bar, add_key
from djia_tui.render.figures.layout import apart, is_narrow
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.figures.style import (
    FAINT,
    INK,
    MUTED,
    PAPER,
    class_style,
    colour,
    colour_map,
    colours_of,
    group_colour,
    time_axis,
)
from djia_tui.render.figures.text import LINE, SMALL, fitted
from djia_tui.render.scenes.prices import PriceScene, Trace, distribution_scene, move_axis
from djia_tui.render.theme import Scale
from djia_tui.render.ticks import Ticks, log_ticks, round_ticks
from djia_tui.windows.points import PointSet

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LETTER = 0.115  # inches
_MOST_MARKED_RUNS = 120


def price_figure(scene: PriceScene) -> FigureSpec:
    coloured = f", coloured by {scene.main.colouring.title}" if scene.main.colouring else ""
    caption = (
        f"Above: {scene.title} ({scene.quantity}{', on a log scale' if scene.log else ''}){coloured}. "
        f"Below: its {scene.moves.name} from each observed row to the next. Letters mark the periods."
    )
    return FigureSpec(partial(_draw_prices, scene), caption, (7.0, 5.6 if scene.behind else 4.6))


def distribution_figure(window_set: PointSet, member: int = 0) -> FigureSpec:
    caption = (
        f"Histograms of the {window_set.grids[member].quantity.moves} of "
        f"{window_set.series_title(member)}. First: through time, a column for each window or run "
        "of windows; the top and bottom bins hold all larger moves. Second: all moves, against the normal curve of the "
        "same mean and standard deviation."
    )
    return FigureSpec(partial(_draw_distribution, window_set, member), caption, (7.0, 3.2))


def mark_periods(axes: Axes, window_set: PointSet, share: float = 0.8) -> None:
    """The periods' letters along the top of an axis of rows, which takes about that share of the figure's width."""
    periods, rows = window_set.periods.items, len(window_set.grid)
    inches = share * axes.figure.bbox.width / axes.figure.dpi
    above: Any = {"transform": axes.transAxes, "clip_on": False}
    for index, period in enumerate(periods):
        ends = np.array([period.first, period.last]) / rows
        axes.plot(ends, [1.015] * 2, color=group_colour(index), lw=2.5, solid_capstyle="butt", **above)
    lettered = periods[:: -(-len(periods) // int(inches / _LETTER))]
    places = apart(np.array([(period.first + period.last) / 2 / rows for period in lettered]), _LETTER / inches)
    for period, place in zip(lettered, places, strict=True):
        axes.text(place, 1.035, period.letter, color=INK, size=SMALL, weight="bold", ha="center", va="bottom", **above)


def label_ends(axes: Axes, names: Sequence[str], heights: np.ndarray, inches: float, main: int | None) -> None:
    """Names lines beside their right ends, on an axis about that tall. Where all cannot fit, the others are thinned."""
    most, (low, high) = int(inches / LINE), axes.get_ylim()
    order = [index for index in np.argsort(heights).tolist() if np.isfinite(heights[index])]
    kept = {main, *order[:: -(-len(order) // max(1, most - 1)) if len(order) > most else 1]}
    order = [index for index in order if index in kept]
    ends = (heights[order] - low) / (high - low)
    line = {"arrowstyle": "-", "color": FAINT, "lw": 0.4, "shrinkA": 1, "shrinkB": 0, "relpos": (0, 0.5)}
    for index, end, place in zip(order, ends, apart(ends, LINE / inches), strict=True):
        style: Any = {"color": INK, "weight": "bold"} if index == main else {"color": MUTED}
        axes.annotate(
            names[index], (1, end), (1.05, place), "axes fraction", arrowprops=line, size=SMALL, va="center", **style
        )


def _label(axes: Axes, ticks: Ticks) -> None:
    axes.set_yticks(list(ticks), [label.replace("-", "−") for label in ticks.values()])


def _draw_prices(scene: PriceScene, figure: Figure) -> None:
    points, (low, high) = scene.window_set, scene.limits
    width = figure.get_figwidth()
    if scene.behind:
        figure.set_figheight(max(figure.get_figheight(), 4.4))
    upper, lower = figure.subplots(2, sharex=True, height_ratios=(3 if scene.behind else 2, 1))
    for trace in scene.behind:
        _draw_trace(upper, trace, 0.45, 0.6)
    _draw_trace(upper, scene.main, 1.1 if scene.behind else 0.7, 1)
    pad = (high - low) / 30 or 1
    upper.set(ylim=(low - pad, high + pad), ylabel=scene.quantity.capitalize() + (" (log scale)" if scene.log else ""))
    _label(upper, (log_ticks if scene.log else round_ticks)(low, high, 8))
    room = min(1.3, 0.24 * width) if scene.behind else 0
    named_already = tuple(period.letter for period in points.periods.items), points.names
    colouring = scene.main.colouring
    if colouring and isinstance(colouring.key, Swatches) and colouring.key.names in named_already:
        colouring = None
    share = 1 - (room + 0.8) / width - (0.25 if colouring and not is_narrow(figure) else 0)
    mark_periods(upper, points, share)
    if scene.behind:
        traces = scene.main, *scene.behind
        names = fitted(["Index" if scene.of_index else scene.main.name, *(each.name for each in scene.behind)], room)
        label_ends(upper, names, np.array([each.heights[-1] for each in traces]), 0.6 * figure.get_figheight(), 0)
    lower.plot(scene.moves.rows, scene.moves.heights, color=colour(PAPER.accent), lw=0.35)
    _label(lower, move_axis(scene.grid, lower.get_ylim(), 6).ticks)
    lower.set_ylabel(scene.moves.name.capitalize())
    for axes in (upper, lower):
        for period in points.periods.items[1:]:
            axes.axvline(period.first, color=FAINT, lw=0.4, zorder=0)
    time_axis(lower, points.grid.dates, share)
    if colouring:
        for place, trace in enumerate((*scene.behind, scene.main), 1):
            _mark_runs(upper, trace, place / (len(scene.behind) + 2))
        add_key(figure, [upper, lower], colouring)


def _mark_runs(axes: Axes, trace: Trace, along: float) -> None:
    """Its class's marker, that far along each of the longest runs, which tells them apart in grey."""
    if (colouring := trace.colouring) and isinstance(colouring.key, Swatches) and not colouring.key.ranked:
        edges = np.flatnonzero(np.diff(colouring.codes, prepend=-1, append=-1))
        places = (edges[:-1] + along * np.diff(edges)).astype(int)[np.argsort(-np.diff(edges))[:_MOST_MARKED_RUNS]]
        for code in np.unique(colouring.codes[places]).tolist():
            at = places[colouring.codes[places] == code]
            style = class_style(colouring, code)
            edge: Any = {} if style["markeredgewidth"] else {"markeredgecolor": "white", "markeredgewidth": 0.5}
            axes.plot(trace.rows[at], trace.heights[at], markersize=6, zorder=3, **style | edge)


def _draw_trace(axes: Axes, trace: Trace, width: float, opacity: float) -> None:
    """One line for each run of a colour, so that the file stays small."""
    if trace.colouring is None:
        axes.plot(trace.rows, trace.heights, color=FAINT, lw=width)
        return
    colours, starts = colours_of(trace.colouring), np.flatnonzero(np.diff(trace.colouring.codes, prepend=-1))
    for start, stop in zip(starts, [*starts[1:], len(trace.rows)], strict=True):
        part = slice(start, stop + 1)
        axes.plot(trace.rows[part], trace.heights[part], color=colours[(start + stop) // 2], lw=width, alpha=opacity)


def _draw_distribution(window_set: PointSet, member: int, figure: Figure) -> None:
    scene = distribution_scene(window_set, 266, 61, 80, member)
    if narrow := is_narrow(figure):
        figure.set_figheight(1.25 * figure.get_figwidth())
    left, right = figure.subplots(2) if narrow else figure.subplots(1, 2, width_ratios=(3, 2))
    name, reach = scene.grid.quantity.moves.capitalize(), scene.reach or 1
    extent, scale = (0, len(scene.grid), -reach, reach), LogNorm(0.6, max(2, scene.counts.max()))
    counts = np.ma.masked_equal(scene.counts, 0)
    shades = colour_map(Scale.HEAT).with_extremes(bad="white")
    image = left.imshow(counts, shades, scale, aspect="auto", interpolation="none", extent=extent)
    bar = add_bar(figure, image, left, "Moves in the bin", shrink=0.8)
    ticks = log_ticks(0, np.log(max(2, scene.counts.max())), 6)
    bar.set_ticks(np.exp(list(ticks)).tolist(), labels=list(ticks.values()))
    bar.minorticks_off()
    _label(left, move_axis(scene.grid, (-reach, reach), 8).ticks)
    left.set_ylabel(name)
    time_axis(left, scene.grid.dates, 0.75 if narrow else 0.45)

    top = float(np.log(2 * scene.totals.max()))
    right.plot(*scene.normal, color=colour(PAPER.warning), lw=0.9, label="Normal")
    right.plot(scene.middles, np.log(scene.totals), "o", color=colour(PAPER.accent), ms=2.5, label="Observed")
    _label(right, log_ticks(-0.3, top, 6))
    ticks = move_axis(scene.grid, right.get_xlim(), 5).ticks
    right.set_xticks(list(ticks), [label.replace("-", "−") for label in ticks.values()])
    right.set(ylim=(-0.3, top), xlabel=f"{name} (kurtosis {measure(scene.kurtosis)})", ylabel="Count (log scale)")
    right.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, borderpad=0)
