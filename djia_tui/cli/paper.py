"""`djia-tui paper`."""

from dataclasses import asdict
from typing import Any

from djia_tui.cli import options as flags
from djia_tui.cli.delivery import Delivery
from djia_tui.runtime.progress import ProgressCallback
from djia_tui.series.series import Origin
from djia_tui.settings import Settings
lazy from djia_tui.analysis.paper.reproduction import compute_paper
lazy from djia_tui.reports.paper import PaperReport
lazy from djia_tui.series.loading import load
lazy from djia_tui.storage.files import inputs_of


@flags.unlabelled_origin_flags
@flags.delivery_flags("json")
@flags.setting_flags(("start", "end", "periods", "period_count"))
def paper(origin: Origin, delivery: Delivery, **options: Any) -> None:
    """Draw the paper's figures and tables; on its own data, test its claims."""
    asked = Settings().with_options(options)

    def report(callback: ProgressCallback) -> PaperReport:
        return PaperReport(compute_paper(load(**asdict(origin)), asked, callback))

    delivery.deliver(report, PaperReport.file_names, inputs_of(origin, asked))
