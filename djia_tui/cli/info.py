"""`djia-tui info`."""

from dataclasses import asdict
from typing import Any

from djia_tui.cli import options as flags
from djia_tui.cli.delivery import Delivery
from djia_tui.series.series import Origin
lazy from djia_tui.analysis.description import describe
lazy from djia_tui.reports.description import DescriptionReport
lazy from djia_tui.series.loading import load
lazy from djia_tui.settings import Settings


@flags.origin_flags
@flags.delivery_flags("out", "overwrite", "width", "light")
@flags.setting_flags(("start", "end"))
def info(origin: Origin, delivery: Delivery, **options: Any) -> None:
    """Say how a file was read: what was chosen, skipped and filled."""
    data = load(**asdict(origin))
    delivery.deliver(lambda _: DescriptionReport(describe(data, Settings.of(data, **options))))
