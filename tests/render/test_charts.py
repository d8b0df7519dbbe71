"""Charts, ticks, numbers and heat maps."""

import numpy as np
import pytest

from djia_tui.formatting import measure
from djia_tui.render.scenes.matrix import pooled
from djia_tui.render.scenes.prices import outline
from djia_tui.render.terminal.parts.chart import Curve, chart
from djia_tui.render.terminal.parts.heat import heat_map
from djia_tui.render.terminal.parts.sparklines import sparkline
from djia_tui.render.theme import Theme
from djia_tui.render.ticks import Axis, date_ticks, log_ticks, round_ticks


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


def test_an_undated_axis_has_whole_row_numbers():
    assert date_ticks(np.arange(1, 3001), 30) == {999: "1,000", 1999: "2,000", 2999: "3,000"}
    assert date_ticks(np.arange(1, 4), 200) == {0: "1", 1: "2", 2: "3"}


def test_numbers():
    assert list(map(measure, (0.27849, 1234.5, 9.5e-6, 0, None, np.nan))) == ["0.278", "1,234", "9.5e-6", "0", "–", "–"]


def test_sparklines_leave_a_gap_under_the_row_above():
    assert sparkline(np.arange(5.0), 5) == "▁▂▃▄▅" and sparkline(np.ones(3), 2) == "▁▁"


def test_pooling_averages_or_repeats():
    values = np.arange(12.0).reshape(2, 6)
    assert pooled(values, 4, 2).tolist() == [[1, 4], [1, 4], [7, 10], [7, 10]]


@pytest.mark.parametrize("theme", [Theme(), Theme(dark=False), Theme(colours=16), Theme(colours=0), Theme(ascii=True)])
def test_a_negative_correlation_looks_like_neither_none_nor_a_positive_one(theme):
    drawn = heat_map(np.tile([-0.8, 0, 0.8], (2, 1)), theme)
    assert len(set(zip(drawn.characters[0], drawn.styles[0], strict=True))) == 3
