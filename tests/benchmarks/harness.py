"""What the benchmarks share: a row of the report, a timer, the inputs, and which peers are there."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cache

import numpy as np

import djia_tui as dj
from djia_tui.analysis import pipeline
from djia_tui.series.series import Series
from djia_tui.settings import Settings

SIZES = {266: (60, 0.0), 1063: (30, 0.5), 3193: (10, 0.5)}
LARGE = (10, 0.9)  # 15,961 windows
OPTIONAL_PEERS = {"skbio": "scikit-bio", "rinnd": "rinnd", "sklearnex": "scikit-learn-intelex"}
"""The `peers` extra, by module. Each needs a certain processor, or more than a C compiler to build."""
INTELEX_PYTHON = os.environ.get("INTELEX_PYTHON", sys.executable)
"""It runs in a child, so it may be in another environment, even of an older Python."""


@cache
def has(module):
    """Whether an optional peer can be imported. If not, it says once what to install."""
    python = INTELEX_PYTHON if module == "sklearnex" else sys.executable
    found = not subprocess.run([python, "-c", f"import {module}"], stderr=subprocess.DEVNULL).returncode
    if not found:
        print(
            f"Without {OPTIONAL_PEERS[module]}, its rows use the next fastest peer or are skipped. "
            f"To add it: .venv/bin/pip install -c constraints.txt {OPTIONAL_PEERS[module]}"
        )
    return found


@dataclass
class Row:
    """One comparison. It meets its target when peer / ours is at least `target` and `equal_quality` holds."""

    name: str
    ours: float
    peer: float | None
    """None if it takes so long that only --full times it."""
    peer_name: str
    target: float | None
    detail: str = ""
    equal_quality: bool = True
    unit: str = "s"
    case: str = ""
    """What tells apart the rows of one name, whose median and worst are reported."""

    @property
    def ratio(self):
        return self.peer / self.ours

    @property
    def met(self):
        return self.equal_quality and self.ratio >= (self.target or 0)


@dataclass(frozen=True)
class Case:
    label: str
    series: object
    normalise: str
    distance: str

    def settings(self, count):
        """Keywords that give about `count` windows."""
        length = len(pipeline.grid(self.series, Settings()))
        step = max(1, round(length / count))
        window = max(step, 10 if count > 2000 else 30)
        return {"normalise": self.normalise, "distance": self.distance, "window": window, "overlap": 1 - step / window}

    def features(self, count):
        return pipeline.window_set(self.series, Settings(**self.settings(count))).features

    def matrix(self, count):
        return dj.distance_matrix(self.features(count), self.distance)


@cache
def three_series():
    """The Dow, the yen against the euro, and a seeded simulation with stochastic volatility."""
    currencies = dj.load(sample="currencies")
    yen = next((member for member in getattr(currencies, "members", ()) if member.name == "JPY"), currencies)
    return {"Dow": dj.load(), "yen": yen, "simulated": simulated(20_000)}


def simulated(rows, seed=0):
    from scipy.signal import lfilter

    random = np.random.default_rng(seed)
    volatility = 0.008 * np.exp(lfilter([0.08], [1, -0.985], random.normal(size=rows))) * min(1, 150 / rows**0.5)
    times = np.datetime64("2000-01-01T00:00:00") + np.arange(rows) * np.timedelta64(3600, "s")
    return Series("simulated", times, 100 * np.exp(np.cumsum(volatility * random.standard_t(7, rows))))


def cases():
    """Three series under three questions, with five distances among them. The first three cover all of both."""
    distances = {
        "zscore": ("canberra", "manhattan", "euclidean"),
        "shape": ("euclidean", "correlation", "manhattan"),
        "distribution": ("euclidean", "manhattan", "lorentzian"),
    }
    names = list(three_series())
    found = []
    for turn in range(3):
        for question, (normalise, choices) in enumerate(distances.items()):
            name = names[(turn + question) % 3]
            found.append(Case(f"{name}, {normalise}, {choices[turn]}", three_series()[name], normalise, choices[turn]))
    return found


def timed(function, repeats=3, warm=True):
    """The least time of a few calls, and the last call's result."""
    if warm:
        function()
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - began)
    return min(times), result


def nj_by_peer(matrix):
    """One step of a peer's longer run. Without scikit-bio the peer is spared it, which lowers our ratio a little."""
    if has("skbio"):
        import skbio

        skbio.tree.nj(skbio.DistanceMatrix(matrix))


def windows(window, overlap):
    return pipeline.window_set(dj.load(), Settings(window=window, overlap=overlap)).features
