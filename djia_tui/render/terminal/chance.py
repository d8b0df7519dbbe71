"""The chance test: the real memory among that of the surrogates."""

from collections.abc import Mapping

import numpy as np
from rich.table import Table

from djia_tui.analysis.chance.permutation_test import Chance
from djia_tui.presets import QUESTIONS
from djia_tui.render.terminal.canvas import Canvas, stacked
from djia_tui.render.terminal.chart import Axis, chart
from djia_tui.render.terminal.tables import table, text
from djia_tui.render.theme import BOLD, REVERSE, Theme
from djia_tui.render.ticks import round_ticks

_EIGHTHS = np.array([ord(block) for block in " ▁▂▃▄▅▆▇█"])


def chance_panel(chance: Chance, title: str, width: int, bars: int, theme: Theme) -> Canvas:
    """The verdict, over a histogram `bars` rows tall of the shuffled copies' memory with the real one marked."""
    low, high = min(chance.shuffled.min(), chance.memory), max(chance.shuffled.max(), chance.memory)
    pad = (high - low) / 12 or 0.05
    x = Axis(low - pad, high + pad, round_ticks(low - pad, high + pad, max(2, width // 12)))
    drawn = chart(width - 2, bars + 3, theme, x, Axis(0, 1))
    if drawn.width:
        wide = 1 + (drawn.width > 70)
        counts = np.histogram(x.share(chance.shuffled) * drawn.width, np.arange(0, drawn.width + wide, wide))[0]
        eighths = np.ceil(np.repeat(counts, wide)[: drawn.width] / counts.max() * 8 * bars).astype(int)
        area = Canvas(drawn.width, drawn.height)
        area.characters[:] = _EIGHTHS[(eighths - 8 * np.arange(drawn.height)[::-1, None]).clip(0, 8)]
        area.styles[:] = theme.muted
        drawn.fill(area)
        column, label = drawn.column(chance.memory), f"real {chance.memory:.3f}"
        for y in range(drawn.height):
            drawn.canvas.text(column, y, "│" if y else "▼", theme.warning | BOLD)
        drawn.canvas.text(
            column + 2 if column < width // 2 else column - len(label) - 1, 0, label, theme.warning | BOLD
        )
    words = Canvas.of(text(chance.sentence, (theme.good if chance.real else theme.warning) | BOLD), width - 4)
    body = stacked(Canvas(width - 2, words.height + 1).paste(words, 1), drawn.canvas)
    shuffled = f"█ shuffled: median {chance.shuffled_median:.3f}, 5–95% {chance.low:.3f} to {chance.high:.3f}"
    aside = [("memory ", theme.muted), (f"{chance.memory:.3f}", BOLD)]
    return body.framed(theme, f"Chance test · {title}", aside, [(shuffled, theme.muted)])


def questions_table(tests: Mapping[str, Chance | str], marked: str | None, width: int, theme: Theme) -> Table:
    """Each question's test, or a word on why there is none."""
    explained = width >= 100
    built = table(theme, "", "memory", "shuffled", "p", "beats chance?", *[""] * explained, left=(0, 4, 5), gap=2)
    for name, question in QUESTIONS.items():
        test = tests.get(name, "waiting")
        if isinstance(test, str):
            cells = [text(""), text(""), text(""), text(test, theme.faint)]
        else:
            cells = [text(f"{value:.3f}") for value in (test.memory, test.shuffled_median, test.p)]
            cells.append(text("yes", theme.good | BOLD) if test.real else text("no", theme.warning))
        asked = text(question.help.partition("?")[0] + "?", theme.muted)
        built.add_row(text(question.title, REVERSE * (name == marked)), *cells, *[asked] * explained)
    return built
