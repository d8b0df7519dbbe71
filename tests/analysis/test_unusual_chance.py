import json

import numpy as np
import pytest

import djia_tui as dj
from djia_tui.analysis import pipeline
from djia_tui.analysis.unusual_chance import COPIES, unusual_chance
from djia_tui.api import as_dataset
from djia_tui.runtime.progress import Cancelled, no_callback
from djia_tui.settings import Settings
from tests.walks import market, on_weekdays, walk


def verdict(data, callback=no_callback, **options):
    settings = Settings.of(data := as_dataset(data), **options)
    found = unusual_chance(pipeline.window_set(data, settings), settings, callback)
    assert len(found.brief) <= 26 and json.loads(json.dumps(found.to_dict()))["real"] == found.real
    return found


def test_the_dows_crashes_pass_and_its_price_levels_stop_early():
    crashes, levels = (verdict(dj.load(), question=question) for question in ("regime", "level"))
    assert crashes.real and crashes.copies == COPIES and crashes.sentence.startswith("More than chance")
    assert not levels.real and levels.copies < COPIES and levels.p >= 0.05


@pytest.mark.parametrize("objects", ["windows", "states", "series"])
def test_noise_seldom_passes(objects):
    made = (walk(600, seed) if objects == "windows" else market(600, 8, 0.5, seed) for seed in range(30))
    assert sum(verdict(data, objects=objects, distance="euclidean").real for data in made) <= 4


def test_a_series_or_a_stretch_that_leaves_the_market_passes():
    odd, broken = market(600), market(600)
    odd["s3"] = walk(600, 9).values
    odd.iloc[100:110, 5] = np.nan
    broken.iloc[300:340] *= market(40, r=0, seed=5).to_numpy() / 100
    assert verdict(odd).real and verdict(broken, objects="states", window=40).real


def test_too_much_or_nothing_to_tell_apart_is_not_tested():
    for found in verdict(walk(20_000), window=5), verdict(on_weekdays(np.ones(600))):
        assert (found.p, found.real) == (None, False) and found.sentence.startswith("Not tested")


def test_it_can_be_cancelled():
    def cancel(progress):
        if progress.done:
            raise Cancelled

    with pytest.raises(Cancelled):
        verdict(walk(600), cancel)
