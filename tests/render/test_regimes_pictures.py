"""The regime report and Similar, as text and as figures."""

import re
from dataclasses import replace

import numpy as np
import pytest
from rich.console import Group

import djia_tui as dj
from djia_tui.render.figures.output import figure_files
from djia_tui.render.figures.similar import similar_figure
from djia_tui.render.scenes.regime_words import headline
from djia_tui.render.scenes.regimes import ForecastScene, RegimeScene
from djia_tui.render.scenes.similar import SimilarScene
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.terminal.regimes.charts import forecast_plot, price_plot
from djia_tui.render.terminal.similar import outcomes, similar_view
from djia_tui.render.theme import Theme
from djia_tui.reports.regimes import regimes_report
from djia_tui.reports.report import Sheet
from djia_tui.series.panel import Panel
from tests.regime_series import awkward, garch, seasons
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


@pytest.mark.parametrize(("rows", "doubt"), [(3000, "walk shows no regimes"), (400, "walk has too few rows to tell")])
def test_on_noise_the_headline_and_the_caption_name_no_regime(rows, doubt):
    found = dj.regimes(walk(rows))
    for words in (printed(found).partition("╭")[0], regimes_report(found).figure().caption):
        assert doubt in words and not any(name in words for name in (*found.names, "persists"))
        assert ("has explained none" if rows > 400 else "no record") in words


def test_the_sentences_claim_only_what_was_tested():
    assert printed(dj.regimes(date="2008-10-10")).startswith("On 2008-10-10 DJIA is stressed, since 2008-09-09.\n")
    assert headline(dj.regimes())[2].endswith(", but calm is now likelier.")
    assert dj.regimes(garch(6000)).verdict.startswith("Volatility persists, and the labels track it")
    figure = figure_files(regimes_report(dj.regimes(seasons(900))).figure(), formats=["svg"])["figure.svg"]
    assert re.search(rb"volatility \d+\.\d%", figure) and b"80% range" in figure


@pytest.mark.parametrize("rows", [260, 900])
def test_a_forecast_is_drawn_at_the_outcome_that_it_foretold(rows):
    found = dj.regimes(seasons(rows))
    scene, frame = ForecastScene.of(found), found.to_frame()
    np.testing.assert_array_equal(scene.forecast[:-20], frame.forecast.shift(20)[scene.dates])
    np.testing.assert_array_equal(scene.high[-20:], frame.forecast_high[-20:])
    assert scene.outcome[-1] == found.forecast.latest.recent
    for theme in (Theme(), Theme(colours=16), Theme(colours=0)):
        assert "80% range" in str(forecast_plot(scene, 60, 12, theme))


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
