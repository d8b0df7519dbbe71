"""Later rows never change the dates of earlier ones."""

import numpy as np
import pandas as pd
import pytest

from djia_tui.series.loading import load
from tests.series.test_reading import read

ZONES = ["Asia/Tokyo", "Asia/Kolkata", "Europe/Berlin", "Europe/London", "America/New_York", "Australia/Sydney", "UTC"]
DAYS = pd.bdate_range("2019-01-07", periods=700)


def closes(times):
    return pd.Series(100 + np.arange(len(times)) / 8, times, name="Close").rename_axis("Date")


def daily(zone, then):
    """Midnights saved in UTC, and then rows with a time of day."""
    later = pd.date_range(DAYS[-1] + pd.Timedelta("85h12min"), periods=then, freq="5min")
    return DAYS.append(later).tz_localize(zone).tz_convert("UTC")


def histories(zone):
    yield daily(zone, 1)
    yield daily(zone, 40)
    yield (DAYS + pd.Timedelta("16h")).tz_localize(zone).tz_convert("UTC")
    for step in ("h", "45min", "3h"):
        for first in ("2019-03-05", "2019-10-01"):  # each zone's clocks go forward in one span and back in the other
            yield pd.date_range(first, pd.Timestamp(first) + pd.Timedelta("38D"), freq=step, tz=zone)


@pytest.mark.parametrize("zone", ZONES)
@pytest.mark.parametrize("source", ["text", "newest first", "series"])
def test_a_prefix_reads_as_the_prefix_of_the_whole(tmp_path, zone, source):
    def opened(series):
        if source == "series":
            return load(series)
        return read(tmp_path, series[:: -1 if source == "newest first" else 1].to_csv())

    random = np.random.default_rng(0)
    for times in histories(zone):
        whole = opened(closes(times))
        assert np.array_equal(whole.values, closes(times))
        for count in (len(times) - 1, *random.integers(100, len(times), 2)):
            early = opened(closes(times)[:count])
            assert np.array_equal(early.dates, whole.dates[:count]), (times[-1], count)


@pytest.mark.parametrize("zone", ZONES)
def test_a_live_row_is_dated_by_its_local_day(tmp_path, zone):
    series = read(tmp_path, closes(daily(zone, 1)).to_csv())
    assert series.dates.dtype == "M8[D]"
    assert series.dates.tolist() == [*DAYS.date, (DAYS[-1] + pd.Timedelta("3D")).date()]


def test_each_series_of_a_long_table_has_its_own_zone(tmp_path):
    table = pd.concat(
        {name: closes(daily(zone, 1)) for name, zone in zip("ABCDE", ZONES, strict=False)}, names=["Ticker"]
    )
    for member in read(tmp_path, table.to_csv(), column="all").members:
        assert member.dates[:-1].tolist() == list(DAYS.date)


def test_hours_keep_their_spacing_after_the_clocks_go_back(tmp_path):
    times = pd.date_range("2023-10-01", "2024-04-01", freq="h", tz="America/New_York")
    series = read(tmp_path, closes(times).to_csv())
    assert series.dates[0] == np.datetime64("2023-10-01T00") and set(np.diff(series.dates).astype(int)) == {3600}
    assert "2023-11-05" in series.facts["clock"]


def test_each_column_of_a_wide_table_has_its_own_zone(tmp_path):
    columns = {name: closes(daily(zone, 0)) for name, zone in zip("ABCDE", ZONES, strict=False)}
    for member in read(tmp_path, pd.DataFrame(columns).to_csv(), column="all").members:
        assert member.dates.tolist() == list(DAYS.date)
