"""`djia-tui info`."""

from dataclasses import asdict
from typing import Any

from djia_tui.cli import options as flags
from djia_tui.cli.output import Output, print_json
from djia_tui.series.series import Origin


@flags.origin_flags
@flags.setting_flags(("start", "end"))
def info(
    origin: Origin,
    json: flags.Json = False,
    ascii: flags.Ascii = False,
    **options: Any,
) -> None:
    """Say how a file was read: what was chosen, skipped and filled."""
    from djia_tui.analysis.description import describe
    from djia_tui.render.terminal.report import description
    from djia_tui.series.loading import load
    from djia_tui.settings import Settings

    settings = Settings(**options)
    described = describe(load(**asdict(origin)), settings)
    if json:
        print_json(described)
    else:
        output = Output(ascii)
        output.show(*description(described, output.theme))
