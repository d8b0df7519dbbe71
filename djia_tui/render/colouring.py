"""What the colours of the windows stand for, with a legend and a way to tell without colour."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from djia_tui.analysis.cut import Cut
from djia_tui.analysis.findings import Findings
from djia_tui.render.canvas import Line
from djia_tui.render.look import BOLD, SHADES, Look
from djia_tui.render.numbers import measure, move
from djia_tui.render.words import brief_date
from djia_tui.series.dates import days_between, shown
from djia_tui.series.periods import LETTERS

CLUSTER_LETTERS = LETTERS.swapcase()


@dataclass(frozen=True, eq=False)
class Colouring:
    codes: np.ndarray
    """For each window, an index into `inks` and `glyphs`."""
    inks: np.ndarray
    glyphs: str
    """What stands for each code where there is no colour."""
    legend: Line
    groups: np.ndarray
    """For each window, an index into `letters`, which label the picture."""
    letters: str

    def of_windows(self, windows: np.ndarray) -> "Colouring":
        """For another picture, whose windows stand for these of ours."""
        return replace(self, codes=self.codes[windows], groups=self.groups[windows])


def by_time(cut: Cut, look: Look, span: np.ndarray | None = None) -> Colouring:
    """`span` has the dates at the ends of the scale, so that several pictures can share one."""
    first, last = cut.grid.dates[[0, -1]] if span is None else span
    days = float(days_between(first, last))
    ends = (shown(date)[:4] if days > 3000 else brief_date(cut, shown(date)) for date in (first, last))
    return _scaled(cut, days_between(first, cut.dates) / days, "time", *ends, look=look)


def by_period(cut: Cut, look: Look) -> Colouring:
    return _grouped(cut.period_of, _period_letters(cut), look)


def by_cluster(labels: np.ndarray, look: Look) -> Colouring:
    return _grouped(labels, CLUSTER_LETTERS[: labels.max() + 1], look)


def by_return(cut: Cut, look: Look) -> Colouring:
    reach = float(np.quantile(np.abs(cut.changes), 0.95))
    ends = (move(end, cut.grid.positive) for end in (-reach, reach))
    return _scaled(cut, 0.5 + cut.changes / (2 * reach or 1), "signed", *ends, look=look)


def by_volatility(cut: Cut, look: Look) -> Colouring:
    known = cut.volatilities[np.isfinite(cut.volatilities)]
    low, high = np.quantile(known, [0.02, 0.97]) if len(known) else (np.nan, np.nan)
    ends = (move(end, cut.grid.positive, signed=False) for end in (low, high))
    return _scaled(cut, (cut.volatilities - low) / (high - low or 1), "size", *ends, look=look)


def by_distortion(cut: Cut, distortion: np.ndarray, look: Look) -> Colouring:
    worst = float(np.quantile(distortion, 0.98))
    return _scaled(cut, distortion / (worst or 1), "size", "faithful", f"{measure(worst)} misplaced", look=look)


@dataclass(frozen=True)
class Scheme:
    help: str
    build: Callable[[Findings, int | None, Look], Colouring]
    """Takes the findings, the number of clusters asked for, and the look."""


COLOURINGS = {
    "time": Scheme("Early windows are dark, late ones light.", lambda found, _, look: by_time(found.cut, look)),
    "period": Scheme("Each period has a colour and a letter.", lambda found, _, look: by_period(found.cut, look)),
    "cluster": Scheme(
        "The clusters of the tree's cut, which view 2 moves.", lambda found, k, look: by_cluster(found.labels(k), look)
    ),
    "return": Scheme("Each window's change from first row to last.", lambda found, _, look: by_return(found.cut, look)),
    "volatility": Scheme("How turbulent each window was.", lambda found, _, look: by_volatility(found.cut, look)),
    "distortion": Scheme(
        "Where the picture misplaces a window's neighbours. Lower is better.",
        lambda found, _, look: by_distortion(found.cut, found.distortion, look),
    ),
}


def _scaled(cut: Cut, shares: np.ndarray, scale: str, *ends: str, look: Look) -> Colouring:
    codes = (np.nan_to_num(shares).clip(0, 1) * SHADES).astype(int).clip(0, SHADES - 1)
    inks, digits = look.scale(scale), "".join(str(10 * code // SHADES) for code in range(SHADES))
    steps = np.linspace(0, SHADES - 1, 10).round().astype(int)
    ramp = [("■" if look.colours else digits[step], int(inks[step])) for step in steps]
    legend = [(f"{ends[0]} ", look.muted), *ramp, (f" {ends[1]}", look.muted)]
    return Colouring(codes, inks, digits, legend, cut.period_of, _period_letters(cut))


def _grouped(groups: np.ndarray, letters: str, look: Look) -> Colouring:
    inks = np.array([look.group(index) for index in range(len(letters))])
    swatch = "●" * (bool(look.colours) and len(letters) < 16)
    legend = [(f"{' ' * bool(i)}{swatch}{letter}", int(inks[i]) | BOLD) for i, letter in enumerate(letters)]
    return Colouring(groups, inks, letters.lower(), legend, groups, letters)


def _period_letters(cut: Cut) -> str:
    return "".join(period.letter for period in cut.periods.items)
