"""The hidden Markov model and the skill test, beside slow and obvious versions."""

from itertools import pairwise, product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import t as student

import djia_tui as dj
from djia_tui.analysis.regimes.hmm import DEGREES_OF_FREEDOM, STAYING_COUNTS, StudentHMM
from djia_tui.analysis.regimes.moves import refits, squared_moves
from djia_tui.analysis.regimes.skill import classes_of, explained
from djia_tui.analysis.regimes.walk_forward import sticky_labels
from djia_tui.series.series import Series
from tests.regime_series import balanced_accuracy, two_states
from tests.walks import on_weekdays, walk

MODEL = StudentHMM(np.array([0.3, 1, 5]), np.array([[0.9, 0.07, 0.03], [0.1, 0.7, 0.2], [0.05, 0.15, 0.8]]))


def densities(square):
    return np.ones(3) if np.isnan(square) else student.pdf(square**0.5, DEGREES_OF_FREEDOM, scale=MODEL.variances**0.5)


def test_the_filter_is_bayes_rule_row_by_row():
    squares = np.random.default_rng(0).standard_t(2, 1500) ** 2
    squares[[0, 7, 8]], squares[[20, 21, 22]] = np.nan, (1e24, 1e-24, 1e24)
    belief = np.full(3, 1 / 3)
    for square, found in zip(squares, MODEL.filter(squares), strict=True):
        belief = belief @ MODEL.transitions * densities(square)
        belief /= belief.sum()
        assert found == pytest.approx(belief)


def test_a_step_of_em_is_the_average_over_every_path():
    squares = np.array([0.1, 4, np.nan, 9, 0.5, 0.02])
    table, paths = np.array([densities(square) for square in squares]), np.array(list(product(range(3), repeat=6)))
    chances = MODEL.transitions.mean(axis=0)[paths[:, 0]] * table[np.arange(6), paths].prod(axis=1)
    chances *= MODEL.transitions[paths[:, :-1], paths[:, 1:]].prod(axis=1)
    chances /= chances.sum()
    counts = 0.01 + STAYING_COUNTS * np.eye(3)
    np.add.at(counts, (paths[:, :-1], paths[:, 1:]), chances[:, None])
    seen = ~np.isnan(squares)
    smoothed = np.array([chances @ (paths == state) for state in range(3)])[:, seen]
    weights = (DEGREES_OF_FREEDOM + 1) / (DEGREES_OF_FREEDOM + squares[seen] / MODEL.variances[:, None])
    found = MODEL.improved(squares)
    assert found.transitions == pytest.approx(counts / counts.sum(axis=1, keepdims=True))
    assert found.variances == pytest.approx(
        ((smoothed * weights) @ squares[seen] + MODEL.variances) / (smoothed.sum(1) + 1)
    )


def test_a_label_holds_until_it_is_unlikely():
    calm = np.array([np.nan, 0.4, 0.7, 0.81, 0.21, 0.19])
    assert sticky_labels(np.column_stack([calm, 1 - calm])).tolist() == [-1, 1, 1, 0, 0, 1]


@pytest.mark.parametrize("rows", [10**4, 10**5, 10**6])
def test_all_the_fits_together_see_a_fixed_multiple_of_the_rows(rows):
    fits = list(refits(np.ones(rows)))
    assert fits[0][0] == 249 and all(one[1] == other[0] for one, other in pairwise(fits)) and fits[-1][1] >= rows
    assert sum(row for row, _ in fits) < 10 * rows


def test_nights_and_holes_are_not_moves_but_weekends_and_months_are():
    def left_out(dates):
        return np.flatnonzero(np.isnan(squared_moves(Series("s", dates, walk(len(dates)).values)))).tolist()

    days = walk(60).dates
    assert left_out(np.delete(days, np.s_[20:40])) == [0, 20]
    assert left_out((days[:3, None] + np.arange(600, 900, 30).astype("timedelta64[m]")).ravel()) == [0, 10, 20]
    assert left_out(days) == left_out(np.arange(40).astype("datetime64[M]").astype("datetime64[D]")) == [0]


def test_the_share_explained_is_that_of_the_group_means():
    random = np.random.default_rng(1)
    labels, shifts = np.repeat(random.integers(0, 3, 40), 5), np.array([0, 1, 77, 199])
    values = pd.Series(random.normal(labels))
    slow = [values.groupby(np.roll(labels, shift)).transform("mean").var() / values.var() for shift in shifts]
    assert explained(values.to_numpy(), labels, shifts) == pytest.approx(slow)


def test_the_rival_is_cut_by_k_means_with_no_look_ahead():
    ewma, squares = np.random.default_rng(0).gamma(2, size=3000), np.ones(3000)
    classes = classes_of(ewma, squares, 3)
    assert np.array_equal(classes_of(ewma[:1777], squares[:1777], 3), classes[:1777])
    for row, following in refits(squares):
        past = ewma[: row + 1]
        thresholds = np.quantile(past, [1 / 3, 2 / 3], method="higher")
        for _ in range(10):
            means = pd.Series(past).groupby(np.digitize(past, thresholds)).mean().to_numpy()
            thresholds = (means[1:] + means[:-1]) / 2
        assert np.mean(classes[row:following] == np.digitize(ewma[row:following], thresholds)) > 0.98


def test_known_states_are_recovered():
    runs = [two_states(10_000, seed) for seed in range(8)]
    assert np.mean([balanced_accuracy(dj.regimes(series, states=2).labels, truth) for series, truth in runs]) > 0.9


def test_an_early_bad_price_does_not_keep_a_state_to_itself():
    values = dj.load().values[-6000:].copy()
    clean = dj.regimes(on_weekdays(values.copy())).labels
    values[100] *= 100
    spoilt = dj.regimes(on_weekdays(values)).labels
    assert np.mean(spoilt[2000:][clean[2000:] == 2] == 2) > 0.5


def test_random_walks_seldom_pass_for_regimes():
    assert sum(dj.regimes(walk(1500, seed)).skill.p < 0.05 for seed in range(40)) <= 4
    assert dj.regimes(two_states(6000)[0]).skill.p < 0.05
