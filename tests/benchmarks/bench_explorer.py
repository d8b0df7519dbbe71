"""The explorer on a 160×45 pseudo-terminal at N = 3,193: from a key to the last byte of its frame."""

import random
import re
import sys
import tempfile
import time

import numpy as np
import pandas as pd
import psutil

from tests.benchmarks.harness import Row
from tests.terminal import Terminal

FRAME_END = r"\x1b\[1;[12]H$"  # Textual ends each update by putting the terminal's cursor back
COPHENETIC_CHANGED = r"\x1b\[11;15\dH"  # a move to its value in the Quality box
MEASURED = r"\x1b\[13;1[3-5]\dH[^H]*\d\.\d\d"  # a map's trustworthiness has taken its place there
LEFT, PAGE_UP, PAGE_DOWN = "\x1b[D", "\x1b[5~", "\x1b[6~"


def settle(terminal):
    """Until neither the program nor umap-learn's start uses the processor."""
    program = psutil.Process(terminal.process.pid)

    def used():
        return sum(sum(process.cpu_times()[:2]) for process in (program, *program.children()))

    before = None
    while (now := used()) != before:
        before = now
        while terminal.read(0.5):
            pass


def answer(terminal, key, pattern=FRAME_END):
    """The milliseconds and the bytes that a key takes."""
    time.sleep(random.uniform(0.02, 0.04))  # so that keys do not fall in step with the screen's 60 frames a second
    while terminal.read(0):
        pass
    began = time.perf_counter()
    terminal.press(key)
    sent = terminal.wait_for(pattern)
    return 1000 * (time.perf_counter() - began), len(sent.encode())


def usual(terminal, key):
    settle(terminal)
    return np.median([answer(terminal, key) for _ in range(40)], axis=0)


def strides(terminal, enough):
    """Latencies of long cursor moves, known by the price strip's marker so that t-SNE's frames do not count."""
    while not enough():
        yield from (answer(terminal, key, "▲")[0] for key in (PAGE_UP, PAGE_DOWN))


def while_settling(terminal):
    for key in "nddn" * 4:
        terminal.press(key)
        terminal.wait_for(FRAME_END)
        start = len(terminal.output)
        yield from strides(terminal, lambda start=start: re.search(MEASURED, terminal.output[start:]))


def while_exporting(terminal, folder):
    terminal.press("e")
    terminal.wait_for("A folder for")
    terminal.press(f"{folder}\r")
    terminal.wait_for("exporting")
    start = len(terminal.output)
    yield from strides(terminal, lambda: "Wrote" in terminal.output[start:])


def trailing_steps(folder):
    """30 simulated series: the time from a key to the next map, and the steps a second that play makes."""
    returns = np.random.default_rng(0).normal(0, 0.01, (3000, 31))
    prices = 100 * np.exp((returns[:, 1:] + returns[:, :1]).cumsum(0))
    pd.DataFrame(prices, pd.bdate_range("2005", periods=3000, name="Date")).add_prefix("S").to_csv(f"{folder}/30.csv")
    with Terminal(f"{folder}/30.csv", "--column", "all", "--window", "120", "--as-of", "2014") as terminal:
        terminal.wait_for("Farthest")
        step = usual(terminal, LEFT)[0]
        terminal.press(" ")
        start, began = len(terminal.output), time.perf_counter()
        while time.perf_counter() - began < 3:
            terminal.read(0.05)
        rate = len(re.findall(COPHENETIC_CHANGED, terminal.output[start:])) / 3
    return Row(
        "Trailing window's step, 30 series", step, 100, "ten a second", 1, f"play: {rate:.1f} a second", unit="ms"
    )


def at_full_size():
    """200 changes of settings at 15,961 windows. Most cancel the one before; every tenth is left to finish."""
    rng, peaks, latencies = random.Random(0), [], []
    with Terminal("--window", "10", "--overlap", "0.9", "--method", "classical") as terminal:
        program = psutil.Process(terminal.process.pid)
        terminal.wait_for("Nearest")
        for change in range(1, 201):
            latencies.append(answer(terminal, rng.choice("dDnN"))[0])
            start, until, peak = len(terminal.output), time.monotonic() + (20 if change % 10 == 0 else 0.2), 0
            while time.monotonic() < until and not re.search(MEASURED, terminal.output[start:]):
                terminal.read(0.02)
                peak = max(peak, program.memory_info().rss / 1e9)
            peaks.append(peak)
    detail = f"a change shows within {np.percentile(latencies, 95):.0f} ms (95th percentile)"
    return Row(
        "Peak in changes 101-200, N = 15,961", max(peaks[100:]), max(peaks[:100]), "in 1-100", 0.9, detail, unit="GB"
    )


def rows(full):
    with Terminal(command=(sys.executable, "-m", f"{__package__}.plotext_app")) as terminal:
        terminal.wait_for("◉")
        peer, peer_bytes = usual(terminal, LEFT)
    with tempfile.TemporaryDirectory() as folder, Terminal("--experiment", "E12") as terminal:
        terminal.wait_for("Nearest")
        move, move_bytes = usual(terminal, LEFT)
        yield Row("Cursor move", move, peer, "plotext into Static", 5, unit="ms")
        yield Row("Bytes a cursor move", move_bytes / 1000, peer_bytes / 1000, "plotext into Static", None, unit="kB")
        terminal.press("v")
        yield Row("Rotation step", usual(terminal, "L")[0], peer, "plotext into Static", 5, unit="ms")
        terminal.press("v")
        settle(terminal)
        turns = iter([False] * 50 + [True])
        idle = np.percentile(list(strides(terminal, lambda: next(turns))), 95)
        busy = list(while_settling(terminal))
        detail = f"95th percentile of {len(busy)} keys"
        yield Row("Key latency while t-SNE runs", np.percentile(busy, 95), idle, "idle", 1 / 3, detail, unit="ms")
        settle(terminal)
        busy = list(while_exporting(terminal, f"{folder}/export"))
        detail = f"95th percentile of {len(busy)} keys; the slowest took {max(busy):.0f} ms"
        yield Row("Key latency while exporting", np.percentile(busy, 95), idle, "idle", 1 / 3, detail, unit="ms")
        yield trailing_steps(folder)
    if full:
        yield at_full_size()
