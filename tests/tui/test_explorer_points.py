"""Finding, marking and selecting points of every kind."""

import re
import shlex

import numpy as np
import pytest
from scipy.spatial.distance import squareform

import djia_tui as dj
from djia_tui.analysis import two_points
from djia_tui.formatting import measure
from djia_tui.render.view_state import ViewState, command_line
from djia_tui.series.series import Kind, Origin, Series
from djia_tui.settings import Settings
from tests.driving import Bare, explorer, in_loop
from tests.walks import walk

CURRENCIES = dj.load(sample="currencies")


def currencies(size=(160, 45), **options):
    return explorer(CURRENCIES, size, view=ViewState(Settings.of(CURRENCIES, method="classical", **options)))


def inspected(ui):
    return "\n".join(line[-31:] for line in ui.text.splitlines() if len(line) == 160)


@in_loop
async def test_unusual_windows_are_listed_and_visited():
    async with explorer(method="classical") as ui:
        await ui.press(*"aaU")
        top = dj.analyse(question="regime", method="classical").unusual().top
        assert all(ui.session.window_set.start(index) in ui.text for index in top)
        await ui.press("down", "enter")
        assert ui.session.window == top[1] and "Most unusual" in ui.text


@in_loop
async def test_any_two_dates_have_a_true_distance_and_its_percentile():
    async with explorer(method="classical") as ui:
        await ui.press("g", *"1987-10-19", "enter", ".", "g", *"2008-10-10", "enter")
        first, second, matrix = ui.session.marked, ui.session.window, dj.analyse(method="classical").distances
        share = f"{(squareform(matrix) < matrix[first, second]).mean():.0%}"
        assert re.search(f"true distance +{measure(matrix[first, second])}", ui.text)
        assert re.search(f"nearer +{share}", ui.text)
        await ui.press(",", "i")
        assert (ui.session.window, ui.session.marked) == (first, second) and f"more than {share} of pairs" in ui.text
        await ui.press("z")
        assert ui.view.mark is None


def test_a_sampled_percentile_is_near_the_exact_one():
    result = dj.analyse(walk(5000), window=10, method="classical")
    sample, exact = two_points.sampled_distances(result.pairwise), squareform(result.distances)
    assert len(sample) < len(exact)
    for other in (1, 100, 499):
        pair = two_points.compare_points(result.pairwise, sample, 0, other)
        assert pair.percentile == pytest.approx(100 * (exact < pair.distance).mean(), abs=1)


@in_loop
async def test_a_selection_lists_what_is_like_all_of_it():
    async with explorer(method="classical") as ui:
        await ui.press(*"aaR2020", "enter")
        chosen, matrix = ui.session.selected, dj.analyse(question="regime", method="classical").distances
        likest = np.argsort(np.where(chosen, np.inf, matrix[chosen].mean(0)))[:5]
        assert ui.session.nearest.tolist() == likest.tolist() and "Most like the selection" in ui.text
        await ui.press("f", "enter")
        assert ui.session.window == likest[0]


@in_loop
async def test_a_date_outside_the_span_offers_to_widen_it_and_so_does_the_palette():
    async with explorer(method="classical") as ui:
        await ui.press("g", *"1900", "enter")
        assert "outside the span" in ui.refusal
        await ui.press("escape", "g", *"1929-10-29", "enter")
        await ui.press("enter")
        window_set, window = ui.session.window_set, ui.session.window
        assert window_set.start(window) <= "1929-10-29" <= window_set.end(window)
        await ui.press("s")
        assert re.search("Align +end", ui.text)
        await ui.press("s", ":", *"span paper", "enter", "s")
        assert "266 windows" in ui.text and re.search("Align +start", ui.text)


@in_loop
async def test_a_date_before_the_shared_span_offers_to_leave_out_the_late_series():
    late = walk(900, 3, "late")
    members = (*(walk(900, seed, f"s{seed}") for seed in range(3)), Series("late", late.dates[600:], late.values[600:]))
    panel = type(CURRENCIES)("four", members)
    async with explorer(panel, view=ViewState(Settings.of(panel, method="classical"))) as ui:
        await ui.press("g", *"2001-06-01", "enter")
        assert "without late" in ui.text
        await ui.press("enter")
        assert ui.session.window_set.names == ("s0", "s1", "s2") and ui.session.window_set.end(0) == "2001-06-01"
        await ui.press("g", *"2000-01-10", "enter")
        assert ui.view.settings.as_of == ui.session.window_set.end(0) and "The first window" in ui.text


