"""Running a command within the test's own process, which saves a second of imports each time."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

from djia_tui.cli import status_of

QUICK = ("--method", "classical")


class Finished(NamedTuple):
    status: int
    stdout: str
    stderr: str


def command(*arguments):
    with redirect_stdout(io.StringIO()) as stdout, redirect_stderr(io.StringIO()) as stderr:
        status = status_of(list(map(str, arguments)))
    return Finished(status, stdout.getvalue(), stderr.getvalue())


def printed(*arguments):
    done = command(*arguments)
    assert (done.status, done.stderr) == (0, "")
    return done.stdout


def as_json(*arguments):
    return json.loads(printed(*arguments, "--json"))


def refusal(*arguments):
    done = command(*arguments)
    assert (done.status, done.stdout) == (2, "") and "Traceback" not in done.stderr
    return done.stderr
