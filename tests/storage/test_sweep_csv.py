"""A stored sweep resumes: after an interruption, and in later versions."""

import csv
import shutil
from pathlib import Path

import pytest

import djia_tui as dj
from djia_tui.analysis import pipeline
from djia_tui.runtime.progress import Cancelled
from djia_tui.storage import sweep_csv
from tests.analysis.test_sweep import GRID, counted
from tests.walks import on_weekdays, walk, written

RELEASED = Path(__file__).parent / "released"
"""What each version wrote, for the sweeps in `SAMPLES`. These files are never edited."""
OWN = {"series": RELEASED / "0.1.0" / "prices.csv", "distance": "euclidean,generalized", "chance": True}
DJIA = {"start": 2000, "window": "90,90000", "overlap": 0.2, "periods": "auto", "perplexity": "5,7.5"}
SAMPLES = {"sweep-own.csv": OWN | {"method": "classical,average"}, "sweep-djia.csv": DJIA | {"method": "tsne"}}
SENSOR = {"series": RELEASED / "0.2.0" / "sensor.csv", "kind": "levels", "method": "average,complete"}
SERIES = {"sample": "currencies", "objects": "series", "method": "average,complete"}
SAMPLES |= {"sweep-sensor.csv": SENSOR, "sweep-series.csv": SERIES}


@pytest.fixture
def calls(monkeypatch):
    return counted(monkeypatch, (pipeline, "result_of"))


def table_in(folder, name="sweep.csv"):
    return list(csv.DictReader((folder / name).read_text("utf-8").splitlines()))


def test_an_interrupted_sweep_keeps_its_rows_and_resumes(tmp_path, calls):
    def stop_after_two(progress):
        if progress.stage.endswith("2 of 4 rows"):
            assert len(table_in(tmp_path)) == 2
            raise Cancelled

    with pytest.raises(Cancelled):
        dj.sweep(walk(600), **GRID, out=tmp_path, callback=stop_after_two)
    resumed = dj.sweep(walk(600), **GRID, out=tmp_path, resume=True)
    assert resumed.rows == dj.sweep(walk(600), **GRID).rows and "2 of 4 rows already done" in resumed.notes[-1]
    assert [row["key"] for row in table_in(tmp_path)] == [row.key for row in resumed.rows]


def test_a_file_cut_anywhere_resumes_to_the_same_file(tmp_path, calls):
    series, path = [walk(200, name='=é,"\n'), on_weekdays([3.0] * 200)], tmp_path / "sweep.csv"
    asked = {"method": "classical,average", "out": tmp_path}
    rows, whole = dj.sweep(series, **asked).rows, path.read_bytes()
    assert b"'=" in whole and b",NA," in whole
    for length in (*range(0, len(whole), 197), whole.index("é".encode()) + 1, len(whole) - 1, len(whole)):
        path.write_bytes(whole[:length])
        calls.clear()
        assert dj.sweep(series, **asked, resume=True).rows == rows
        assert len(calls) == 4 - max(0, whole[:length].count(b"\n") - 1)
        assert path.read_bytes() == whole and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("change", ["data", "settings", "periods", "chance", "file"])
def test_rows_that_no_longer_hold_are_set_aside(change, tmp_path):
    (periods := tmp_path / "periods.txt").write_text("2000,early\n2001,late\n")
    series, asked, path = walk(600), GRID | {"periods": periods}, tmp_path / "sweep.csv"
    dj.sweep(series, **asked, out=tmp_path)
    series = walk(600, 1) if change == "data" else series
    asked |= {"settings": {"overlap": 0.5}, "chance": {"chance": True}}.get(change, {})
    if change == "periods":
        periods.write_text("2000,early\n2000-06,late\n")
    if change == "file":
        path.write_text(path.read_text().replace("zscore", "log"))
    before = table_in(tmp_path)
    resumed = dj.sweep(series, **asked, out=tmp_path, resume=True)
    assert resumed.rows == dj.sweep(series, **asked).rows and "moved to earlier-1.csv" in resumed.notes[-1]
    assert table_in(tmp_path, "earlier-1.csv") == before and len(table_in(tmp_path)) == 4


