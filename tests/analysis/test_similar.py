import datetime
import json
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

import djia_tui as dj
from djia_tui.analysis.similar import similar_stretches
from djia_tui.distances.distance_profile import History, Query, distance_profiles
from djia_tui.distances.registry import DISTANCES, GENERALIZED_PARTS
from djia_tui.runtime.progress import Cancelled, no_callback
from djia_tui.series.panel import Panel
from djia_tui.series.series import Kind, Series
from djia_tui.series.summary import summarise
from djia_tui.settings import Settings
from djia_tui.windows.normalise import NORMALISATIONS
from tests.walks import on_weekdays, walk, written

DEFAULTS = {"normalise": "shape", "distance": "euclidean"}


def slow_window(values, first, window, normalise):
    own = values[first : first + window]
    if normalise == "shape":
        return (own - own.mean()) / own.std(ddof=1) if np.ptp(own) else 0 * own
    if normalise in ("returns", "distribution"):
        moves = np.append(np.diff(np.log(own)), 0)
        return moves if normalise == "returns" else np.sort(moves)
    return {"none": own, "log": np.log(own), "zscore": (own - values.mean()) / values.std(ddof=1)}[normalise]


def slow_distances(values, window, count, normalise, distance, weights=None):
    if distance == "generalized":
        parts = np.array([slow_distances(values, window, count, normalise, part) for part in GENERALIZED_PARTS])
        return np.average(parts / parts.max(axis=1, keepdims=True), axis=0, weights=weights)
    rows = [slow_window(values, first, window, normalise) for first in (len(values) - window, *range(count))]
    return dj.distance_matrix(rows, distance)[0, 1:]


def profile(values, window, count, distance):
    query, history = Query(values[-window:], count), History(values, count)
    return distance_profiles([query], [history], "shape", distance, None, no_callback)[0]


@pytest.mark.parametrize("normalise", NORMALISATIONS)
@pytest.mark.parametrize("distance", DISTANCES)
def test_matches_are_those_of_a_plain_search(normalise, distance):
    series, weights = walk(200), (1, 0, 2, 0, 3, 1, 1, 1, 1)
    found = dj.similar(series, window=10, horizon=7, count=5, normalise=normalise, distance=distance, weights=weights)
    left = slow_distances(series.values, 10, 174, normalise, distance, weights)
    assert len(found.matches) == 5
    for match in found.matches:
        assert left[match.first] == pytest.approx(left.min()) == match.distance  # ranks can tie
        assert match.next_return == pytest.approx(series.values[match.first + 16] / series.values[match.first + 9] - 1)
        assert (match.start, match.end) == (str(series.dates[match.first]), str(series.dates[match.first + 9]))
        left[max(0, match.first - 9) : match.first + 10] = np.inf


@pytest.mark.parametrize("factor", [1, 1e-300, 1e300, -1])
@pytest.mark.parametrize("window", [2, 7, 60])
def test_the_usual_search_copes_with_flat_repeated_and_extreme_values(window, factor):
    moving = walk(200).values
    for values in (np.full(200, 0.1), np.tile(moving[:20], 10), moving, np.append(np.full(100, 0.1), moving[:100])):
        found = profile(values * factor, window, 120, "euclidean")
        assert found == pytest.approx(slow_distances(values, window, 120, "shape", "euclidean"), abs=1e-7)


@pytest.mark.parametrize("distance", ["euclidean", "generalized"])
def test_a_search_spans_many_blocks(distance):
    values = walk(1500).values
    found = profile(values, 700, 500, distance)
    assert found == pytest.approx(slow_distances(values, 700, 500, "shape", distance))


@pytest.mark.parametrize("normalise", NORMALISATIONS)
def test_a_repeat_is_found_at_distance_zero(normalise):
    values = walk(900).values
    values[-30:] = values[123:153]
    best = dj.similar(on_weekdays(values), window=30, normalise=normalise).matches[0]
    assert (best.first, best.distance) == (123, 0)


