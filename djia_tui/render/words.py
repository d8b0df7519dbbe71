"""The phrases that title and describe pictures."""

from collections.abc import Sequence

import numpy as np

from djia_tui.measures import MEASURES
from djia_tui.methods import TREES
from djia_tui.render.numbers import counted, measure, wording_of
from djia_tui.render.terminal.canvas import Line
from djia_tui.render.theme import BOLD, Theme
from djia_tui.series.calendar import Grid
from djia_tui.series.dates import days_between, shown
from djia_tui.settings import SPECS, Settings, titled
from djia_tui.windows.objects import Objects
from djia_tui.windows.window_set import WindowSet

_DAYS_A_ROW = {"day": (1, 1.1), "trading day": (1.1, 1.7), "week": (6.5, 7.5), "month": (28, 32), "quarter": (89, 93)}
AFTERMATH = 3
"""The rows after an event for which it still names a window that missed it."""
_SHORT = {"window": "W ", "overlap": "α ", "normalise": "", "distance": "", "method": ""}


def setting_phrase(name: str, settings: Settings) -> str:
    value = getattr(settings, name)
    if name == "dims":
        return f"{value}-D"
    return _SHORT.get(name, name.replace("_", " ") + " ") + (titled(name, value) or "default")


def settings_title(settings: Settings, names: Sequence[str] = ("method", "distance", "normalise")) -> str:
    return " · ".join(setting_phrase(name, settings) for name in names if settings.applies(name))


def experiment_title(name: str, settings: Settings) -> str:
    return f"{name} · {settings_title(settings, ('window', 'overlap'))}"


def differing(grid: Sequence[Settings]) -> list[str]:
    """The settings whose values tell a grid's members apart."""
    names = sorted(SPECS, key=lambda name: name != "method")
    return [name for name in names if len({getattr(each, name) for each in grid if each.applies(name)}) > 1]


def map_title(settings: Settings, zoom: float = 1.0) -> str:
    names = ["method", "distance", "normalise"] + ["dims"] * (settings.parameters.get("dims") == 3)
    return settings_title(settings, names) + f" · zoom ×{zoom:.3g}" * (zoom > 1)


def span_phrases(window_set: WindowSet) -> list[str]:
    """What was cut, the most important first."""
    grid, count = window_set.grid, len(window_set)
    span = "rows " * (not grid.dated) + f"{shown(grid.dates[0])[:10]} → {shown(grid.dates[-1])[:10]}"
    rows = counted(len(grid), grid.unit) + f" ({grid.filled:,} filled)" * bool(grid.filled)
    if not window_set.timed:
        trailing = [f"window {window_set.start(0)[:10]} → {window_set.end(0)[:10]}"] * bool(window_set.left_over)
        return [*(trailing or [span]), f"{count:,} series", *[f"out of {span}"] * bool(trailing), rows]
    several = [f"{len(grid.members):,} series"] * (len(grid.members) > 1)
    points = f"{counted(count, window_set.kind.noun)} of {window_set.window:,}"
    overlap, left_over = f"overlap {round(window_set.overlap, 3):g}", f"{window_set.left_over:,} left over"
    return [span, points, *several, overlap, rows, left_over]


def row_noun(grid: Grid) -> str:
    """What a reader would call one row."""
    days = days_between(grid.dates[0], grid.dates[-1]) / (len(grid) - 1) * (grid.dates.dtype == "datetime64[D]")
    return next((noun for noun, (least, most) in _DAYS_A_ROW.items() if least <= days <= most), "row")


