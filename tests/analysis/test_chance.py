import json
import tracemalloc
from collections import Counter

import numpy as np
import pytest

import djia_tui as dj
from djia_tui.analysis import limits, pipeline
from djia_tui.analysis.chance.memory_statistic import memory_of
from djia_tui.analysis.chance.permutation_test import COPIES, Chance, chance_test, shuffled_copy
from djia_tui.distances.registry import DISTANCES
from djia_tui.presets import QUESTIONS
from djia_tui.runtime.progress import Cancelled
from djia_tui.series.series import Series
from djia_tui.settings import Settings
from tests.walks import on_weekdays, walk

HOUR = np.timedelta64(3600, "s")


def slow_memory(distances, exclusion_zone):
    shares = []
    for i in range(len(distances) - exclusion_zone):
        others = np.array(
            [d for j, d in enumerate(distances[i]) if abs(i - j) >= exclusion_zone and j != i + exclusion_zone]
        )
        own = distances[i, i + exclusion_zone]
        shares.append(np.mean(others > own) + np.mean(others == own) / 2)
    return np.mean(shares)


@pytest.mark.parametrize("exclusion_zone", [1, 2, 5])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_memory_agrees_with_its_definition(exclusion_zone, dtype):
    random = np.random.default_rng(exclusion_zone)
    for rows in (np.ones((11, 3)), random.integers(0, 2, (30, 2)), random.normal(size=(41, 4))):
        distances = dj.distance_matrix(rows, "manhattan").astype(dtype)
        assert memory_of(distances, exclusion_zone) == pytest.approx(slow_memory(distances, exclusion_zone))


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
    series, settings = patchy_walk(0, True), Settings(distance=distance, window=20, overlap=0.5, method="single")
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


@pytest.mark.parametrize("window", [60, 10])
def test_it_can_be_cancelled_and_keeps_no_copy(window):
    def callback(progress):
        if progress.stage == "Shuffling" and progress.done > 0.02:
            shares.append(progress.done)
            raise Cancelled

    shares, settings = [], Settings(window=window)
    pipeline.forget()
    matrix = pipeline.distances(pipeline.window_set(dj.load(), settings), settings)
    tracemalloc.start()
    try:
        with pytest.raises(Cancelled):
            chance_test(dj.load(), settings, callback)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(shares) == 1 and shares[0] < 0.05
    assert pipeline._matrices.nbytes == matrix.nbytes and peak < matrix.nbytes + 20e6


def test_it_is_refused_where_a_copys_matrix_would_not_fit(monkeypatch):
    settings = Settings(window=10, overlap=0.6)
    pipeline.distances(pipeline.window_set(dj.load(), settings), settings)
    monkeypatch.setattr(limits, "available_memory", lambda: 0)
    with pytest.raises(dj.InputError, match="of memory"):
        chance_test(dj.load(), settings)
