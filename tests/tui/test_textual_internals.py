"""The explorer's uses of Textual's private parts still do their work."""

import re
from pathlib import Path

import djia_tui
from tests.terminal import Terminal


def test_only_one_module_reaches_into_textual():
    private = re.compile(r"textual\._|textual\.drivers|(?:app|screen|super\(\))\._[a-z]")
    files = Path(djia_tui.__file__).parent.glob("tui/**/*.py")
    assert [path.name for path in files if private.search(path.read_text())] == ["textual_internals.py"]


def test_only_changed_cells_are_sent_and_the_form_follows_the_first_picture():
    with Terminal("--method", "classical") as terminal:
        terminal.wait_for("Normalise")
        terminal.press("b")
        terminal.wait_for("◉ 2020-12-07")
        terminal.press("\x1b[D")
        terminal.wait_for("9-14")
        terminal.press("\x1b[D")
        sent = terminal.wait_for("6-22")
        assert "2020-06" not in sent and "djia-tui" not in sent
        terminal.press("\x1b[<0;10;2M\x1b[<0;10;2m")  # a click on the second tab
        terminal.wait_for("cophenetic")


def test_a_latin_1_terminal_gets_ascii_and_may_type_accents():
    with Terminal("--method", "classical", environment={"PYTHONIOENCODING": "latin-1"}) as terminal:
        terminal.wait_for("Normalise")
        terminal.press("g")
        terminal.wait_for("A date such as")
        terminal.press("é\r", "latin-1")
        terminal.wait_for("cannot be 'e'")
        assert terminal.output.isascii() and "\\u" not in terminal.output
