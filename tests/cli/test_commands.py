"""What the commands print, and how they end."""

import json
import os
import signal
import subprocess
import sys

import pytest

import djia_tui as dj
from djia_tui.analysis import lazy_result, pipeline
from tests.cli.commands import QUICK, as_json, command, printed, refusal
from tests.samples import AWKWARD
from tests.walks import on_weekdays, walk, written

COMMAND = [sys.executable, "-m", "djia_tui"]


def process(*arguments, **options):
    return subprocess.run([*COMMAND, *arguments], capture_output=True, text=True, **options).stdout


def test_run_prints_plain_text_when_piped():
    text = process("run")
    assert "\x1b" not in text and all(words in text for words in ("KL 0.2", "trustworthiness", "2007-11-23"))


def test_a_tree_with_chance_in_ascii():
    text = printed("run", "--method", "nj", "--chance", "--ascii")
    assert text.isascii() and all(words in text for words in ("cophenetic", "episode", "No sign of more than chance"))


def test_series_get_their_own_chance_test():
    flags = ("run", "--sample", "currencies", "--start", 2024, "--chance", "--method", "average")
    assert as_json(*flags)["chance"]["groups"][0]["support"] == 1 and "z-score" not in printed(*flags)


def test_json_is_what_the_api_gives():
    record = as_json("run", "--normalize", "log", "--experiment", "e7", *QUICK)
    assert record == dj.analyse(normalise="log", window=30, method="classical").to_dict()


def test_json_has_the_clusters_that_were_asked_for(monkeypatch):
    labels = dj.analyse(method="average").tree.cut(3)
    windows = as_json("run", "--clusters", 3, *QUICK)["windows"]
    assert [window["cluster"] for window in windows] == ["abc"[label] for label in labels]

    monkeypatch.setattr(lazy_result, "MOST_DENSE", 100)
    monkeypatch.setattr(lazy_result, "SAMPLE_SIZE", 100)
    record = as_json("run", "--clusters", 3, *QUICK)
    assert {window["cluster"] for window in record["windows"]} == set("abc")
    assert "the tree of 89 evenly spaced windows" in record["notes"][-1]


def test_standard_input(tmp_path):
    text = written(walk(700), tmp_path / "a.csv").read_text()
    assert json.loads(process("info", "-", "--json", input=text))["rows"] == 700


def test_help_prints_in_a_locale_without_its_characters():
    assert "--distance" in process("run", "--help", env=os.environ | {"PYTHONIOENCODING": "latin-1"})


def test_version_and_completion():
    assert printed("--version") == f"djia-tui {dj.__version__}\n"
    asking = {"_DJIA_TUI_COMPLETE": "complete_bash", "COMP_WORDS": "djia-tui run --distance ca", "COMP_CWORD": "3"}
    assert process(env=os.environ | asking).split() == ["canberra"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "djia-tui run"),
        (("run", "missing.csv"), "missing.csv"),
        (("run", "--window", "x"), "window must be a number"),
        (("run", "--weights", "1,1,1,1,1,1,1,1,1"), "--distance generalized"),
        (("similar", "--date", "1900"), "1928-10-01"),
        (("run", "--no-such-flag"), "--no-such-flag"),
        (("sweep", "missing.csv"), "Every row failed"),
    ],
)
def test_bad_input_is_one_message(arguments, words):
    assert words in refusal(*arguments)


def test_a_fault_has_its_own_status_and_leaves_its_traceback_in_the_log(monkeypatch, fault_log):
    monkeypatch.setattr(pipeline, "finished_set", lambda *_: open(fault_log / "missing"))  # noqa: SIM115
    done = command("run")
    assert done.status == 70 and str(fault_log) in done.stderr and "Traceback" not in done.stderr
    assert "FileNotFoundError" in fault_log.read_text()


@pytest.mark.parametrize("name", ["flat", "huge", "signed"])
def test_awkward_files_print(tmp_path, name):
    path = written(on_weekdays(AWKWARD[name]), tmp_path / "a.csv")
    for arguments in (("run", path, "--chance", "--method", "nj"), ("similar", path)):
        assert "nan" not in printed(*arguments).split()


def test_a_sweep_prints_a_table_or_json(tmp_path):
    flags = ("sweep", written(walk(600), tmp_path / "walk.csv"), "--method", "classical,average")
    rows = as_json(*flags, "--window", "20,9000", "--out", tmp_path)["rows"]
    assert [(row["settings"]["window"], bool(row["error"])) for row in rows] == 2 * [(20, False)] + 2 * [(9000, True)]
    text = printed(*flags, "--question", "all", "--chance", "--ascii")
    assert text.isascii() and "6 rows by p, lowest first" in text and "of 3 chance tests" in text


@pytest.mark.parametrize("arguments", [("run", "--json", *QUICK), ("info",)])
def test_a_closed_pipe_ends_quietly(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, *arguments], stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a full device")
@pytest.mark.parametrize("arguments", [("info",), ("info", "--json"), ("--version",)])
def test_a_full_disk_behind_the_output_is_no_fault(arguments):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, *arguments], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and "No space left" in done.stderr


@pytest.mark.parametrize("name", ["run", "sweep"])
def test_ctrl_c_while_reading_ends_quietly(name):
    with subprocess.Popen([*COMMAND, name, "-"], stdin=subprocess.PIPE, stderr=subprocess.PIPE) as started:
        started.stdin.write(b"Date,Close\n" * 100_000)  # more than a pipe holds, so it has begun to read
        started.stdin.flush()
        started.send_signal(signal.SIGINT)
        started.stdin.close()  # Ctrl-C ends the whole pipeline
        assert (started.wait(60), started.stderr.read().strip()) == (130, b"")