@pytest.mark.parametrize("normalise", NORMALISATIONS)
@pytest.mark.parametrize("row", [698, 700], ids=["trading day", "holiday"])
def test_the_future_changes_nothing(normalise, row):
    whole = walk(3000)
    dates, values, date = np.delete(whole.dates, [300, 700]), np.delete(whole.values, [300, 700]), whole.dates[row]
    later = dates > date
    # This future has negative values and weekend rows, which would change the calendar and rule out logarithms.
    other = Series(
        "walk", np.where(later, dates + np.timedelta64(1, "D"), dates), np.where(later, -50 * values, values)
    )
    answers = [
        dj.similar(series, date, normalise=normalise, distance="generalized").to_dict()
        for series in (Series("walk", dates, values), other, Series("walk", dates[~later], values[~later]))
    ]
    assert answers[0] == answers[1] == answers[2]
    assert any("There is no row for" in note for note in answers[0]["notes"]) == (row == 700)


def test_the_baseline_covers_every_stretch_whose_horizon_ends_before_the_query():
    series = walk(500)
    found = dj.similar(series, window=20, horizon=5, count=1000)
    changes = series.values[24:480] / series.values[19:475] - 1
    baseline, firsts = found.baseline, np.sort([match.first for match in found.matches])
    assert (found.query, baseline.count, baseline.share_up) == (480, len(changes), np.mean(changes > 0))
    tail = 1 / (len(firsts) + 1)
    expected = np.quantile(changes, [tail, 0.5, 1 - tail], method="weibull")
    assert [baseline.low, baseline.median, baseline.high] == pytest.approx(expected)
    assert [found.typical.low, found.typical.high] == pytest.approx([changes[firsts].min(), changes[firsts].max()])
    assert baseline.coverage == found.typical.coverage == pytest.approx(1 - 2 * tail)
    assert found.typical.median == pytest.approx(np.median(changes[firsts]))
    assert np.diff(firsts).min() >= 20 and np.diff(firsts).max() < 40 and firsts[-1] + 24 < found.query
    assert f"only {len(firsts)} of the 1000" in found.notes[0]


@pytest.mark.parametrize("horizon", [1, 2, 30])
def test_the_volatility_that_followed_is_that_of_the_horizon(horizon):
    whole = walk(700)
    found = dj.similar(
        replace(whole, dates=np.delete(whole.dates, np.s_[::17]), values=np.delete(whole.values, np.s_[::17])),
        window=20,
        horizon=horizon,
    )
    slow = [summarise(found.grid, last, last + horizon).volatility for last in 19 + np.arange(found.baseline.count)]
    known = [value for value in slow if value is not None]
    assert [match.next_volatility for match in found.matches] == pytest.approx(
        [slow[match.first] for match in found.matches]
    )
    assert found.baseline.volatility == (pytest.approx(np.median(known)) if known else None)


def test_one_huge_value_does_not_spoil_the_volatility_of_later_stretches():
    clean = replace(walk(900), kind=Kind.LEVELS)
    spiked = (replace(clean, values=np.where(np.arange(900) == 25, spike, clean.values)) for spike in (1e4, 1e37))
    before, after = (dj.similar(series, window=20).baseline.volatility for series in spiked)
    assert after == pytest.approx(before, rel=0.02)


@pytest.mark.parametrize("normalise", ["shape", "returns", "distribution"])
def test_levels_without_dates_are_searched_by_row(normalise):
    values = np.log(walk(900).values / 100)
    values[770:800] = values[123:153] - 5
    found = dj.similar(Series("rows", np.arange(1, 901), values, kind=Kind.LEVELS), 800, window=30, normalise=normalise)
    best = found.matches[0]
    assert (found.end, best.start, best.end, best.distance) == ("800", "124", "153", pytest.approx(0, abs=1e-9))
    assert best.next_return == values[182] - values[152] and not found.warnings


