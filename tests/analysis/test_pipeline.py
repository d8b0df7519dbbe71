"""Settings, windows, the cache and the Python interface."""

import json
import threading

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import settings as trials
from hypothesis import strategies as st

import djia_tui as dj
from djia_tui.analysis import pipeline
from djia_tui.analysis.comparison import summarise_run
from djia_tui.methods import METHODS
from djia_tui.presets import EXPERIMENTS
from djia_tui.runtime.cache import Cache
from djia_tui.runtime.progress import Cancelled, Progress
from djia_tui.settings import Settings
from djia_tui.windows.selection import Selection
from tests.samples import AWKWARD, series_of, walk

quickly = trials(max_examples=60, derandomize=True, deadline=None, database=None)
cuts = st.tuples(st.integers(2, 40), st.integers(0, 200), st.floats(0, 0.99))


@quickly
@given(cuts)
def test_windows_tile_the_series(drawn):
    window, more, overlap = drawn
    values = walk(window + more)
    window_set = pipeline.window_set(series_of(values), Settings(window=window, overlap=overlap, normalise="none"))
    step = max(1, round((1 - overlap) * window))
    assert window_set.features.tolist() == [values[i : i + window].tolist() for i in range(0, more + 1, step)]
    assert (
        0 <= window_set.left_over < step
        and (window_set.exclusion_zone - 1) * step < window <= window_set.exclusion_zone * step
    )
    assert window_set.windows_at(window_set.dates).tolist() == list(range(len(window_set)))


@quickly
@given(cuts, st.integers(0, 99))
def test_a_selection_of_windows_gives_them_back(drawn, seed):
    window, more, overlap = drawn
    window_set = pipeline.window_set(series_of(walk(window + more)), Settings(window=window, overlap=overlap))
    chosen = np.random.default_rng(seed).random(len(window_set)) < 0.4
    assert Selection.of_windows("", window_set, np.flatnonzero(chosen)).mask(window_set).tolist() == chosen.tolist()


def test_normalisations_against_their_definitions():
    values = walk(100)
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
            pipeline.window_set(series_of(values), Settings(name, 10)).features, rows, atol=1e-12
        )


def test_the_experiments_have_the_papers_sizes():
    sizes = [len(pipeline.window_set(dj.load(), Settings(**preset.changes))) for preset in EXPERIMENTS.values()]
    assert sizes == [177, 221, 353, 266, 332, 531, 532, 665, 1063, 1597, 1996, 3193]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"window": 1}, "at least 2"),
        ({"window": 2.5}, "whole number"),
        ({"window": 99999}, "longer than the span"),
        ({"overlap": 1}, "below 1"),
        ({"overlap": "nan"}, "must be a number"),
        ({"distance": "canbera"}, "Did you mean canberra"),
        ({"windw": 3}, "Did you mean window"),
        ({"weights": "1,2"}, "9 numbers"),
        ({"start": "2010", "end": "2000"}, "after end"),
        ({"start": "12/1/2000"}, "such as 2008-10-10"),
        ({"start": "2030"}, "runs from 1928"),
        ({"experiment": "E13"}, "E12"),
    ],
)
def test_bad_settings_are_named(given, message):
    with pytest.raises(dj.InputError, match=message):
        dj.analyse(**given)


def test_a_logarithm_of_zero_names_the_date_and_the_ways_out():
    with pytest.raises(dj.InputError, match=r"2001-01-03 is 0\. These would work: zscore, none, shape"):
        dj.analyse(series_of([1, 2, 0, 3] * 40), normalise="log")


def test_a_short_series_gets_a_shorter_window_and_is_told():
    result = dj.analyse(series_of(walk(252)))
    assert len(result.windows) >= 30 and f"the window is {result.settings.window}" in result.notes[0]


def test_a_pandas_series_gives_the_same_map():
    series = series_of(walk())
    frame = pd.Series(series.values, pd.DatetimeIndex(series.dates))
    assert dj.analyse(frame[::-1]).points.tolist() == dj.analyse(series).points.tolist()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "values", [*AWKWARD.values(), *(walk(5 * count) for count in range(1, 7))], ids=[*AWKWARD, *"123456"]
)
def test_awkward_series_give_strict_json_or_a_clear_error(method, values):
    try:
        report = dj.analyse(series_of(values), method=method, window=min(5, len(values)), normalise="none").to_dict()
    except dj.InputError as error:
        assert method in ("tsne", "umap") and "windows" in str(error)
    else:
        assert json.loads(json.dumps(report, allow_nan=False))["windows"]


def test_new_weights_reuse_the_nine_parts(monkeypatch):
    series = series_of(walk(seed=8))
    dj.analyse(series, distance="generalized", method="classical")
    monkeypatch.setattr(pipeline, "distance_matrix", None)
    result = dj.analyse(series, distance="generalized", method="classical", weights=[0, 0, 0, 0, 2, 0, 0, 0, 0])
    euclidean = dj.distance_matrix(result.windows, "euclidean")
    np.testing.assert_allclose(result.distances, euclidean / euclidean.max())
    assert not result.distances.flags.writeable and not result.points.flags.writeable


def test_alignment_undoes_a_turn_and_matches_by_date():
    coarse, fine = (summarise_run(dj.load(), Settings(method="classical", window=window)) for window in (60, 30))
    turned = type(fine.shape)(fine.shape.points @ np.array([[0.6, 0.8], [0.8, -0.6]]))
    targets = coarse.shape.points[fine.counterparts(coarse)]
    assert np.corrcoef(turned.aligned(targets).points[:, 0], targets[:, 0])[0, 1] > 0.99
    unrelated = summarise_run(dj.load(), Settings(method="classical", distance="correlation"))
    assert coarse.agreement_with(coarse) == 1 and unrelated.agreement_with(coarse) < 0.1 < 0.4 < fine.agreement_with(
        coarse
    )


def test_the_cache_keeps_the_latest_within_its_budget():
    cache = Cache(2500)
    for key in "abcbd":
        cache.get(key, lambda _: np.zeros(125))
    assert [key in cache for key in "abcd"] == [False, True, False, True] and cache.nbytes == 2000


def test_a_waiting_thread_takes_over_from_a_cancelled_one():
    cache, started, waiting = Cache(1000), threading.Event(), threading.Event()

    def cancelled(callback):
        callback(Progress("Halfway", 0.5))
        started.set()
        waiting.wait()
        raise Cancelled

    def first():
        with pytest.raises(Cancelled):
            cache.get("key", cancelled)

    def heard(progress):
        waiting.set()
        assert progress == Progress("Halfway", 0.5)

    thread = threading.Thread(target=first)
    thread.start()
    started.wait()
    assert cache.get("key", lambda _: np.ones(2), heard).tolist() == [1, 1]
    thread.join()
