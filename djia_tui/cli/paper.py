"""`djia-tui paper`."""

from djia_tui.cli import options as flags
from djia_tui.cli.delivery import Delivery


@flags.delivery_flags("json")
def paper(delivery: Delivery) -> None:
    """Draw the paper's figures and tables, and test its claims."""
    from djia_tui.analysis.paper.reproduction import compute_paper
    from djia_tui.reports.paper import PaperReport

    delivery.deliver(lambda callback: PaperReport(compute_paper(callback)), PaperReport.file_names)
