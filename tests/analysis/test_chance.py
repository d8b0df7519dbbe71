import json
import tracemalloc
from collections import Counter

import numpy as np
import pytest

import djia_tui as dj
from djia_tui.analysis import pipeline
from djia_tui.analysis.chance import memory_statistic, permutation_test
from djia_tui.analysis.chance.permutation_test import Chance, shuffled_copy
from djia_tui.analysis.chance.replicates import COPIES
from djia_tui.analysis.chance.tests import chance_test
from djia_tui.distances.registry import DISTANCES
from djia_tui.presets import QUESTIONS
from djia_tui.runtime.progress import Cancelled
from djia_tui.series.panel import Panel
from djia_tui.series.series import Kind, Series
from djia_tui.settings import Settings
from tests.walks import on_weekdays, walk

HOUR = np.timedelta64(3600, "s")


def slow_memory(distances, exclusion_zone, per_series=None):
    shares, series = [], np.arange(len(distances)) // (per_series or len(distances))
    for i in range(len(distances) - exclusion_zone):
        successor = i + exclusion_zone
        if series[i] == series[successor]:
            apart = (abs(i - np.arange(len(distances))) >= exclusion_zone) | (series != series[i])
            apart[successor] = False
            others, own = distances[i, apart], distances[i, successor]
            shares.append(np.mean(others > own) + np.mean(others == own) / 2)
    return np.mean(shares)


def panel_of(returns):
    """A row of log returns a series."""
    return Panel("made", tuple(on_weekdays(np.exp(row.cumsum()), f"s{i}") for i, row in enumerate(returns)))


def correlated(seed, count=4, rows=400, loading=1.0):
    random = np.random.default_rng([seed, 2])
    return 0.01 * (random.normal(size=(count, rows)) + loading * random.normal(size=rows))


@pytest.mark.parametrize("overlap", [0, 0.5, 0.8])
def test_memory_agrees_with_its_definition(overlap):
    tied = on_weekdays(np.random.default_rng(0).integers(1, 3, 200))
    for data, objects in ((tied, "windows"), (panel_of(correlated(0)), "windows"), (panel_of(correlated(0)), "states")):
        asked = {"objects": objects, "window": 10, "overlap": overlap, "distance": "manhattan", "normalise": "none"}
        result = dj.analyse(data, **asked, method="single")
        table = result.window_set
        expected = slow_memory(result.distances, table.exclusion_zone, table.per_series)
        assert dj.chance(data, **asked).memory == pytest.approx(expected)


@pytest.mark.parametrize(
    ("question", "memory", "shuffled", "real"),
    [("level", 0.952, 0.960, False), ("pattern", 0.501, 0.501, False), ("regime", 0.671, 0.499, True)],
)
def test_only_the_djias_volatility_regimes_beat_chance(question, memory, shuffled, real):
    chance = dj.chance(question=question)
    assert chance.memory == pytest.approx(memory, abs=0.001)
    assert chance.shuffled_median == pytest.approx(shuffled, abs=0.004)
    assert len(chance.shuffled) == COPIES and chance.low < chance.shuffled_median < chance.high
    assert chance.real == real == chance.sentence.startswith("More than chance")
    assert json.loads(json.dumps(chance.to_dict(), allow_nan=False))["p"] == chance.p


def patchy_walk(seed, moves_while_shut):
    """Holidays throughout, a stretch with many days missing, and one long closure."""
    random = np.random.default_rng([seed, 1])
    days = np.arange(400)
    is_open = (random.random(400) > np.where((days > 100) & (days < 250), 0.5, 0.04)) & ((days < 300) | (days > 330))
    whole = walk(400, seed)
    values = whole.values[is_open] if moves_while_shut else whole.values[: is_open.sum()]
    return Series("patchy", whole.dates[is_open], values)


@pytest.mark.parametrize("question", QUESTIONS)
def test_random_walks_with_holidays_and_gaps_pass_about_one_time_in_twenty(question):
    p = np.array([dj.chance(patchy_walk(seed, seed % 2), question=question, window=20).p for seed in range(50)])
    assert np.count_nonzero(p < 0.05) <= 6
    assert 0.38 < p.mean() < 0.62


@pytest.mark.parametrize("seed", range(3))
def test_switching_volatility_is_caught(seed):
    moves = np.random.default_rng(seed).normal(size=3000) * np.repeat([0.005, 0.02] * 3, 500)
    assert dj.chance(on_weekdays(np.exp(moves.cumsum())), question="regime").p == 0.005


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_flat_series_has_no_memory(question):
    chance = dj.chance(on_weekdays(np.full(300, 7.0)), question=question)
    assert (chance.memory, chance.low, chance.high, chance.p) == (0.5, 0.5, 0.5, 1)


