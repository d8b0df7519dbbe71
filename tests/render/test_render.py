"""The canvas, maps, trees, charts and SVG."""

from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from rich.cells import cell_len

import djia_tui as dj
from djia_tui.render.numbers import measure
from djia_tui.render.terminal.canvas import Canvas
from djia_tui.render.terminal.chart import Axis, Curve, chart, outline
from djia_tui.render.terminal.dendrogram import Dendrogram, open_joins
from djia_tui.render.terminal.svg import svg
from djia_tui.render.theme import Theme
from djia_tui.render.ticks import date_ticks, log_ticks, round_ticks


@pytest.mark.parametrize("method", ["average", "single", "nj", "divisive"])
@pytest.mark.parametrize("rows", [1, 5, 30, 400])
def test_a_dendrogram_holds_every_window_once(method, rows):
    result = dj.analyse(method=method)
    drawn = Dendrogram(
        result.tree, result.window_set, open_joins(result.tree, min(rows, 3), rows), min(rows, 3), 100, Theme()
    )
    assert len(drawn.tips) == min(rows, 266)
    for row, tip in enumerate(drawn.tips):
        assert sorted(result.tree.leaves(tip)) == np.flatnonzero(drawn.row_of == row).tolist()


def test_wide_characters_keep_the_grid():
    canvas = Canvas(7, 1)
    canvas.text(0, 0, "日経平均")
    canvas.text(1, 0, "x")
    line = "".join(segment.text for segment in canvas.segments(0))
    assert line == " x経平 " and cell_len(line) == 7


def test_a_chart_puts_a_point_by_its_ticks_and_survives_nan():
    x, y = Axis(0, 10, {7.0: "7"}), Axis(0, 1e300, {3e299: "mark"})
    drawn = chart(40, 12, Theme(), x, y, [Curve(np.array([7.0, 8.0]), np.array([3e299, np.nan]), 0, "*")])
    lines = str(drawn.canvas).splitlines()
    row = next(line for line in lines if "*" in line)
    assert row.startswith("mark") and row.index("*") == lines[-1].index("7") == drawn.column(7)


def test_an_outline_keeps_the_extremes():
    values = np.random.default_rng(1).normal(size=10_000)
    kept = outline(values, 50)[1]
    assert (len(kept), kept.min(), kept.max()) == (100, values.min(), values.max())


def test_ticks_are_round():
    assert list(round_ticks(0.03, 0.97, 5).values()) == ["0.2", "0.4", "0.6", "0.8"]
    assert list(log_ticks(np.log(500), np.log(40000), 2).values()) == ["1,000", "10,000"]
    dates = np.arange("1959-12-28", "2021-03-12", dtype="datetime64[D]")
    assert {str(dates[row]) for row in date_ticks(dates, 40)} == {f"{year}-01-01" for year in (1960, 1980, 2000, 2020)}


def test_numbers():
    assert list(map(measure, (0.27849, 1234.5, 9.5e-6, 0, None, np.nan))) == ["0.278", "1,234", "9.5e-6", "0", "–", "–"]


@pytest.mark.parametrize("dark", [True, False])
def test_the_time_scale_brightens_steadily_and_stands_out_from_the_background(dark):
    def luminance(rgb):
        return sum(
            share * ((rgb >> shift & 255) / 255) ** 2.2 for share, shift in ((0.2126, 16), (0.7152, 8), (0.0722, 0))
        )

    theme = Theme(dark)
    levels, behind = [luminance(int(style)) for style in theme.scale("time")], luminance(theme.background)
    assert all(a < b for a, b in pairwise(levels))
    assert all((max(level, behind) + 0.05) / (min(level, behind) + 0.05) > 2.3 for level in levels)


def test_svg_keeps_text_as_text():
    canvas = Canvas(30, 1)
    canvas.text(0, 0, "<script>&amp;\x1b")
    root = ElementTree.fromstring(svg(canvas, Theme(), "</title><a>"))
    assert "".join(root.itertext()).split() == ["</title><a>", "<script>&amp;"]
