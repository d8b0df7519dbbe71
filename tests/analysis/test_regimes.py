import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import djia_tui as dj
from djia_tui.analysis import pipeline
from djia_tui.analysis.regimes import walk_forward
from djia_tui.analysis.regimes.labels import forget
from djia_tui.analysis.regimes.of_points import row_labels, window_labels
from djia_tui.analysis.regimes.pipeline import find_regimes
from djia_tui.runtime.progress import Cancelled
from djia_tui.series.panel import Panel
from djia_tui.series.series import Series
from djia_tui.settings import Settings
from tests.regime_series import awkward, seasons
from tests.walks import on_weekdays, walk

AWKWARD = awkward(1400)


def first_rows(series, rows):
    return replace(series, dates=series.dates[:rows], values=series.values[:rows])


@pytest.mark.parametrize("kind", AWKWARD)
def test_adding_rows_changes_no_earlier_label(kind):
    series, random = AWKWARD[kind], np.random.default_rng(list(AWKWARD).index(kind))
    whole = dj.regimes(series, states := int(random.integers(2, 4)))
    frame, first = whole.to_frame(), whole.starts[0]
    longest_step = int(np.diff(series.dates).argmax())
    edges = first + 1, first + 250, first + 251, *(max(first, longest_step) + np.arange(1, 3)), 900, 901, 902
    for rows in (*edges, *random.integers(first + 1, len(frame), 4)):
        then = dj.regimes(first_rows(series, rows), states)
        pd.testing.assert_frame_equal(then.to_frame(), frame.iloc[:rows], check_exact=True)
    known = str(then.date)[:7] if kind == "monthly" else then.date  # a month's row is known at its end
    assert then.to_dict() == whole.until(rows - 1).to_dict() == dj.regimes(series, states, known).to_dict()


def test_nor_where_each_fit_starts_from_the_last(monkeypatch):
    monkeypatch.setattr(walk_forward, "_SETTLED", 600)
    series = seasons(2000, 99)
    whole, then = dj.regimes(series).labelling, dj.regimes(first_rows(series, 1300)).labelling
    forget()
    np.testing.assert_array_equal(then.probabilities, whole.probabilities[:1300])


@pytest.mark.parametrize("kind", AWKWARD)
def test_the_answer_is_never_a_nan(kind):
    whole = dj.regimes(AWKWARD[kind])
    for found in (whole, *map(whole.until, whole.starts[0] + np.array([0, 1, 2, 30]))):
        report = json.loads(json.dumps(found.to_dict(), allow_nan=False))
        assert np.sum(report["transitions"], axis=1) == pytest.approx(1)
        assert sum(regime["share"] for regime in report["regimes"]) == pytest.approx(1)
        assert found.to_frame().dropna(subset="regime").iloc[:, 1:4].sum(axis=1).to_numpy() == pytest.approx(1)


def test_the_dow():
    found = dj.regimes()
    regime = found.to_frame().regime
    assert set(regime[["1929-11-06", "1987-10-20", "2008-10-10", "2020-03-16"]]) == {"stressed"}
    assert set(regime[["1964-06-01", "1995-06-01", "2017-08-01"]]) == {"calm"}
    assert regime.iloc[:250].isna().all() and regime.iloc[250:].notna().all() and found.date == "2023-11-21"
    assert (
        min(found.skill.regimes, found.skill.trailing) >= 0.33 and found.skill.p < 0.01 and found.switches_a_year <= 4
    )


def test_the_figures_are_of_the_moves_after_each_label():
    series = seasons(3000)
    found, closes = dj.regimes(series, states=2), pd.Series(series.values, series.dates)
    regime, report = found.to_frame().regime.dropna(), found.to_dict()
    after, runs = np.log(closes).diff().shift(-1)[regime.index], (regime != regime.shift()).cumsum()
    episodes = regime.groupby(runs).agg(["first", "size"])
    assert [(each["regime"], each["rows"]) for each in report["episodes"]] == list(episodes.itertuples(index=False))
    assert report["transitions"] == pytest.approx(pd.crosstab(regime, regime.shift(-1), normalize="index").to_numpy())
    for each in report["regimes"]:
        moves, ended = after[regime == each["name"]].dropna(), episodes[:-1].query(f"first == '{each['name']}'")
        paths = [np.append(0, run.cumsum()) for _, run in moves.groupby(runs)]
        assert each["volatility"] == pytest.approx(moves.std() * 261**0.5, rel=0.01)
        assert each["annual_return"] == pytest.approx(np.expm1(moves.mean() * 261), abs=0.01)
        assert each["standard_error"] == pytest.approx(moves.sem() * 261, rel=0.01)
        assert each["worst_fall"] == pytest.approx(np.expm1(min((p - np.maximum.accumulate(p)).min() for p in paths)))
        assert (each["median_duration"], sum(each["followed_by"].values())) == (ended["size"].median(), len(ended))
    last = report["episodes"][-1]
    assert (report["current"]["regime"], report["current"]["since"]) == (last["regime"], last["start"])
    assert last["return"] == pytest.approx(closes.iloc[-1] / closes.shift()[last["start"]] - 1)


