"""Settings, the pipeline and the Python interface."""

import json

import numpy as np
import pandas as pd
import pytest

import djia_tui as dj
from djia_tui.analysis import pipeline
from djia_tui.analysis.comparison import summarise_run
from djia_tui.api import SettingsByName
from djia_tui.methods import METHODS
from djia_tui.presets import EXPERIMENTS, PRESETS
from djia_tui.settings import ALIASES, SPECS, Settings
from tests.samples import AWKWARD
from tests.walks import on_weekdays, walk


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
    with pytest.raises(dj.InputError, match=r"2000-01-05 is 0\. These would work: zscore, none, shape"):
        dj.analyse(on_weekdays([1, 2, 0, 3] * 40), normalise="log")


def test_a_short_series_gets_a_shorter_window_and_is_told():
    result = dj.analyse(walk(252))
    assert len(result.windows) >= 30 and f"the window is {result.settings.window}" in result.notes[0]


def test_a_pandas_series_gives_the_same_map():
    series = walk(600)
    frame = pd.Series(series.values, pd.DatetimeIndex(series.dates))
    assert dj.analyse(frame[::-1]).points.tolist() == dj.analyse(series).points.tolist()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "values", [*AWKWARD.values(), *(walk(5 * count).values for count in range(1, 7))], ids=[*AWKWARD, *"123456"]
)
def test_awkward_series_give_strict_json_or_a_clear_error(method, values):
    try:
        report = dj.analyse(on_weekdays(values), method=method, window=min(5, len(values)), normalise="none").to_dict()
    except dj.InputError as error:
        assert method in ("tsne", "umap") and "windows" in str(error)
    else:
        assert json.loads(json.dumps(report, allow_nan=False))["windows"]


def test_new_weights_reuse_the_nine_parts(monkeypatch):
    series = walk(600, 8)
    dj.analyse(series, distance="generalized", method="classical")
    monkeypatch.setattr(pipeline, "matrix_of", None)
    result = dj.analyse(series, distance="generalized", method="classical", weights=[0, 0, 0, 0, 2, 0, 0, 0, 0])
    euclidean = dj.distance_matrix(result.windows, "euclidean")
    np.testing.assert_allclose(result.distances, euclidean / euclidean.max())
    assert not result.distances.flags.writeable and not result.points.flags.writeable


def test_alignment_undoes_a_turn_and_matches_by_date():
    coarse, fine = (summarise_run(dj.load(), Settings(method="classical", window=window)) for window in (60, 30))
    turned = type(fine.coordinates)(fine.coordinates.points @ np.array([[0.6, 0.8], [0.8, -0.6]]))
    targets = coarse.coordinates.points[fine.counterparts(coarse)]
    assert np.corrcoef(turned.aligned(targets).points[:, 0], targets[:, 0])[0, 1] > 0.99
    unrelated = summarise_run(dj.load(), Settings(method="classical", distance="correlation"))
    assert coarse.agreement_with(coarse) == 1 and unrelated.agreement_with(coarse) < 0.1 < 0.4 < fine.agreement_with(
        coarse
    )


def test_the_typed_keywords_are_the_settings():
    assert SettingsByName.__annotations__.keys() == {*SPECS, *PRESETS, *ALIASES}


def test_defaults_shrink_for_a_few_points_but_a_given_value_does_not():
    assert dj.analyse(walk(40), window=10).settings.perplexity == 2
    with pytest.raises(dj.InputError, match="perplexity"):
        dj.analyse(walk(40), window=10, perplexity=5)
