"""`djia-tui similar`."""

from dataclasses import asdict
from typing import Annotated, Any

import typer

from djia_tui.analysis.similar import BY_SHAPE, SETTINGS_USED, similar_stretches
from djia_tui.cli import options as flags
from djia_tui.cli.delivery import Delivery
from djia_tui.runtime.progress import ProgressCallback
from djia_tui.series.series import Origin
from djia_tui.settings import Settings
lazy from djia_tui.analysis.lazy_result import on_the_spot
lazy from djia_tui.reports.similar import SimilarReport
lazy from djia_tui.series.loading import load
lazy from djia_tui.storage.files import inputs_of


@flags.unlabelled_origin_flags
@flags.delivery_flags()
@flags.setting_flags((*SETTINGS_USED, "question"), BY_SHAPE)
def similar(
    origin: Origin,
    delivery: Delivery,
    date: Annotated[
        str | None, typer.Option(metavar="DATE", help="The query's last day; by default the latest.")
    ] = None,
    horizon: Annotated[
        int | None, typer.Option(metavar="N", help="Rows to follow each match; by default a window.")
    ] = None,
    query: Annotated[
        str | None, typer.Option(metavar="NAME", help="Of several series, the one to match; by default the first.")
    ] = None,
    **options: Any,
) -> None:
    """Find earlier stretches like a given one, and what followed them."""

    def report(callback: ProgressCallback) -> SimilarReport:
        data = load(**asdict(origin))
        settings = Settings.of(data, BY_SHAPE, **options)
        found = similar_stretches(data, settings, date, horizon, callback=callback, query=query)
        return SimilarReport(data, found, needs=on_the_spot(callback))

    delivery.deliver(report, SimilarReport.file_names, inputs_of(origin))
