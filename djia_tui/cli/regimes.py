"""`djia-tui regimes`."""

from dataclasses import asdict
from typing import Annotated

import typer

from djia_tui.cli import options as flags
from djia_tui.cli.delivery import Delivery
from djia_tui.runtime.progress import ProgressCallback
from djia_tui.series.series import Origin
lazy from djia_tui.analysis.regimes.pipeline import find_regimes
lazy from djia_tui.reports.regimes import RegimesReport, regimes_report
lazy from djia_tui.reports.report import Report
lazy from djia_tui.series.loading import load
lazy from djia_tui.storage.files import inputs_of


@flags.origin_flags
@flags.delivery_flags()
def regimes(
    origin: Origin,
    delivery: Delivery,
    date: Annotated[
        str | None, typer.Option(metavar="DATE", help="Answer as on this day; by default the latest.")
    ] = None,
    states: Annotated[int, typer.Option(metavar="K", help="How many regimes, from 2 to 5.")] = 3,
    everything: Annotated[
        bool, typer.Option("--all", help="List every episode; for several series, every pair.")
    ] = False,
    brief: Annotated[bool, typer.Option("--brief", help="Print one line a market, with changes first.")] = False,
    max_age: Annotated[
        int | None,
        typer.Option(metavar="DAYS", min=0, help="Fail if any series ends over DAYS before --date, or today."),
    ] = None,
) -> None:
    """Name each day's volatility regime and forecast volatility, from what was known on that day."""

    def report(callback: ProgressCallback) -> Report:
        found = find_regimes(load(**asdict(origin)), states, date, callback, max_age)
        return regimes_report(found, everything, callback, brief)

    delivery.deliver(report, RegimesReport.file_names, inputs_of(origin))
