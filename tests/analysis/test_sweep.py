import csv
import json
from collections import Counter

import pytest
from rich.cells import cell_len
from rich.console import Console
from typer.testing import CliRunner

import djia_tui as dj
from djia_tui.analysis import pipeline
from djia_tui.analysis.sweep import tasks as sweep_tasks
from djia_tui.analysis.sweep.plan import settings_grid
from djia_tui.cli.commands import app
from djia_tui.render.terminal.sweep import sweep_report
from djia_tui.render.theme import Theme
from djia_tui.runtime.progress import Cancelled
from djia_tui.storage import sweep_csv as sweep_log
from tests.walks import on_weekdays, walk, written

GRID = {"distance": "dice,euclidean", "method": "classical,average", "window": 20}


@pytest.fixture
def calls(monkeypatch):
    """Counts the matrices, analyses and chance tests that are computed."""

    def count(module, name):
        def counting(*arguments, **options):
            counts.append(name)
            return real(*arguments, **options)

        real = getattr(module, name)
        monkeypatch.setattr(module, name, counting)

    counts = []
    pipeline.forget()
    count(pipeline, "distance_matrix"), count(pipeline, "compute"), count(sweep_tasks, "chance_test")
    return counts


def table_in(folder, name="sweep.csv"):
    return list(csv.DictReader((folder / name).read_text("utf-8").splitlines()))


def shown(sweep, width):
    console = Console(width=width, color_system=None)
    with console.capture() as captured:
        console.print(*sweep_report(sweep, Theme(), width), sep="\n")
    return captured.get()


def test_lists_all_and_presets_expand_without_repeats():
    assert len(settings_grid({"distance": "ALL", "window": "30, 60,60", "method": ["sammon", "nj"]})) == 44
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
        ({"sort": "best"}, "cannot be"),
        ({"sort": "kl", "method": "sammon"}, "These do: tsne"),
        ({"sort": "continuity", "method": "nj"}, "No method in this sweep"),
        ({"sort": "p"}, "needs the chance test"),
    ],
)
def test_a_mistyped_value_is_refused_before_any_work(asked, message, calls, tmp_path):
    with pytest.raises(dj.InputError, match=message):
        dj.sweep(out=tmp_path / "out", **asked)
    assert not calls and not (tmp_path / "out").exists()


def test_rows_agree_with_single_runs_and_share_their_work(calls):
    series = walk(600)
    rows = dj.sweep(series, distance="all", method="classical,average", window=20, chance=True).rows
    assert Counter(calls) == {"distance_matrix": 10, "compute": 22, "chance_test": 11}
    pipeline.forget()
    for row in rows[::5]:
        assert row.quality == dj.analyse(series, **row.settings.to_dict()).quality
        assert row.chance.items() <= dj.chance(series, **row.settings.to_dict()).to_dict().items()
    assert [row.chance["p"] for row in rows] == sorted(row.chance["p"] for row in rows)


def test_a_matrix_too_large_for_the_cache_is_still_computed_once(calls, monkeypatch):
    monkeypatch.setattr(pipeline._matrices, "budget", 0)
    monkeypatch.setattr(sweep_tasks, "_LARGE", 0)
    rows = dj.sweep(walk(600), **GRID | {"method": "tsne,classical,average", "perplexity": 500}, chance=True).rows
    assert calls.count("distance_matrix") == 2 and sum(not row.error for row in rows) == 4


@pytest.mark.parametrize(("sort", "sign"), [(None, -1), ("sammon-stress", 1)])
def test_the_best_comes_first_then_trees_then_failures(sort, sign):
    sweep = dj.sweep(walk(600), **GRID | {"window": "9000,20"}, sort=sort)
    maps, trees, failed = sweep.rows[:2], sweep.rows[2:4], sweep.rows[4:]
    assert sign * maps[0].quality[sweep.sort] < sign * maps[1].quality[sweep.sort]
    assert trees[0].quality["cophenetic"] > trees[1].quality["cophenetic"]
    assert len(failed) == 4 and all("longer than the span" in row.error for row in failed)


def test_any_failure_becomes_a_row(tmp_path, monkeypatch):
    def broken(*arguments, **options):
        raise ZeroDivisionError("unforeseen")

    monkeypatch.setattr(pipeline, "cluster", broken)
    rows = dj.sweep([tmp_path / "missing.csv", written(walk(300, 7), tmp_path / "a.csv")], **GRID).rows
    assert [bool(row.error) for row in rows] == [False, False, True, True, True]
    assert "missing.csv" in rows[2].series and "no such file" in rows[2].error
    assert rows[3].error == "ZeroDivisionError: unforeseen"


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
    for length in (*range(0, len(whole), 97), whole.index("é".encode()) + 1, len(whole) - 1, len(whole)):
        path.write_bytes(whole[:length])
        calls.clear()
        assert dj.sweep(series, **asked, resume=True).rows == rows
        assert calls.count("compute") == 4 - max(0, whole[:length].count(b"\n") - 1)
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
    with sweep_log.opened(tmp_path), pytest.raises(dj.InputError, match="Another sweep"):
        dj.sweep(walk(600), **GRID, out=tmp_path, overwrite=True)
    with pytest.raises(dj.InputError, match="--out"):
        dj.sweep(walk(600), **GRID, resume=True)
    assert path.read_text() == "mine\n"
    dj.sweep(walk(600), **GRID, out=tmp_path, overwrite=True)
    assert len(table_in(tmp_path)) == 4


@pytest.mark.parametrize("width", [60, 80, 120])
def test_the_table_fits_and_shows_what_varies(width):
    series = [walk(600, name="[bold]A[/]"), walk(600, 1, name="株価" * 4)]
    sweep = dj.sweep(series, **GRID | {"window": "20,30,9000"})
    text = shown(sweep, width)
    lines = text.splitlines()
    header = next(line for line in lines if line.lstrip().startswith("#")).split()
    assert header[:6] == ["#", "series", "window", "distance", "method", "trust"] and "normalise" not in header
    assert max(map(cell_len, lines)) <= width and "…" not in text
    assert "[bold]A[/]" in text and "normalise zscore" in text and "8 rows failed" in text
    assert f"{sweep.rows[0].quality['trustworthiness']:.3f}" in lines[5]


def test_the_command_prints_a_table_or_json_and_fails_if_every_row_does(tmp_path):
    def command(*flags):
        return CliRunner().invoke(app, ["sweep", "--method", "classical,average", *map(str, flags)])

    file = written(walk(600), tmp_path / "walk.csv")
    rows = json.loads(command(file, "--window", "20,9000", "--json", "--out", tmp_path).stdout)["rows"]
    assert [(row["settings"]["window"], bool(row["error"])) for row in rows] == 2 * [(20, False)] + 2 * [(9000, True)]
    text = command(file, "--question", "all", "--chance", "--ascii").stdout
    assert text.isascii() and "6 rows by p, lowest first" in text and "of 3 chance tests" in text
    assert "Every row failed" in str(command(tmp_path / "missing.csv").exception)