@pytest.mark.parametrize("values", [1.001 ** np.arange(900), 0.1 * np.arange(900) - 3])
def test_rounding_in_steady_growth_is_not_memory(values):
    assert dj.chance(on_weekdays(values), question="pattern").p == 1


def test_p_counts_the_series_itself_and_every_copy_as_high():
    shuffled = np.arange(COPIES) / 200
    assert [Chance(memory, shuffled).p for memory in (1, 0.99, 0.95, 0)] == [0.005, 0.01, 0.05, 1]
    assert Chance(0.955, shuffled).real and not Chance(0.95, shuffled).real


@pytest.mark.parametrize("distance", DISTANCES)
def test_the_copies_shown_are_the_copies_tested(distance):
    series, settings = patchy_walk(0, True), Settings(distance=distance, window=4, overlap=0.5, method="single")
    copy = pipeline.compute(shuffled_copy(series, settings, 3), settings)
    assert chance_test(series, settings).shuffled[2] == pytest.approx(slow_memory(copy.distances, 2))


@pytest.mark.parametrize(("shift", "scale"), [(0, np.log), (-100, np.positive)])
def test_a_copy_has_the_spans_dates_and_moves_in_another_order(shift, scale):
    series, settings = on_weekdays(walk(300).values + shift), Settings(start="2000-03")
    span = series.dates >= np.datetime64("2000-03-01")
    first, again, second = (shuffled_copy(series, settings, number) for number in (1, 1, 2))
    assert (first.name, first.origin) == ("shuffled 1", None)
    assert np.array_equal(first.dates, series.dates[span]) and np.array_equal(first.values, again.values)
    assert np.sort(np.diff(scale(first.values))) == pytest.approx(np.sort(np.diff(scale(series.values[span]))))
    for other in (second, shuffled_copy(series, settings.changed(seed=1), 1)):
        assert not np.allclose(first.values, other.values)


def test_every_order_of_the_moves_is_as_likely():
    series = on_weekdays([0, 1, 11, 111])
    orders = Counter(tuple(shuffled_copy(series, Settings(), number).values) for number in range(1200))
    assert len(orders) == 6 and all(160 < count < 240 for count in orders.values())


def test_overnight_moves_stay_overnight():
    times = (np.arange("2024-01-01", "2024-01-21", dtype="datetime64[D]")[:, None] + np.arange(9, 17) * HOUR).ravel()
    moves = np.random.default_rng(0).normal(0, 0.001, len(times)) + 0.1 * (np.arange(len(times)) % 8 == 0)
    copy = shuffled_copy(Series("hourly", times, np.exp(moves.cumsum())), Settings(), 1)
    assert np.array_equal(np.diff(np.log(copy.values)) > 0.05, moves[1:] > 0.05)


@pytest.mark.parametrize("factor", [1e-300, 1e300])
def test_the_size_of_the_values_does_not_matter(factor):
    series = walk(600)
    assert dj.chance(on_weekdays(series.values * factor)).shuffled == pytest.approx(dj.chance(series).shuffled)


@pytest.mark.parametrize(("window", "overlap"), [(60, 0), (300, 0), (100, 0.9)])
def test_too_few_windows_are_refused(window, overlap):
    with pytest.raises(dj.InputError, match="at least 6 windows that do not overlap"):
        dj.chance(walk(300), window=window, overlap=overlap)


@pytest.mark.parametrize("asked", [{"window": 60}, {"window": 10, "overlap": 0.9}])
def test_it_can_be_cancelled_and_makes_no_large_matrix(asked):
    def callback(progress):
        if progress.done > 0.01:
            shares.append(progress.done)
            raise Cancelled

    shares = []
    chance_test(walk(100), Settings(window=10))  # loads the kernels
    tracemalloc.start()
    try:
        with pytest.raises(Cancelled):
            chance_test(dj.load(), Settings(**asked), callback)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(shares) == 1 and shares[0] < 0.06 and peak < 40e6


@pytest.fixture
def sampled(monkeypatch):
    """Samples as a very long series is."""
    monkeypatch.setattr(memory_statistic, "_MOST_WORK", 0)


def test_a_sample_estimates_the_memory_and_says_so(monkeypatch):
    asked = {"question": "regime", "window": 30}
    exact = dj.chance(**asked)
    monkeypatch.setattr(memory_statistic, "_MOST_WORK", 5_000_000)
    found = dj.chance(**asked)
    assert found.memory == pytest.approx(exact.memory, abs=0.03) and found.p == exact.p == 0.005
    assert found.shuffled_median == pytest.approx(exact.shuffled_median, abs=0.01)
    assert exact.notes == () and "seeded sample: 390 of the 532 windows" in found.to_dict()["notes"][0]


