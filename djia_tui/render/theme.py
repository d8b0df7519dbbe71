"""Colours and styles for a terminal: its background, its number of colours and its font."""

from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache

import numpy as np
from rich.color import Color
from rich.console import Console
from rich.style import Style

# A style is one integer, so that a canvas of them is an array: 25 bits for each colour, then the attributes.
PLAIN = 0
_SET, _COLOUR_BITS = 1 << 24, 25
BOLD, REVERSE, DIM = (1 << (2 * _COLOUR_BITS + bit) for bit in range(3))

SHADES = 20
_SIXTEEN = {"blue": 0x5555FF, "cyan": 0x00AAAA, "green": 0x00AA00, "yellow": 0xFFFF55, "red": 0xFF5555}
_SIXTEEN |= {"magenta": 0xFF55FF, "grey": 0xAAAAAA, "brown": 0xAA5500, "dark": 0x555555}
# From xterm's 256, ordered so that neighbours in time differ strongly.
_GROUPS_ON_DARK: tuple[int, ...] = (0x5F87FF, 0xFF8700, 0x5FD75F, 0xFF5F87, 0x5FD7FF, 0xD7D700, 0xAF87FF)
_GROUPS_ON_DARK += (0x00AF87, 0xFFAF87, 0xD75FD7, 0xAFD787, 0xFF5F5F, 0xAFAFD7)
_GROUPS_ON_DARK += (0xFFFFAF, 0x5F87AF, 0xAF875F, 0xFFAFFF, 0xAFFFFF, 0x87AF00, 0xAF5F87)
_GROUPS_ON_LIGHT: tuple[int, ...] = (0x005FD7, 0xD75F00, 0x008700, 0xD7005F, 0x0087AF, 0xAF8700, 0x875FD7)
_GROUPS_ON_LIGHT += (0x00875F, 0x875F00, 0xAF00AF, 0x5F8700, 0xD70000, 0x5F5F87)
_GROUPS_ON_LIGHT += (0x303030, 0x00AFD7, 0xFF8787, 0x00005F, 0x5FD75F, 0x870000, 0xFFAF00)
# From calm to stressed, and safe for the colour-blind.
_RANKS_ON_DARK = (0x5FAFFF, 0x5FD7AF, 0xD7D75F, 0xFF8700, 0xFF5F5F)
_RANKS_ON_LIGHT = (0x0072B2, 0x009E73, 0xD7A000, 0xD75F00, 0xC4002F)


class Scale(StrEnum):
    """The continuous colour scales. `HEAT` and `GREY` start near the background, so they suit areas and not marks."""

    TIME = auto()
    SIZE = auto()
    SIGNED = auto()
    HEAT = auto()
    GREY = auto()


def foreground(rgb: int) -> int:
    return _SET | rgb


def behind(colour: int | np.ndarray) -> int | np.ndarray:
    """The style whose background is this one's colour."""
    return colour << _COLOUR_BITS


@cache
def to_rich(value: int) -> Style:
    def colour(bits: int) -> Color | None:
        return Color.from_rgb(bits >> 16 & 255, bits >> 8 & 255, bits & 255) if bits & _SET else None

    bold, reverse, dim = (bool(value & flag) or None for flag in (BOLD, REVERSE, DIM))
    return Style(color=colour(value), bgcolor=colour(value >> _COLOUR_BITS), bold=bold, reverse=reverse, dim=dim)


@cache
def from_rich(rich_style: Style | None) -> int:
    def bits(colour: Color | None) -> int:
        return foreground(int(colour.get_truecolor().hex[1:], 16)) if colour and not colour.is_default else 0

    if rich_style is None:
        return PLAIN
    flags = (BOLD if rich_style.bold else 0) | (REVERSE if rich_style.reverse else 0) | (DIM if rich_style.dim else 0)
    return bits(rich_style.color) | bits(rich_style.bgcolor) << _COLOUR_BITS | flags


