"""A canvas as SVG. Dots, blocks and rules are drawn as shapes, so they line up in any font.

Rich's export leaves them to the font, where braille is often wider than a cell and pushes curves off their axes.
"""

from collections import defaultdict
from html import escape

from rich.cells import cell_len
from rich.style import Style

from djia_tui.render.terminal.map.marks import QUADRANTS
from djia_tui.render.terminal.parts.canvas import BRAILLE, Canvas
from djia_tui.render.theme import Theme
from djia_tui.text import printable

WIDE, TALL, MARGIN = 8, 16, 8
_DOTS = ((2, 2), (2, 6), (2, 10), (6, 2), (6, 6), (6, 10), (2, 14), (6, 14))
_DISCS = {"●": 7.0, "•": 4.5, "·": 2.0}
_BLOCKS = {"■": (4, 8)} | {block: (14 - 2 * i, 2 + 2 * i) for i, block in enumerate("▁▂▃▄▅▆▇█")}
_ARMS = {"M{x} {y}v-8": "│╯┤╰├┴┼┘└╵", "M{x} {y}v8": "│╮┤╭├┬┼┐┌", "M{x} {y}h-4": "─╯╮┤┴┬┼┘┐", "M{x} {y}h4": "─╰╭├┴┬┼└┌"}
_FONT = "DejaVu Sans Mono,Menlo,Consolas,monospace"


def svg(canvas: Canvas, theme: Theme, title: str = "") -> str:
    backgrounds: defaultdict[str, list[str]] = defaultdict(list)
    shapes: defaultdict[str, list[str]] = defaultdict(list)
    words = []
    for row in range(canvas.height):
        x, y = 0, row * TALL
        for segment in canvas.segments(row):
            style = segment.style or Style()
            colour, behind = _colours(style, theme)
            if behind != f"#{theme.background:06x}":
                backgrounds[f'fill="{behind}"'].append(_box(x, y, WIDE * segment.cell_length, TALL))
            letters = []
            for character in segment.text:
                if drawn := _shape(character, x, y, colour):
                    shapes[drawn[0]].append(drawn[1])
                elif character != " ":
                    letters.append(f'<tspan x="{x}">{escape(printable(character))}</tspan>')
                x += WIDE * cell_len(character)
            if letters:
                weight = ' font-weight="bold"' if style.bold else ""
                words.append(f'<text y="{y + 12}" fill="{colour}"{weight}>{"".join(letters)}</text>')
    width, height = canvas.width * WIDE + 2 * MARGIN, canvas.height * TALL + 2 * MARGIN
    paths = (f'<path {how} d="{"".join(parts)}"/>' for group in (backgrounds, shapes) for how, parts in group.items())
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}">',
            f"<title>{escape(printable(title))}</title>",
            f'<rect width="{width}" height="{height}" rx="6" fill="#{theme.background:06x}"/>',
            f'<g transform="translate({MARGIN} {MARGIN})" font-family="{_FONT}" font-size="13">',
            *paths,
            *words,
            "</g></svg>\n",
        ]
    )


def _colours(style: Style, theme: Theme) -> tuple[str, str]:
    front = style.color.get_truecolor().hex if style.color else "#808080" if style.dim else f"#{theme.foreground:06x}"
    back = style.bgcolor.get_truecolor().hex if style.bgcolor else f"#{theme.background:06x}"
    return (back, front) if style.reverse else (front, back)


def _box(x: int, y: int, width: int, height: int) -> str:
    return f"M{x} {y}h{width}v{height}h-{width}z"


def _shape(character: str, x: int, y: int, colour: str) -> tuple[str, str] | None:
    """The SVG attributes and path data that draw a character, or None if it is ordinary text."""
    round_pen = f'stroke="{colour}" stroke-linecap="round" stroke-width='
    if 0 < (bits := ord(character) - BRAILLE) < 256:
        return f'{round_pen}"2.6"', "".join(f"M{x + a} {y + b}h.01" for i, (a, b) in enumerate(_DOTS) if bits >> i & 1)
    if character == "◉":
        ring = "".join(f"M{x + 4} {y + 8 - radius}a{radius} {radius} 0 1 0 .01 0" for radius in (3, 0.7))
        return f'fill="none" {round_pen}"1.3"', ring
    if character in _DISCS:
        return f'{round_pen}"{_DISCS[character]}"', f"M{x + 4} {y + 8}h.01"
    if (quarters := QUADRANTS.find(character)) > 0:
        corners = ((x + 4 * (bit & 1), y + 4 * (bit & 2)) for bit in range(4) if quarters >> bit & 1)
        return f'fill="{colour}"', "".join(_box(*corner, WIDE // 2, TALL // 2) for corner in corners)
    if character in _BLOCKS:
        top, height = _BLOCKS[character]
        return f'fill="{colour}"', _box(x, y + top, WIDE, height)
    if character == "━":
        return f'fill="{colour}"', _box(x, y + 6, WIDE, 4)
    arms = "".join(arm.format(x=x + 4, y=y + 8) for arm, users in _ARMS.items() if character in users)
    return (f'{round_pen}"1.2"', arms) if arms else None
