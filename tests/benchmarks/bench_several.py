"""500 series of 6,000 days: from a file to a tree and a map, a trailing window's step, and the memory of states."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from sklearn.manifold import trustworthiness

import djia_tui as dj
from djia_tui.analysis import pipeline
from tests.benchmarks import plain_several as plain
from tests.benchmarks.harness import Row, timed

DAYS, SECTORS, TRAILING = 6000, 10, 250
PLAIN, TUNED = "DataFrame.corr, SciPy and scikit-learn", "np.corrcoef, SciPy and scikit-learn"
PEARSON = {"market": "keep", "distance": "correlation"}
OUR_SCRIPT = """
import sys, djia_tui as dj
panel = dj.load(sys.argv[1], column="all")
for method in ("average", "tsne"):
    dj.analyse(panel, method=method, market="keep", distance="correlation")
"""
# From a small process, because a child's peak starts at its parent's size.
PEAK_OF_COMMAND = """
import resource, subprocess, sys
print(subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def market(path, count, rows=DAYS):
    """Seeded closes that follow a market factor and one of ten sectors."""
    random = np.random.default_rng(0)
    whole, sectors, own = (random.standard_t(5, (rows, width)) for width in (1, SECTORS, count))
    returns = 0.006 * (whole * random.uniform(0.5, 1.5, count) + sectors[:, np.arange(count) % SECTORS] + 1.5 * own)
    days, names = pd.bdate_range("2000-01-03", periods=rows, name="Date"), [f"S{index:03}" for index in range(count)]
    pd.DataFrame(1000 * np.exp(returns.cumsum(axis=0)), days, names).to_csv(path, float_format="%.4f")
    return path


def tree_and_map(panel, **settings):
    return tuple(
        getattr(dj.analyse(panel, method=method, **PEARSON, **settings), part)
        for method, part in (("average", "tree"), ("tsne", "points"))
    )


def compared(ours, peers):
    """A detail for the report, and whether our trees are the script's and our maps as trustworthy."""
    trusts, same = [], True
    for (tree, points), (distances, joins, peer_points) in zip(ours, peers, strict=True):
        trusts.append([trustworthiness(distances, each, metric="precomputed") for each in (points, peer_points)])
        same &= abs(tree.cophenetic().max() - joins[-1, 2]) < 1e-5
    our_trust, peer_trust = np.mean(trusts, axis=0)
    return f"trustworthiness {our_trust:.3f} against {peer_trust:.3f}", same and our_trust > peer_trust - 0.005


def from_the_file(path):
    def afresh():
        pipeline.forget()
        return tree_and_map(dj.load(path, column="all"))

    ours, found = timed(afresh, 2)
    tuned, expected = timed(lambda: plain.tree_and_map(plain.read(path)), 1)
    peer, _ = timed(lambda: plain.tree_and_map(plain.read(path), tuned=False), 1, warm=False)
    quality = compared([found], [expected])
    yield Row("500 series, file to tree and map", ours, peer, PLAIN, 3, *quality)
    yield Row("500 series, the same against a tuned script", ours, tuned, TUNED, 2, *quality)
    commands = [sys.executable, "-c", OUR_SCRIPT, path], [sys.executable, plain.__file__, path]
    ours, peer = (timed(partial(subprocess.check_call, command), 1, warm=False)[0] for command in commands)
    yield Row("500 series, the same with start-up", ours, peer, PLAIN, 3, *quality)


def trailing_steps(path, steps):
    panel, returns = dj.load(path, column="all"), plain.read(path)
    tree_and_map(panel, window=TRAILING)
    ours, peers = [], []
    for stop in range(len(returns) - 20 * steps, len(returns), 20):
        window = returns.iloc[stop - TRAILING : stop]
        ours.append(timed(partial(tree_and_map, panel, window=TRAILING, as_of=window.index[-1].date()), 1, warm=False))
        peers.append(timed(partial(plain.tree_and_map, window), 1, warm=False))
    (our_times, found), (peer_times, expected) = zip(*ours, strict=True), zip(*peers, strict=True)
    name = f"{len(panel.names)} series, a step of the trailing window"
    return Row(name, median(our_times), median(peer_times), TUNED, 5, *compared(found, expected))


def states(path, overlap):
    flags = ["--column", "all", "--objects", "states", "--overlap", str(overlap), "--json"]
    command = [sys.executable, "-c", PEAK_OF_COMMAND, sys.executable, "-m", "djia_tui", "run", path, *flags]
    seconds, printed = timed(partial(subprocess.check_output, command), 1, warm=False)
    status, peak = map(int, printed.split())
    name, detail = "500 series, peak memory of states", "refused" if status else f"{seconds:.1f} s"
    gigabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e9
    return Row(name, gigabytes, 2, "the budget", 1, detail, not status, "GB", f"overlap {overlap}")


def rows(full):
    with tempfile.TemporaryDirectory() as folder:
        many, few = (market(Path(folder, f"{count}.csv"), count) for count in (500, 30))
        yield from from_the_file(many)
        yield trailing_steps(many, 3)
        yield trailing_steps(few, 15)
        yield from (states(many, overlap) for overlap in (0, 0.8, *[0.9] * full))
