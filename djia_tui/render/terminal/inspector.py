"""The boxes that describe the window at the cursor, its neighbours, a selection and a picture's quality."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np

from djia_tui.analysis.chance.permutation_test import Chance
from djia_tui.analysis.stretches import Cluster, Jump
from djia_tui.measures import MEASURES
from djia_tui.render.numbers import counted, measure, move, sparkline
from djia_tui.render.terminal.canvas import Canvas, Line, width_of
from djia_tui.render.theme import BOLD, PLAIN, REVERSE, Theme
from djia_tui.render.words import brief_date, letters_of
from djia_tui.windows.selection import Selection
from djia_tui.windows.window_set import WindowSet

BoxRow = tuple[Line, Line]
"""What stands at the left, and what at the right."""


def box(
    title: str, rows: Sequence[BoxRow], width: int, theme: Theme, foot: str = "", style: int | None = None
) -> Canvas:
    canvas = Canvas(width - 2, len(rows))
    for y, (left, right) in enumerate(rows):
        size = width_of(right)
        canvas.line(1, y, left, width - 4 - size - bool(size))
        canvas.line(width - 3 - size, y, right)
    return canvas.framed(theme, title, foot=[(foot, theme.muted)], style=style)


def wrapped(words: str, width: int, style: int) -> list[BoxRow]:
    return [([(line, style)], []) for line in textwrap.wrap(words, max(1, width - 4))]


def words_box(title: str, words: str, style: int, width: int, theme: Theme) -> Canvas:
    return box(title, wrapped(words, width, style), width, theme)


def _figure(label: str, value: str, theme: Theme, style: int = BOLD) -> BoxRow:
    return [(label, theme.muted)], [(value, style)]


def _change(window_set: WindowSet, value: float, theme: Theme) -> tuple[str, int]:
    return move(value, window_set.grid.positive), (theme.good if value >= 0 else theme.bad) | BOLD


def _change_rows(
    window_set: WindowSet, change: float, volatility: float | None, theme: Theme, per: str = ""
) -> list[BoxRow]:
    ratios = window_set.grid.positive
    return [
        ([(("return" if ratios else "change") + per, theme.muted)], [_change(window_set, change, theme)]),
        _figure("volatility, a year", move(volatility, ratios, signed=False), theme),
    ]


def _letter(window_set: WindowSet, period: int, theme: Theme) -> tuple[str, int]:
    return window_set.periods.items[period].letter, theme.group(period) | BOLD


def window_dates(window_set: WindowSet, window: int) -> str:
    start, end = window_set.start(window), window_set.end(window)
    return f"{start} → {end[11:] if len(end) > 10 and start[:10] == end[:10] else end}"


def window_line(window_set: WindowSet, window: int, theme: Theme) -> Line:
    """The inspector in one line."""
    title = window_set.period(window).title
    return [
        (f"◉ {window_dates(window_set, window)} ", BOLD),
        _change(window_set, window_set.changes[window], theme),
        ("  ", PLAIN),
        _letter(window_set, window_set.period_of[window], theme),
        (f" {title}" * bool(title), theme.muted),
    ]


def window_box(window_set: WindowSet, window: int, width: int, theme: Theme) -> Canvas:
    first, last, period = int(window_set.firsts[window]), int(window_set.lasts[window]), window_set.period(window)
    values = window_set.grid.values[first : last + 1]
    rows: list[BoxRow] = [
        ([(sparkline(values, width - 4), theme.accent)], []),
        ([(measure(values[0], 5), theme.muted)], [(measure(values[-1], 5), theme.muted)]),
        *_change_rows(window_set, window_set.changes[window], window_set.volatilities[window], theme),
        (
            [
                ("period ", theme.muted),
                _letter(window_set, window_set.period_of[window], theme),
                (f" {period.title}", PLAIN),
            ],
            [],
        ),
    ]
    if window_set.series.bundled:
        # Always two rows, so that the boxes below hold still as the cursor moves.
        events = [event for _, event in window_set.events(first, last)]
        events = events if len(events) <= 2 else [events[0], f"and {len(events) - 1} more events"]
        rows += [([(event, theme.warning)], []) for event in [*events, "", ""][:2]]
    return box(window_dates(window_set, window), rows, width, theme)


def nearest_box(window_set: WindowSet, windows: np.ndarray, distances: np.ndarray, width: int, theme: Theme) -> Canvas:
    rows: list[BoxRow] = [
        (
            [
                (str(rank), theme.accent | REVERSE | BOLD),
                (f" {window_set.start(window)} ", PLAIN),
                _letter(window_set, window_set.period_of[window], theme),
            ],
            [(measure(float(distances[window])), theme.muted)],
        )
        for rank, window in enumerate(windows, 1)
    ]
    return box("Nearest, by true distance", rows or wrapped("All others overlap.", width, theme.muted), width, theme)


def jumps_box(window_set: WindowSet, jumps: Sequence[Jump], width: int, theme: Theme) -> Canvas:
    rows: list[BoxRow] = [([("into", theme.muted)], [(f"{'drawn':>7}{'true':>8}", theme.muted)])]
    for jump in jumps:
        drawn, true = (f"×{size:.0f}" if 10 <= size < 1e5 else f"×{size:.2g}" for size in (jump.drawn, jump.true))
        rows.append(([(window_set.start(jump.window + 1), theme.warning)], [(f"{drawn:>7}{true:>8}", PLAIN)]))
    return box("Biggest jumps", rows, width, theme, "× the median step")


def selection_box(
    window_set: WindowSet, selection: Selection, mask: np.ndarray, likest: Sequence[int], width: int, theme: Theme
) -> Canvas:
    title = f"Selected: {selection.label}"
    if not mask.any():
        return box(title, wrapped("It lies outside this span.", width, theme.muted), width, theme)
    group, summary = Cluster.of(window_set, mask), selection.summary(window_set)
    start, end = (
        (summary.start, summary.end)
        if summary
        else (window_set.start(group.windows[0]), window_set.end(group.windows[-1]))
    )
    rows: list[BoxRow] = [
        *wrapped(f"{start} → {end}", width, PLAIN),
        _figure(counted(len(group.windows), "window"), counted(len(group.episodes), "episode"), theme, theme.muted),
        _figure("periods", letters_of(window_set, group.windows), theme),
    ]
    if summary:
        rows += _change_rows(window_set, summary.change, summary.volatility, theme)
        rows.append(_figure("drawdown", move(summary.drawdown, summary.ratios), theme))
    else:
        rows += _change_rows(window_set, group.mean_change, group.volatility, theme, ", a window")
    for word, index in zip(("like ", "then "), likest, strict=False):
        summary, name = window_set.period_summaries[index], window_set.periods.items[index].title
        name = name or f"from {brief_date(window_set, summary.start)}"
        rows.append(([(word, theme.muted), _letter(window_set, index, theme), (f" {name}", PLAIN)], []))
    return box(title, rows, width, theme)


def quality_box(quality: Mapping[str, float | None], chance: Chance | None, width: int, theme: Theme) -> Canvas:
    rows = [
        _figure(MEASURES[name].title + " ↑↓"[1 + MEASURES[name].lower_is_better], measure(value), theme)
        for name, value in quality.items()
    ]
    if chance:
        verdict = f"{'yes' if chance.real else 'no'}, p {chance.p:g}"
        rows.append(_figure("beats chance?", verdict, theme, (theme.good if chance.real else theme.warning) | BOLD))
    else:
        rows.append(_figure("beats chance?", "press 9", theme, theme.accent))
    return box("Quality", rows, width, theme, "↑ ↓ which is better")