@dataclass(frozen=True)
class Theme:
    dark: bool = True
    colours: int = 256
    """256 (or more), 16 or 0."""
    ascii: bool = False

    @classmethod
    def of(cls, console: Console, dark: bool = True, ascii: bool = False) -> Theme:
        system = None if console.no_color else console.color_system
        return cls(dark, {None: 0, "standard": 16, "windows": 16}.get(system, 256), ascii)

    def _pick(self, on_dark: int, on_light: int, of_sixteen: str, without: int = PLAIN) -> int:
        if self.colours == 256:
            return foreground(on_dark if self.dark else on_light)
        return self._basic(of_sixteen) if self.colours else without

    def _basic(self, name: str) -> int:
        return foreground(_SIXTEEN[name if self.dark else {"yellow": "brown", "grey": "dark"}.get(name, name)])

    @property
    def background(self) -> int:
        return 0x121212 if self.dark else 0xFFFFFF

    @property
    def foreground(self) -> int:
        return 0xE4E4E4 if self.dark else 0x1C1C1C

    @property
    def muted(self) -> int:
        return self._pick(0x9E9E9E, 0x626262, "grey")

    @property
    def faint(self) -> int:
        return self._pick(0x585858, 0xB2B2B2, "dark", DIM)

    @property
    def trace(self) -> int:
        """For lines that must stay behind the points."""
        return self._pick(0x4E4E4E, 0xC6C6C6, "dark", DIM)

    @property
    def accent(self) -> int:
        return self._pick(0x5FAFFF, 0x005FD7, "cyan")

    @property
    def good(self) -> int:
        return self._pick(0x5FD787, 0x008700, "green")

    @property
    def bad(self) -> int:
        return self._pick(0xFF5F5F, 0xD70000, "red")

    @property
    def warning(self) -> int:
        return self._pick(0xFFAF5F, 0xAF5F00, "yellow")

    def group(self, index: int) -> int:
        """The colour of a period or cluster."""
        turn = index % len(_GROUPS_ON_DARK)
        basic = ("cyan", "yellow", "magenta", "green", "red", "blue")[index % 6]
        return self._pick(_GROUPS_ON_DARK[turn], _GROUPS_ON_LIGHT[turn], basic)

    def rank(self, index: int, count: int) -> int:
        """The colour of one of up to five ordered classes, such as regimes: blue for the lowest, red for the top."""
        step = round(4 * index / max(1, count - 1))
        basic = ("cyan", "green", "yellow", "magenta", "red")[step]
        return self._pick(_RANKS_ON_DARK[step], _RANKS_ON_LIGHT[step], basic)

    def receded(self, styles: np.ndarray, depth: np.ndarray) -> np.ndarray:
        """Styles faded towards the background, by half at a depth of 1."""
        if self.colours < 256:
            return np.where(depth > 0.5, styles | DIM, styles)
        faded = np.full_like(styles, _SET)
        for shift in (0, 8, 16):
            channel, background = styles >> shift & 255, self.background >> shift & 255
            faded |= (channel + (background - channel) * depth / 2).astype(np.int64) << shift
        return faded

    def filled(self, styles: np.ndarray) -> np.ndarray:
        """Gives styles with no text or background colour the theme's. Needs 256 colours; otherwise changes nothing."""
        if self.colours < 256:
            return styles
        front, back = foreground(self.foreground), behind(foreground(self.background))
        return styles | np.where(styles & _SET, 0, front) | np.where(styles & behind(_SET), 0, back)

    def scale(self, scale: Scale) -> np.ndarray:
        """`SHADES` styles from low to high."""
        return _shades(self, Scale(scale))


@cache
def _shades(theme: Theme, scale: Scale) -> np.ndarray:
    share = np.linspace(0, 1, SHADES)
    if not theme.colours:
        return np.full(SHADES, DIM if scale is Scale.GREY else PLAIN, np.int64)
    if theme.colours == 16:
        names = {
            Scale.TIME: ("magenta", "cyan", "green", "yellow"),
            Scale.SIZE: ("blue", "magenta", "red", "yellow"),
            Scale.HEAT: ("dark", "blue", "magenta", "red", "yellow"),
            Scale.GREY: ("dark",),
            Scale.SIGNED: ("red", "grey", "blue"),
        }[scale]
        return np.array([theme._basic(names[shade * len(names) // SHADES]) for shade in range(SHADES)])
    # Even steps in Oklab's lightness and hue, within the lightness that reads on the background.
    lightness = 0.58 + 0.3 * share if theme.dark else 0.4 + 0.32 * share
    if scale is Scale.TIME:
        return _oklch(lightness, 0.17, 300 - 205 * share)
    if scale is Scale.SIZE:
        return _oklch(lightness, 0.18, 270 + 175 * share)
    if scale is Scale.GREY:
        return _oklch(0.2 + 0.25 * share if theme.dark else 0.98 - 0.2 * share, 0.0, share)
    if scale is Scale.HEAT:
        rise = 0.05 + 0.13 * np.minimum(1, 3 * share)
        if theme.dark:
            return _oklch(0.24 + 0.68 * share, rise, 275 + 180 * share)
        return _oklch(0.96 - 0.62 * share, rise, 95 - 170 * share)
    strength = np.abs(2 * share - 1)
    return _oklch(0.6 + 0.12 * strength * (1 if theme.dark else -1), 0.19 * strength, np.where(share < 0.5, 30, 240))


def _oklch(lightness: np.ndarray, chroma: float | np.ndarray, degrees: np.ndarray) -> np.ndarray:
    a, b = chroma * np.cos(np.radians(degrees)), chroma * np.sin(np.radians(degrees))
    cones = (lightness + np.outer([0.39634, -0.10556, -0.08948], a) + np.outer([0.2158, -0.06385, -1.29149], b)) ** 3
    to_rgb = np.array([[4.07674, -3.30771, 0.23097], [-1.26844, 2.60976, -0.34132], [-0.0042, -0.70342, 1.70761]])
    linear = np.clip(to_rgb @ cones, 0, 1)
    encoded = np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    red, green, blue = np.rint(255 * encoded).astype(np.int64)
    return _SET | red << 16 | green << 8 | blue
