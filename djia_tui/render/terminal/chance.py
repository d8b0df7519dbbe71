"""The chance test's verdict, over a histogram of the surrogates or a list of the tree's groups."""

from collections.abc import Mapping

import numpy as np
from rich.table import Table

from djia_tui.analysis.chance.bootstrap import FIRM, BranchSupport
from djia_tui.analysis.chance.permutation_test import Chance
from djia_tui.analysis.chance.tests import ChanceResult
from djia_tui.presets import QUESTIONS
from djia_tui.render.scenes.chance import memory_axis, memory_counts, shuffled_words
from djia_tui.render.scenes.dendrogram import names_within
from djia_tui.render.terminal.parts.canvas import Canvas, stacked
from djia_tui.render.terminal.parts.chart import chart
from djia_tui.render.terminal.parts.sparklines import bar
from djia_tui.render.terminal.parts.tables import table, text
from djia_tui.render.terminal.tree.dendrogram import support_style
from djia_tui.render.theme import BOLD, PLAIN, REVERSE, Theme
from djia_tui.render.ticks import Axis
from djia_tui.render.words import fitted

_EIGHTHS = np.array([ord(block) for block in " ▁▂▃▄▅▆▇█"])
_PRINTED_GROUPS = 30


def chance_panel(result: ChanceResult, title: str, width: int, bars: int, theme: Theme) -> Canvas:
    """The verdict above a histogram `bars` rows tall or, for branch support, above a list of the groups."""
    if isinstance(result, BranchSupport):
        height = 4 + _verdict(result, width, theme).height + min(len(result.groups), _PRINTED_GROUPS)
        return support_panel(result, title, width, height, theme)
    body = stacked(_verdict(result, width, theme), _histogram(result, width - 2, bars, theme))
    aside = [("memory ", theme.muted), (f"{result.memory:.3f}", BOLD)]
    return body.framed(theme, f"Chance test · {title}", aside, [(f"█ {shuffled_words(result)}", theme.muted)])


def support_panel(
    result: BranchSupport, title: str, width: int, height: int, theme: Theme, marked: int | None = None
) -> Canvas:
    verdict, length, groups = _verdict(result, width, theme), min(20, width // 6), result.groups
    rows = max(1, height - verdict.height - 4)
    top = max(0, min((marked or 0) - rows // 2, len(groups) - rows))
    listing, room = Canvas(width - 2, rows + 2), width - length - 16
    everyone = sorted({name for group in groups for name in group.names})
    listing.text(1, 0, f"{'support':{length + 6}}size  group", theme.muted)
    listing.text(1, 1, "─" * (width - 4), theme.faint)
    for index, group in list(enumerate(groups))[top : top + rows]:
        style, (full, empty) = support_style(group.support, theme), bar(group.support, length)
        line = [(f"{group.support:4.0%} {full}", style), (empty, theme.faint), (f"{len(group.names):5,}  ", PLAIN)]
        names = fitted(names_within(group.names, room), everyone, room), REVERSE if index == marked else PLAIN
        listing.line(1, 2 + index - top, [*line, names], width - 4)
    shown = f"groups {top + 1} to {top + rows} of {len(groups):,} · " if rows < len(groups) else ""
    foot = [(f"{shown}{FIRM:.0%} is firm · blocks of {result.block} rows", theme.muted)]
    aside = [("mean support ", theme.muted), (f"{result.mean:.0%}", BOLD)]
    return (
        Canvas(width - 2, height - 2)
        .paste(stacked(verdict, listing))
        .framed(theme, f"Chance test · {title}", aside, foot)
    )


def _verdict(result: ChanceResult, width: int, theme: Theme) -> Canvas:
    words = text(result.sentence, (theme.good if result.real else theme.warning) | BOLD)
    lines = Canvas.of(words + text("".join(f" {note}" for note in result.notes), theme.muted), width - 4)
    return Canvas(width - 2, lines.height + 1).paste(lines, 1)


def _histogram(chance: Chance, width: int, bars: int, theme: Theme) -> Canvas:
    drawn = chart(width, bars + 3, theme, memory_axis(chance, width // 12), Axis(0, 1))
    if drawn.width:
        wide = 2 if drawn.width > 70 else 1
        counts = memory_counts(chance, np.arange(0, drawn.width + wide, wide) / drawn.width)
        eighths = np.ceil(np.repeat(counts, wide)[: drawn.width] / counts.max() * 8 * bars).astype(int)
        area = Canvas(drawn.width, drawn.height)
        area.characters[:] = _EIGHTHS[(eighths - 8 * np.arange(drawn.height)[::-1, None]).clip(0, 8)]
        area.styles[:] = theme.muted
        drawn.fill(area)
        column, label, style = drawn.column(chance.memory), f"real {chance.memory:.3f}", theme.warning | BOLD
        for y in range(drawn.height):
            drawn.canvas.text(column, y, "│" if y else "▼", style)
        drawn.canvas.text(column + 2 if column < width // 2 else column - len(label) - 1, 0, label, style)
    return drawn.canvas


def questions_table(tests: Mapping[str, Chance | str], marked: str | None, theme: Theme) -> Table:
    """A row per question, with its test or the reason it has none."""
    built = table(theme, "", "memory", "shuffled", "p", "beats chance?", "", left=(0, 4, 5), gap=2)
    for name, question in QUESTIONS.items():
        test = tests.get(name, "waiting")
        if isinstance(test, str):
            cells = [text(""), text(""), text(""), text(test, theme.faint)]
        else:
            cells = [text(f"{value:.3f}") for value in (test.memory, test.shuffled_median, test.p)]
            cells.append(text(test.answer, theme.good | BOLD if test.real else theme.warning))
        asked = text(question.question, theme.muted)
        built.add_row(text(question.title, REVERSE if name == marked else PLAIN), *cells, asked)
    return built
