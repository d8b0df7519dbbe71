"""Numbers as a reader wants them."""

import math
from dataclasses import dataclass

import numpy as np

from djia_tui.series.calendar import Grid
from djia_tui.series.series import Kind

UNDEFINED = "–"
_BARS = "▁▂▃▄▅▆▇█"


@dataclass(frozen=True)
class Wording:
    """What to call a series' figures. Only prices have returns and drawdowns, and only dated rows have years."""

    value: str
    change: str
    moves: str
    volatility: str
    fall: str
    annual: bool

    @property
    def per(self) -> str:
        """The time that a volatility is scaled to."""
        return "a year" if self.annual else "a row"


def wording_of(grid: Grid) -> Wording:
    if grid.kind is Kind.LEVELS:
        return Wording("value", "change", "changes", "variability", "largest fall", grid.dated)
    if not grid.positive:
        return Wording("price", "change", "changes", "volatility", "largest fall", grid.dated)
    return Wording("price", "return", "log returns", "volatility", "drawdown", grid.dated)


def measure(value: float | None, significant: int = 3) -> str:
    """That many significant digits or so, with no exponent unless it is shorter."""
    if value is None or not math.isfinite(value):
        return UNDEFINED
    size = abs(value)
    if size == 0:
        return "0"
    if not 1e-4 <= size < 1e6:
        digits, exponent = f"{value:.1e}".split("e")
        return f"{digits}e{int(exponent)}"
    return f"{value:,.{max(0, significant - 1 - math.floor(math.log10(size)))}f}"


def percent(share: float | None, signed: bool = False) -> str:
    if share is None or not math.isfinite(share):
        return UNDEFINED
    if abs(share) >= 1000:
        return f"×{measure(1 + share)}"
    return f"{share:{'+' if signed else ''},.{0 if abs(share) >= 1 else 1}%}"


def move(value: float | None, ratios: bool, signed: bool = True) -> str:
    """A return, or a change in the series' own units where ratios mean nothing."""
    return percent(value, signed) if ratios else ("+" if signed and (value or 0) > 0 else "") + measure(value)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def sparkline(values: np.ndarray, width: int, eighths: int = 5) -> str:
    """Bars up to `eighths` of a row tall. By default, those in the rows of a table stay well apart."""
    if width < 1:
        return ""
    samples = values[np.linspace(0, len(values) - 1, width).round().astype(int)]
    levels = np.minimum((samples - samples.min()) / (np.ptp(samples) or 1) * eighths, eighths - 1)
    return "".join(_BARS[int(level)] for level in levels)


def bar(share: float, width: int) -> tuple[str, str]:
    """The finished and unfinished parts of a progress bar."""
    full = round(min(max(share, 0), 1) * width)
    return "━" * full, "┄" * (width - full)
