"""Fonts for the characters that Matplotlib's own lacks."""

import unicodedata
from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from itertools import chain
from typing import Any

lazy from matplotlib import font_manager
lazy from matplotlib.font_manager import findSystemFonts, fontManager

_PREFERRED = {
    "HANGUL": ("Noto Sans CJK KR", "Apple SD Gothic Neo"),
    "HIRAGANA": ("Noto Sans CJK JP", "Hiragino Sans"),
    "KATAKANA": ("Noto Sans CJK JP", "Hiragino Sans"),
    "CJK": ("Noto Sans CJK SC", "PingFang SC", "WenQuanYi Zen Hei"),
}
"""By the first word of a character's name. The languages share ideographs but shape them differently."""
_UNUSABLE = ("Last Resort", "LastResort", "Emoji")  # boxes, and bitmaps


def fallback_fonts(characters: Set[str]) -> tuple[list[str], set[str]]:
    """The installed families that the characters need, and the characters that none of them has."""

    def without(font: Any, wanted: Set[str]) -> set[str]:
        with suppress(OSError, RuntimeError, ValueError):  # a font that has gone, or is damaged
            face = font_manager.get_font(font_manager.findfont(font, fallback_to_default=False))
            return {each for each in wanted if not face.get_char_index(ord(each))}
        return set(wanted)

    missing = without(font_manager.FontProperties(), {each for each in characters if each.isprintable()})
    families: list[str] = []
    if missing:
        for family in chain(_installed(missing), _newly_installed(missing)):
            if (left := without(font_manager.FontProperties(family=[family]), missing)) != missing:
                families.append(family)
                if not (missing := left):
                    break
    return families, missing


def missing_font_note(missing: Set[str]) -> str:
    """Empty if no character is missing."""
    if not missing:
        return ""
    font = "Noto Sans CJK (fonts-noto-cjk" if _scripts(missing) & set(_PREFERRED) else "Noto Sans (fonts-noto-core"
    return (
        f"No installed font has {' '.join(sorted(missing)[:4])}, so the figure has boxes there. "
        f"Install {font} on Debian and Ubuntu), and draw it again."
    )


def _scripts(characters: Iterable[str]) -> set[str]:
    return {unicodedata.name(each, "?").split()[0] for each in characters}


def _installed(characters: Set[str]) -> list[str]:
    """Upright families of a normal weight, the best for these characters first."""
    names = {font.name for font in fontManager.ttflist if font.style == "normal" and font.weight in (400, "normal")}
    usable = sorted(name for name in names if not any(word in name for word in _UNUSABLE))
    scripts = _scripts(characters)
    preferred = [name for script, each in _PREFERRED.items() if script in scripts for name in each if name in names]
    return preferred + sorted(usable, key=lambda name: "Sans" not in name)


def _newly_installed(characters: Set[str]) -> Iterator[str]:
    """Matplotlib lists the fonts once, and would never see one that was installed on our advice."""
    before = set(_installed(characters))
    for path in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):
            fontManager.addfont(path)
    yield from (name for name in _installed(characters) if name not in before)
