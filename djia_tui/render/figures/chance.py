"""The chance test for a manuscript."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from djia_tui.analysis.chance.bootstrap import FIRM, BranchSupport, Group
from djia_tui.analysis.chance.permutation_test import Chance
from djia_tui.analysis.chance.tests import ChanceResult
from djia_tui.render.figures.key import add_legend
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.figures.style import FAINT, INK, PAPER, colour
from djia_tui.render.figures.text import characters_in, fitted, wrapped
from djia_tui.render.scenes.chance import memory_axis, memory_counts, shuffled_words
from djia_tui.render.scenes.dendrogram import names_within

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BINS, _MOST_GROUPS = 60, 45


def chance_figure(result: ChanceResult) -> FigureSpec:
    verdict = " ".join((result.sentence, *result.notes))
    if not isinstance(result, BranchSupport):
        caption = f"How closely {result.objects} resemble the next one (memory), in the data and in shuffled copies."
        return FigureSpec(partial(_draw_memory, result), f"{caption} {verdict}", (5.0, 3.0))
    groups = result.groups[:_MOST_GROUPS]
    which = "each group" if len(groups) == len(result.groups) else f"the {len(groups)} best supported groups"
    caption = f"Support of {which} of the tree, by a bootstrap over blocks of {result.block} rows. {verdict}"
    return FigureSpec(partial(_draw_support, groups), caption, (6.4, 4.0))


def _draw_memory(chance: Chance, figure: Figure) -> None:
    axes, x, edges = figure.subplots(), memory_axis(chance, 7), np.linspace(0, 1, _BINS + 1)
    counts, copies = memory_counts(chance, edges), shuffled_words(chance).capitalize()
    axes.stairs(counts, x.low + edges * (x.high - x.low), fill=True, color=FAINT, label=copies)
    p = f"below them, p = {chance.p_below:g}" if chance.below else f"p = {chance.p:g}"
    axes.axvline(chance.memory, color=colour(PAPER.bad), lw=1.2, label=f"Real: {chance.memory:.3f} ({p})")
    axes.set(xlim=(x.low, x.high), xlabel="Memory", ylabel="Shuffled copies")
    axes.locator_params(axis="y", integer=True)
    add_legend(figure, *axes.get_legend_handles_labels(), side="lower")


def _draw_support(groups: list[Group], figure: Figure) -> None:
    axes, rows, room = figure.subplots(), range(len(groups)), 0.5 * figure.get_figwidth()
    figure.set_figheight(0.7 + 0.15 * max(2, len(groups)))
    if not groups:
        axes.text(0.02, 0.5, "The tree has no group to test.", va="center", transform=axes.transAxes)
    names = list(dict.fromkeys(name for group in groups for name in group.names))
    short = dict(zip(names, fitted(names, 0.55 * room), strict=True))
    labels = (names_within([short[name] for name in group.names], characters_in(room)) for group in groups)
    colours = [colour(PAPER.accent) if group.support >= FIRM else FAINT for group in groups]
    axes.barh(rows, [100 * group.support for group in groups], 0.7, color=colours)
    axes.axvline(100 * FIRM, color=INK, lw=0.6, ls=(0, (4, 3)))
    axes.set_yticks(rows, [wrapped(label, 1.1 * room, most_lines=1) for label in labels])
    axes.tick_params(axis="y", length=0)
    axes.set(xlim=(0, 100), ylim=(len(groups) - 0.4, -0.6), xlabel="Support (%)")
