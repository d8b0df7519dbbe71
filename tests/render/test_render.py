"""The canvas, the theme and SVG."""

from itertools import pairwise
from xml.etree import ElementTree

import pytest
from rich.cells import cell_len

from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.terminal.parts.svg import svg
from djia_tui.render.theme import Scale, Theme


def test_wide_characters_keep_the_grid():
    canvas = Canvas(7, 1)
    canvas.text(0, 0, "日経平均")
    canvas.text(1, 0, "x")
    line = "".join(segment.text for segment in canvas.segments(0))
    assert line == " x経平 " and cell_len(line) == 7


@pytest.mark.parametrize("dark", [True, False])
def test_the_time_scale_brightens_steadily_and_stands_out_from_the_background(dark):
    def luminance(rgb):
        return sum(
            share * ((rgb >> shift & 255) / 255) ** 2.2 for share, shift in ((0.2126, 16), (0.7152, 8), (0.0722, 0))
        )

    theme = Theme(dark)
    levels, behind = [luminance(int(style)) for style in theme.scale(Scale.TIME)], luminance(theme.background)
    assert all(a < b for a, b in pairwise(levels))
    assert all((max(level, behind) + 0.05) / (min(level, behind) + 0.05) > 2.3 for level in levels)


def test_svg_keeps_text_as_text():
    canvas = Canvas(30, 1)
    canvas.text(0, 0, "<script>&amp;\x1b")
    root = ElementTree.fromstring(svg(canvas, Theme(), "</title><a>"))
    assert "".join(root.itertext()).split() == ["</title><a>", "<script>&amp;"]
