"""The commands, as processes."""

import csv
import json
import os
import signal
import subprocess
import sys

import pytest

import djia_tui as dj
from djia_tui.storage.exports import NAMES
from tests.samples import AWKWARD, walk, write_prices

COMMAND = [sys.executable, "-m", "djia_tui"]
QUICK = ("--method", "classical")


def command(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, **options)


def refusal(*arguments, **options):
    done = command(*arguments, **options)
    assert (done.returncode, done.stdout) == (2, "") and "Traceback" not in done.stderr
    return done.stderr


def test_run_prints_plain_text_when_piped():
    printed = command("run").stdout
    assert "\x1b" not in printed and all(words in printed for words in ("KL 0.2", "trustworthiness", "2007-11-23"))


def test_a_tree_with_chance_in_ascii():
    printed = command("run", "--method", "nj", "--chance", "--ascii").stdout
    assert printed.isascii() and all(
        words in printed for words in ("Dendrogram", "episode", "No sign of more than chance")
    )


def test_json_is_what_the_api_gives():
    printed = command("run", "--json", "--normalize", "log", "--experiment", "e7", *QUICK).stdout
    assert json.loads(printed) == dj.analyse(normalise="log", window=30, method="classical").to_dict()


def test_standard_input_and_info(tmp_path):
    text = write_prices(tmp_path / "a.csv", walk(700)).read_text()
    assert json.loads(command("info", "-", "--json", input=text).stdout)["rows"] == 700
    assert "35 windows of 20" in command("run", "-", *QUICK, input=text).stdout


def test_version_and_completion():
    assert command("--version").stdout == f"djia-tui {dj.__version__}\n"
    asking = {"_DJIA_TUI_COMPLETE": "complete_bash", "COMP_WORDS": "djia-tui run --distance ca", "COMP_CWORD": "3"}
    assert command(env=os.environ | asking).stdout.split() == ["canberra"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "djia-tui run"),
        (("run", "missing.csv"), "missing.csv"),
        (("run", "--window", "x"), "window must be a number"),
        (("run", "--weights", "1,1,1,1,1,1,1,1,1"), "--distance generalized"),
        (("similar", "--date", "1900"), "1928-10-01"),
        (("run", "--no-such-flag"), "--no-such-flag"),
    ],
)
def test_bad_input_is_one_message(arguments, words):
    assert words in refusal(*arguments)


@pytest.mark.parametrize("name", ["flat", "huge", "signed"])
def test_awkward_files_print(tmp_path, name):
    path = write_prices(tmp_path / "a.csv", AWKWARD[name])
    for arguments in (("run", path, "--chance", "--method", "nj"), ("similar", path)):
        done = command(*arguments)
        assert (done.returncode, done.stderr) == (0, "") and "nan" not in done.stdout.split()


def test_an_export_reopens_and_is_not_overwritten(tmp_path):
    out = tmp_path / "out"
    first = command("run", "--out", out, "--distance", "dice", "--clusters", 3, *QUICK).stdout
    assert sorted(os.listdir(out)) == sorted(NAMES)
    assert {row["cluster"] for row in csv.DictReader((out / "windows.csv").open())} == set("abc")
    assert (out / "tree.nwk").read_text().count(",") == 265
    assert command("run", "--view", out / "view.json").stdout == first
    assert "--overwrite" in refusal("run", "--out", out)


def test_a_view_says_when_its_data_has_changed(tmp_path):
    path = write_prices(tmp_path / "a.csv", walk())
    command("run", path, "--out", tmp_path / "out", *QUICK)
    write_prices(path, walk(1600))
    assert "data has changed" in command("run", "--view", tmp_path / "out" / "view.json").stdout


def test_names_from_files_stay_text(tmp_path):
    path = write_prices(tmp_path / "[bold]<a>\x1b[2J.csv", walk())
    (tmp_path / "periods.csv").write_text("2001,=SUM(A1)\n2003,[red]\x1b]0;x\x07\n")
    flags = ("--periods", tmp_path / "periods.csv", "--out", tmp_path / "out", *QUICK)
    printed = command("run", path, *flags).stdout
    assert "\x1b" not in printed and "[bold]<a>" in printed and "[red]" in printed
    for name in ("windows.csv", "periods.csv"):
        assert "'=SUM(A1)" in (tmp_path / "out" / name).read_text()
    assert "&lt;a&gt;" in (tmp_path / "out" / "picture.svg").read_text()


@pytest.mark.parametrize(
    "arguments", [("run", *QUICK), ("run", "--json", *QUICK), ("info",), ("similar",), ("sweep", *QUICK)]
)
def test_a_closed_pipe_ends_quietly(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, *arguments], stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, "")


@pytest.mark.parametrize("name", ["run", "info", "similar", "sweep"])
def test_ctrl_c_while_reading_ends_quietly(name, tmp_path):
    with subprocess.Popen([*COMMAND, name, "-"], stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write(b"Date,Close\n" * 100_000)  # more than a pipe holds, so it has begun to read
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        process.stdin.close()  # Ctrl-C ends the whole pipeline
        assert (process.wait(60), process.stderr.read().strip()) == (130, b"")
