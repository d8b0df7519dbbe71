"""Fitting text to a width on the page. Widths are in inches, and sizes in points."""

import re
from collections.abc import Sequence
from typing import Any

from rich.cells import cell_len
lazy from matplotlib.font_manager import FontProperties
lazy from matplotlib.textpath import text_to_path

from djia_tui.render.words import distinct

SMALL = 7.0
"""The smallest text, which is what journals ask for."""
LINE = 1.3 * SMALL / 72
"""The height that a line of it needs."""


def width_of(text: str, size: float = SMALL, weight: Any = "normal") -> float:
    font = FontProperties(size=size, weight=weight)
    return max(text_to_path.get_text_width_height_descent(line, font, False)[0] for line in text.split("\n")) / 72


def characters_in(width: float, size: float = SMALL) -> int:
    """About how many digits fit."""
    return int(width * 72 / (0.62 * size))


def fitted(names: Sequence[str], width: float, size: float = SMALL) -> list[str]:
    """Names cut to fit, and still distinct."""
    cells = min(max(map(cell_len, names), default=0), 3 * characters_in(width, size) // 2)
    while True:
        short = distinct(names, cells)
        widest = max((width_of(name, size) for name in short), default=0)
        if widest <= width or cells <= 4:
            return short
        cells = min(cells - 1, int(cells * width / widest) + 1)


def wrapped(text: str, width: float, size: float = SMALL, most_lines: int = 2) -> str:
    """Broken between words. The last line is cut in the middle if need be, since names often differ at the end."""
    if width_of(text, size) <= width:
        return text
    words, lines = re.split(r"(?<!\b\w)\s+|\n", text), list[str]()  # "W 60" stays whole
    while words and len(lines) < most_lines - 1:
        count = 1
        while count < len(words) and width_of(" ".join(words[: count + 1]), size) <= width:
            count += 1
        lines.append(" ".join(words[:count]))
        words = words[count:]
    return "\n".join(_cut(line, width, size) for line in (*lines, " ".join(words)) if line)


def _cut(line: str, width: float, size: float) -> str:
    short, keep = line, min(len(line), 2 * characters_in(width, size))
    while keep > 2 and width_of(short, size) > width:
        keep -= 1
        short = line[: keep - keep // 2] + "…" + line[len(line) - keep // 2 :]
    return short
