"""The largest and smallest requests: each gives a finite result, or is refused with a remedy that works."""

import json
import re
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

import djia_tui as dj
from djia_tui.analysis import limits, pipeline
from djia_tui.methods import METHODS
from djia_tui.series.panel import Panel
from djia_tui.settings import Settings
from tests.walks import on_weekdays, walk, written

SMALL = 30_000_000
"""Bytes: more than the scratch space of the blocks, and far less than a refused matrix."""

UNDER_A_CAP = """
import resource, sys, psutil
from djia_tui.cli import main
import djia_tui.api
cap = psutil.Process().memory_info().vms + int(sys.argv.pop(1))
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
main()
"""


def peak_of(work):
    """The most bytes held at once by Python and NumPy, and the result."""
    tracemalloc.start()
    try:
        result = work()
        return tracemalloc.get_traced_memory()[1], result
    finally:
        tracemalloc.stop()


def refusal(series, **settings):
    with pytest.raises(dj.InputError) as caught:
        dj.analyse(series, **settings)
    return caught.value


def remedies(message):
    return dict(re.findall(r"(overlap|window) (\d+(?:\.\d+)?)", str(message).partition("It would fit with")[2]))


@pytest.fixture(autouse=True)
def nothing_cached():
    pipeline.forget()
    yield
    pipeline.forget()


def test_too_many_windows_are_refused_at_once_and_each_remedy_is_accepted():
    series, asked = walk(50_000), {"window": 10, "overlap": 0.9, "method": "average"}
    peak, error = peak_of(lambda: refusal(series, **asked))
    assert (
        "49,991 windows, and the limit for a tree is 20,000" in str(error)
        and error.setting == "overlap"
        and peak < SMALL
    )
    assert remedies(error).keys() == {"overlap", "window"}
    for name, value in remedies(error).items():
        settings = Settings(**asked | {name: value})
        window_set = pipeline.window_set(series, settings)
        limits.require_memory(window_set, settings)


def test_the_limit_itself_is_allowed_and_a_remedy_gives_a_map(monkeypatch):
    monkeypatch.setattr(limits, "MOST_WINDOWS", 100)
    assert len(dj.analyse(walk(1000), window=10).points) == 100
    error = refusal(walk(1010), window=10)
    assert remedies(error) == {"window": "11"} and error.setting == "window"
    assert len(dj.analyse(walk(1010), window=11).points) == 91


@pytest.mark.parametrize(
    "asked",
    [{"method": name} for name in METHODS]
    + [{"distance": "generalized", "method": name} for name in ("classical", "nj")]
    + [{"perplexity": 60}],
    ids=str,
)
def test_the_estimate_is_the_measured_peak(asked, monkeypatch):
    monkeypatch.setattr("djia_tui.runtime.blocks.threads", lambda: 2)  # each thread has its own scratch space
    settings = Settings(window=4, **asked)
    pipeline.compute(walk(4 * 3000), settings)  # loads the kernels, of which a small input uses others
    pipeline.forget()
    peak, _ = peak_of(lambda: pipeline.compute(walk(4 * 3000), settings))
    assert peak == pytest.approx(limits.memory_needed(3000, 4, settings), abs=SMALL / 2)


def test_only_what_does_not_fit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "available_memory", lambda: limits.HEADROOM + 150_000_000)
    series = walk(16_000)
    peak, error = peak_of(lambda: refusal(series, window=4, method="nj"))
    assert "4,000 windows need 0.19 GB of memory, and 0.15 GB is free" in str(error) and peak < SMALL
    assert len(dj.analyse(series, window=4, method="classical").points) == 4000


def test_a_matrix_that_is_already_held_is_not_counted_again(monkeypatch):
    series = walk(16_000)
    held = dj.analyse(series, window=4, method="classical")
    monkeypatch.setattr(limits, "available_memory", lambda: 0)
    assert dj.analyse(series, window=4, method="average").distances is held.distances
    assert "0.00 GB is free" in str(refusal(series, window=4, distance="dice"))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the cap")
def test_under_a_real_cap_a_run_is_refused_and_each_remedy_then_works(tmp_path):
    prices = written(walk(16_000), tmp_path / "walk.csv")

    def run(**settings):
        flags = [f"--{name}={value}" for name, value in ({"window": 10, "overlap": 0.9} | settings).items()]
        command = [sys.executable, "-c", UNDER_A_CAP, "1000000000", "run", prices, "--json", "--method=average", *flags]
        return subprocess.run(command, capture_output=True, text=True)

    refused = run()
    assert refused.returncode == 2 and "15,991 windows need 2.05 GB" in refused.stderr and not refused.stdout
    assert remedies(refused.stderr).keys() == {"overlap", "window"}
    for name, value in remedies(refused.stderr).items():
        done = run(**{name: value})
        assert done.returncode == 0, done.stderr
        assert len(json.loads(done.stdout)["windows"]) > 1000


def assert_finite(result):
    json.dumps(result.to_dict(), allow_nan=False)
    assert np.isfinite(result.coordinates.points).all() and len(result.coordinates.points) == len(result.windows)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("count", [1, 2, 3, 4, 6])
@pytest.mark.parametrize("method", METHODS)
def test_a_handful_of_windows(method, count):
    series, asked = walk(10 * count), {"window": 10, "method": method}
    if count < {"tsne": 3, "umap": 3}.get(method, 1):
        assert re.search(rf"\b{count}\b.*shorter window", str(refusal(series, **asked)))
    else:
        assert_finite(dj.analyse(series, **asked))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", METHODS)
def test_a_flat_series(method):
    series, asked = on_weekdays(np.full(200, 5.0)), {"window": 10, "method": method}
    if method == "umap":
        assert "only 1 distinct" in str(refusal(series, **asked))
    else:
        assert_finite(result := dj.analyse(series, **asked))
        assert any("Every distance is 0" in note for note in result.notes)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("factor", [2.0**-1000, 2.0**1000], ids=["tiny", "huge"])
@pytest.mark.parametrize("method", METHODS)
def test_tiny_and_huge_values_are_as_well_drawn_as_plain_ones(method, factor):
    values, asked = walk(400).values, {"window": 10, "normalise": "none", "distance": "euclidean", "method": method}
    plain, scaled = (dj.analyse(on_weekdays(values * size), **asked) for size in (1, factor))
    assert_finite(scaled)
    assert scaled.measure(scaled.own_measure) == pytest.approx(plain.measure(plain.own_measure), rel=0.05)


def test_moves_that_would_overflow_are_not_shuffled():
    with pytest.raises(dj.InputError, match="too large to add up"):
        dj.chance(on_weekdays(np.random.default_rng(0).uniform(-1, 1, 200) * 1e307), window=10)


def test_states_that_would_pass_2_gb_are_refused_with_what_would_not():
    panel = Panel("walks", tuple(walk(2000, seed, f"s{seed}") for seed in range(500)))
    peak, error = peak_of(lambda: refusal(panel, objects="states", overlap=0.99))
    assert "GB is the limit for states" in str(error) and peak < 2 * SMALL
    settings = Settings(objects="states", overlap=remedies(error)["overlap"])
    assert 0.5e9 < 8 * 124_750 * len(pipeline.window_set(panel, settings)) < settings.kind.most_bytes