@pytest.mark.parametrize("question", ["level", "regime"])
def test_sampled_random_walks_pass_about_one_time_in_twenty(question, sampled):
    tests = [dj.chance(walk(700, seed), question=question, window=10, overlap=0.7) for seed in range(30)]
    p = np.array([test.p for test in tests])
    assert tests[0].notes and np.count_nonzero(p < 0.05) <= 4 and 0.35 < p.mean() < 0.65


@pytest.mark.parametrize("asked", [{"objects": "states"}, {"question": "regime"}], ids=str)
def test_steadily_correlated_walks_pass_about_one_time_in_twenty(asked):
    p = np.array([dj.chance(panel_of(correlated(seed, 3, 200)), window=20, **asked).p for seed in range(20)])
    assert np.count_nonzero(p < 0.05) <= 3 and 0.32 < p.mean() < 0.68


@pytest.mark.parametrize("most_series", [64, 4])
def test_correlations_that_switch_are_caught(most_series, monkeypatch):
    monkeypatch.setattr(permutation_test, "_MOST_SERIES", most_series)
    chance = dj.chance(panel_of(correlated(0, 6, 1200, np.repeat([0, 2] * 2, 300))), objects="states")
    assert chance.p == 0.005 and "states resemble" in chance.sentence
    assert chance.notes == ("The test is of a seeded sample of 4 of the 6 series.",) * (most_series == 4)


@pytest.mark.parametrize("objects", ["windows", "states"])
def test_a_panels_copies_shown_are_the_copies_tested(objects):
    panel, settings = panel_of(correlated(0)), Settings(objects=objects, window=20, method="single")
    copy = pipeline.compute(shuffled_copy(panel, settings, 3), settings)
    expected = slow_memory(copy.distances, 1, copy.window_set.per_series)
    assert chance_test(panel, settings).shuffled[2] == pytest.approx(expected)


@pytest.mark.parametrize("objects", ["windows", "states", "series"])
def test_a_panels_copy_keeps_its_correlations_unless_they_are_the_picture(objects):
    panel = panel_of(correlated(0))
    copy = shuffled_copy(panel, Settings(objects=objects), 1)
    real, shuffled = (pipeline.grid(each, Settings()).returns for each in (panel, copy))
    assert copy.names == panel.names and not np.allclose(real, shuffled)
    np.testing.assert_allclose(np.sort(shuffled), np.sort(real), atol=1e-12)
    kept = np.eye(4) if objects == "series" else np.corrcoef(real)
    np.testing.assert_allclose(np.corrcoef(shuffled), kept, atol=0.15 if objects == "series" else 1e-9)


@pytest.mark.parametrize("normalise", ["zscore", "log", "distribution"])
def test_levels_without_dates_are_shuffled_on_a_scale_that_suits(normalise):
    values = np.abs(np.random.default_rng(0).normal(size=600).cumsum()) + 0.01
    series = Series("levels", np.arange(1, 601), values, kind=Kind.LEVELS)
    settings, scale = Settings(normalise=normalise, window=20), np.log if normalise == "log" else np.positive
    copy = shuffled_copy(series, settings, 1)
    assert np.array_equal(copy.dates, series.dates) and copy.kind is Kind.LEVELS
    assert np.sort(np.diff(scale(copy.values))) == pytest.approx(np.sort(np.diff(scale(values))))
    assert np.isfinite(chance_test(series, settings).shuffled).all()


@pytest.mark.parametrize("asked", [{"objects": "states"}, {"question": "regime"}], ids=str)
def test_a_sample_of_a_panel_finds_what_the_whole_does(asked, monkeypatch):
    panel = panel_of(correlated(0, 4, 2800, np.repeat([0, 3] * 2, 700)))
    whole = dj.chance(panel, window=20, **asked)
    monkeypatch.setattr(memory_statistic, "_MOST_WORK", 0)
    found = dj.chance(panel, window=20, **asked)
    assert found.notes and not whole.notes and found.p == whole.p == 0.005
    assert found.memory == pytest.approx(whole.memory, abs=0.06)


def test_a_cycle_lies_below_its_copies_and_a_random_walk_seldom_does():
    values = np.sin(np.arange(1200) * np.pi / 20) + np.random.default_rng(0).normal(0, 0.2, 1200)
    chance = dj.chance(dj.load(values, kind="levels"), window=20)
    assert chance.below and not chance.real and (chance.p, chance.p_below) == (1, 0.005)
    assert chance.sentence.startswith("Not a random walk") and chance.brief[1] == "far below"
    walks = [dj.chance(walk(400, seed), window=20) for seed in range(30)]
    assert sum(each.below for each in walks) <= 1 and all("random walks" in each.sentence for each in walks)
