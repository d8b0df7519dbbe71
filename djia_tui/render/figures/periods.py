"""The periods for a manuscript: the series, over the score for a change of pattern."""

from functools import partial
from typing import TYPE_CHECKING

from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.figures.prices import mark_periods
from djia_tui.render.figures.style import FAINT, INK, MUTED, group_colour, time_axis
from djia_tui.render.scenes.periods import SCORE, PeriodsScene, score_axis
from djia_tui.text import listed

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def periods_figure(scene: PeriodsScene) -> FigureSpec:
    periods = scene.points.periods
    caption = f"{scene.title}{', on a log scale' if scene.log else ''}. {periods.sentence}"
    if reasons := [f"{period.letter} {period.reason}" for period in periods.items if period.reason]:
        caption += f" Why each begins: {listed(reasons, len(reasons))}."
    if scene.evidence:
        caption += (
            f" Below: the {SCORE}, which is high where windows find their nearest shapes on their own side. "
            "The dashed line is its threshold, and dots mark the peaks that were kept."
        )
    return FigureSpec(partial(_draw, scene), caption, (7.0, 4.0 if scene.evidence else 3.0))


def _draw(scene: PeriodsScene, figure: Figure) -> None:
    points, evidence = scene.points, scene.evidence
    ratios = (2, 1) if evidence else (1,)
    panels = figure.subplots(len(ratios), sharex=True, height_ratios=ratios, squeeze=False)[:, 0]
    upper, lower = panels[0], panels[-1]
    for index, period in enumerate(points.periods.items):
        first, last = scene.rows.searchsorted([period.first, period.last])
        upper.plot(scene.rows[first : last + 1], scene.levels[first : last + 1], c=group_colour(index), lw=0.6)
        for axes in panels if index else ():
            axes.axvline(period.first, color=FAINT, lw=0.4, zorder=0)
    ticks = scene.level_axis(6).ticks
    upper.set_yticks(list(ticks), [label.replace("-", "−") for label in ticks.values()])
    upper.set_ylabel(points.grid.quantity.value.capitalize() + (" (log scale)" if scene.log else ""))
    mark_periods(upper, points)
    if evidence:
        lower.plot(evidence.rows, evidence.scores.clip(0), color=INK, lw=0.7)
        lower.axhline(evidence.threshold, color=MUTED, lw=0.6, ls="--")
        for index, row, score in scene.peaks(evidence):
            lower.plot(row, score, "o", color=group_colour(index), ms=4)
        lower.set(ylim=(0, score_axis(evidence).high), ylabel="Score")
    time_axis(lower, points.grid.dates)
