"""Numbers as a reader wants them."""

import math

import numpy as np

UNDEFINED = "–"
_BARS = "▁▂▃▄▅▆▇"  # a full block would run into the row above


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


def sparkline(values: np.ndarray, width: int) -> str:
    if width < 1:
        return ""
    samples = values[np.linspace(0, len(values) - 1, width).round().astype(int)]
    span = np.ptp(samples)
    levels = np.minimum((samples - samples.min()) / span * len(_BARS), len(_BARS) - 1) if span else np.zeros(width)
    return "".join(_BARS[int(level)] for level in levels)


def bar(share: float, width: int) -> tuple[str, str]:
    """The finished and unfinished parts of a progress bar."""
    full = round(min(max(share, 0), 1) * width)
    return "━" * full, "┄" * (width - full)
