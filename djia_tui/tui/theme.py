"""The look of Textual's own widgets, matched to that of the canvases."""

from dataclasses import replace

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import BUILTIN_THEMES
from textual.theme import Theme as TextualTheme

from djia_tui.render.terminal.parts.ascii import in_ascii
from djia_tui.render.theme import Theme


def textual_theme(theme: Theme) -> TextualTheme:
    """With few colours or none, the terminal keeps its own text and background."""
    if theme.colours < 256:
        basic = BUILTIN_THEMES["ansi-dark" if theme.dark else "ansi-light"]
        greys = dict.fromkeys(("border-blurred", "scrollbar"), "ansi_bright_black")
        return replace(basic, primary="ansi_cyan" if theme.dark else "ansi_blue", variables=basic.variables | greys)

    def code(style: int) -> str:
        return f"#{style & 0xFFFFFF:06x}"

    return TextualTheme(
        "djia-dark" if theme.dark else "djia-light",
        primary=code(theme.accent),
        accent=code(theme.accent),
        warning=code(theme.warning),
        error=code(theme.bad),
        success=code(theme.good),
        foreground=code(theme.foreground),
        background=code(theme.background),
        surface=code(theme.background),
        panel="#3a3a3a" if theme.dark else "#dadada",
        dark=theme.dark,
        variables=dict.fromkeys(("border-blurred", "scrollbar"), code(theme.faint))
        | dict.fromkeys(("block-cursor-foreground", "scrollbar-background"), code(theme.background))
        | {"text-muted": code(theme.muted)},
    )


class AsciiOnly(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return in_ascii(segments)
