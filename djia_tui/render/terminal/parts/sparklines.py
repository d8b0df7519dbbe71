"""Charts that fit in a line of text."""

import numpy as np

_BARS = "▁▂▃▄▅▆▇█"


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
