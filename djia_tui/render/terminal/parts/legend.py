"""A colouring's key as a line of text, and the characters that stand for colours where there are none."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from djia_tui.formatting import measure
from djia_tui.measures import MEASURES
from djia_tui.render.colouring import Colouring, Ramp
from djia_tui.render.terminal.parts.canvas import Line, width_of
from djia_tui.render.theme import BOLD, SHADES, Theme
from djia_tui.render.words import clipped, distinct
from djia_tui.series.periods import LETTERS

_LEAST_NAME = 14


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
    """Its title, then its ramp or as many swatches as fit. The user's words are shortened before any is left out."""
    key, styles, marks = colouring.key, colouring.styles(theme).tolist(), glyphs(colouring)
    title = [(f"{clipped(colouring.title, max(16, width // 3))}  ", BOLD)]
    grey = [(" ●" if theme.colours else " ·=", styles[-1]), ("none", theme.muted)] if colouring.has_unlabelled else []
    if isinstance(key, Ramp):
        steps = np.linspace(0, SHADES - 1, 10).round().astype(int)
        ramp = [("■" if theme.colours else marks[step], styles[step]) for step in steps]
        line = [*title, (f"{key.ends[0]} ", theme.muted), *ramp, (f" {key.ends[1]}", theme.muted)]
        return line + grey if width_of(line + grey) <= width else line

    def entries(names: Sequence[str]) -> list[tuple[str, int]]:
        found = []
        for index, name in enumerate(names[:width]):
            if theme.colours:
                swatch = "●" if len(names) < 16 or len(name) > 1 else ""
            else:
                swatch = f"{marks[index]}=" if len(name) > 1 or colouring.own else ""
            found.append(((" " if index else "") + swatch + name, styles[index] | BOLD))
        return found

    names: Sequence[str] = distinct(
        key.names[:width], max(_LEAST_NAME, (width - width_of(title)) // max(1, len(key.names)) - 3)
    )
    if colouring.own:
        for names in _ever_shorter(key.names[:width]):
            if width_of(line := [*title, *entries(names), *grey]) <= width:
                return line
        if width_of(line := [*entries(names), *grey]) <= width:
            return line
    line = title
    for index, entry in enumerate(entries(names)):
        rest = len(key.names) - index
        if width_of([*line, entry]) > (width - len(f" +{rest}") if rest > 1 else width):
            return [*line, (f" +{rest}", theme.muted)]
        line.append(entry)
    return line


@lru_cache(maxsize=4)
def _ever_shorter(names: tuple[str, ...]) -> list[tuple[str, ...]]:
    """The names, then ever shorter forms of them. One that would be mistaken for another keeps its longer form."""
    forms = [names]
    for size in (24, 16, 12, 10, 9, 8, 7, 6, 5, 4):
        short = [_abbreviated(name, size) for name in names]
        counts = Counter(short)
        forms.append(tuple(new if counts[new] == 1 else old for new, old in zip(short, forms[-1], strict=True)))
    return forms


def _abbreviated(name: str, size: int) -> str:
    """Consumer Staples becomes Cons Stap and then CoSt, as the start of each word says more than the first whole."""
    if len(name) <= size:
        return name
    words = [word for word in re.split(r"[\s_]+", name) if word not in ("", "&", "-", "and", "of")] or [name]
    if (each := (size + 1) // len(words) - 1) >= 4:
        return " ".join(word[:each] for word in words)
    return "".join(word[0].upper() + word[1 : max(1, size // len(words))] for word in words)[:size]
