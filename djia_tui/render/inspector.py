"""The boxes that describe the window at the cursor, its neighbours, a selection and a picture's quality."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np

from djia_tui.analysis.chance import Chance
from djia_tui.analysis.cut import Cut
from djia_tui.analysis.selection import Selection
from djia_tui.analysis.stretches import Group, Jump
from djia_tui.geometry.measures import MEASURES
from djia_tui.render.canvas import Canvas, Line, width_of
from djia_tui.render.look import BOLD, PLAIN, REVERSE, Look
from djia_tui.render.numbers import counted, measure, move, sparkline
from djia_tui.render.words import brief_date, letters_of

Row = tuple[Line, Line]
"""What stands at the left, and what at the right."""


def box(title: str, rows: Sequence[Row], width: int, look: Look, foot: str = "", ink: int | None = None) -> Canvas:
    canvas = Canvas(width - 2, len(rows))
    for y, (left, right) in enumerate(rows):
        size = width_of(right)
        canvas.line(1, y, left, width - 4 - size - bool(size))
        canvas.line(width - 3 - size, y, right)
    return canvas.framed(look, title, foot=[(foot, look.muted)], ink=ink)


def wrapped(words: str, width: int, ink: int) -> list[Row]:
    return [([(line, ink)], []) for line in textwrap.wrap(words, max(1, width - 4))]


def _figure(label: str, value: str, look: Look, ink: int = BOLD) -> Row:
    return [(label, look.muted)], [(value, ink)]


def _change(cut: Cut, value: float, look: Look) -> tuple[str, int]:
    return move(value, cut.grid.positive), (look.good if value >= 0 else look.bad) | BOLD


def _change_rows(cut: Cut, change: float, volatility: float | None, look: Look, per: str = "") -> list[Row]:
    ratios = cut.grid.positive
    return [
        ([(("return" if ratios else "change") + per, look.muted)], [_change(cut, change, look)]),
        _figure("volatility, a year", move(volatility, ratios, signed=False), look),
    ]


def _letter(cut: Cut, period: int, look: Look) -> tuple[str, int]:
    return cut.periods.items[period].letter, look.group(period) | BOLD


def window_dates(cut: Cut, window: int) -> str:
    start, end = cut.start(window), cut.end(window)
    return f"{start} → {end[11:] if len(end) > 10 and start[:10] == end[:10] else end}"


def window_line(cut: Cut, window: int, look: Look) -> Line:
    """The inspector in one line."""
    title = cut.period(window).title
    return [
        (f"◉ {window_dates(cut, window)} ", BOLD),
        _change(cut, cut.changes[window], look),
        ("  ", PLAIN),
        _letter(cut, cut.period_of[window], look),
        (f" {title}" * bool(title), look.muted),
    ]


def window_box(cut: Cut, window: int, width: int, look: Look) -> Canvas:
    first, last, period = int(cut.firsts[window]), int(cut.lasts[window]), cut.period(window)
    values = cut.grid.values[first : last + 1]
    rows: list[Row] = [
        ([(sparkline(values, width - 4), look.accent)], []),
        ([(measure(values[0], 5), look.muted)], [(measure(values[-1], 5), look.muted)]),
        *_change_rows(cut, cut.changes[window], cut.volatilities[window], look),
        ([("period ", look.muted), _letter(cut, cut.period_of[window], look), (f" {period.title}", PLAIN)], []),
    ]
    if cut.series.bundled:
        # Always two rows, so that the boxes below hold still as the cursor moves.
        events = [event for _, event in cut.events(first, last)]
        events = events if len(events) <= 2 else [events[0], f"and {len(events) - 1} more events"]
        rows += [([(event, look.warning)], []) for event in [*events, "", ""][:2]]
    return box(window_dates(cut, window), rows, width, look)


def nearest_box(cut: Cut, windows: np.ndarray, distances: np.ndarray, width: int, look: Look) -> Canvas:
    rows: list[Row] = [
        (
            [
                (str(rank), look.accent | REVERSE | BOLD),
                (f" {cut.start(window)} ", PLAIN),
                _letter(cut, cut.period_of[window], look),
            ],
            [(measure(float(distances[window])), look.muted)],
        )
        for rank, window in enumerate(windows, 1)
    ]
    return box("Nearest, by true distance", rows or wrapped("All others overlap.", width, look.muted), width, look)


def jumps_box(cut: Cut, jumps: Sequence[Jump], width: int, look: Look) -> Canvas:
    rows: list[Row] = [([("into", look.muted)], [(f"{'drawn':>7}{'true':>8}", look.muted)])]
    for jump in jumps:
        drawn, true = (f"×{size:.0f}" if 10 <= size < 1e5 else f"×{size:.2g}" for size in (jump.drawn, jump.true))
        rows.append(([(cut.start(jump.window + 1), look.warning)], [(f"{drawn:>7}{true:>8}", PLAIN)]))
    return box("Biggest jumps", rows, width, look, "× the median step")


def selection_box(
    cut: Cut, selection: Selection, mask: np.ndarray, likest: Sequence[int], width: int, look: Look
) -> Canvas:
    title = f"Selected: {selection.label}"
    if not mask.any():
        return box(title, wrapped("It lies outside this span.", width, look.muted), width, look)
    group, summary = Group.of(cut, mask), selection.summary(cut)
    start, end = (summary.start, summary.end) if summary else (cut.start(group.windows[0]), cut.end(group.windows[-1]))
    rows: list[Row] = [
        *wrapped(f"{start} → {end}", width, PLAIN),
        _figure(counted(len(group.windows), "window"), counted(len(group.episodes), "episode"), look, look.muted),
        _figure("periods", letters_of(cut, group.windows), look),
    ]
    if summary:
        rows += _change_rows(cut, summary.change, summary.volatility, look)
        rows.append(_figure("drawdown", move(summary.drawdown, summary.ratios), look))
    else:
        rows += _change_rows(cut, group.mean_change, group.volatility, look, ", a window")
    for word, index in zip(("like ", "then "), likest, strict=False):
        summary, name = cut.period_summaries[index], cut.periods.items[index].title
        name = name or f"from {brief_date(cut, summary.start)}"
        rows.append(([(word, look.muted), _letter(cut, index, look), (f" {name}", PLAIN)], []))
    return box(title, rows, width, look)


def quality_box(quality: Mapping[str, float | None], chance: Chance | None, width: int, look: Look) -> Canvas:
    rows = [
        _figure(MEASURES[name].title + " ↑↓"[1 + MEASURES[name].lower_is_better], measure(value), look)
        for name, value in quality.items()
    ]
    if chance:
        verdict = f"{'yes' if chance.real else 'no'}, p {chance.p:g}"
        rows.append(_figure("beats chance?", verdict, look, (look.good if chance.real else look.warning) | BOLD))
    else:
        rows.append(_figure("beats chance?", "press 9", look, look.accent))
    return box("Quality", rows, width, look, "↑ ↓ which is better")
