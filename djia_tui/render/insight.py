"""The chance test and similar stretches."""

from collections.abc import Mapping

import numpy as np
from rich.console import Group
from rich.table import Table
from rich.text import Text

from djia_tui.analysis.chance import Chance
from djia_tui.analysis.similar import Outcomes, Similar
from djia_tui.geometry.normalise import standardised
from djia_tui.presets import QUESTIONS
from djia_tui.render.canvas import Canvas, stacked
from djia_tui.render.chart import Axis, Curve, chart
from djia_tui.render.look import BOLD, PLAIN, REVERSE, Look
from djia_tui.render.numbers import measure, move, percent, sparkline
from djia_tui.render.tables import signed, table, text
from djia_tui.render.ticks import percent_label, plain_label, round_ticks
from djia_tui.render.words import settings_title

_EIGHTHS = np.array([ord(block) for block in " ▁▂▃▄▅▆▇█"])


def chance_panel(chance: Chance, title: str, width: int, bars: int, look: Look) -> Canvas:
    """The verdict, over a histogram `bars` rows tall of the shuffled copies' memory with the real one marked."""
    low, high = min(chance.shuffled.min(), chance.memory), max(chance.shuffled.max(), chance.memory)
    pad = (high - low) / 12 or 0.05
    x = Axis(low - pad, high + pad, round_ticks(low - pad, high + pad, max(2, width // 12)))
    drawn = chart(width - 2, bars + 3, look, x, Axis(0, 1))
    if drawn.width:
        wide = 1 + (drawn.width > 70)
        counts = np.histogram(x.share(chance.shuffled) * drawn.width, np.arange(0, drawn.width + wide, wide))[0]
        eighths = np.ceil(np.repeat(counts, wide)[: drawn.width] / counts.max() * 8 * bars).astype(int)
        area = Canvas(drawn.width, drawn.height)
        area.characters[:] = _EIGHTHS[(eighths - 8 * np.arange(drawn.height)[::-1, None]).clip(0, 8)]
        area.inks[:] = look.muted
        drawn.fill(area)
        column, label = drawn.column(chance.memory), f"real {chance.memory:.3f}"
        for y in range(drawn.height):
            drawn.canvas.text(column, y, "│" if y else "▼", look.warning | BOLD)
        drawn.canvas.text(column + 2 if column < width // 2 else column - len(label) - 1, 0, label, look.warning | BOLD)
    words = Canvas.of(text(chance.sentence, (look.good if chance.real else look.warning) | BOLD), width - 4)
    body = stacked(Canvas(width - 2, words.height + 1).paste(words, 1), drawn.canvas)
    shuffled = f"█ shuffled: median {chance.shuffled_median:.3f}, 5–95% {chance.low:.3f} to {chance.high:.3f}"
    aside = [("memory ", look.muted), (f"{chance.memory:.3f}", BOLD)]
    return body.framed(look, f"Chance test · {title}", aside, [(shuffled, look.muted)])


def questions_table(tests: Mapping[str, Chance | str], marked: str | None, width: int, look: Look) -> Table:
    """Each question's test, or a word on why there is none."""
    explained = width >= 100
    built = table(look, "", "memory", "shuffled", "p", "beats chance?", *[""] * explained, left=(0, 4, 5), gap=2)
    for name, question in QUESTIONS.items():
        test = tests.get(name, "waiting")
        if isinstance(test, str):
            cells = [text(""), text(""), text(""), text(test, look.faint)]
        else:
            cells = [text(f"{value:.3f}") for value in (test.memory, test.shuffled_median, test.p)]
            cells.append(text("yes", look.good | BOLD) if test.real else text("no", look.warning))
        asked = text(question.help.partition("?")[0] + "?", look.muted)
        built.add_row(text(question.title, REVERSE * (name == marked)), *cells, *[asked] * explained)
    return built


def similar_panel(found: Similar, width: int, height: int, look: Look, marked: int = 0) -> Canvas:
    """The matches over the query, and on through their horizon. They meet on the query's last day."""
    window, levels = found.window, found.grid.levels
    steps = np.arange(1 - window, found.horizon + 1)

    def path(first: int, length: int) -> np.ndarray:
        return levels[first : first + length] - levels[first + window - 1]

    query, paths = path(found.query, window), [path(match.first, len(steps)) for match in found.matches]
    rescaled = found.settings.normalise == "shape"
    if rescaled:
        # `shape` ignores the size of the moves, so each match is drawn at the query's.
        paths = [line * _spread(query) / (_spread(line[:window]) or np.inf) for line in paths]
    if found.ratios:
        query, *paths = (np.expm1(np.minimum(line, 50)) for line in (query, *paths))
    others = [Curve(steps, line, look.faint) for index, line in enumerate(paths) if index != marked]
    curves = [*others, Curve(steps, paths[marked], look.accent), Curve(steps[:window], query, look.warning | BOLD)]
    low, high = min(curve.y.min() for curve in curves), max(curve.y.max() for curve in curves)
    y = Axis(low, high, round_ticks(low, high, max(3, height // 3), percent_label if found.ratios else plain_label))
    x = Axis(steps[0], steps[-1], round_ticks(steps[0], steps[-1], max(2, width // 10)))
    drawn = chart(width - 2, height - 2, look, x, y, curves)
    drawn.canvas.column(drawn.column(0), 0, drawn.height, "┊", look.muted)
    after = move(found.matches[marked].next_return, found.ratios)
    legend = [
        ("━ query  ", look.warning),
        (f"━ match {marked + 1}, then {after}  ", look.accent),
        ("━ others  ", look.faint),
    ]
    legend.append((f"{found.grid.unit}s from its end", look.muted))
    aside = [(settings_title(found.settings, ("normalise", "distance")), look.muted)]
    aside.append((" · matches rescaled" * rescaled, look.warning))
    return drawn.canvas.framed(look, f"Like {found.start} → {found.end}", aside, legend)


def _spread(values: np.ndarray) -> float:
    return float(np.ptp(values) / (np.ptp(standardised(values)) or np.inf))


def matches_table(found: Similar, width: int, look: Look, marked: int | None = None) -> Table:
    spark = min(40, width - 2 * len(found.start) - 35)
    after = f"next {found.horizon:,}"
    built = table(look, "", "start", "end", "distance", after, *["stretch┊after"] * (spark > 12), left=(1, 2, 5), gap=2)
    before = spark * found.window // (found.window + found.horizon)
    for index, match in enumerate(found.matches):
        mark = REVERSE if index == marked else PLAIN
        line = sparkline(found.grid.levels[match.first : match.first + found.window + found.horizon], spark - 1)
        built.add_row(
            text(str(index + 1), mark | BOLD),
            text(match.start, mark),
            text(match.end, mark),
            text(measure(match.distance)),
            signed(match.next_return, found.ratios, look),
            *[text(line[:before], look.accent) + text("┊" + line[before:], look.muted)] * (spark > 12),
        )
    return built


def outcomes(found: Similar, look: Look) -> Group:
    """What followed the matches, beside what followed every stretch."""

    def line(label: str, after: Outcomes) -> Text:
        low, high = (move(value, found.ratios) for value in (after.low, after.high))
        return Text.assemble(
            text(f"{label:22}median ", look.muted),
            signed(after.median, found.ratios, look),
            text(f"  up {percent(after.share_up)}  5–95% {low} to {high}", look.muted),
        )

    return Group(
        line(f"These {found.typical.count}", found.typical),
        line(f"All {found.baseline.count:,} stretches", found.baseline),
        text(found.notes[-1], look.warning),
    )
