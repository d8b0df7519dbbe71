"""The chance tests beside plain loops over NumPy and SciPy."""

from itertools import count
from unittest import mock

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

import djia_tui as dj
from djia_tui.analysis import pipeline
from djia_tui.analysis.chance import memory_statistic
from djia_tui.analysis.chance.replicates import COPIES
from djia_tui.analysis.chance.surrogates import Surrogates
from djia_tui.presets import QUESTIONS
from djia_tui.runtime.progress import no_callback
from djia_tui.series.panel import Panel
from djia_tui.settings import Settings
from tests.benchmarks.harness import Row, simulated, three_series, timed
from tests.walks import on_weekdays


def standard(values):
    return (values - values.mean(-1, keepdims=True)) / values.std(-1, ddof=1, keepdims=True)


def plain_chance(window_set, normalise, distance):
    def memory(observed):
        values = np.interp(np.arange(len(window_set.grid)), seen, observed)
        if normalise == "zscore":
            values = standard(values)
        elif normalise == "distribution":
            values = np.append(np.diff(np.log(values)), 0)
        rows = sliding_window_view(values, window_set.window)[window_set.offset :: window_set.window]
        rows = standard(rows) if normalise == "shape" else np.sort(rows) if normalise == "distribution" else rows
        matrix = squareform(pdist(rows, distance))
        return np.count_nonzero(matrix[:-1] > matrix.diagonal(1)[:, None]) / (len(rows) - 1) / (len(rows) - 2)

    random, seen = np.random.default_rng(0), np.flatnonzero(window_set.grid.observed)
    closes = window_set.grid.values[seen]
    moves = np.diff(np.log(closes))
    copies = [memory(closes[0] * np.exp(np.append(0, random.permutation(moves).cumsum()))) for _ in range(COPIES)]
    return memory(closes), np.median(copies)


def beside_a_loop(name, series, question):
    changes = QUESTIONS[question].changes
    window_set = pipeline.window_set(series, Settings(**changes))
    ours, found = timed(lambda: dj.chance(series, question=question))
    peer, (memory, median) = timed(lambda: plain_chance(window_set, **changes), 2, warm=False)
    same = abs(found.memory - memory) < 1e-6 and abs(found.shuffled_median - median) < 0.01
    detail = f"memory {memory:.3f}"
    return Row("chance test", ours, peer, "a loop over SciPy's pdist", None, detail, same, case=f"{name}, {question}")


def sampled(name, series, question, **asked):
    """The peer would take minutes, so its time is that of one copy, times 200."""
    settings = Settings.of(series, question=question, **asked)
    window_set = pipeline.window_set(series, settings)
    with mock.patch.object(memory_statistic, "_MOST_WORK", np.inf):
        exact = memory_statistic.MemoryStatistic(window_set, settings)
    surrogates, memory = Surrogates(window_set.grid, settings), exact.of([window_set.grid.values], no_callback)
    peer = (1 + COPIES) * timed(lambda: exact.of(surrogates.on_grid(1), no_callback), 1, warm=False)[0]
    ours, found = timed(lambda: dj.chance(series, question=question, **asked), 1, warm=False)
    detail, close = f"memory {found.memory:.3f} against {memory:.3f}", abs(found.memory - memory) < 0.02
    return Row(f"chance test, {name}", ours, peer, "all pairs, extrapolated", None, detail, close, case=question)


def sectors(size, rows):
    random = np.random.default_rng(0)
    factors = random.normal(size=(6, rows))
    returns = 0.01 * (random.normal(size=(size, rows)) + factors[0] + factors[1 + np.arange(size) % 5])
    return Panel("sectors", tuple(on_weekdays(np.exp(row.cumsum()), f"s{i}") for i, row in enumerate(returns)))


def plain_support(returns, block):
    def groups(history):
        found = [frozenset([leaf]) for leaf in range(len(history))]
        for a, b, *_ in linkage(np.sqrt(1 - squareform(np.corrcoef(history), checks=False)), "average"):
            found.append(found[int(a)] | found[int(b)])
        return set(found[len(history) : -1])

    random, ours, rows = np.random.default_rng(0), groups(returns), returns.shape[1]
    draws = (random.integers(rows, size=(-(-rows // block), 1)) + np.arange(block) for _ in range(COPIES))
    return np.mean([len(ours & groups(returns[:, draw.ravel()[:rows] % rows])) / len(ours) for draw in draws])


def support(size, rows):
    panel, seeds, quick = sectors(size, rows), count(), size < 100  # a new seed each time, as results are cached
    returns = pipeline.grid(panel, Settings()).returns
    ours, found = timed(
        lambda: dj.chance(panel, seed=next(seeds), market="keep", distance="correlation"), 1, warm=quick
    )
    peer, mean = timed(lambda: plain_support(returns, found.block), 1, warm=quick)
    detail, same = f"mean support {found.mean:.2f} against {mean:.2f}", abs(found.mean - mean) < 0.03
    return Row(f"branch support, {size} series", ours, peer, "a loop over corrcoef and linkage", 4, detail, same)


def rows(full):
    for name, series in three_series().items():
        yield from (beside_a_loop(name, series, question) for question in QUESTIONS)
    for question in QUESTIONS:
        yield sampled("N = 15,961", dj.load(), question, window=10, overlap=0.9)
    for question in QUESTIONS if full else ["level"]:
        yield sampled("2 million rows", simulated(2_000_000), question)
    yield support(30, 6000)
    if full:
        yield support(500, 6000)
