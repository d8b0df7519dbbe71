"""Heat maps, two pixels to a cell."""

import numpy as np

from djia_tui.render.terminal.canvas import SPACE, Canvas
from djia_tui.render.theme import SHADES, Theme, behind

_GREYS = "░▒▓█"


def heat_map(levels: np.ndarray, theme: Theme, scale: str = "heat") -> Canvas:
    """Levels run from 0 to 1, with NaN for nothing, in an even number of rows from the top down."""
    upper, lower = levels[0::2], levels[1::2]
    canvas = Canvas(levels.shape[1], len(upper))
    styles = theme.scale(scale)

    def shade(values: np.ndarray, count: int) -> np.ndarray:
        return (np.nan_to_num(values) * count).astype(int).clip(0, count - 1)

    if theme.ascii or len(set(styles.tolist())) == 1:
        both = np.fmax(upper, lower)
        greys = np.array([ord(grey) for grey in _GREYS])
        canvas.characters[:] = np.where(np.isnan(both), SPACE, greys[shade(both, len(greys))])
        canvas.styles[:] = styles[shade(both, SHADES)]
        return canvas
    has_upper, has_lower = ~np.isnan(upper), ~np.isnan(lower)
    upper_ink, lower_ink = styles[shade(upper, SHADES)], styles[shade(lower, SHADES)]
    canvas.characters[:] = np.select([has_upper, has_lower], [ord("▀"), ord("▄")], SPACE)
    canvas.styles[:] = np.select([has_upper, has_lower], [upper_ink | behind(lower_ink) * has_lower, lower_ink], 0)
    return canvas


def density(counts: np.ndarray) -> np.ndarray:
    """Counts as levels, on a logarithmic scale on which a single one still shows."""
    with np.errstate(all="ignore"):
        return np.where(counts > 0, 0.2 + 0.8 * np.log(counts) / np.log(max(2, counts.max(initial=0))), np.nan)


def heat_legend(low: str, high: str, theme: Theme, least: float = 0.0) -> list[tuple[str, int]]:
    strip = heat_map(np.tile(np.linspace(least, 1, 8), (2, 1)), theme)
    cells = zip(strip.characters[0].tolist(), strip.styles[0].tolist(), strict=True)
    return [(f"{low} ", theme.muted), *((chr(code), style) for code, style in cells), (f" {high}", theme.muted)]
