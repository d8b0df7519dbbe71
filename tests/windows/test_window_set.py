"""The table of objects, for one series and for several."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import settings as trials
from hypothesis import strategies as st

import djia_tui as dj
from djia_tui.analysis import pipeline
from djia_tui.series.panel import Panel
from djia_tui.series.series import Kind, Series
from djia_tui.settings import Settings
from djia_tui.windows.selection import Selection
from tests.walks import on_weekdays, walk

PANEL = Panel("walks", tuple(walk(250, seed, name) for seed, name in enumerate("abcd")))
RETURNS = pd.DataFrame({member.name: np.log(member.values) for member in PANEL.members}).diff().iloc[1:]
quickly = trials(max_examples=60, derandomize=True, deadline=None, database=None)
cuts = st.tuples(st.integers(2, 40), st.integers(0, 200), st.floats(0, 0.99))


@quickly
@given(cuts)
def test_windows_tile_the_series(drawn):
    window, more, overlap = drawn
    values = walk(window + more).values
    window_set = pipeline.window_set(on_weekdays(values), Settings(window=window, overlap=overlap, normalise="none"))
    step = max(1, round((1 - overlap) * window))
    assert window_set.features.tolist() == [values[i : i + window].tolist() for i in range(more % step, more + 1, step)]
    assert (
        0 <= window_set.left_over < step
        and (window_set.exclusion_zone - 1) * step < window <= window_set.exclusion_zone * step
    )
    assert window_set.windows_at(window_set.dates).tolist() == list(range(len(window_set)))


@quickly
@given(cuts, st.integers(0, 99))
def test_a_selection_of_windows_gives_them_back(drawn, seed):
    window, more, overlap = drawn
    window_set = pipeline.window_set(walk(window + more), Settings(window=window, overlap=overlap))
    chosen = np.random.default_rng(seed).random(len(window_set)) < 0.4
    assert Selection.of_windows("", window_set, np.flatnonzero(chosen)).mask(window_set).tolist() == chosen.tolist()


def test_normalisations_against_their_definitions():
    values = walk(100).values
    returns, plain = np.append(np.log(values[1:] / values[:-1]), 0).reshape(10, 10), values.reshape(10, 10)
    expected = {
        "zscore": (plain - values.mean()) / values.std(ddof=1),
        "log": np.log(plain),
        "returns": returns,
        "none": plain,
        "shape": (plain - plain.mean(1)[:, None]) / plain.std(1, ddof=1)[:, None],
        "distribution": np.sort(returns),
    }
    for name, rows in expected.items():
        np.testing.assert_allclose(
            pipeline.window_set(on_weekdays(values), Settings(name, 10)).features, rows, atol=1e-12
        )


def test_windows_end_on_the_last_row_except_on_the_papers_span():
    def ends(series, **settings):
        window_set = pipeline.window_set(series, Settings(window=60, **settings))
        return window_set.start(0), window_set.end(len(window_set) - 1)

    assert ends(walk(130)) == ("2000-01-17", "2000-06-30") and ends(walk(130), align="start")[0] == "2000-01-03"
    assert ends(dj.load()) == ("1959-12-28", "2021-02-26") and ends(dj.load(), end="2023")[1] == "2023-11-21"


def test_levels_take_differences_and_may_be_zero():
    levels = replace(on_weekdays([3, 0, -2, 5, 5, 1]), kind=Kind.LEVELS)
    assert pipeline.window_set(levels, Settings("distribution", 3)).features.tolist() == [[-3, -2, 7], [-4, 0, 0]]
    with pytest.raises(dj.InputError, match="--kind levels"):
        pipeline.window_set(replace(levels, kind=Kind.PRICES), Settings("distribution", 3))


def test_an_undated_series_is_found_by_row_number():
    series = Series("rows", np.arange(1, 201), walk(200).values)
    window_set = pipeline.window_set(series, Settings(window=20, start="21", end="120"))
    assert [window_set.start(0), window_set.end(4), window_set.locate("50")] == ["21", "120", 1]


def test_series_are_their_returns_up_to_a_date():
    assert pipeline.window_set(PANEL, Settings.of(PANEL, distance="correlation")).features == pytest.approx(
        RETURNS.T.to_numpy()
    )
    trailing = pipeline.window_set(
        PANEL, Settings.of(PANEL, distance="correlation", window=20, as_of=str(PANEL.dates[99]))
    )
    assert trailing.features == pytest.approx(RETURNS.loc[80:99].T.to_numpy())
    assert trailing.end(2) == str(PANEL.dates[99]) and trailing.label(2) == "c" and not len(trailing.followed)


def test_states_are_correlation_matrices_and_the_last_is_the_latest():
    states = pipeline.window_set(PANEL, Settings(objects="states", window=50))
    expected = [RETURNS.iloc[stop - 50 : stop].corr().to_numpy()[np.triu_indices(4, 1)] for stop in (99, 149, 199, 249)]
    np.testing.assert_allclose(states.features, expected, atol=1e-12)
    np.testing.assert_allclose(states.mean_correlations, np.mean(expected, axis=1), atol=1e-12)


def test_windows_of_several_series_are_each_series_own_and_never_run_together():
    settings = Settings(window=20, overlap=0.5)
    together, alone = pipeline.window_set(PANEL, settings), pipeline.window_set(PANEL.members[1], settings)
    np.testing.assert_array_equal(together.features[together.members == 1], alone.features)
    np.testing.assert_array_equal(together.stats.volatilities[together.members == 1], alone.stats.volatilities)
    assert together.overlapping(24).tolist() == [24, 26] and 23 not in together.followed
    assert alone.counterparts(together).tolist() == list(range(24, 48))
    assert together.runs(np.isin(np.arange(96), [22, 23, 24])).tolist() == [[22, 23], [24, 24]]


@pytest.mark.parametrize("objects", ["windows", "series", "states"])
def test_a_selection_gives_back_any_kind_of_object(objects):
    window_set = pipeline.window_set(PANEL, Settings(objects=objects, window=20, overlap=0.5))
    chosen = np.random.default_rng(0).random(len(window_set)) < 0.4
    assert Selection.of_windows("", window_set, np.flatnonzero(chosen)).mask(window_set).tolist() == chosen.tolist()


def test_a_thinned_set_is_a_sample_that_keeps_each_series_last():
    whole = pipeline.window_set(PANEL, Settings(window=10, overlap=0.8))
    sample = whole.thinned(100)
    np.testing.assert_array_equal(sample.features, whole.features[sample.counterparts(whole)])
    assert 50 < len(sample) <= 104 and sample.lasts[-1] == whole.lasts[-1] and "evenly spaced" in sample.notes[-1]


def test_one_series_has_no_states():
    with pytest.raises(dj.InputError, match="needs several series"):
        dj.analyse(objects="states")


def test_the_default_points_suit_the_number_of_series():
    pair = replace(PANEL, members=PANEL.members[:2])
    chosen = Settings.of(PANEL), Settings.of(pair), Settings.of(PANEL, question="regime")
    assert [(each.objects, each.distance) for each in chosen] == [
        ("series", "rank"),
        ("windows", "canberra"),
        ("windows", "euclidean"),
    ]
    with pytest.raises(dj.InputError, match="give end"):
        Settings.of(pair, as_of="2000-06")