def mark_sentences(window_set: WindowSet, settings: Settings, mark: str = "mark") -> list[str]:
    """What a mark is and what nearness means, in ever fewer words."""
    grid = window_set.grid
    rows = counted(window_set.window, row_noun(grid))
    near = "Those on near branches" if settings.method in TREES else "Those close together"
    if window_set.objects is Objects.SERIES:
        span = f"{window_set.start(0)} to {window_set.end(0)}"
        return [
            f"Each {mark} is one series. {near} moved together from {span}.",
            f"A {mark} is a series. Near ones moved together, {span}.",
            "Near series moved together.",
        ]
    if window_set.objects is Objects.STATES:
        whose, alike = f"all {len(grid.members):,} series", "had similar correlations"
    else:
        whose = "one series" if len(window_set.names) > 1 else "the " * window_set.series.bundled + window_set.names[0]
        by_shape = window_set.normalise == "shape" or settings.distance == "correlation"
        by_level = f"had similar {wording_of(grid).value}s"
        if len(window_set.names) > 1 and window_set.normalise == "zscore":
            by_level = "were as high for their series"
        alike = {
            "distribution": "were as calm, or as turbulent",
            "returns": "made similar moves, in order",
        }.get(window_set.normalise, "had a similar shape" if by_shape else by_level)
    return [
        f"Each {mark} is {rows} of {whose}. {near} {alike}.",
        f"Each {mark} is {rows}. {near} {alike}.",
        f"A {mark} is {rows}. Near ones {alike}.",
        f"Near {mark}s {alike}.",
    ]


def chance_sentences(window_set: WindowSet) -> list[str]:
    """The warning that comes after `mark_sentences`, in ever fewer words."""
    if not window_set.timed:
        return [
            "Groups can form by chance: 9 shows which are firm. ← → or space moves a window through time.",
            "9 shows which groups are firm. ← → moves through time.",
            "9 shows which are firm",
        ]
    if window_set.normalise in ("zscore", "log", "none"):
        return [
            "Even a shuffled series draws such a path. Press 9 to test it, or a to ask another question.",
            "A shuffled series draws a path too: 9 tests it, a asks another question.",
            "9 tests it against chance",
        ]
    return ["Any data makes some pattern. Press 9 to test this one against chance.", "9 tests it against chance"]


def event_in(window_set: WindowSet, index: int) -> tuple[str, str] | None:
    """The date and the name of the event nearest to an object's sharpest move."""
    first, last = int(window_set.firsts[index]), int(window_set.lasts[index])
    if not window_set.timed or not (events := window_set.events(max(0, first - AFTERMATH), last)):
        return None
    grid = window_set.grid
    sharpest = grid.dates[first + 1 + np.abs(np.diff(grid.levels[first : last + 1])).argmax()]
    return min(events, key=lambda event: abs(np.datetime64(event[0]) - sharpest))


def when(window_set: WindowSet, index: int) -> str:
    """Just enough to tell an object from the others: its series, its month or so, or both."""
    if not window_set.timed:
        return window_set.name(index)
    event = event_in(window_set, index)
    date = brief_date(window_set, event[0] if event else shown(window_set.dates[index]))
    return f"{window_set.name(index)} " * (len(window_set.names) > 1) + "row " * (not window_set.grid.dated) + date


def happening(window_set: WindowSet, index: int) -> str:
    """`when`, and what happened then."""
    event = event_in(window_set, index)
    return when(window_set, index) + (f" {event[1]}" if event else "")


def brief_date(window_set: WindowSet, date: str) -> str:
    """Just enough of a date to place it within the span."""
    if not window_set.grid.dated:
        return date
    days = days_between(window_set.grid.dates[0], window_set.grid.dates[-1])
    return date[:7] if days > 700 else date[:10] if days > 30 or len(date) == 10 else date[5:16]


def measure_line(name: str, value: float | None, theme: Theme) -> Line:
    return [(f"{MEASURES[name].title} ", theme.muted), (measure(value), BOLD)]


def letters_of(window_set: WindowSet, windows: np.ndarray) -> str:
    """The periods that some windows lie in, with runs as ranges: `A–D K`."""
    indices = np.unique(window_set.period_of[windows])
    runs = np.split(indices, np.flatnonzero(np.diff(indices) > 1) + 1)
    letters = [[window_set.periods.items[index].letter for index in run] for run in runs]
    return " ".join(f"{run[0]}–{run[-1]}" if len(run) > 2 else " ".join(run) for run in letters)
