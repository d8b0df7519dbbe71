"""Neighbours of a selection, and the episodes of clusters."""

import numpy as np
import pytest

import djia_tui as dj
from djia_tui.analysis.stretches import clusters_of, likest_windows


def test_episodes_of_overlapping_windows_give_each_row_to_one_cluster():
    result = dj.analyse(question="regime", overlap=0.99, start="2015", method="complete")
    window_set, owners = result.window_set, np.zeros(len(result.window_set.grid), int)
    for cluster in clusters_of(window_set, result.tree.cut(3)):
        for episode in cluster.episodes:
            owners[episode.first : episode.last + 1] += 1
    assert (owners == 1).all()


@pytest.mark.parametrize("overlap", [0, 0.8])
def test_the_windows_like_a_selection_are_nearest_on_average_and_overlap_nothing(overlap):
    result = dj.analyse(question="regime", overlap=overlap, start="2000", method="classical")
    window_set = result.window_set
    selected = window_set.dates.astype("datetime64[Y]") == np.datetime64("2020")
    means, taken, expected = result.distances[selected].mean(0), list(np.flatnonzero(selected)), []
    for window in np.argsort(means):
        if len(expected) < 5 and all(abs(window - other) * window_set.step >= 60 for other in taken + expected):
            expected.append(window)
    found = likest_windows(window_set, result.pairwise, selected)
    assert found.windows.tolist() == expected and found.distances == pytest.approx(means[expected], rel=1e-5)


@pytest.mark.parametrize("chosen", [False, True])
def test_nothing_is_like_an_empty_or_a_whole_selection(chosen):
    result = dj.analyse(method="classical")
    assert not len(likest_windows(result.window_set, result.pairwise, np.full(266, chosen)).windows)