def test_the_units_of_a_series_do_not_matter():
    levels = AWKWARD["levels"]
    for factor in (1e-200, 1e200):
        assert np.array_equal(
            dj.regimes(replace(levels, values=levels.values * factor)).labels, dj.regimes(levels).labels
        )


def test_a_peg_is_calm_and_noted():
    found = dj.regimes(AWKWARD["pegged"])
    assert set(found.labels[609:900]) == {0} and found.labels[1070] == 2
    assert "does not move from" in found.notes[1] and "(300 rows)" in found.notes[1]


@pytest.mark.parametrize(
    ("series", "asked", "message"),
    [
        (walk(250), {}, "needs 250 moves from one row to the next, and there are 249"),
        (walk(2), {}, "too few rows"),
        (on_weekdays(np.full(900, 7.8)), {}, "never moves"),
        (walk(900), {"date": "2000-06"}, "there are 129 up to 2000-06-30"),
        (walk(900), {"date": "June"}, "Write a date"),
        *[(walk(900), {"states": states}, "from 2 to 5") for states in (1, 6, 3.0, "3", None)],
        (Panel("short", (walk(90, name="a"), walk(90, name="b"))), {}, "a has too few rows"),
        (Panel("mixed", (walk(900), AWKWARD["undated"])), {"date": "2002"}, "some have none"),
    ],
)
def test_what_has_no_answer_is_refused(series, asked, message):
    with pytest.raises(dj.InputError, match=message):
        dj.regimes(series, **asked)


def test_doubt_comes_first_in_the_notes():
    assert "shows no regimes" in dj.regimes(walk(3000)).notes[0]
    short = dj.regimes(walk(300)).to_dict()
    assert "too few rows to tell" in short["notes"][0] and short["skill"]["p"] is None


def test_it_can_be_cancelled():
    def cancel(progress):
        raise Cancelled

    with pytest.raises(Cancelled):
        find_regimes(walk(999, 123), callback=cancel)


def test_windows_take_the_label_of_their_last_day_whatever_the_span():
    series = AWKWARD["daily"]
    labels = pd.Series(dj.regimes(series).labels, series.dates)
    for start in (None, "2002-02"):
        window_set = pipeline.window_set(series, Settings(start=start))
        assert np.array_equal(row_labels(window_set), labels.reindex(window_set.grid.dates, method="ffill"))
        assert window_labels(window_set).tolist() == [
            labels[: window_set.end(i)].iloc[-1] for i in range(len(window_set))
        ]


def several():
    one, other = seasons(1500, 1, "one"), walk(1500, 2, "other")
    twin = Series("twin", np.delete(one.dates, np.s_[700::50]), 3 * np.delete(one.values, np.s_[700::50]))
    return Panel("four", (one, twin, first_rows(other, 1200), walk(100, name="short")))


def test_several_series_line_up_and_say_how_often_they_agree():
    found = dj.regimes(several())
    frame, report = found.to_frame(), json.loads(json.dumps(found.to_dict(), allow_nan=False))
    assert list(frame) == report["agreement"]["names"] == ["one", "twin", "other"] and "short" in found.notes[-1]
    assert frame.one.equals(dj.regimes(found["one"].series).to_frame().regime)
    assert frame.twin.iloc[250:].notna().all() and frame.other.iloc[1215:].isna().all()
    both = frame[["one", "other"]].dropna()
    by_chance = (both.one.value_counts(normalize=True) * both.other.value_counts(normalize=True)).sum()
    assert report["agreement"]["observed"][0][2] == pytest.approx(np.mean(both.one == both.other))
    assert report["agreement"]["by_chance"][2][0] == pytest.approx(by_chance)
    assert found.agreement.pairs[0].tolist() == [0, 1] and "other" in found.notes[0]


def test_later_rows_change_nothing_in_the_table_of_several():
    whole = dj.regimes(several()).to_frame()
    for row in (700, 1205, 1300):
        pd.testing.assert_frame_equal(dj.regimes(several(), date=whole.index[row].date()).to_frame(), whole[: row + 1])