def test_nothing_is_overwritten_unasked(tmp_path):
    (path := tmp_path / "sweep.csv").write_text("mine\n")
    for asked, message in (({}, "already has sweep.csv"), ({"resume": True}, "cannot be resumed")):
        with pytest.raises(dj.InputError, match=message):
            dj.sweep(walk(600), **GRID, out=tmp_path, **asked)
    with sweep_csv.opened(tmp_path), pytest.raises(dj.InputError, match="Another sweep"):
        dj.sweep(walk(600), **GRID, out=tmp_path, overwrite=True)
    with pytest.raises(dj.InputError, match="--out"):
        dj.sweep(walk(600), **GRID, resume=True)
    assert path.read_text() == "mine\n"
    dj.sweep(walk(600), **GRID, out=tmp_path, overwrite=True)
    assert len(table_in(tmp_path)) == 4


def test_a_sweep_never_replaces_its_prices(tmp_path):
    before = (path := written(walk(600), tmp_path / "sweep.csv")).read_text()
    with pytest.raises(dj.InputError, match="is read by this analysis"):
        dj.sweep(path, **GRID, out=tmp_path, overwrite=True)
    assert path.read_text() == before


@pytest.mark.parametrize("sample", sorted(RELEASED.glob("*/sweep-*.csv")), ids=lambda path: "-".join(path.parts[-2:]))
def test_a_released_sweep_keeps_its_rows_and_goes_on_as_it_began(sample, tmp_path, calls):
    shutil.copyfile(sample, tmp_path / "sweep.csv")
    then = [row for row in table_in(tmp_path) if not row["error"]]
    asked = SAMPLES[sample.name] | {"method": SAMPLES[sample.name]["method"] + ",single"}
    for _ in range(2):
        dj.sweep(**asked, out=tmp_path, resume=True)
        now = [row for row in table_in(tmp_path) if not row["error"]]
        assert len(calls) == len(now) - len(then) > 0 and [file.name for file in tmp_path.iterdir()] == ["sweep.csv"]
    for row in then:
        del row["key"]
        row["periods"] = "trends" if asked.get("kind") == "levels" else row["periods"]
        (kept,) = (each for each in now if row.items() <= each.items())
        assert kept["version"] == sample.parent.name
    assert len({row["align"] for row in now}) == 1


@pytest.mark.parametrize(
    ("name", "then"),
    [
        ("sweep-sensor.csv", {"window": "30", "periods": "trends"}),
        ("sweep-series.csv", {"market": "keep", "distance": "correlation"}),
    ],
)
def test_new_rows_of_a_released_sweep_have_its_defaults(name, then, tmp_path):
    shutil.copyfile(RELEASED / "0.2.0" / name, tmp_path / "sweep.csv")
    dj.sweep(**SAMPLES[name] | {"method": "average,complete,single"}, out=tmp_path, resume=True)
    assert [then.items() <= row.items() for row in table_in(tmp_path)] == [True] * 3


@pytest.mark.parametrize("change", [{"align": "end"}, {"kind": "levels"}, {"chance": False}, {"series": walk(437)}])
def test_released_rows_do_not_stand_for_other_analyses(change, tmp_path):
    shutil.copyfile(RELEASED / "0.1.0" / "sweep-own.csv", tmp_path / "sweep.csv")
    asked = SAMPLES["sweep-own.csv"] | change
    assert dj.sweep(**asked, out=tmp_path, resume=True).rows == dj.sweep(**asked).rows
    assert (tmp_path / "earlier-1.csv").read_text() == (RELEASED / "0.1.0" / "sweep-own.csv").read_text()


def test_columns_are_read_by_name_and_unknown_ones_are_not_lost(tmp_path, calls):
    rows = dj.sweep(walk(600), **GRID, out=tmp_path).rows
    edited = [row | {"remark": "mine"} for row in table_in(tmp_path)]
    with (tmp_path / "sweep.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, sorted(edited[0].keys() - {"as_of"}), extrasaction="ignore")
        writer.writeheader(), writer.writerows(edited)
    calls.clear()
    assert dj.sweep(walk(600), **GRID, out=tmp_path, resume=True).rows == rows and not calls
    assert [row["remark"] for row in table_in(tmp_path, "earlier-1.csv")] == 4 * ["mine"]
