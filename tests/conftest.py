"""Keeps every test, and the processes it starts, out of the user's folders, and fails those that meet a fault."""

import os
import signal
from itertools import count
from pathlib import Path

import pytest

from djia_tui.runtime.faults import log_path

# Matplotlib's list of fonts takes seconds to make, so it is kept between runs.
os.environ["MPLCONFIGDIR"] = str(Path(__file__).parents[1] / ".pytest_cache" / "matplotlib")
# A run in the background or under nohup ignores these, and so would the programs that the tests send them to.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
_homes = count()


@pytest.fixture(scope="session", autouse=True)
def _session_folders(tmp_path_factory):
    """For what wider fixtures do between tests."""
    with pytest.MonkeyPatch.context() as patch:
        _use_folders(patch, tmp_path_factory.getbasetemp() / "home")
        yield
        _fail_if_logged()


@pytest.fixture(autouse=True)
def _own_folders(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        _use_folders(patch, tmp_path_factory.getbasetemp() / f"home-{next(_homes)}")
        yield
        if "fault_log" not in request.fixturenames:
            _fail_if_logged()


@pytest.fixture
def fault_log(_own_folders):
    """The path of the log. A test that asks for it may meet faults."""
    return log_path()


def _use_folders(patch, home):
    patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
    patch.setenv("XDG_STATE_HOME", str(home / "state"))


def _fail_if_logged():
    if log_path().exists():
        pytest.fail(f"The program met a fault:\n{log_path().read_text()[-8000:]}", pytrace=False)
