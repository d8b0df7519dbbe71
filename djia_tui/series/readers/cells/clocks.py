"""Which clock dates a series. Its earliest rows decide, so that a later row never moves an earlier one."""

import numpy as np
import pandas as pd

from djia_tui.series.readers.cells.dates import Dates

_MARKET_ZONES = [
    f"{region}/{city}"
    for region, cities in {
        "America": "New_York Chicago Los_Angeles Sao_Paulo Mexico_City Santiago Bogota Argentina/Buenos_Aires",
        "Europe": "London Lisbon Berlin Paris Zurich Helsinki Athens Istanbul Moscow",
        "Africa": "Johannesburg Cairo Lagos",
        "Asia": "Jerusalem Riyadh Dubai Karachi Kolkata Bangkok Hong_Kong Shanghai Singapore Tokyo Seoul",
        "Australia": "Sydney",
        "Pacific": "Auckland",
    }.items()
    for city in cities.split()
]
_YEAR = np.timedelta64(366, "D")  # long enough to show summer time
_FEWEST_DAYS = 20  # rows at midnight that show a series to be daily


def settled(dates: Dates, keep_times: bool) -> tuple[Dates, str]:
    """The dates of one series, in any order, and a sentence on what was done to them, if anything was.

    With `keep_times`, midnights saved in UTC stay as they are unless their days are wrong.
    """
    if dates.stamps.dtype.kind != "M" or dates.stamps.dtype == "M8[D]" or len(dates.stamps) < 2:
        return dates, ""
    done = []
    if zone := _zone_of_midnights(dates):
        local = _in_zone(dates.stamps, zone)
        if not keep_times or not _at_midnight(local).all() or (local > dates.stamps).any():
            dates = Dates(local, dates.description, local - dates.stamps)
            done.append(f"midnight in {zone} saved in UTC, so dated by the local day")
    if _ends_in_a_live_row(dates.stamps):
        dates = Dates(dates.stamps.astype("M8[D]"), dates.description)
        done.append("the latest row's time of day is left out, as the others have none")
    elif held := _with_offset_held(dates):
        dates, since = held
        done.append(f"kept on summer time from {since}, since an hour repeats when the clocks go back")
    return dates, "; ".join(done)


def _at_midnight(stamps: np.ndarray) -> np.ndarray:
    whole_days: np.ndarray = stamps == stamps.astype("M8[D]")
    return whole_days


def _in_zone(stamps: np.ndarray, zone: str) -> np.ndarray:
    return pd.DatetimeIndex(stamps, tz="UTC").tz_convert(zone).tz_localize(None).to_numpy()


def _weekend_share(stamps: np.ndarray) -> float:
    return float(np.mean(~np.is_busday(stamps.astype("M8[D]"))))


def _zone_of_midnights(dates: Dates) -> str | None:
    """The market whose midnights the first year's times are, in UTC, if they are not closing times.

    They are midnights if they follow its summer time. Where it has none, they must be marked as UTC and, east of
    Greenwich, the local days must have fewer weekends.
    """
    if dates.offsets is not None and dates.offsets[dates.stamps.argmin()]:
        return None
    early = dates.stamps[dates.stamps < dates.stamps.min() + _YEAR]
    if len(np.unique(early[:50] - early[:50].astype("M8[D]"))) > 3:  # intraday, which a few rows show
        return None
    early = np.sort(early)
    times = (early - early.astype("M8[D]")) / np.timedelta64(30, "m")
    if len(early) > 2 and times[-1] not in times[:-1] and times[-1] % 1:  # a live row
        early, times = early[:-1], times[:-1]
    if len(early) < 2 or len(np.unique(times)) > 2 or (times % 1).any() or not times.any():
        return None
    fitting = []
    for zone in _MARKET_ZONES:
        if _at_midnight(local := _in_zone(early, zone)).all():
            gain, seasonal = _weekend_share(early) - _weekend_share(local), len(np.unique(times)) == 2
            if gain > -0.05 if seasonal else dates.offsets is not None and (gain > 0.1 or (local <= early).all()):
                fitting.append(zone)
    # Zones that agree in the first year give its rows the same days, but may part later.
    return max(fitting, key=lambda zone: _at_midnight(_in_zone(dates.stamps, zone)).sum(), default=None)


def _ends_in_a_live_row(stamps: np.ndarray) -> bool:
    """Whether the latest row alone has a time of day, and a day to itself, as a quote during the session does."""
    timed = stamps[~_at_midnight(stamps)]
    if len(stamps) <= _FEWEST_DAYS or len(timed) != 1:
        return False
    return np.count_nonzero(stamps >= timed[0].astype("M8[D]")) == 1


def _with_offset_held(dates: Dates) -> tuple[Dates, np.datetime64] | None:
    """Once the written times step back, the later rows keep the UTC offset from before. Also gives the day."""
    if dates.offsets is None or (dates.offsets == dates.offsets[0]).all() or _at_midnight(dates.stamps).all():
        return None
    instants = dates.stamps - dates.offsets
    order = np.argsort(instants, kind="stable")
    written, moments = dates.stamps[order], instants[order]
    steps_back = (written[1:] <= written[:-1]) & (moments[1:] > moments[:-1])
    if not steps_back.any():
        return None
    last = order[steps_back.argmax()]
    offsets = np.where(instants > instants[last], dates.offsets[last], dates.offsets)
    return Dates(instants + offsets, dates.description, offsets), dates.stamps[last].astype("M8[D]")
