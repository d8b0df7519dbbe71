"""A colouring's key as a line of text, and the characters that stand for colours where there are none."""

import numpy as np

from djia_tui.formatting import measure
from djia_tui.measures import MEASURES
from djia_tui.render.colouring import Colouring, Ramp
from djia_tui.render.terminal.parts.canvas import Line, width_of
from djia_tui.render.theme import BOLD, SHADES, Theme
from djia_tui.series.periods import LETTERS


def glyphs(colouring: Colouring) -> str:
    """A character for each colour code, to tell them apart without colour."""
    if isinstance(colouring.key, Ramp):
        return "".join(str(10 * code // SHADES) for code in range(SHADES)) + "·"
    names = colouring.key.names
    initials = "".join(name[:1].lower() for name in names)
    unique = len(set(initials)) == len(names) and initials.isascii()
    return (initials if unique else "".join(LETTERS[i % len(LETTERS)] for i in range(len(names))).swapcase()) + "·"


def measure_line(name: str, value: float | None, theme: Theme) -> Line:
    return [(f"{MEASURES[name].title} ", theme.muted), (measure(value), BOLD)]


def legend(colouring: Colouring, theme: Theme, width: int = 200) -> list[tuple[str, int]]:
    """Its title, then its ramp or as many swatches as fit."""
    key, styles, marks = colouring.key, colouring.styles(theme).tolist(), glyphs(colouring)
    line = [(f"{colouring.title}  ", BOLD)]
    if isinstance(key, Ramp):
        steps = np.linspace(0, SHADES - 1, 10).round().astype(int)
        ramp = [("■" if theme.colours else marks[step], styles[step]) for step in steps]
        return [*line, (f"{key.ends[0]} ", theme.muted), *ramp, (f" {key.ends[1]}", theme.muted)]
    for index, name in enumerate(key.names):
        if theme.colours:
            swatch = "●" if len(key.names) < 16 or len(name) > 1 else ""
        else:
            swatch = f"{marks[index]}=" if len(name) > 1 else ""
        entry, rest = ((" " if index else "") + swatch + name, styles[index] | BOLD), len(key.names) - index
        room = width - len(f" +{rest}") if rest > 1 else width
        if width_of([*line, entry]) > room:
            return [*line, (f" +{rest}", theme.muted)]
        line.append(entry)
    return line
