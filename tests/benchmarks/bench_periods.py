"""Changes of behaviour: agreement with two public benchmarks, false alarms, and time.

The benchmarks are ../shared/segments/{tssb,tcpd}.json.gz, as {name: {"values": […], "changes": [[row, …], …]}}.
claspy pins an older SciPy, so give the Python of an environment of its own:

    python -m venv ~/claspy && ~/claspy/bin/pip install claspy
    CLASPY_PYTHON=~/claspy/bin/python python -m tests.benchmarks periods

Rows whose data or peer is absent are left out. Without --full, every eighth TSSB series is timed.
"""

import gzip
import json
import os
import subprocess
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import lfilter

from djia_tui.analysis.segmentation.changes import find_changes
from djia_tui.analysis.segmentation.profile import Profiles
from djia_tui.distances.matrix_free import MatrixFreeDistances
from djia_tui.runtime.progress import no_callback
from djia_tui.windows.normalise import standardised
from tests.benchmarks.harness import Row, timed

SEGMENTS = Path(__file__).resolve().parents[3] / "shared" / "segments"
UNTUNED = 100  # the constants were chosen on lower seeds
CLASPY = """
import json, sys, time
import numpy as np
from claspy.segmentation import BinaryClaSPSegmentation
every = [np.array(values, float) for values in json.load(sys.stdin)]
BinaryClaSPSegmentation().fit_predict(every[0])
began = time.perf_counter()
found = [BinaryClaSPSegmentation().fit_predict(values).tolist() for values in every]
print(json.dumps([time.perf_counter() - began, found]))
"""


def cases_of(name):
    path = SEGMENTS / f"{name}.json.gz"
    return list(json.loads(gzip.decompress(path.read_bytes())).values()) if path.exists() else []


def covering(case, found):
    """Each true segment's best Jaccard index with a found one, weighted by its length (Arbeláez et al., 2011)."""
    length = len(case["values"])
    others = list(pairwise([0, *found, length]))

    def best(a, b):
        return max((min(b, d) - max(a, c)) / (max(b, d) - min(a, c)) for c, d in others)

    truths = (pairwise([0, *sorted(true), length]) for true in case["changes"])
    return np.mean([sum((b - a) * best(a, b) for a, b in segments) / length for segments in truths])


def agreement(name, cases, published, peer_name, least):
    """As what is not covered, so that less is better, as in the other rows."""
    scores = np.array([covering(case, find_changes(case["values"]).rows) for case in cases])
    detail = f"covering {scores.mean():.3f}: tuned half {scores[::2].mean():.3f}, other half {scores[1::2].mean():.3f}"
    missed, peer = 100 * (1 - scores.mean()), 100 * (1 - published)
    return Row(f"changes, {name} not covered", missed, peer, peer_name, (1 - published) / (1 - least), detail, unit="%")


def steady_series(seed):
    random = np.random.default_rng([seed, 1])
    time = np.arange(random.choice([500, 1500, 3000, 6000]))
    noise, cycles = random.normal(size=len(time)), time / np.exp(random.uniform(np.log(8), np.log(len(time) / 8)))
    sine = np.sin(2 * np.pi * cycles)
    return {
        "noise": noise,
        "AR(1)": lfilter([1], [1, -0.9], noise),
        "AR(2)": lfilter([1], [1, -1.9, 0.96], noise),
        "heavy tails": random.standard_t(2, len(time)),
        "counts": random.poisson(0.3, len(time)),
        "sine": sine,
        "noisy sine": sine + 0.3 * noise,
        "sawtooth": cycles % 1,
        "noisy sawtooth": cycles % 1 + 0.05 * noise,
        "two cycles": sine + 0.7 * np.sin(2 * np.pi * cycles * random.uniform(1.2, 5)) + 0.1 * noise,
    }


def false_alarms(seeds):
    tried = [(name, values) for seed in range(seeds) for name, values in steady_series(UNTUNED + seed).items()]
    split = [name for name, values in tried if find_changes(values).rows]
    detail = ", ".join(f"{name} {split.count(name)} of {seeds}" for name in dict.fromkeys(split))
    share = 100 * len(split) / len(tried)
    return Row("changes, steady series split", share, 10 if split else None, "the 10% allowed", 1, detail, unit="%")


def beside_claspy(python, cases):
    every = [np.array(case["values"], float) for case in cases]
    ours, found = timed(lambda: [find_changes(values).rows for values in every])
    given = json.dumps([case["values"] for case in cases])
    answer = subprocess.run([python, "-c", CLASPY], input=given, capture_output=True, text=True, check=True)
    peer, theirs = json.loads(answer.stdout)
    mine, others = (np.mean(list(map(covering, cases, each, strict=True))) for each in (found, theirs))
    detail = f"{len(cases)} series, covering {mine:.3f} against {others:.3f}"
    return Row("changes, time over TSSB", ours, peer, "claspy", 10, detail)


def change_of_rhythm(length):
    time = np.arange(length)
    return np.sin(time / np.where(time < 0.41 * length, 8, 5)) + np.random.default_rng(0).normal(0, 0.2, length)


def beside_neighbour_search(values, window=24):
    """Why changes have a table of their own. The maps' search would also have to run again for each stretch."""
    ours, _ = timed(lambda: (profiles := Profiles(values, window, no_callback)).best(0, profiles.blocks))
    shapes = [standardised(sliding_window_view(values, length)) for length in (window, 2 * window)]
    peer, _ = timed(lambda: [MatrixFreeDistances(each, "euclidean").neighbours(3) for each in shapes], 1)
    return Row("changes, one stretch of 10,000 rows", ours, peer, "the maps' neighbour search", None)


def growth():
    small, large = change_of_rhythm(100_000), change_of_rhythm(1_000_000)
    (tenth, _), (whole, found) = timed(lambda: find_changes(small)), timed(lambda: find_changes(large))
    right = len(found.rows) == 1 and abs(found.rows[0] - 410_000) < 100
    return Row("changes, a million rows", whole, 15 * tenth, "15 × 100,000 rows", 1, f"at {found.rows}", right)


def rows(full):
    if tssb := cases_of("tssb"):
        yield agreement("TSSB", tssb, 0.855, "ClaSP, published", 0.80)
    if tcpd := cases_of("tcpd"):
        yield agreement("TCPD", tcpd, 0.66, "the best defaults, published", 0.68)
    yield false_alarms(200 if full else 50)
    if tssb and (python := os.environ.get("CLASPY_PYTHON")):
        yield beside_claspy(python, tssb if full else tssb[::8])
    yield beside_neighbour_search(change_of_rhythm(10_000))
    yield growth()