@in_loop
async def test_an_undated_series_of_levels_is_reached_by_row_and_worded_neutrally():
    levels = Series("depth", np.arange(1, 901), np.sin(np.arange(900) / 9) + walk(900).values / 99, kind=Kind.LEVELS)
    async with explorer(levels, method="classical", window=30) as ui:
        await ui.press("g", "5", "enter")
        assert "rows 1 → 30" in ui.text
        await ui.press("R", *"150 9", "enter")
        assert np.flatnonzero(ui.session.selected).tolist() == [0, 1, 2, 3, 4]
        await ui.press("z", "r", "right", "r")
        assert ui.session.selected.sum() == 2
        assert not re.search("return|volatility|drawdown|year", inspected(ui)) and "variability" in inspected(ui)
        await ui.press("g", *"2008-10", "enter")
        assert "row number" in ui.refusal


@in_loop
async def test_time_keys_move_the_trailing_window_and_other_keys_the_series():
    async with currencies() as ui:
        await ui.press("left", "left", "pageup", "g", *"2008-10-10", "enter")
        window_set = ui.session.window_set
        assert (window_set.window, window_set.end(0), len(ui.session.history)) == (120, "2008-10-10", 1)
        await ui.press("/", *"nok", "enter")
        order = np.argsort(ui.session.lazy.distances.row(nok := window_set.names.index("NOK")))
        nearest, farthest = (window_set.names[index] for index in order[[1, -1]])
        pearson = np.corrcoef(window_set.basket.returns[:, slice(*window_set.shared_rows)])[nok, order[1]]
        assert re.search(f"1 {nearest} +r {pearson:.2f}.*Farthest[^A-Z]*{farthest} ", inspected(ui), re.DOTALL)
        await ui.press(")", "S", "R", *"usd, JPY", "enter", "S")
        assert set(ui.view.selection.series) == {"USD", "JPY", ui.view.cursor_series} and "mean r among" in ui.text
        await ui.press("end", "left", "left", " ")
        while ui.display.playing:
            await ui.settle()
        assert ui.view.settings.as_of is None and len(ui.session.history) == 1
        await ui.press("n")
        assert "no meaning where points are series" in ui.text
        await ui.press("u")
        assert ui.view.settings.window is None


def test_a_longer_window_or_a_later_start_moves_a_date_that_is_then_too_early():
    with Bare(CURRENCIES, method="classical", window=60, as_of="1999-05-03") as ui:
        ui.press("w")
        assert ui.display.picture and ui.view.settings.as_of == str(CURRENCIES.dates[120]) and "moved on" in ui.text
        ui.session.change(start="2010")
        ui.press("1")
        assert ui.session.window_set.start(0) == "2010-01-04"
        ui.session.change(as_of="2010-02")
        ui.press("1")
        assert ui.display.problem.setting == "as_of"


@in_loop
async def test_one_key_changes_the_kind_of_point():
    async with currencies(start="2020") as ui:
        assert re.search("Points +series", ui.text) and "Normalise" not in ui.text
        await ui.press("*", "left")
        assert re.search(f"mean correlation +{ui.session.window_set.mean_correlations[-2]:.2f}", ui.text)
        await ui.press("*", ")", "home", "left")
        window_set = ui.session.window_set
        assert ui.session.window == window_set.per_series and f"│ {window_set.names[1]} " in inspected(ui)
    async with explorer(walk(700), method="classical") as ui:
        await ui.press("*")
        assert "needs several series" in ui.text and "Points" not in ui.text


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"window": 60, "as_of": "2008"}, "--window 60 --objects series --as-of 2008"),
        ({"objects": "states", "distance": "canberra"}, "--distance canberra --objects states"),
        ({"objects": "windows"}, "--objects windows"),
    ],
)
def test_the_command_line_names_the_files_and_the_kind_of_point(options, flags):
    panel = type(CURRENCIES)("two", CURRENCIES.members, Origin(("/a b.csv", "/c.csv"), encoding="gbk"))
    words = shlex.split(command_line(panel, ViewState(Settings.of(panel, **options))))
    assert words[:5] == ["djia-tui", "/a b.csv", "/c.csv", "--encoding", "gbk"]
    assert sorted(words[5:]) == sorted(flags.split())
