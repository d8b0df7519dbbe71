"""Groups of series: found where there are some, none where there are not, and their figures."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from scipy.stats import rankdata
from sklearn.metrics import adjusted_rand_score

import djia_tui as dj
from djia_tui.analysis.groups import then_and_now
from djia_tui.series.correlation import block_means, ranks
from djia_tui.series.market import has_market, without_market
from tests.driving import Bare

SECTORS = np.arange(24) % 4


def returns(seed=0, sector=0.6, rows=600, count=24, stormy=False):
    random = np.random.default_rng(seed)
    whole, sectors, own = (random.standard_t(5, (rows, width)) for width in (1, 4, count))
    moves = whole * random.uniform(0.5, 1.6, count) + sector * sectors[:, np.arange(count) % 4] + own
    return 0.01 * moves * (np.exp(lfilter([0.12], [1, -0.98], random.normal(size=rows)))[:, None] if stormy else 1)


def prices(moves):
    days = pd.bdate_range("2000-01-03", periods=len(moves))
    return pd.DataFrame(100 * np.exp(moves.cumsum(axis=0)), days).add_prefix("s")


TABLE = prices(returns())
RETURNS = np.log(TABLE).diff()


def test_ranks_are_scipys():
    values = np.random.default_rng(0).integers(6, size=(20, 15)).astype(float)
    values[values == 3] = np.nan
    np.testing.assert_array_equal(ranks(values[:, ::-1]) + 1, rankdata(values[:, ::-1], axis=1, nan_policy="omit"))


@pytest.mark.parametrize("missing", [0, 0.1])
def test_the_residuals_are_those_of_a_regression_on_the_mean(missing):
    table = RETURNS.iloc[1:].mask(np.random.default_rng(0).random((599, 24)) < missing)
    scores = (table - table.mean()) / table.std(ddof=0)
    market = scores.mean(axis=1)
    expected = [own - market * (own * market).sum() / (market[own.notna()] ** 2).sum() for _, own in scores.items()]
    np.testing.assert_allclose(without_market(table.to_numpy().T), expected, atol=1e-8)


def test_there_is_a_market_only_if_enough_series_load_on_it_one_way():
    moves = returns().T
    assert has_market(moves) and not has_market(moves[:7])
    assert not has_market(moves * np.where(SECTORS % 2, 1, -1)[:, None])
    assert not has_market(np.random.default_rng(0).normal(size=(24, 600)))


def test_block_means_leave_out_each_series_own():
    matrix = RETURNS.corr().to_numpy()
    found = block_means(matrix, SECTORS)
    assert found[0, 1] == pytest.approx(matrix[::4, 1::4].mean())
    assert found[2, 2] == pytest.approx((matrix[2::4, 2::4].sum() - 6) / 30)


@pytest.mark.parametrize("options", [{}, {"method": "ward"}, {"distance": "correlation"}])
def test_sectors_are_found_despite_a_split_and_a_halt(options):
    table = TABLE.copy()
    table.iloc[100:160, 5] = np.nan
    table.iloc[300:, 2] /= 1 if "distance" in options else 2
    assert adjusted_rand_score(SECTORS, dj.analyse(table, **options).clusters) == 1


@pytest.mark.parametrize("market", ["keep", "remove"])
def test_a_stormy_market_without_sectors_has_no_groups(market):
    found = [dj.analyse(prices(returns(seed, 0, stormy=True)), market=market) for seed in range(12)]
    assert sum(result.clusters.any() for result in found) <= 1
    record = next(result for result in found if not result.clusters.any()).to_dict()
    assert record["clusters"] == [] and record["groups_test"]["sentence"].startswith("No groups")


def test_firm_branches_alone_are_not_more_than_chance():
    tested = dj.chance(prices(returns(1, 0, rows=3000)), market="keep", distance="correlation")
    assert tested.firm and not tested.real and "No groups" in tested.sentence


def test_copies_of_one_series_have_no_groups():
    assert not dj.analyse(pd.concat([TABLE.s0.rename(f"c{n}") * (n + 1) for n in range(9)], axis=1)).clusters.any()


@pytest.mark.parametrize("halted", [False, True])
def test_a_groups_figures_are_those_of_its_weighted_basket(halted):
    table, weights = TABLE.copy(), pd.Series(np.arange(1.0, 25), TABLE.columns, name="weight")
    table.iloc[100 : 160 if halted else 0, 5] = np.nan
    moves, record = np.log(table).diff(), dj.analyse(table, labels=weights).to_dict()
    covariance, correlations = moves.cov(), moves.corr()
    for group in record["clusters"]:
        own = weights[group["members"]]
        share = own @ (covariance @ weights)[own.index] / (weights @ covariance @ weights)
        volatility = (261 * own @ covariance.loc[own.index, own.index] @ own) ** 0.5 / own.sum()
        assert (group["risk_share"], group["volatility"]) == pytest.approx((share, volatility), rel=3e-3)
        assert group["mean_correlation"] == pytest.approx(
            (correlations.loc[own.index, own.index].values.sum() - 6) / 30
        )
    shares = np.linalg.eigvalsh(correlations) / 24
    assert record["basket"]["effective_series"] == pytest.approx(np.exp(-shares @ np.log(shares)), rel=1e-4)
    assert len(record["clusters"]) == 4 and json.dumps(record, allow_nan=False)


def test_the_effective_number_with_fewer_returns_than_series():
    values = np.linalg.eigvalsh(RETURNS.iloc[-12:].corr())
    shares = values[values > 1e-9] / 24
    found = dj.analyse(TABLE, window=12).to_dict()["basket"]["effective_series"]
    assert found == pytest.approx(np.exp(-shares @ np.log(shares)), rel=1e-3)


def test_each_period_has_its_mean_correlation():
    for period in dj.analyse(TABLE, period_count=3).to_dict()["periods"]:
        own = RETURNS[period["start"] : period["end"]].iloc[1:].corr().to_numpy()
        assert period["mean_correlation"] == pytest.approx((own.sum() - 24) / (24 * 23))


def test_states_without_the_market_are_the_residuals_correlations():
    last = dj.analyse(TABLE, objects="states", market="remove", window=60).windows[-1]
    expected = np.corrcoef(without_market(RETURNS.iloc[-60:].to_numpy().T))
    np.testing.assert_allclose(last, expected[np.triu_indices(24, 1)], atol=1e-9)


def test_the_pair_that_changed_most_comes_first():
    moves = returns()
    moves[300:, 7] = -moves[300:, 3]
    change = then_and_now(dj.analyse(prices(moves)).window_set.basket, (0, 200), (350, 550))
    assert change.pairs[0].names == ("s3", "s7") and change.pairs[0].now == pytest.approx(-1)
    assert len({name for pair in change.pairs for name in pair.names}) == 2 * len(change.pairs)


def test_a_marked_date_is_compared_with_the_cursors():
    with Bare(dj.load(TABLE), window=100) as ui:
        ui.press(".")
        assert "Then and now" not in ui.text
        ui.press("home")
        then, now = (
            (part.corr().values.sum() - 24) / (24 * 23)
            for part in (RETURNS[-100:], RETURNS[ui.session.window_set.offset + 1 :][:100])
        )
        assert f"{then:.2f}  {now:.2f}" in ui.text and "Then and now" in ui.text
        ui.press(",")
        assert f"{now:.2f}  {then:.2f}" in ui.text


def test_a_pegged_pair_is_the_nearest_on_the_default_map():
    result = dj.analyse(dj.load(sample="currencies"))
    apart = np.linalg.norm(result.points[:, None] - result.points, axis=2) + 9e9 * np.eye(17)
    assert {result.names[index] for index in np.unravel_index(apart.argmin(), apart.shape)} == {"USD", "HKD"}
    assert pickle.loads(pickle.dumps(result)).names == result.names


def test_market_is_refused_where_it_means_nothing():
    with pytest.raises(dj.InputError, match="series or states"):
        dj.analyse(market="remove")


def test_the_odd_one_out_is_the_series_that_ignores_the_market():
    moves = returns(sector=0)
    moves[:, 9] = 0.01 * np.random.default_rng(1).normal(size=len(moves))
    result = dj.analyse(prices(moves))
    assert result.settings.market == "remove" and result.unusual().top[0] == 9