@pytest.mark.parametrize("asked", [DEFAULTS, {"normalise": "returns", "distance": "generalized"}])
def test_the_others_histories_are_searched_up_to_the_query(asked):
    young, old, twin = walk(900, 1, "young"), walk(1000, 2, "old"), walk(1000, 1, "twin")
    old.values[200:230] = 2 * young.values[-30:]
    young = replace(young, dates=young.dates[-40:], values=young.values[-40:])
    monthly = replace(old, name="monthly", dates=old.dates[::21], values=old.values[::21])
    found = dj.similar(Panel("all", (old, young, twin, monthly)), window=30, query="young", **asked)
    best = found.to_dict()["matches"][0]
    assert (best["series"], best["start"], best["distance"]) == ("old", str(old.dates[200]), pytest.approx(0, abs=1e-6))
    assert best["next_return"] == pytest.approx(old.values[259] / old.values[229] - 1)
    assert found.baseline.count == 2 * (870 - 59) and "monthly" in found.warnings[0]
    earlier = [replace(each, dates=each.dates[:900], values=each.values[:900]) for each in (old, twin)]
    assert dj.similar(Panel("all", (young, *earlier)), window=30, **asked).matches == found.matches


def test_matches_on_the_same_dates_count_as_one_case():
    found = dj.similar(Panel("twins", (walk(900, name="a"), walk(900, name="b"))), window=20)
    assert [match.series for match in found.matches] == ["a", "b"] * 5 and "these 10 are 5 cases" in found.warnings[0]


def test_all_the_bundled_data_is_searched():
    found = json.loads(json.dumps(dj.similar().to_dict(), allow_nan=False))
    assert (found["series"]["first"], found["query"]["end"]) == ("1928-10-01", "2023-11-21")
    assert found["settings"].items() >= (DEFAULTS | {"window": 60, "horizon": 60}).items()
    assert len(found["matches"]) == 10 and "history, not a forecast" in found["notes"][-1]


@pytest.mark.parametrize(
    ("asked", "end"),
    [
        ({"date": datetime.date(2008, 10, 10)}, "2008-10-10"),
        ({"date": "2008"}, "2008-12-31"),
        ({"date": "2008", "end": "2008-06"}, "2008-06-30"),
        ({"end": "1987-10-19"}, "1987-10-19"),
        ({"date": "2100"}, "2023-11-21"),
    ],
)
def test_the_query_ends_on_the_date(asked, end):
    assert dj.similar(**asked).end == end


def test_changes_are_in_units_where_values_reach_zero():
    values = walk(400).values - 100
    found = dj.similar(on_weekdays(values), window=20)
    first, row = found.matches[0].first, found.to_dict()["matches"][0]
    assert not found.quantity.logarithmic and row["next_return"] is None
    assert row["next_change"] == values[first + 39] - values[first + 19]


def test_a_flat_series_says_that_its_matches_mean_nothing():
    assert "equally far" in dj.similar(on_weekdays(np.ones(900))).notes[0]


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"date": "1900"}, "Nothing comes before 1900"),
        ({"date": "10/10/2008"}, "Write a date such as"),
        ({"date": "2010", "end": "2005"}, "after end"),
        ({"date": "1929-01", "window": 60}, "take 180 rows"),
        ({"horizon": 10**30}, "shorter window or horizon"),
        ({"horizon": 0}, "horizon must be"),
        ({"query": "DAX"}, "query cannot be"),
        ({"count": 2.5}, "count must be"),
    ],
)
def test_bad_requests_are_refused(asked, message):
    with pytest.raises(dj.InputError, match=message):
        dj.similar(**asked)


@pytest.mark.parametrize("asked", [DEFAULTS, {"normalise": "returns", "distance": "manhattan"}])
def test_a_million_rows_take_little_memory_and_can_be_cancelled(asked):
    def cancel(progress):
        assert progress.done < 0.05
        raise Cancelled

    series = Series("minutes", np.arange(10**6).astype("datetime64[m]"), walk(10**6).values)
    settings = Settings(window=60, **asked)
    with pytest.raises(Cancelled):
        similar_stretches(series, settings, callback=cancel)
    tracemalloc.start()
    try:
        found = similar_stretches(series, settings)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(found.matches) == 10 and peak < 16 * series.values.nbytes  # the windows would take 60


def test_a_note_tells_of_nothing_after_the_date(tmp_path):
    series = walk(900)
    series.values[800:] /= 4
    path = written(series, tmp_path / "stock.csv")
    assert "split" in " ".join(dj.similar(path).notes)
    assert "split" not in " ".join(dj.similar(path, date=str(series.dates[700])).notes)
