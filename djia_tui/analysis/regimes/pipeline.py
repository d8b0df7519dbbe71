"""From one series or several, and a date, to their regimes."""

from dataclasses import replace
from datetime import datetime

import numpy as np

from djia_tui.analysis.regimes.labels import USUAL_STATES
from djia_tui.analysis.regimes.own_numbers import require_dated_numbers
from djia_tui.analysis.regimes.result import Regimes, regimes_of
from djia_tui.analysis.regimes.several import PanelRegimes, panel_regimes
from djia_tui.errors import InputError
from djia_tui.formatting import counted
from djia_tui.runtime.progress import ProgressCallback, no_callback
from djia_tui.series.clock import clock_of
from djia_tui.series.dates import after, days_between, is_dated, rows_between, shown, typed_date
from djia_tui.series.known import known_on
from djia_tui.series.panel import Dataset, Panel
from djia_tui.series.series import Series
from djia_tui.text import listed


def find_regimes(
    data: Dataset,
    states: int = USUAL_STATES,
    date: object = None,
    callback: ProgressCallback = no_callback,
    max_age: int | None = None,
) -> Regimes | PanelRegimes:
    if data.labels:
        require_dated_numbers(data.labels)
    typed = None if date is None else str(date).strip()
    if isinstance(data, Panel):
        panel, shortfall = _known(data, typed, max_age)
        return replace(panel_regimes(panel, states, callback), shortfall=shortfall)
    series, shortfall = _known(data, typed, max_age)
    return replace(regimes_of(series, states, callback), shortfall=shortfall)


def _known[Data: (Series, Panel)](data: Data, date: str | None, max_age: int | None) -> tuple[Data, str]:
    """What was known on a date, and a sentence if the data ends before it."""
    known, shortfall = known_on(data, date), ""
    if date and rows_between(data.dates, date, None).start == len(data.dates):
        known, clock = known_on(data, None, date), clock_of(data.dates)  # the same rows, without a holiday's note
        shortfall = f"The data ends on {clock.at(data.dates[-1])}, before {clock.one(date)}."
    if max_age is not None:
        _require_fresh(known, date, max_age)
    return known, shortfall


def _require_fresh(known: Dataset, date: str | None, max_age: int) -> None:
    """Ages are in calendar days, counted back from the last day of a typed date, or from today."""
    if not is_dated(known.dates):
        raise InputError(f"{known.name} has no dates, so it has no age.", "max_age")
    moment = after(typed_date(date, "date")).astype("M8[s]") - np.timedelta64(1, "s") if date else datetime.now()
    day = np.datetime64(moment, "D")
    members = known.members if isinstance(known, Panel) else (known,)
    ages = {one: int(days_between(one.dates[-1].astype("M8[D]"), day)) for one in members}
    if old := [
        f"{one.name} ends on {shown(one.dates[-1])} ({counted(age, 'day')})"
        for one, age in ages.items()
        if age > max_age
    ]:
        raise InputError(f"On {day} the data is more than {counted(max_age, 'day')} old: {listed(old)}.", "max_age")
