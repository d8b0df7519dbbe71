"""Several series on one calendar."""

from dataclasses import replace

import numpy as np
import pytest

import djia_tui as dj
from djia_tui.series.basket import basket_of
from djia_tui.series.panel import Panel
from tests.walks import on_weekdays, walk


def rows(series, kept):
    return replace(series, dates=series.dates[kept], values=series.values[kept])


def panel(*members):
    return Panel("walks", members)


def test_a_date_needs_nine_in_ten_and_the_rest_have_no_return():
    members = [walk(50, seed, f"s{seed}") for seed in range(10)]
    members[0] = rows(members[0], ~np.isin(np.arange(50), [10, 20]))
    members[1] = rows(members[1], np.arange(50) != 20)
    basket = basket_of(panel(*members))
    assert basket.dates.tolist() == np.delete(members[2].dates, 20).tolist()
    assert np.argwhere(np.isnan(basket.returns)).tolist() == [[0, 9], [0, 10]]
    assert basket.notes == ("1 date is left out, as under 90% of the series have a value then.",)


def test_a_late_starter_shortens_the_span_only_while_a_tenth_is_left():
    def with_late(length):
        return basket_of(panel(walk(500, 0, "a"), walk(500, 1, "b"), rows(walk(500, 2, "late"), np.s_[-length:])))

    assert (len(with_late(50)), with_late(50).names) == (50, ("a", "b", "late"))
    assert len(with_late(49)) == 500 and with_late(49).names == ("a", "b") and "late" in with_late(49).notes[0]


def test_a_given_start_leaves_out_what_begins_later_but_forgives_a_holiday():
    members = walk(500, 0, "a"), rows(walk(500, 1, "holiday"), np.s_[2:]), rows(walk(500, 2, "late"), np.s_[100:])
    basket = basket_of(panel(*members), start="2000")
    assert basket.names == ("a", "holiday") and "do not cover the span: late." in basket.notes[0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda dates: dates + np.timedelta64(5000, "D"), "Fewer than two"),
        (lambda dates: np.arange(len(dates)), "some have none"),
    ],
)
def test_series_with_no_calendar_in_common_are_refused_with_the_cause(change, message):
    with pytest.raises(dj.InputError, match=message):
        dj.analyse(panel(walk(100, 0, "a"), replace(other := walk(100, 1, "b"), dates=change(other.dates))))


def test_intraday_series_at_other_times_are_refused_and_beside_a_daily_one_give_their_closes():
    hours = np.datetime64("2000-01-03T00:00") + np.arange(2400) * np.timedelta64(60, "m")
    hourly, later = (replace(walk(2400, seed, f"h{seed}"), dates=hours + np.timedelta64(seed, "m")) for seed in (0, 1))
    with pytest.raises(dj.InputError, match="only 0 dates in common"):
        basket_of(panel(hourly, later))
    basket = basket_of(panel(hourly, walk(50, 2, "daily")))
    assert basket.members[0].values[:5].tolist() == hourly.values[23:120:24].tolist()
    assert "last value of each day, to match daily" in basket.notes[0]


def test_daily_closes_stamped_at_different_hours_share_their_days():
    late = replace(other := walk(100, 1, "b"), dates=other.dates + np.timedelta64(17 * 3600, "s"))
    assert basket_of(panel(walk(100, 0, "a"), late)).dates.tolist() == other.dates.tolist()


def test_a_move_across_a_hole_is_no_return():
    members = [rows(walk(900, seed, name), np.r_[:300, 600:900]) for seed, name in enumerate("ab")]
    assert np.flatnonzero(np.isnan(basket_of(panel(*members)).returns[0])).tolist() == [299]
    assert np.flatnonzero(dj.analyse(members[0], normalise="returns", window=60).windows == 0).tolist() == [299, 599]


def test_a_market_that_answers_a_row_late_is_named_and_others_are_not():
    west, noise = walk(1000, 0, "west"), walk(1000, 1, "noise")
    east = on_weekdays(np.append(100, west.values[:-1]) * noise.values, "east")
    assert "east follows west a row late" in dj.analyse(panel(east, west), objects="series", method="average").notes[0]
    assert not dj.analyse(panel(noise, west), objects="series", method="average").notes


def test_a_late_starter_that_cuts_the_span_short_is_named():
    members = walk(500, 0, "a"), walk(500, 1, "b"), rows(walk(500, 2, "late"), np.s_[300:])
    assert "when late joins" in basket_of(panel(*members)).notes[0]


def test_a_series_that_ends_early_is_named():
    members = walk(500, 0, "a"), walk(500, 1, "b"), rows(walk(500, 2, "gone"), np.s_[:450])
    assert "when gone stops" in basket_of(panel(*members)).notes[0]
    assert basket_of(panel(*members), end="2002").names == ("a", "b")


def test_two_series_are_told_to_bring_more():
    with pytest.raises(dj.InputError, match=r"3 series, not 2. Use more series"):
        dj.analyse(panel(walk(99, 0, "a"), walk(99, 1, "b")), objects="series", method="tsne")
