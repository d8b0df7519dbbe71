"""The data that ships with the package."""

import csv
import lzma
from functools import cache
from importlib.resources import files

import numpy as np

from djia_tui.series.panel import Panel
from djia_tui.series.series import Origin, Series

PAPER_START, PAPER_END = "1959-12-28", "2021-03-12"
_PER_EURO = "These are the ECB's rates, in units for one euro: a rise means that the currency weakened."


def table(name: str) -> list[list[str]]:
    """The rows of a bundled CSV file, without its header."""
    return list(csv.reader((files("djia_tui.data") / name).read_text("utf-8").splitlines()))[1:]


@cache
def djia() -> Series:
    with (files("djia_tui.data") / "djia.csv").open() as file:
        rows = np.loadtxt(file, [("date", "datetime64[D]"), ("close", float)], delimiter=",", skiprows=1)
    dates, values = rows["date"].copy(), rows["close"].copy()
    dates.flags.writeable = values.flags.writeable = False
    facts = {"source": "bundled daily closes of the Dow Jones Industrial Average"}
    return Series("DJIA", dates, values, Origin(), facts)


@cache
def currencies() -> Panel:
    header, *lines = lzma.decompress((files("djia_tui.data") / "currencies.csv.xz").read_bytes()).decode().splitlines()
    names = header.split(",")[1:]
    dates = np.array([line[:10] for line in lines], "datetime64[D]")
    rates = np.loadtxt([line[11:] for line in lines], delimiter=",").T.copy()
    dates.flags.writeable = rates.flags.writeable = False
    facts = {"source": "the European Central Bank's reference rates, in units for one euro"}
    members = (
        Series(name, dates, values, Origin(column=name, sample="currencies"), facts, (_PER_EURO,))
        for name, values in zip(names, rates, strict=True)
    )
    return Panel("Rates per euro", tuple(members), Origin(sample="currencies"), facts)


SAMPLES = {"currencies": currencies}
