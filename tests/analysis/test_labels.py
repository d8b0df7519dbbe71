import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from djia_tui.analysis import pipeline
from djia_tui.analysis.description import describe
from djia_tui.analysis.labels import PointLabels, agreement, point_labels
from djia_tui.series.loading import load
from djia_tui.settings import Settings

DAYS = pd.bdate_range("2015-01-01", periods=1500)
NAMES = [f"S{number}" for number in range(12)]
SECTORS = dict(zip(NAMES, "aaaabbbbcccc", strict=True))


def points_of(labels, several=False, **settings):
    walks = 100 * np.exp(np.random.default_rng(0).normal(0, 0.01, (len(DAYS), 12)).cumsum(0))
    frame = pd.DataFrame(walks, DAYS, NAMES)
    data = load(frame if several else frame.S0, kind="prices", labels=labels)
    return pipeline.window_set(data, Settings.of(data, **settings))


@pytest.mark.parametrize("numeric", [True, False])
def test_windows_take_the_mean_or_the_commonest_of_their_rows(numeric):
    random = np.random.default_rng(1)
    given = pd.Series(random.normal(size=1500) if numeric else random.choice([*"xyz"], 1500), DAYS, name="own")
    given = given[100:].drop(DAYS[500:520])
    labels = point_labels(points := points_of(given, window=30, overlap=0.5))
    for index, cell in enumerate(labels.cells):
        rows = given[points.start(index) : points.end(index)]
        assert cell == (None if rows.empty else pytest.approx(rows.mean()) if numeric else rows.mode()[0])
    assert f"No own is given for {labels.cells.count(None)} of the {len(points)} windows" in labels.notes[0]


def test_names_label_series_and_their_windows_but_not_states():
    given = {name.lower(): word for name, word in SECTORS.items() if name != "S3"} | {"ZZ": "a"}
    labels = point_labels(points := points_of(given, True))
    assert labels.cells == [*"aaa", None, *"bbbbcccc"]
    assert "called ZZ" in labels.notes[0] and "given for S3" in labels.notes[1]
    described = describe(points.series, Settings.of(points.series))
    assert described["reading"]["labels"] == "label: words for 12 series" and labels.notes[0] in described["notes"]
    windows = points_of(SECTORS, True, objects="windows")
    assert point_labels(windows).cells == [SECTORS[windows.name(index)] for index in range(len(windows))]


@pytest.mark.parametrize(("given", "objects"), [(SECTORS, "states"), (pd.Series(1.0, DAYS), "series")])
def test_labels_of_another_kind_give_a_note(given, objects):
    labels = point_labels(points := points_of(given, True, objects=objects))
    assert not labels.known.any() and f"none applies to these {objects}" in labels.notes[0]
    assert agreement(points, labels, np.arange(len(points)) % 2).to_dict()["p"] is None


def test_weights_follow_the_series():
    labels = point_labels(points_of(pd.Series({"S2": 3.0, "S0": 1.0}, name="weight"), True))
    assert labels.weights.tolist() == [1, 0, 3, *[0] * 9] and "0 is used for S1" in labels.notes[-1]


def test_dates_that_match_nothing_are_counted():
    given = pd.Series(1.0, DAYS.union(pd.to_datetime(["2014-12-31", "2015-01-03"])))
    assert "1 outside the span, and 1 with no row, such as 2015-01-03" in point_labels(points_of(given)).notes[0]


@pytest.mark.parametrize("objects", ["series", "windows"])
def test_agreement_against_the_obvious_versions(objects):
    points = points_of(SECTORS, True, objects=objects)
    clusters, labels = np.random.default_rng(2).integers(3, size=len(points)), point_labels(points)
    assert agreement(points, labels, clusters).agreement == pytest.approx(adjusted_rand_score(labels.values, clusters))
    points = points_of({name: number**2 for number, name in enumerate(NAMES)}, True, objects=objects)
    values = pd.Series(point_labels(points).values)
    share = values.groupby(clusters).transform("mean").var() / values.var()
    assert agreement(points, point_labels(points), clusters).agreement == pytest.approx(share)


def test_sentences():
    labels = point_labels(points := points_of(SECTORS, True))
    same, unrelated, one = (
        agreement(points, labels, cut) for cut in (np.arange(12) // 4, np.arange(12) % 4, np.zeros(12))
    )
    assert same.p < 0.01 and "at 1.00" in same.sentence and "more than with shuffled labels" in same.sentence
    assert unrelated.p > 0.5 and "could be chance" in unrelated.sentence
    assert (one.agreement, one.p) == (0, 1) and "one cluster" in one.sentence


def test_persistent_labels_are_not_taken_for_agreement():
    random = np.random.default_rng(3)

    def runs(count, length):
        return np.cumsum(random.random(count) < 1 / length) % 3

    points = points_of(pd.Series(runs(1500, 100), DAYS), window=10, overlap=0)
    labels = point_labels(points)
    assert np.mean([agreement(points, labels, runs(len(points), 12)).p <= 0.05 for _ in range(100)]) <= 0.1
    assert agreement(points, labels, labels.values.round()).p < 0.01


def test_a_drifting_number_does_not_agree_with_eras_by_its_drift_alone():
    points, random = points_of(None, window=10, overlap=0), np.random.default_rng(4)
    eras = 3 * np.arange(len(points)) // len(points)
    walks = (PointLabels("walk", random.normal(size=len(points)).cumsum(), False) for _ in range(100))
    assert np.mean([agreement(points, walk, eras).p <= 0.05 for walk in walks]) <= 0.1
    assert agreement(points, PointLabels("steps", eras + random.normal(0, 0.02, len(eras)), False), eras).p < 0.01
