"""Cycles, and which series wander."""

import numpy as np
import pytest
from scipy.signal import lfilter

from djia_tui.series.calendar import grid_of
from djia_tui.series.cycles import cycle_of, cycle_words
from djia_tui.series.detrending import wanders
from djia_tui.series.series import Kind, Series
from djia_tui.series.summary import summarise

ROWS = np.arange(2000)
ACYCLIC = {
    "white": lambda noise: noise,
    "sticky": lambda noise: lfilter([1], [1, -0.9], noise),
    "walk": np.cumsum,
    "heavy-tailed walk": lambda noise: np.cumsum(noise**3),
    "smooth walk": lambda noise: noise.cumsum().cumsum(),
    "moving mean": lambda noise: np.convolve(noise, np.ones(10)),
    "step": lambda noise: noise + 5 * (ROWS > 700),
}


def noise(seed=0):
    return np.random.default_rng(seed).normal(size=len(ROWS))


def sine(length):
    return np.sin(2 * np.pi * ROWS / length)


def levels(values, step="D"):
    dates = np.datetime64("1900", step) + np.arange(len(values))
    return grid_of(
        Series("sample", dates.astype("datetime64[s]" if step == "h" else "datetime64[D]"), values, kind=Kind.LEVELS)
    )


@pytest.mark.parametrize("name", ACYCLIC)
def test_noise_has_no_cycle(name):
    assert sum(cycle_of(ACYCLIC[name](noise(seed))) is not None for seed in range(40)) <= 2


@pytest.mark.parametrize("length", [2.5, 7, 12, 132.4, 500])
@pytest.mark.parametrize("scale", [1e-300, 1, 1e300])
def test_a_cycle_is_found_under_a_trend(length, scale):
    assert cycle_of(scale * (sine(length) + noise() + ROWS / 20)) == pytest.approx(length, rel=0.02)


def test_the_cycle_of_pulses_is_not_a_harmonic():
    assert cycle_of((ROWS % 50 == 0) + 0.01 * noise()) == pytest.approx(50, rel=0.01)
    assert cycle_of(ROWS % 2.0) == pytest.approx(2)


@pytest.mark.parametrize("values", [np.zeros(99), np.full(99, 0.1), 0.1 * ROWS, np.array([1.0, 5, 2]), sine(700)])
def test_what_does_not_repeat_four_times_has_none(values):
    assert cycle_of(values) is None


@pytest.mark.parametrize(
    ("step", "cycle", "words"),
    [
        ("M", 132.4, "11 years"),
        ("M", 18, "18 months"),
        ("M", 41, "3.4 years"),
        ("D", 367, "year"),
        ("D", 7.01, "week"),
        ("D", 10, "10 days"),
        ("h", 24.1, "day"),
        ("h", 12.4, "12 hours"),
    ],
)
def test_a_cycle_is_named_in_a_unit_that_suits_it(step, cycle, words):
    assert cycle_words(levels(noise(), step), cycle) == f"repeats about every {words}"


def test_walks_wander_and_steady_series_do_not():
    assert all(wanders(noise(seed).cumsum()) for seed in range(50))
    assert not any(map(wanders, (noise(), ACYCLIC["sticky"](noise()), ACYCLIC["step"](noise()), sine(100))))


def test_only_what_wanders_is_annualised():
    sensor, rate = (levels(values, "M").judged() for values in (50 + noise(), noise().cumsum()))
    steady, wandering = (summarise(grid, 0, len(grid) - 1) for grid in (sensor, rate))
    assert (sensor.per, steady.annual_change) == ("a month", None)
    assert steady.volatility == pytest.approx(np.diff(noise()).std(ddof=1))
    assert (rate.per, wandering.volatility) == ("a year", pytest.approx(12**0.5, rel=0.05))
