"""Changes of pattern, level and trend, and none where nothing changes."""

import tracemalloc

import numpy as np
import pytest
from scipy.signal import lfilter

from djia_tui.analysis.segmentation.changes import find_changes
from djia_tui.analysis.segmentation.profile import Profiles, phi_of
from djia_tui.runtime.progress import Cancelled, no_callback

ROWS = np.arange(3000)
NOISE = np.random.default_rng(0).normal(size=3000)


def rhythm(slowness):
    return np.sin(np.arange(len(slowness)) / slowness) + np.random.default_rng(0).normal(0, 0.2, len(slowness))


KNOWN = {
    "rhythm": (rhythm(np.where(ROWS < 1200, 8, 5)), {1200: "pattern"}),
    "a rhythm that returns": (rhythm(np.where(ROWS // 600 % 2, 5, 3)), dict.fromkeys(range(600, 3000, 600), "pattern")),
    "a stuck sensor": (np.where(ROWS // 1000 == 1, 0, NOISE), {1000: "pattern", 2000: "pattern"}),
    "a step in noise": (NOISE + (ROWS >= 1000), {1000: "level"}),
    "a step in a cycle": (rhythm(np.full(3000, 8)) + 3 * (ROWS >= 1700), {1700: "level"}),
    "both": (rhythm(np.where(ROWS < 1000, 8, 5)) + 5 * (ROWS >= 2000), {1000: "pattern", 2000: "level"}),
    "exact steps": (np.repeat([0, 3, 7, 2, 2.1], 600), dict.fromkeys(range(600, 3000, 600), "level")),
    "a bend": (np.abs(ROWS - 1300) / 200 + NOISE, {1300: "trend"}),
    "a clean sine": (np.sin(2 * np.pi * ROWS / 14.03), {}),
    "cycles that beat": (np.sin(ROWS / 2) + 0.7 * np.sin(ROWS / 0.997) + 0.1 * NOISE, {}),
    "a new overtone": (np.sin(ROWS / 6) + 0.4 * (ROWS >= 1800) * np.sin(ROWS / 2) + 0.1 * NOISE, {1800: "pattern"}),
    "a line": (ROWS / 300 + NOISE, {}),
    "an exact line": (ROWS * 0.1, {}),
    "constant": (np.full(3000, 0.1), {}),
    "three rows": (np.array([1.0, 5, 2]), {}),
}


def test_phi_is_the_correlation_of_sides_with_the_neighbours_vote():
    neighbours = np.random.default_rng(0).integers(40, size=(40, 3))
    plain = [np.corrcoef(np.arange(40) < split, (neighbours < split).sum(1) > 1)[0, 1] for split in range(10, 30)]
    assert phi_of(neighbours)[10:30] == pytest.approx(plain)


def test_a_block_is_as_near_as_its_best_window():
    values, profiles = NOISE[:300], Profiles(NOISE[:300], 12, no_callback)
    assert profiles.stride == 3

    def plain(a, b):
        return 1 - np.corrcoef(values[a - 6 : a + 6], values[b - 6 : b + 6])[0, 1]

    for one, other in (10, 50), (70, 20), (30, 35):
        least = min(plain(3 * one + 1, 3 * other + shift) for shift in range(3))
        assert profiles._tables[0][one, other] == pytest.approx(least, abs=2e-5)
    assert profiles._tables[0][30, 26:35].min() > 2  # those that overlap are never neighbours


@pytest.mark.parametrize("name", KNOWN)
def test_known_changes_are_found_with_their_reasons(name):
    values, truth = KNOWN[name]
    found = find_changes(values)
    slack = 60 if "trend" in truth.values() else 30  # noise hides just where a bend is
    assert found.rows == pytest.approx(tuple(truth), abs=slack) and found.reasons == tuple(truth.values())
    assert found.by_pieces == (bool(truth) and "pattern" not in truth.values())


@pytest.mark.parametrize("scale", [1e-300, 1e300])
@pytest.mark.parametrize("name", ["rhythm", "a bend"])
def test_the_scale_does_not_matter(name, scale):
    assert find_changes(scale * KNOWN[name][0]).rows == find_changes(KNOWN[name][0]).rows


@pytest.mark.parametrize("name", ["a rhythm that returns", "both", "exact steps", "a bend", "constant", "three rows"])
def test_a_count_is_met_and_what_only_makes_it_up_says_so(name):
    values, truth = KNOWN[name]
    for count in 1, 2, 7, 52:
        found = find_changes(values, count=count)
        assert len(found.rows) + 1 == min(count, len(values)) and (np.diff([0, *found.rows, len(values)]) > 0).all()
        assert sum(reason != "count" for reason in found.reasons) <= len(truth)
    assert find_changes(values, count=len(truth) + 1).rows == find_changes(values).rows


def test_steady_series_are_not_split():
    split = 0
    for seed in range(5):
        noise, cycles = np.random.default_rng(seed).normal(size=3000), ROWS / (11.3 * 2.3**seed)
        sine = np.sin(2 * np.pi * cycles)
        steady = noise, noise**3, lfilter([1], [1, -0.9], noise), sine, sine + 0.3 * noise, cycles % 1
        split += sum(bool(find_changes(values).rows) for values in steady)
    assert split <= 1


def test_the_score_peaks_over_its_threshold_only_at_a_change():
    changed, steady = find_changes(KNOWN["rhythm"][0]), find_changes(NOISE)
    assert changed.score_rows[np.nanargmax(changed.scores)] == changed.rows[0]
    assert np.nanmax(steady.scores) < steady.threshold < np.nanmax(changed.scores)


def test_any_short_series_gets_an_answer():
    random = np.random.default_rng(0)
    for length in *range(1, 20), 60, 131, 200:
        for values in random.normal(size=length).cumsum(), random.integers(2, size=length):
            assert all(0 < row < length for row in find_changes(values).rows)
            assert len(find_changes(values, count=4).rows) + 1 == min(4, length)


def test_a_long_series_is_cut_as_finely_in_little_memory():
    values = rhythm(np.where(np.arange(300_000) < 123_456, 8, 5))
    find_changes(KNOWN["rhythm"][0])  # compiles
    tracemalloc.start()
    found, peak = find_changes(values), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.rows == pytest.approx((123_456,), abs=40) and peak < 100e6


def test_it_can_be_cancelled_midway():
    reports = []

    def callback(progress):
        reports.append(progress)
        if len(reports) == 5:
            raise Cancelled

    with pytest.raises(Cancelled):
        find_changes(NOISE, callback)
