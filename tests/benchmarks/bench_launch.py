"""From the command to the first map on a terminal, beside a plain script. Bytecode and kernels are compiled first."""

import compileall
import sys
import sysconfig
import time
from pathlib import Path
from statistics import median

import djia_tui
from tests.benchmarks.harness import Row
from tests.terminal import COMMAND, Terminal

FINISHED_MAP = r"(KL[^K]{0,80}|\x1b\[12;15\dH[^H]*)0\.\d\d"  # in the Quality box, with its name or after it


def seconds_to_map(command):
    began = time.perf_counter()
    with Terminal(command=command) as terminal:
        terminal.wait_for(FINISHED_MAP if "djia_tui" in command else "●")
        return time.perf_counter() - began


def rows(full):
    for folder in (sysconfig.get_path("purelib"), Path(djia_tui.__file__).parent):
        compileall.compile_dir(folder, quiet=2)
    commands = COMMAND, (*COMMAND, "run"), (sys.executable, "-m", f"{__package__}.plain_script")
    explorer, run, plain = map(median, zip(*[list(map(seconds_to_map, commands)) for _ in range(8)][1:], strict=True))
    yield Row("Launch to first map", explorer, plain, "plain script", None)
    yield Row("djia-tui run", run, plain, "plain script", None, "with every measure and table")
