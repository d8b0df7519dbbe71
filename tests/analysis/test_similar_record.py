import numpy as np
import pandas as pd
import pytest

import djia_tui as dj
from djia_tui.analysis.similar_record import walked_forward
from djia_tui.cli.similar import similar
from djia_tui.runtime.progress import Cancelled, no_callback
from djia_tui.series.panel import Panel
from djia_tui.series.series import Series
from djia_tui.windows.normalise import NORMALISATIONS
from tests.walks import on_weekdays, walk, written


def undated(values):
    return Series("rows", np.arange(1, len(values) + 1), values)


@pytest.mark.parametrize("normalise", NORMALISATIONS)
@pytest.mark.parametrize("distance", ["canberra", "generalized"])
def test_each_try_is_what_a_search_on_that_day_gave(normalise, distance):
    series, ends = undated(walk(700).values), np.array([300, 450, 600])
    asked = {"window": 10, "horizon": 25, "count": 4, "normalise": normalise, "distance": distance}
    found = dj.similar(series, **asked)
    came, by_matches, by_recent = walked_forward(found.grid, found.settings, 10, 25, 4, 0, ends, no_callback)
    assert by_matches == pytest.approx([dj.similar(series, int(end) + 1, **asked).typical.volatility for end in ends])

    moves = np.append(np.nan, np.diff(np.log(series.values)))
    logs = np.log([np.nanstd(moves[last - 24 : last + 1], ddof=1) for last in range(24, 700)])
    assert np.log(came) == pytest.approx(logs[ends + 1])
    sizes = [pd.Series(np.abs(moves)).rolling(span, min_periods=1).mean() for span in (8, 25, 100)]
    recent = np.column_stack([np.ones(700), *np.log(sizes)])
    fitted = [recent[end] @ np.linalg.lstsq(recent[1 : end - 24], logs[2 : end - 23])[0] for end in ends]
    assert np.log(by_recent) == pytest.approx(fitted)


def test_on_the_dow_shapes_foretell_nothing_and_regimes_less_than_recent_volatility():
    shapes, regimes = (dj.similar(question=question).record() for question in ("pattern", "regime"))
    assert shapes.matches_r2 < 0.05 and 0.2 < regimes.matches_r2 < regimes.recent_r2 == shapes.recent_r2


@pytest.mark.parametrize("question", ["pattern", "regime"])
def test_on_noise_neither_explains_anything_and_the_rival_is_no_straw_man(question):
    record = dj.similar(walk(8000), question=question).record()
    assert record.matches_r2 < 0.05 and abs(record.recent_r2) < 0.1


def test_both_ranges_hold_as_often_as_they_say():
    series, inside = walk(6000), []
    for end in range(1000, 5980, 20):
        found = dj.similar(series, str(series.dates[end]), window=20, count=4)
        came = series.values[end + 20] / series.values[end] - 1
        inside.append([each.low <= came <= each.high for each in (found.typical, found.baseline)])
    assert np.mean(inside, axis=0) == pytest.approx(found.typical.coverage, abs=0.08)


@pytest.mark.parametrize(
    ("data", "asked", "words"),
    [
        (walk(500), {"window": 20}, "takes 860 rows"),
        (on_weekdays(np.ones(900)), {"window": 10}, "too few horizons"),
        (walk(900), {"window": 10, "horizon": 1}, "too few horizons"),
        (Panel("two", (walk(900, 1, "a"), walk(900, 2, "b"))), {"window": 10}, "on a alone"),
    ],
)
def test_it_says_what_was_not_tried(data, asked, words):
    assert words in dj.similar(data, **asked).to_dict()["record"]["sentence"]


def test_a_long_series_is_tried_on_its_latest_rows_and_can_be_cancelled():
    def cancel(_):
        raise Cancelled

    found = dj.similar(undated(walk(300_000).values), window=60)
    assert "in the last 187,500 rows" in found.record().sentence
    with pytest.raises(Cancelled):
        found.record(cancel)


def test_out_writes_the_figure_and_the_matches_but_never_over_its_input(tmp_path):
    path = written(walk(1500), tmp_path / "matches.csv")
    before = path.read_text()
    with pytest.raises(dj.InputError, match=r"matches\.csv"):
        similar(files=[str(path)], out=tmp_path, overwrite=True)
    similar(files=[str(path)], out=(out := tmp_path / "out"))
    caption = " ".join((out / "caption.txt").read_text().split())
    assert path.read_text() == before and (out / "matches.csv").read_text().count("\n") == 11
    assert dj.similar(path).record().sentence in caption and caption.count("82% range") == 2
    assert (out / "figure.pdf").read_bytes().startswith(b"%PDF")
