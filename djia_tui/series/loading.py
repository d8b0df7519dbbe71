"""The one way in for a series."""

from djia_tui.series.bundled import djia
from djia_tui.series.dated import Series


def load() -> Series:
    return djia()
