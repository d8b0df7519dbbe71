"""The look of Textual's own widgets, matched to that of the canvases."""

from dataclasses import replace

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import BUILTIN_THEMES, Theme

from djia_tui.render.look import Look
from djia_tui.render.plain import in_ascii


def theme_of(look: Look) -> Theme:
    """With few colours or none, the terminal keeps its own text and background."""
    if look.colours < 256:
        basic = BUILTIN_THEMES["ansi-dark" if look.dark else "ansi-light"]
        greys = dict.fromkeys(("border-blurred", "scrollbar"), "ansi_bright_black")
        return replace(basic, primary="ansi_cyan" if look.dark else "ansi_blue", variables=basic.variables | greys)

    def code(ink: int) -> str:
        return f"#{ink & 0xFFFFFF:06x}"

    return Theme(
        "djia-dark" if look.dark else "djia-light",
        primary=code(look.accent),
        accent=code(look.accent),
        warning=code(look.warning),
        error=code(look.bad),
        success=code(look.good),
        foreground=code(look.foreground),
        background=code(look.background),
        surface=code(look.background),
        panel="#3a3a3a" if look.dark else "#dadada",
        dark=look.dark,
        variables=dict.fromkeys(("border-blurred", "scrollbar"), code(look.faint))
        | dict.fromkeys(("block-cursor-foreground", "scrollbar-background"), code(look.background))
        | {"text-muted": code(look.muted)},
    )


class AsciiOnly(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return in_ascii(segments)
