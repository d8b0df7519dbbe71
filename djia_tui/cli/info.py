"""`djia-tui info`."""

from typing import Any

from djia_tui.cli import options as flags
from djia_tui.cli.output import Output, print_json


@flags.setting_flags(("start", "end"))
def info(
    file: flags.File = None,
    json: flags.Json = False,
    column: flags.Column = None,
    date_order: flags.DateOrder = None,
    ticker: flags.Ticker = None,
    ascii: flags.Ascii = False,
    **options: Any,
) -> None:
    """Say how a file was read: what was chosen, skipped and filled."""
    from djia_tui.analysis.description import describe
    from djia_tui.render.report import description
    from djia_tui.series.loading import load
    from djia_tui.settings import Settings

    settings = Settings(**options)
    described = describe(load(file, column, date_order, ticker), settings)
    if json:
        print_json(described)
    else:
        output = Output(ascii)
        output.show(*description(described, output.look))
