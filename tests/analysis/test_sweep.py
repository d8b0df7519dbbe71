import json
import os
from collections import Counter

import pytest
from typer.testing import CliRunner

import djia_tui as dj
from djia_tui.analysis import pipeline
from djia_tui.analysis.sweep import tasks as sweep_tasks
from djia_tui.analysis.sweep.plan import settings_grid
from djia_tui.cli.commands import app
from djia_tui.series.panel import Panel
from tests.walks import walk, written

GRID = {"distance": "dice,euclidean", "method": "classical,average", "window": 20}


@pytest.fixture
def calls(monkeypatch):
    """Counts the matrices, analyses and chance tests that are computed."""
    pipeline.forget()
    return counted(monkeypatch, (pipeline, "matrix_of"), (pipeline, "result_of"), (sweep_tasks, "chance_test"))


def counted(monkeypatch, *functions):
    def count(module, name):
        def counting(*arguments, **options):
            counts.append(name)
            return real(*arguments, **options)

        real = getattr(module, name)
        monkeypatch.setattr(module, name, counting)

    counts = []
    for function in functions:
        count(*function)
    return counts


def test_lists_all_and_presets_expand_without_repeats():
    assert len(settings_grid({"distance": "ALL", "window": "30, 60,60", "method": ["sammon", "nj"]})) == 48
    assert len(settings_grid({"experiment": "all", "question": "level,regime"})) == 24
    assert len(settings_grid({"method": "tsne,average,umap", "perplexity": (5, 9), "neighbors": range(4, 7)})) == 6
    assert settings_grid({"distance": "generalized", "weights": "1,1,1,1,1,1,1,1,2"})[0].weights[-1] == 2


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"distance": "dice,euclidian"}, "Did you mean euclidean"),
        ({"window": "20,x"}, "must be a number"),
        ({"window": ","}, "no values"),
        ({"seed": "all"}, "no usual values"),
        ({"experiment": "E13"}, "cannot be"),
        ({"windows": 20}, "Did you mean window"),
        ({"periods": "papr"}, "cannot be read"),
        ({"date_order": "dym"}, "cannot be"),
        ({"as_of": "2008"}, "only where points are series"),
        ({"sort": "best"}, "cannot be"),
        ({"sort": "kl", "method": "sammon"}, "These do: tsne"),
        ({"sort": "continuity", "method": "nj"}, "No method in this sweep"),
        ({"sort": "p"}, "needs the chance test"),
        ({"sort": "support", "chance": True}, "only where points are series"),
        ({"sort": "period_agreement", "objects": "series"}, "only where points are windows"),
    ],
)
def test_a_mistyped_value_is_refused_before_any_work(asked, message, calls, tmp_path):
    with pytest.raises(dj.InputError, match=message):
        dj.sweep(out=tmp_path / "out", **asked)
    assert not calls and not (tmp_path / "out").exists()


def test_rows_agree_with_single_runs_and_share_their_work(calls):
    series = walk(600)
    rows = dj.sweep(series, distance="all", method="classical,average", window=20, chance=True).rows
    assert Counter(calls) == {"matrix_of": 11, "result_of": 24, "chance_test": 12}
    pipeline.forget()
    for row in rows[::5]:
        assert row.quality == dj.analyse(series, **row.settings.to_dict()).quality
        assert row.chance.items() <= dj.chance(series, **row.settings.to_dict()).to_dict().items()
    assert [row.chance["p"] for row in rows] == sorted(row.chance["p"] for row in rows)


def test_a_matrix_too_large_for_the_cache_is_still_computed_once(calls, monkeypatch):
    monkeypatch.setattr(pipeline._matrices, "budget", 0)
    monkeypatch.setattr(sweep_tasks, "_LARGE", 0)
    rows = dj.sweep(walk(600), **GRID | {"method": "tsne,classical,average", "perplexity": 500}, chance=True).rows
    assert calls.count("matrix_of") == 2 and sum(not row.error for row in rows) == 4


