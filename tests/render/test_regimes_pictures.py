"""The regime report and Similar, as text and as figures."""

from dataclasses import replace

import numpy as np
import pytest
from rich.console import Group

import djia_tui as dj
from djia_tui.render.figures.output import figure_files
from djia_tui.render.figures.similar import similar_figure
from djia_tui.render.scenes.regimes import RegimeScene, headline
from djia_tui.render.scenes.similar import SimilarScene
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.terminal.regimes.charts import price_plot
from djia_tui.render.terminal.similar import outcomes, similar_view
from djia_tui.render.theme import Theme
from djia_tui.reports.regimes import regimes_report
from djia_tui.reports.report import Sheet
from djia_tui.series.panel import Panel
from tests.regime_series import awkward, seasons
from tests.walks import walk

AWKWARD = awkward(1400)


def printed(found, width=100):
    return str(Canvas.of(Group(*regimes_report(found).printed(Sheet(width, 30, Theme()))), width))


@pytest.mark.parametrize("kind", AWKWARD)
def test_every_kind_of_series_is_worded_to_suit(kind):
    found, similar = dj.regimes(AWKWARD[kind]), dj.similar(AWKWARD[kind])
    for text in (
        printed(found),
        printed(found.until(found.starts[0]), 40),
        str(similar_view(similar, 120, 30, Theme(), 0, similar.record())),
    ):
        assert "nan" not in text.lower() and "inf" not in text.lower()
        assert kind != "levels" or "return" not in text
        assert kind != "undated" or "year" not in text
    assert ("variability" in printed(found)) == (kind == "levels")


def test_a_random_walk_is_doubted_before_it_is_labelled():
    assert printed(dj.regimes(walk(3000))).startswith("walk shows no regimes")
    assert printed(dj.regimes(date="2008-10-10")).startswith("On 2008-10-10 DJIA is stressed (usual volatility ")


def test_the_sentence_owns_up_when_another_regime_is_likelier():
    found = dj.regimes(seasons(1400))
    row = np.flatnonzero((found.labelling.probabilities.argmax(axis=1) != found.labels) & (found.labels >= 0))[0]
    assert "is now likelier" in headline(found.until(row))[2]


def test_the_price_has_its_regimes_colours_and_the_future_is_faded():
    found, theme = dj.regimes(seasons(1400), states=2), Theme()
    plot = price_plot(RegimeScene.of(found, slice(1080, 1260)), 99, 14, theme, "title")
    line = plot.canvas.characters >> 8 == 0x28
    for row, label in ((90, 0), (160, 1)):
        column = next(x for x in range(plot.left, 99) if plot.row_at(x) >= row)
        assert set(plot.canvas.styles[line[:, column], column]) == {theme.rank(label, 2)}
    assert set(plot.known_until(100, theme).styles[line[:, column], column]) == {theme.faint}


@pytest.mark.parametrize("horizon", [60, 20_000])
def test_what_followed_a_match_is_drawn_at_its_true_size(horizon):
    found = dj.similar(horizon=horizon)
    scene = SimilarScene.of(found, 120)
    assert [path.y[-1] for path in scene.after] == pytest.approx([match.next_return for match in found.matches])
    assert max(len(path.x) for path in scene.after) <= 242 and scene.ends[1] <= 3 * found.window


def test_the_label_of_many_stretches_stands_apart():
    found = dj.similar(walk(900))
    many = replace(found, baseline=replace(found.baseline, count=12_345_678))
    assert "All 12,345,678 stretches  median" in str(Canvas.of(outcomes(many, None, 120, Theme()), 120))


def test_figures_keep_names_as_text():
    name = "_$a$ <b>"
    panel = Panel("two", (seasons(900, 1, name), seasons(900, 2)))
    for spec in (
        regimes_report(dj.regimes(panel)).figure(),
        similar_figure(found := dj.similar(panel), found.record()),
    ):
        assert b"_$a$ &lt;b&gt;" in figure_files(spec, formats=["svg"])["figure.svg"]
