"""The data that ships with the package."""

import csv
from functools import cache
from importlib.resources import files

import numpy as np

from djia_tui.series.series import Origin, Series

PAPER_START, PAPER_END = "1959-12-28", "2021-03-12"


def table(name: str) -> list[list[str]]:
    """The rows of a bundled CSV file, without its header."""
    return list(csv.reader((files("djia_tui.data") / name).read_text("utf-8").splitlines()))[1:]


@cache
def djia() -> Series:
    days, closes = zip(*table("djia.csv"), strict=True)
    dates, values = np.array(days, "datetime64[D]"), np.array(closes, float)
    dates.flags.writeable = values.flags.writeable = False
    facts = {"source": "bundled daily closes of the Dow Jones Industrial Average"}
    return Series("DJIA", dates, values, Origin(), facts)