@pytest.mark.parametrize(("sort", "sign"), [(None, -1), ("sammon-stress", 1)])
def test_the_best_comes_first_then_trees_then_failures(sort, sign):
    sweep = dj.sweep(walk(600), **GRID | {"window": "9000,20"}, sort=sort)
    maps, trees, failed = sweep.rows[:2], sweep.rows[2:4], sweep.rows[4:]
    assert sign * maps[0].quality[sweep.sort] < sign * maps[1].quality[sweep.sort]
    assert trees[0].quality["cophenetic"] > trees[1].quality["cophenetic"]
    assert len(failed) == 4 and all("longer than the span" in row.error for row in failed)


def test_any_failure_becomes_a_row(tmp_path, monkeypatch, fault_log):
    def broken(*arguments, **options):
        raise ZeroDivisionError("unforeseen")

    monkeypatch.setattr(pipeline, "cluster", broken)
    rows = dj.sweep([tmp_path / "missing.csv", written(walk(300, 7), tmp_path / "a.csv")], **GRID).rows
    assert [bool(row.error) for row in rows] == [False, False, True, True, True]
    assert "missing.csv" in rows[2].series and "no such file" in rows[2].error
    assert "ZeroDivisionError: unforeseen" in rows[3].error and str(fault_log) in rows[3].error


def test_columns_and_files_get_labels_of_their_own(tmp_path):
    one, two = walk(200, 1), walk(200, 2)
    lines = (f"{date},{a},{b}\n" for date, a, b in zip(one.dates, one.values, two.values, strict=True))
    (wide := tmp_path / "wide.csv").write_text("date,ALL,BBB\n" + "".join(lines))
    every, named = (dj.sweep(wide, column=column, method="average").rows for column in ("all", "ALL,BBB,CCC"))
    assert every == named[:2] and "CCC" in named[2].error
    (second,) = (row for row in every if "BBB" in row.series)
    assert second.quality == pytest.approx(dj.analyse(two, method="average").quality)

    (tmp_path / "other").mkdir()
    files = [written(one, tmp_path / "x.csv"), written(two, tmp_path / "other" / "x.csv")]
    assert {row.series for row in dj.sweep(files * 2, method="average").rows} == set(map(str, files))
    assert {row.series for row in dj.sweep([one, two], method="average").rows} == {"walk", "walk (2)"}


def test_several_series_are_swept_one_by_one_unless_objects_are_named():
    members = [walk(400, seed, f"s{seed}") for seed in range(5)]
    panel = Panel("five", tuple(members))
    assert dj.sweep(panel, method="average").rows == dj.sweep(members, method="average").rows
    rows = dj.sweep(panel, objects="all", method="average", window=40, chance=True).rows
    assert {row.settings.objects: row.windows for row in rows} == {"series": 5, "states": 9, "windows": 50}
    for row in rows:
        assert row.quality == dj.analyse(panel, **row.settings.to_dict()).quality
        assert ("support" if row.settings.objects == "series" else "p") in row.chance
    (row,) = dj.sweep(members, objects="series", method="average", window=40).rows
    assert row.quality == rows[-1].quality


def test_all_the_columns_of_standard_input_are_read_from_one_parse():
    one, two = walk(200, 1), walk(200, 2)
    text = "date,A,B\n" + "".join(f"{d},{a},{b}\n" for d, a, b in zip(one.dates, one.values, two.values, strict=True))
    flags = ["sweep", "-", "--column", "all", "--method", "average", "--json"]
    rows = json.loads(CliRunner().invoke(app, flags, input=text).stdout)["rows"]
    assert sorted((row["series"], row["error"]) for row in rows) == [("A", None), ("B", None)]


def test_a_sweep_uses_no_more_threads_than_the_cores_it_may_run_on(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0}, raising=False)
    monkeypatch.setattr(sweep_tasks, "side_by_side", lambda jobs, threads, waiting: threads)
    assert sweep_tasks.locally([], None) == 1
