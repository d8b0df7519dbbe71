"""The paper's Figures 1 and 2 for a manuscript: the values with their moves, and the moves' histograms."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from djia_tui.formatting import measure
from djia_tui.render.colouring import Swatches
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.figures.style import FAINT, INK, MUTED, PAPER, add_key, colour, colour_map, colours_of, time_axis
from djia_tui.render.scenes.prices import PriceScene, Trace, distribution_scene, move_axis
from djia_tui.render.theme import Scale
from djia_tui.render.ticks import Ticks, log_ticks, round_ticks
from djia_tui.render.words import clipped
from djia_tui.windows.points import PointSet

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LETTER_GAP, _NAME_GAP = 0.019, 0.027  # as shares of an axis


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
        f"{window_set.series_title(member)}. Left: through time, a column for each window or run "
        "of windows; the top and bottom bins hold all larger moves. Right: all moves, against the normal curve of the "
        "same mean and standard deviation."
    )
    return FigureSpec(partial(_draw_distribution, window_set, member), caption, (7.0, 3.2))


def mark_periods(axes: "Axes", window_set: PointSet, gap: float = _LETTER_GAP) -> None:
    """The periods' letters along the top of an axis of rows, moved apart where periods are short."""
    periods, rows = window_set.periods.items, len(window_set.grid)
    places = _apart(np.array([(period.first + period.last) / 2 / rows for period in periods]), gap)
    for index, (period, place) in enumerate(zip(periods, places, strict=True)):
        pen = colour(PAPER.group(index))
        axes.plot(
            np.array([period.first, period.last]) / rows,
            [1.012] * 2,
            color=pen,
            lw=2,
            solid_capstyle="butt",
            transform=axes.transAxes,
            clip_on=False,
        )
        axes.text(
            place,
            1.025,
            period.letter,
            color=pen,
            size=7,
            weight="bold",
            ha="center",
            va="bottom",
            transform=axes.transAxes,
        )


def _apart(places: np.ndarray, gap: float) -> np.ndarray:
    """Nudges sorted positions in 0..1 until they are at least `gap` apart, keeping them in 0..1."""
    steps = min(gap, 1 / len(places)) * np.arange(len(places))
    pushed = np.maximum.accumulate(places - steps) + np.minimum.accumulate((places - steps)[::-1])[::-1]
    return (pushed / 2).clip(0, 1 - steps[-1]) + steps


def _label(axes: "Axes", ticks: Ticks) -> None:
    axes.set_yticks(list(ticks), [label.replace("-", "−") for label in ticks.values()])


def _draw_prices(scene: PriceScene, figure: "Figure") -> None:
    points, (low, high) = scene.window_set, scene.limits
    upper, lower = figure.subplots(2, sharex=True, height_ratios=(3 if scene.behind else 2, 1))
    for trace in scene.behind:
        _draw_trace(upper, trace, 0.45, 0.6)
    _draw_trace(upper, scene.main, 1.1 if scene.behind else 0.7, 1)
    pad = (high - low) / 30 or 1
    upper.set(ylim=(low - pad, high + pad), ylabel=scene.quantity.capitalize() + (" (log scale)" if scene.log else ""))
    _label(upper, (log_ticks if scene.log else round_ticks)(low, high, 8))
    mark_periods(upper, points)
    if scene.behind:
        traces = sorted([scene.main, *scene.behind], key=lambda trace: trace.heights[-1])
        ends = (np.array([trace.heights[-1] for trace in traces]) - low + pad) / (high - low + 2 * pad)
        for trace, end, place in zip(traces, ends, _apart(ends, _NAME_GAP), strict=True):
            main = trace is scene.main
            name = "Index" if main and scene.of_index else clipped(trace.name, 24)
            line = {"arrowstyle": "-", "color": FAINT, "lw": 0.4, "shrinkA": 1, "shrinkB": 0, "relpos": (0, 0.5)}
            upper.annotate(
                name,
                (1, end),
                (1.035, place),
                "axes fraction",
                arrowprops=line,
                size=6,
                va="center",
                color=INK if main else MUTED,
                weight="bold" if main else "normal",
            )
    lower.plot(scene.moves.rows, scene.moves.heights, color=colour(PAPER.accent), lw=0.35)
    _label(lower, move_axis(scene.grid, lower.get_ylim(), 6).ticks)
    lower.set_ylabel(scene.moves.name.capitalize())
    for axes in (upper, lower):
        for period in points.periods.items[1:]:
            axes.axvline(period.first, color=FAINT, lw=0.4, zorder=0)
    time_axis(lower, points.grid.dates, 80)
    named_already = tuple(period.letter for period in points.periods.items), points.names
    colouring = scene.main.colouring
    if colouring and not (isinstance(colouring.key, Swatches) and colouring.key.names in named_already):
        add_key(figure, [upper, lower], colouring)


def _draw_trace(axes: "Axes", trace: Trace, width: float, opacity: float) -> None:
    """One line for each run of a colour, so that the file stays small."""
    if trace.colouring is None:
        axes.plot(trace.rows, trace.heights, color=FAINT, lw=width)
        return
    colours, starts = colours_of(trace.colouring), np.flatnonzero(np.diff(trace.colouring.codes, prepend=-1))
    for start, stop in zip(starts, [*starts[1:], len(trace.rows)], strict=True):
        part = slice(start, stop + 1)
        axes.plot(trace.rows[part], trace.heights[part], color=colours[(start + stop) // 2], lw=width, alpha=opacity)


def _draw_distribution(window_set: PointSet, member: int, figure: "Figure") -> None:
    from matplotlib.colors import LogNorm

    scene = distribution_scene(window_set, 266, 61, 80, member)
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))
    name, reach = scene.grid.quantity.moves.capitalize(), scene.reach or 1
    extent, scale = (0, len(scene.grid), -reach, reach), LogNorm(0.6, max(2, scene.counts.max()))
    counts = np.ma.masked_equal(scene.counts, 0)
    shades = colour_map(Scale.HEAT).with_extremes(bad="white")
    image = left.imshow(counts, shades, scale, aspect="auto", interpolation="none", extent=extent)
    bar = figure.colorbar(image, ax=left, label="Moves in the bin", shrink=0.8, aspect=28, pad=0.02)
    ticks = log_ticks(0, np.log(max(2, scene.counts.max())), 6)
    bar.set_ticks(np.exp(list(ticks)).tolist(), labels=list(ticks.values()))
    bar.minorticks_off()
    _label(left, move_axis(scene.grid, (-reach, reach), 8).ticks)
    left.set_ylabel(name)
    time_axis(left, scene.grid.dates, 56)

    top = float(np.log(2 * scene.totals.max()))
    right.plot(*scene.normal, color=colour(PAPER.warning), lw=0.9, label="Normal")
    right.plot(scene.middles, np.log(scene.totals), "o", color=colour(PAPER.accent), ms=2.5, label="Observed")
    _label(right, log_ticks(-0.3, top, 6))
    ticks = move_axis(scene.grid, right.get_xlim(), 5).ticks
    right.set_xticks(list(ticks), [label.replace("-", "−") for label in ticks.values()])
    right.set(ylim=(-0.3, top), xlabel=f"{name} (kurtosis {measure(scene.kurtosis)})", ylabel="Count (log scale)")
    right.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, borderpad=0)
