"""Exports under a notebook, for Excel, and when a signal arrives."""

import codecs
import csv
import os
import signal
import subprocess
import sys

import pytest

import djia_tui as dj
from djia_tui.reports.analysis import AnalysisReport
from djia_tui.storage.files import write_files
from djia_tui.storage.sweep_csv import SweepLog
from tests.cli.commands import QUICK, printed
from tests.terminal import COMMAND, Terminal
from tests.walks import walk, written

SLOW_DISK = """
import os, time
from djia_tui.cli import main
os.fsync = lambda _: (os.isatty(2) and os.write(2, b"syncing"), time.sleep(0.1))
main()
"""


def test_a_notebooks_backend_does_not_stop_an_export(tmp_path):
    environment = os.environ | {"MPLBACKEND": "a_notebooks_own"}
    done = subprocess.run([*COMMAND, "run", *QUICK, "--out", tmp_path], env=environment, capture_output=True)
    assert done.returncode == 0 and (tmp_path / "figure.png").exists(), done.stderr


def test_the_library_leaves_a_notebooks_backend_alone(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "svg")
    script = "import djia_tui as dj; dj.analyse(method='classical'); import matplotlib as m; print(m.get_backend())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "svg\n"


def test_only_csv_outside_ascii_has_a_byte_order_mark(tmp_path):
    write_files(tmp_path, {"a.csv": "é", "b.csv": "e", "c.json": "é"})
    found = [path.read_bytes() for path in sorted(tmp_path.iterdir())]
    assert found == [codecs.BOM_UTF8 + "é".encode(), b"e", "é".encode()]


def test_a_sweep_has_one_mark_as_soon_as_it_needs_it_and_resumes_with_or_without(tmp_path):
    files = [written(walk(600, seed), tmp_path / f"{name}.csv") for seed, name in enumerate(["plain", "日経"])]
    log, rows = SweepLog(tmp_path / "out"), dj.sweep(files, method="classical").rows
    log.rewrite([])
    for row in (*rows, *rows):
        log.add(row)
    assert log.path.read_bytes().startswith(codecs.BOM_UTF8)
    stored = csv.DictReader(log.path.read_text("utf-8-sig").splitlines())
    assert [row["series"] for row in stored] == [row.series for row in rows] * 2
    for encoding in ("utf-8-sig", "utf-8"):
        log.path.write_text(log.path.read_text("utf-8-sig"), encoding)
        assert "Resumed with 2 of 2" in printed("sweep", *files, *QUICK, "--out", log.folder, "--resume")
        assert log.path.read_bytes().startswith(codecs.BOM_UTF8 + b"series,")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("exploring", [False, True])
def test_a_signal_while_files_are_written_leaves_them_whole(tmp_path, exploring, number):
    arguments = QUICK if exploring else ("run", *QUICK, "--out", str(tmp_path))
    with Terminal(*arguments, command=(sys.executable, "-c", SLOW_DISK), size=(80, 24)) as terminal:
        if exploring:
            terminal.wait_for("norm. stress")
            terminal.press(f"e{tmp_path}\r")
        terminal.wait_for("syncing")
        terminal.process.send_signal(number)
        if exploring and number == signal.SIGTERM:  # the first only quits, which lets an export finish
            terminal.wait_for("Finishing the export")
            terminal.process.send_signal(number)
        assert terminal.status() == -number and sorted(os.listdir(tmp_path)) == sorted(AnalysisReport.file_names)
        assert not exploring or "\x1b[?1049l" in terminal.output


def test_a_terminal_that_closes_while_files_are_written_leaves_them_whole(tmp_path):
    with Terminal(*QUICK, command=(sys.executable, "-c", SLOW_DISK), size=(80, 24)) as terminal:
        terminal.wait_for("norm. stress")
        terminal.press(f"e{tmp_path}\r")
        terminal.wait_for("syncing")
        terminal.close()
        terminal.process.send_signal(signal.SIGHUP)
        assert terminal.status() in (129, -signal.SIGHUP) and sorted(os.listdir(tmp_path)) == sorted(
            AnalysisReport.file_names
        )
