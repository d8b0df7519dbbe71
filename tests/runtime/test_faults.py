"""Bugs are kept apart from bad input, and leave their tracebacks behind."""

import pickle
import subprocess
import sys
from pathlib import Path

from djia_tui.errors import OUT_OF_MEMORY, ChoiceNeeded, Fault, InputError
from djia_tui.runtime import faults
from djia_tui.runtime.faults import explained


def raised(error):
    try:
        raise error
    except Exception as caught:
        return caught


def test_bad_input_and_lack_of_memory_are_no_faults():
    refusal = InputError("No.")
    assert explained(refusal) is refusal
    assert isinstance(short := explained(MemoryError()), InputError) and str(short) == OUT_OF_MEMORY


def test_a_fault_names_a_private_log_that_has_its_traceback(fault_log):
    fault = explained(raised(ValueError("two\nlines\x1b[2J \udcff")))
    assert isinstance(fault, Fault) and not isinstance(fault, InputError) and explained(fault) is fault
    assert str(fault_log) in str(fault) and "ValueError: two lines" in str(fault) and str(fault).isprintable()
    assert fault_log.read_text().count("in raised") == 1 and not fault_log.stat().st_mode & 0o077


def test_the_log_is_bounded(fault_log, monkeypatch):
    monkeypatch.setattr(faults, "LOG_BYTES", 1000)
    for number in range(50):
        explained(raised(KeyError(number)))
    assert sum(file.stat().st_size for file in fault_log.parent.iterdir()) < 4000
    assert "KeyError: 49" in fault_log.read_text()


def test_a_fault_is_shown_even_with_nowhere_to_log_it(fault_log):
    fault_log.mkdir(parents=True)
    assert "could not be logged" in str(explained(raised(KeyError())))


def test_a_test_that_meets_a_fault_fails(tmp_path):
    test = tmp_path / "test_it.py"
    test.write_text("from djia_tui.runtime.faults import explained\ndef test_it(): explained(KeyError('lost'))")
    command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "-p", "tests.conftest", test]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert done.returncode == 1 and "KeyError: 'lost'" in done.stdout


def test_a_choice_keeps_its_question_apart_from_its_hint():
    choice = pickle.loads(pickle.dumps(ChoiceNeeded("Which?", "date_order", ["dmy", "mdy"]).within("a.csv")))
    assert (choice.question, choice.choices) == ("a.csv: Which?", ("dmy", "mdy"))
    assert str(choice) == "a.csv: Which? Choose with --date-order: dmy, mdy."
