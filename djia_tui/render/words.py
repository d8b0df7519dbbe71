"""The phrases that title and describe pictures."""

from collections.abc import Sequence

import numpy as np

from djia_tui.measures import MEASURES
from djia_tui.render.numbers import counted, measure
from djia_tui.render.terminal.canvas import Line
from djia_tui.render.theme import BOLD, Theme
from djia_tui.series.dates import days_between, shown
from djia_tui.settings import SPECS, Settings, titled
from djia_tui.windows.window_set import WindowSet

_SHORT = {"window": "W ", "overlap": "α ", "normalise": "", "distance": "", "method": ""}


def setting_phrase(name: str, settings: Settings) -> str:
    value = getattr(settings, name)
    if name == "dims":
        return f"{value}-D"
    return _SHORT.get(name, name.replace("_", " ") + " ") + (titled(name, value) or "default")


def settings_title(settings: Settings, names: Sequence[str] = ("method", "distance", "normalise")) -> str:
    return " · ".join(setting_phrase(name, settings) for name in names)


def experiment_title(name: str, settings: Settings) -> str:
    return f"{name} · {settings_title(settings, ('window', 'overlap'))}"


def differing(grid: Sequence[Settings]) -> list[str]:
    """The settings whose values tell a grid's members apart."""
    names = sorted(SPECS, key=lambda name: name != "method")
    return [name for name in names if len({getattr(each, name) for each in grid if each.applies(name)}) > 1]


def span_phrases(window_set: WindowSet) -> list[str]:
    """What was cut, the most important first."""
    grid = window_set.grid
    return [
        f"{shown(grid.dates[0])[:10]} → {shown(grid.dates[-1])[:10]}",
        f"{counted(len(window_set), 'window')} of {window_set.window:,}",
        f"overlap {round(window_set.overlap, 3):g}",
        counted(len(grid), grid.unit) + f" ({grid.filled:,} filled)" * bool(grid.filled),
        f"{window_set.left_over:,} left over",
    ]


def brief_date(window_set: WindowSet, date: str) -> str:
    """Just enough of a date to place it within the span."""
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
