"""The program on a real pseudo-terminal."""

import os
import re
import shlex
import signal
import sys

import psutil
import pytest

from djia_tui.reports.analysis import AnalysisReport
from tests.terminal import COMMAND, Terminal

LONG = ("--window", "10", "--overlap", "0.8")


def children_end(children):
    return not [child for child in psutil.wait_procs(children, 20)[1] if child.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.parametrize("ending", ["q", "ctrl-c", "hang-up", "silent hang-up", "terminate"])
def test_every_ending_in_the_middle_of_work_leaves_no_process(ending):
    with Terminal(*LONG, "--method", "umap") as terminal:
        terminal.wait_for("umap-learn|Laying out")
        children = psutil.Process(terminal.process.pid).children(recursive=True)
        if ending in ("q", "ctrl-c"):
            terminal.press("q" if ending == "q" else "\x03")
        elif ending == "silent hang-up":
            terminal.close()
        else:
            terminal.process.send_signal(signal.SIGHUP if ending == "hang-up" else signal.SIGTERM)
        assert terminal.status() == {"hang-up": -signal.SIGHUP, "silent hang-up": 129}.get(ending, 0)
        assert children and children_end(children)
        assert ending == "silent hang-up" or "\x1b[?1049l" in terminal.output


@pytest.mark.parametrize("arguments", [("run", *LONG), ("paper",), ("sweep", *LONG, "--distance", "all")])
def test_ctrl_c_stops_a_command_with_its_progress_bar_up(arguments):
    with Terminal(*arguments) as terminal:
        terminal.wait_for("━")
        children = psutil.Process(terminal.process.pid).children(recursive=True)
        terminal.process.send_signal(signal.SIGINT)
        assert terminal.status() == 130 and "Traceback" not in terminal.output and children_end(children)
        assert terminal.output.rfind("\x1b[?25h") > terminal.output.rfind("\x1b[?25l")


def test_ctrl_z_and_sigtstp_hand_the_terminal_to_the_shell_and_fg_repaints_all():
    # The shell makes the terminal its own, and so has job control. `sh -c` stands where `make run` would.
    shell = ("sh", "-c", 'exec bash --norc -i < "$(tty)"')
    with Terminal(command=shell, environment={"PS1": "ready> ", "HISTFILE": ""}) as terminal:
        terminal.wait_for("ready> ")
        command = shlex.join([*COMMAND, "--method", "classical"])
        for launch, by_key in ((f"sh -c {shlex.quote(command + '; true')}", True), (command, False)):
            terminal.press(launch + "\r")
            terminal.wait_for("Normalise")
            if by_key:
                terminal.press("\x1a")
            else:
                psutil.Process(terminal.process.pid).children()[0].send_signal(signal.SIGTSTP)
            terminal.wait_for(r"(?s)\x1b\[\?1049l.*Stopped.*ready> ")
            terminal.press("fg\r")
            terminal.wait_for(r"(?s)\x1b\[\?1049h.*266 windows.*Normalise.*quit")
            terminal.press("q")
            terminal.wait_for("ready> ")


def test_escape_and_a_key_that_arrive_together_both_count():
    with Terminal("--method", "classical", size=(80, 24)) as terminal:
        terminal.wait_for("norm. stress")
        terminal.press("g19\x1bd")
        terminal.wait_for("Dice")


def test_quitting_lets_an_export_finish(tmp_path):
    with Terminal("--method", "classical", size=(80, 24)) as terminal:
        terminal.wait_for("norm. stress")
        terminal.press(f"e{tmp_path}\r")
        terminal.wait_for("exporting")
        terminal.press("q")
        assert terminal.status() == 0 and sorted(path.name for path in tmp_path.iterdir()) == sorted(
            AnalysisReport.file_names
        )


def test_no_color_sends_no_colours():
    with Terminal("--method", "classical", environment={"NO_COLOR": "1"}) as terminal:
        terminal.wait_for("Normalise")
        codes = {code for codes in re.findall(r"\x1b\[([\d;]*)m", terminal.output) for code in codes.split(";")}
        assert codes <= {"", "0", "1", "2", "7", "39", "49"}


@pytest.mark.skipif(sys.platform != "linux" or not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_to_a_full_disk_is_explained():
    with open("/dev/full", "w") as full, Terminal("info", stdout=full) as terminal:
        assert terminal.status() == 2 and "No space left" in terminal.output
