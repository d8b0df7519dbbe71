"""Numbers as a reader wants them."""

import math

UNDEFINED = "–"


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


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def plain_label(value: float) -> str:
    return f"{value:,.6g}" if value == 0 or 1e-4 <= abs(value) < 1e6 else measure(value).replace(".0e", "e")


def percent_label(value: float) -> str:
    return plain_label(round(100 * value, 8)) + "%"


def round_values(low: float, high: float, most: int) -> list[float]:
    """About `most` multiples of 1, 2 or 5 times a power of ten."""
    if not 1e-305 < high - low < math.inf:
        return [low]
    rough = (high - low) / max(1, most)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= rough)
    return [i * step for i in range(math.ceil(low / step), math.floor(high / step) + 1)]


def correlation(r: float | None) -> str:
    return UNDEFINED if r is None or math.isnan(r) else f"{round(r, 2) + 0:.2f}"
