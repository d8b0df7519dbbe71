"""The unusual windows."""

import djia_tui as dj
from tests.walks import walk


def test_by_regime_they_are_the_crashes():
    result = dj.analyse(question="regime", method="classical")
    assert [window["start"][:4] for window in result.to_dict()["unusual"][:3]] == ["1987", "2008", "2020"]
    assert not result.unusual().caveat


def test_those_that_only_a_zero_crossing_singles_out_say_so():
    assert "cross 0" in dj.analyse(method="classical").unusual().caveat
    assert not dj.analyse(method="classical", distance="euclidean").unusual().caveat


def test_windows_that_all_overlap_have_none():
    assert dj.analyse(walk(12), window=10, overlap=0.9, method="classical").to_dict()["unusual"] == []
