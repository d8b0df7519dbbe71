"""What the colours of the windows stand for, with a legend and a way to tell without colour."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from djia_tui.analysis.lazy_result import LazyResult
from djia_tui.render.numbers import measure, move
from djia_tui.render.terminal.canvas import Line
from djia_tui.render.theme import BOLD, SHADES, Theme
from djia_tui.render.words import brief_date
from djia_tui.series.dates import days_between, shown
from djia_tui.series.periods import LETTERS
from djia_tui.windows.window_set import WindowSet

CLUSTER_LETTERS = LETTERS.swapcase()


@dataclass(frozen=True, eq=False)
class Colouring:
    codes: np.ndarray
    """For each window, an index into `styles` and `glyphs`."""
    styles: np.ndarray
    glyphs: str
    """What stands for each code where there is no colour."""
    legend: Line
    groups: np.ndarray
    """For each window, an index into `letters`, which label the picture."""
    letters: str

    def of_windows(self, windows: np.ndarray) -> "Colouring":
        """For another picture, whose windows stand for these of ours."""
        return replace(self, codes=self.codes[windows], groups=self.groups[windows])


def by_time(window_set: WindowSet, theme: Theme, span: np.ndarray | None = None) -> Colouring:
    """`span` has the dates at the ends of the scale, so that several pictures can share one."""
    first, last = window_set.grid.dates[[0, -1]] if span is None else span
    days = float(days_between(first, last))
    ends = (shown(date)[:4] if days > 3000 else brief_date(window_set, shown(date)) for date in (first, last))
    return _scaled(window_set, days_between(first, window_set.dates) / days, "time", *ends, theme=theme)


def by_period(window_set: WindowSet, theme: Theme) -> Colouring:
    return _grouped(window_set.period_of, _period_letters(window_set), theme)


def by_cluster(labels: np.ndarray, theme: Theme) -> Colouring:
    return _grouped(labels, CLUSTER_LETTERS[: labels.max() + 1], theme)


def by_return(window_set: WindowSet, theme: Theme) -> Colouring:
    reach = float(np.quantile(np.abs(window_set.changes), 0.95))
    ends = (move(end, window_set.grid.positive) for end in (-reach, reach))
    return _scaled(window_set, 0.5 + window_set.changes / (2 * reach or 1), "signed", *ends, theme=theme)


def by_volatility(window_set: WindowSet, theme: Theme) -> Colouring:
    known = window_set.volatilities[np.isfinite(window_set.volatilities)]
    low, high = np.quantile(known, [0.02, 0.97]) if len(known) else (np.nan, np.nan)
    ends = (move(end, window_set.grid.positive, signed=False) for end in (low, high))
    return _scaled(window_set, (window_set.volatilities - low) / (high - low or 1), "size", *ends, theme=theme)


def by_distortion(window_set: WindowSet, distortion: np.ndarray, theme: Theme) -> Colouring:
    worst = float(np.quantile(distortion, 0.98))
    return _scaled(
        window_set, distortion / (worst or 1), "size", "faithful", f"{measure(worst)} misplaced", theme=theme
    )


@dataclass(frozen=True)
class Scheme:
    help: str
    build: Callable[[LazyResult, int | None, Theme], Colouring]
    """Takes the findings, the number of clusters asked for, and the look."""


COLOURINGS = {
    "time": Scheme(
        "Early windows are dark, late ones light.", lambda found, _, theme: by_time(found.window_set, theme)
    ),
    "period": Scheme(
        "Each period has a colour and a letter.", lambda found, _, theme: by_period(found.window_set, theme)
    ),
    "cluster": Scheme(
        "The clusters of the tree's cut, which view 2 moves.",
        lambda found, k, theme: by_cluster(found.labels(k), theme),
    ),
    "return": Scheme(
        "Each window's change from first row to last.", lambda found, _, theme: by_return(found.window_set, theme)
    ),
    "volatility": Scheme(
        "How turbulent each window was.", lambda found, _, theme: by_volatility(found.window_set, theme)
    ),
    "distortion": Scheme(
        "Where the picture misplaces a window's neighbours. Lower is better.",
        lambda found, _, theme: by_distortion(found.window_set, found.distortion, theme),
    ),
}


def _scaled(window_set: WindowSet, shares: np.ndarray, scale: str, *ends: str, theme: Theme) -> Colouring:
    codes = (np.nan_to_num(shares).clip(0, 1) * SHADES).astype(int).clip(0, SHADES - 1)
    styles, digits = theme.scale(scale), "".join(str(10 * code // SHADES) for code in range(SHADES))
    steps = np.linspace(0, SHADES - 1, 10).round().astype(int)
    ramp = [("■" if theme.colours else digits[step], int(styles[step])) for step in steps]
    legend = [(f"{ends[0]} ", theme.muted), *ramp, (f" {ends[1]}", theme.muted)]
    return Colouring(codes, styles, digits, legend, window_set.period_of, _period_letters(window_set))


def _grouped(groups: np.ndarray, letters: str, theme: Theme) -> Colouring:
    styles = np.array([theme.group(index) for index in range(len(letters))])
    swatch = "●" * (bool(theme.colours) and len(letters) < 16)
    legend = [(f"{' ' * bool(i)}{swatch}{letter}", int(styles[i]) | BOLD) for i, letter in enumerate(letters)]
    return Colouring(groups, styles, letters.lower(), legend, groups, letters)


def _period_letters(window_set: WindowSet) -> str:
    return "".join(period.letter for period in window_set.periods.items)
