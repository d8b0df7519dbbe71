"""`djia-tui run`."""

from typing import Annotated, Any

import typer

from djia_tui.cli import options as flags
from djia_tui.cli.delivery import Delivery
from djia_tui.runtime.progress import ProgressCallback
from djia_tui.series.series import Origin
lazy from djia_tui.analysis.lazy_result import on_the_spot
lazy from djia_tui.cli.invocation import Invocation
lazy from djia_tui.render.theme import Theme
lazy from djia_tui.reports.analysis import AnalysisReport
lazy from djia_tui.reports.study import Study
lazy from djia_tui.storage.view_json import files_read


@flags.origin_flags
@flags.delivery_flags()
@flags.setting_flags()
def run(
    origin: Origin,
    delivery: Delivery,
    chance: Annotated[bool, typer.Option("--chance", help="Also test whether it is more than chance.")] = False,
    view: flags.SavedView = None,
    colour: flags.Colour = None,
    clusters: flags.Clusters = None,
    **options: Any,
) -> None:
    """Print one analysis: its plot and tables."""
    invocation = Invocation(origin, view, colour, clusters, options)

    def report(callback: ProgressCallback) -> AnalysisReport:
        study = Study(invocation.load(), invocation.view, on_the_spot(callback))
        return AnalysisReport(study, Theme(dark=not delivery.light, ascii=delivery.ascii), chance)

    delivery.deliver(report, AnalysisReport.file_names, files_read(invocation.view, invocation.origin))
