"""The program on a real pseudo-terminal."""

import os
import re
import signal
import sys

import psutil
import pytest

from tests.terminal import Terminal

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
        assert "hang-up" in ending or "\x1b[?1049l" in terminal.output


@pytest.mark.parametrize("arguments", [("run", *LONG), ("paper",), ("sweep", *LONG, "--distance", "all")])
def test_ctrl_c_stops_a_command_with_its_progress_bar_up(arguments):
    with Terminal(*arguments) as terminal:
        terminal.wait_for("━")
        children = psutil.Process(terminal.process.pid).children(recursive=True)
        terminal.process.send_signal(signal.SIGINT)
        assert terminal.status() == 130 and "Traceback" not in terminal.output and children_end(children)
        assert terminal.output.rfind("\x1b[?25h") > terminal.output.rfind("\x1b[?25l")


def test_a_cursor_move_sends_only_what_changed_and_a_click_moves_it():
    with Terminal("--method", "classical") as terminal:
        terminal.wait_for("period agreement")
        terminal.press("b")
        terminal.wait_for("◉ 2020-12-07")
        terminal.press("\x1b[D")
        terminal.wait_for("9-14")
        terminal.press("\x1b[D")
        sent = terminal.wait_for("6-22")
        assert len(sent) < 2000 and "●●●●●" not in sent
        terminal.press("\x1b[<0;10;2M\x1b[<0;10;2m")
        terminal.wait_for("cophenetic")


def test_no_color_sends_no_colours():
    with Terminal("--method", "classical", environment={"NO_COLOR": "1"}) as terminal:
        terminal.wait_for("Press s to edit")
        codes = {code for codes in re.findall(r"\x1b\[([\d;]*)m", terminal.output) for code in codes.split(";")}
        assert codes <= {"", "0", "1", "2", "7", "39", "49"}


@pytest.mark.skipif(sys.platform != "linux" or not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_to_a_full_disk_is_explained():
    with open("/dev/full", "w") as full, Terminal("info", stdout=full) as terminal:
        assert terminal.status() == 2 and "No space left" in terminal.output
