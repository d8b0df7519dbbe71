"""The volatility forecast, beside slow and obvious versions and on series whose truth is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import djia_tui as dj
from djia_tui.analysis.regimes import har
from djia_tui.analysis.regimes.moves import refits
from djia_tui.analysis.regimes.pace import moves_a_year
from djia_tui.series.series import Kind, Series
from tests.regime_series import awkward, garch, seasons
from tests.walks import on_weekdays, walk

DAYS = np.busday_offset("2000-01-03", np.arange(3000))
BARS = (DAYS[:300, None] + np.arange(570, 960, 30).astype("m8[m]")).ravel()[5:3005]
CALENDARS = {
    "weekdays": (DAYS, 261),
    "every day": (DAYS[0] + np.arange(3000), 365),
    "weekly": (DAYS[0] + 7 * np.arange(3000), 52.2),
    "monthly": (np.arange(3000).astype("M8[M]").astype("M8[D]"), 12),
    "sessions": (BARS, 12 * 257),
    "hours, round the clock": (DAYS[0] + np.arange(3000).astype("m8[h]"), 24 * 365),
    "with a hole": (np.append(DAYS[:1500], DAYS[1500:] + np.timedelta64(700, "D")), 261),
    "undated": (np.arange(1, 3001), 1),
}


def test_the_exponential_mean_passes_over_what_is_missing():
    values = np.random.default_rng(0).normal(size=300)
    values[[0, 1, 50, 51, 299]] = np.nan
    expected = pd.Series(values).ewm(alpha=0.1, ignore_na=True).mean()
    np.testing.assert_allclose(har.exponential_mean(values, 0.9), expected)


def test_each_fit_is_a_ridge_regression_on_the_outcomes_known_by_then():
    random = np.random.default_rng(1)
    level, recent, terms = *random.normal(size=(2, 900)), random.normal(size=(len(har.PRIOR), 900))
    recent[400:430] = np.nan
    found = har.walked_forward(level, terms, recent, har.PRIOR, fits := list(refits(np.ones(900))))
    for row, following in fits:
        past = np.array([t for t in range(60, row - 19) if not np.isnan(recent[t + 20])])
        inputs = np.vstack([terms[:, past].T, np.diag(har._PRIOR_ROWS**0.5)])
        outcomes = np.append(recent[past + 20] - level[past], har._PRIOR_ROWS**0.5 * har.PRIOR)
        expected = level + np.linalg.lstsq(inputs, outcomes)[0] @ terms
        np.testing.assert_allclose(found[row:following], expected[row:following])


def test_the_range_holds_its_share_after_the_errors_double():
    errors = np.random.default_rng(2).normal(0, np.repeat([0.2, 0.4], 10_000))
    low, high = har.error_quantiles(errors)
    for rows in (np.s_[3000:10_000], np.s_[15_000:]):
        assert (np.mean((errors < low)[rows]), np.mean((errors > high)[rows])) == pytest.approx((0.1, 0.1), abs=0.02)


@pytest.mark.parametrize("calendar", CALENDARS)
@pytest.mark.parametrize("kind", [Kind.PRICES, Kind.LEVELS])
def test_a_steady_volatility_is_found_at_its_size_a_year(calendar, kind):
    (dates, rate), path = CALENDARS[calendar], np.random.default_rng(3).normal(0, 0.01, 3000).cumsum()
    frame = dj.regimes(Series("steady", dates, np.exp(path) if kind is Kind.PRICES else path, kind=kind)).to_frame()
    assert frame.forecast.iloc[1000:].median() == pytest.approx(0.01 * rate**0.5, rel=0.08)
    assert frame.forecast.notna().equals(frame.regime.notna())
    assert np.all(np.diff(frame[["forecast_low", "forecast", "forecast_high"]].dropna()) > 0)
    for rows in (14, 300, 1501):
        np.testing.assert_array_equal(moves_a_year(dates[:rows]), moves_a_year(dates)[:rows])


def test_the_record_is_what_the_table_shows():
    series = replace(garch(4000), dates=np.arange(4000))
    found, squares = dj.regimes(series), np.log(pd.Series(series.values)).diff() ** 2
    frame = found.to_frame().assign(came=squares.rolling(20).mean().shift(-20) ** 0.5)
    logs = np.log(frame.assign(ewma=squares.ewm(alpha=0.06).mean() ** 0.5).iloc[1001:-20, 4:])
    explained = [1 - ((logs.came - logs[name]) ** 2).mean() / logs.came.var(ddof=0) for name in ("forecast", "ewma")]
    said = found.to_dict()["forecast"]
    held = logs.came.between(logs.forecast_low, logs.forecast_high).mean()
    assert list(said["skill"].values()) == pytest.approx([*explained, held, len(logs)])
    assert said["recent"] == pytest.approx(squares[-20:].mean() ** 0.5)
    assert [said["volatility"], said["low"], said["high"]] == frame.iloc[-1, 4:7].tolist()


def test_the_dow():
    skill = dj.regimes().forecast.skill
    assert skill.forecast > 0.56 and skill.ewma == pytest.approx(0.46, abs=0.01) and 0.78 < skill.held < 0.82


def test_on_noise_it_claims_no_skill_and_its_range_still_holds():
    skills = [dj.regimes(walk(4000, seed)).forecast.skill for seed in range(10)]
    assert all(skill.ewma < skill.forecast < 0 for skill in skills)
    assert np.mean([skill.held for skill in skills]) == pytest.approx(0.8, abs=0.04)


def test_levels_are_forecast_alike_upside_down():
    levels = replace(awkward(1400)["levels"], dates=DAYS[:1400])
    upright, flipped = (dj.regimes(replace(levels, values=sign * levels.values)).to_frame() for sign in (1, -1))
    pd.testing.assert_frame_equal(upright, flipped)


def test_what_does_not_wander_is_not_annualised_whatever_comes_later():
    noise = np.random.default_rng(0).normal(size=3000)
    values = np.append(noise[:1000], 50 * noise[1000:].cumsum())
    early, whole = (dj.regimes(Series("t", DAYS[:rows], values[:rows], kind=Kind.LEVELS)) for rows in (1000, 3000))
    assert early.forecast.latest.volatility == pytest.approx(2**0.5, rel=0.2)
    assert early.grid.per == whole.grid.per == whole.to_dict()["forecast"]["per"] == "a day"
    np.testing.assert_array_equal(early.to_frame().forecast, whole.to_frame().forecast[:1000])


def test_it_says_why_there_is_none():
    values = seasons(600).values
    holiday, pegged = (dj.regimes(on_weekdays(np.append(values, [values[-1]] * rows))).forecast for rows in (13, 20))
    assert not holiday.why_none
    assert pegged.latest.volatility is pegged.latest.recent is None and "has not moved" in pegged.why_none
    ticks = dj.regimes(Series("ticks", DAYS[0] + np.arange(600).astype("m8[s]"), values)).forecast
    assert ticks.latest.volatility is None and "whole day" in ticks.why_none
