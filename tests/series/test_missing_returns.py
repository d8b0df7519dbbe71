"""A missing value in a basket is no day without change."""

import numpy as np
import pandas as pd
import pytest

import djia_tui as dj
from djia_tui.analysis.chance.surrogates import Surrogates
from djia_tui.distances.dense import matrix_of
from djia_tui.distances.matrix_free import MatrixFreeDistances
from djia_tui.distances.registry import DISTANCES, GENERALIZED_PARTS
from djia_tui.series.basket import basket_of
from djia_tui.series.correlation import basket_correlation, correlation_matrix
from djia_tui.series.panel import Panel
from djia_tui.series.series import Series
from tests.walks import market

PEARSON = {"market": "keep", "objects": "series", "distance": "correlation", "method": "average"}


def gappy(seed, shape=(9, 40)):
    random = np.random.default_rng(seed)
    returns = np.where(random.random(shape) < 0.3, np.nan, random.normal(size=shape))
    returns[:2] = random.normal(size=(2, shape[1]))
    return returns


def as_panel(*columns):
    members = (Series(each.name, each.index.to_numpy("datetime64[D]"), each.to_numpy()) for each in columns)
    return Panel("made", tuple(members))


@pytest.mark.parametrize("seed", range(5))
def test_correlations_are_those_of_pandas(seed):
    returns = gappy(seed) * 10.0 ** (30 * seed - 60)
    expected = pd.DataFrame(gappy(seed).T).corr().to_numpy()
    np.testing.assert_allclose(correlation_matrix(returns), expected, atol=1e-12)
    assert basket_correlation(returns) == pytest.approx(expected[np.triu_indices(9, 1)].mean())


@pytest.mark.parametrize("name", [*GENERALIZED_PARTS, "correlation"])
def test_a_pair_is_compared_on_what_both_have_and_scaled_up(name):
    returns, expected = gappy(0), np.zeros((9, 9))
    for i, j in np.ndindex(9, 9):
        shared = ~np.isnan(returns[i] + returns[j])
        partial = dj.distance_matrix(returns[[i, j]][:, shared], name)[0, 1]
        expected[i, j] = partial * (40 / shared.sum()) ** DISTANCES[name].growth
    matrix = matrix_of(returns, name)
    np.testing.assert_allclose(matrix, expected, atol=1e-7)
    assert (matrix == matrix.T).all()
    np.testing.assert_allclose(MatrixFreeDistances(returns, name).row(3), expected[3], atol=1e-7)


@pytest.mark.parametrize("missing", [np.s_[200:420], np.s_[3::5]])
def test_a_halt_or_a_day_off_does_not_lower_r(missing):
    prices = market(900)
    prices.iloc[missing, 0] = np.nan
    expected = np.log(prices).diff().corr().to_numpy()
    np.testing.assert_allclose(1 - dj.analyse(prices, **PEARSON).distances ** 2, expected, atol=1e-9)
    states = dj.analyse(prices, objects="states", method="classical")
    assert np.isfinite(states.points).all()
    assert states.window_set.mean_correlations.mean() == pytest.approx(0.8, abs=0.03)
    basket = states.window_set.basket
    shuffled = Surrogates(basket, states.settings).returns(1)
    np.testing.assert_array_equal(shuffled[:, shuffled[1].argsort()], basket.returns[:, basket.returns[1].argsort()])
    assert dj.chance(prices, **PEARSON).mean < 0.9


def test_a_series_that_is_still_throughout_a_trailing_window_is_named():
    prices = market(400)
    prices.iloc[-100:, 0] = 5.0
    assert "s0" in dj.analyse(prices, **PEARSON).names
    result = dj.analyse(prices, window=60, **PEARSON)
    assert "s0" not in result.names and "never move, so have no correlation: s0." in " ".join(result.notes)


def test_windows_fill_short_gaps_and_leave_out_a_halted_series():
    prices = market(600)
    prices.iloc[200:300, 0] = prices.iloc[50:52, 1] = np.nan
    result = dj.analyse(prices, objects="windows", normalise="returns", method="classical")
    assert "s0" not in result.names and "s0" in " ".join(result.notes)
    assert np.count_nonzero(result.windows[:, :-1] == 0) == 0


@pytest.mark.parametrize(
    ("period", "stamp"),
    [("M", "start"), ("M", "end"), ("Q", "start"), ("W-SUN", "start"), ("W-SUN", "end"), ("W-SAT", "start")],
)
def test_a_slower_series_is_in_step_with_daily_ones(period, stamp):
    prices = market(3000, 2)
    slow = prices.s0.groupby(prices.index.to_period(period)).last().to_timestamp(how=stamp).rename("slow")
    basket = basket_of(as_panel(prices.s0, prices.s1, slow))
    assert len(basket) == len(slow) and correlation_matrix(basket.returns)[0, 2] == pytest.approx(1)
    assert "to match slow" in basket.notes[0]


def test_weeks_dated_sunday_and_monday_are_one_week():
    weekly = market(300, 2).set_axis(pd.date_range("2001-01-01", periods=300, freq="W-MON"))
    basket = basket_of(as_panel(weekly.s0, weekly.s1.shift(-1, "D")))
    np.testing.assert_allclose(basket.returns, np.log(weekly).diff()[1:].T)
