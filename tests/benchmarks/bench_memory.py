"""The peak memory of `djia-tui run` at one window a day, beside its budget."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psutil

from tests.benchmarks.harness import LARGE, Row

BUDGET = 3.0


def resident(process):
    with suppress(psutil.Error):
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
    return 0


def measured(method):
    """The whole process tree, sampled every hundredth of a second: a matrix takes far longer than that to fill."""
    window, overlap = LARGE
    flags = ["--json", f"--window={window}", f"--overlap={overlap}", f"--method={method}"]
    began, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as output:
        with psutil.Popen([sys.executable, "-m", "djia_tui", "run", *flags], stdout=output) as process:
            while process.poll() is None:
                peak = max(peak, resident(process))
                time.sleep(0.01)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        seconds = time.perf_counter() - began
        output.seek(0)
        count = len(json.load(output)["windows"])
    return Row(
        f"peak memory, {method}, N = {count:,}", peak / 1e9, BUDGET, "the budget", 1, f"{seconds:.1f} s", unit="GB"
    )


def rows(full):
    for method in "tsne", "sammon", "average", *(("nj", "umap") if full else ()):
        yield measured(method)
