"""Heat maps, two pixels to a cell."""

from functools import cache

import numpy as np

from djia_tui.render.terminal.parts.canvas import SPACE, Canvas
from djia_tui.render.theme import REVERSE, SHADES, Scale, Theme, behind, foreground

_GREYS = "░▒▓█"
_NEGATIVE = 0x00C8AA


def heat_map(levels: np.ndarray, theme: Theme, scale: Scale = Scale.HEAT) -> Canvas:
    """Draws two rows of levels per line. Levels run from −1 to 1; negatives get a second hue, and NaN is blank."""
    upper, lower = levels[0::2], levels[1::2]
    canvas = Canvas(levels.shape[1], len(upper))
    shades = _shades(theme, scale)

    def style(values: np.ndarray) -> np.ndarray:
        return shades[SHADES - 1 + (np.nan_to_num(values) * SHADES).astype(int).clip(1 - SHADES, SHADES - 1)]

    if theme.ascii or not theme.colours or len(set(theme.scale(scale).tolist())) == 1:
        both = np.fmax(upper, lower)
        steps = (np.nan_to_num(both) * len(_GREYS)).astype(int).clip(0, len(_GREYS) - 1)
        greys = np.where(both < -1 / len(_GREYS), ord("-"), np.array([ord(grey) for grey in _GREYS])[steps])
        canvas.characters[:], canvas.styles[:] = np.where(np.isnan(both), SPACE, greys), style(both)
        return canvas
    has_upper, has_lower = ~np.isnan(upper), ~np.isnan(lower)
    canvas.characters[:] = np.select([has_upper, has_lower], [ord("▀"), ord("▄")], SPACE)
    canvas.styles[:] = np.select(
        [has_upper, has_lower], [style(upper) | behind(style(lower)) * has_lower, style(lower)]
    )
    return canvas


def text_on(level: float, theme: Theme) -> int:
    """A style for text that is legible on a cell of this level."""
    shade = int(_shades(theme, Scale.HEAT)[SHADES - 1 + int(np.clip(level * SHADES, 1 - SHADES, SHADES - 1))])
    if theme.colours < 256:
        return shade | REVERSE
    brightness = 0.3 * (shade >> 16 & 255) + 0.6 * (shade >> 8 & 255) + 0.1 * (shade & 255)
    return foreground(0x000000 if brightness > 120 else 0xFFFFFF) | int(behind(shade))


def density(counts: np.ndarray) -> np.ndarray:
    """Turns counts into levels on a log scale. A count of 1 is still visible, and 0 is blank."""
    with np.errstate(all="ignore"):
        return np.where(counts > 0, 0.2 + 0.8 * np.log(counts) / np.log(max(2, counts.max(initial=0))), np.nan)


def heat_legend(low: str, high: str, theme: Theme, least: float = 0.0) -> list[tuple[str, int]]:
    strip = heat_map(np.tile(np.linspace(least, 1, 8 if least >= 0 else 13), (2, 1)), theme)
    cells = zip(strip.characters[0].tolist(), strip.styles[0].tolist(), strict=True)
    return [(f"{low} ", theme.muted), *((chr(code), style) for code, style in cells), (f" {high}", theme.muted)]


@cache
def _shades(theme: Theme, scale: Scale) -> np.ndarray:
    """The styles for levels from −1 to 1. Negative levels blend the scale's first shade into a second hue."""
    positive = theme.scale(scale)
    if theme.colours < 256:
        return np.concatenate([np.full(SHADES - 4, theme.good), positive[[0, 0, 0]], positive])
    way, first = np.linspace(1, 0, SHADES)[:-1] ** 0.8, int(positive[0])
    channels = (
        ((first >> at & 255) * (1 - way) + (_NEGATIVE >> at & 255) * way).astype(int) << at for at in (0, 8, 16)
    )
    return np.append(foreground(0) | sum(channels), positive)


def correlation_levels(values: np.ndarray, limits: tuple[float, float]) -> np.ndarray:
    low, high = limits
    return values if low < 0 else ((values - low) / (high - low)).clip(0, 1)


def correlation_legend(limits: tuple[float, float], theme: Theme) -> list[tuple[str, int]]:
    low, high = limits
    return heat_legend(f"r {low:g}", f"≥{high:g}" if high < 1 else f"{high:g}", theme, min(low, 0))
