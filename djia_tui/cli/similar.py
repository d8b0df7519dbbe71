"""`djia-tui similar`."""

from typing import Annotated, Any

import typer

from djia_tui.analysis.similar import DEFAULTS, SETTINGS_USED
from djia_tui.cli import options as flags
from djia_tui.cli.output import Output, print_json, progress_bar


@flags.setting_flags((*SETTINGS_USED, "question"), **DEFAULTS)
def similar(
    file: flags.File = None,
    date: Annotated[
        str | None, typer.Option(metavar="DATE", help="The query's last day; by default the latest.")
    ] = None,
    horizon: Annotated[
        int | None, typer.Option(metavar="N", help="Rows to follow each match; by default a window.")
    ] = None,
    json: flags.Json = False,
    column: flags.Column = None,
    date_order: flags.DateOrder = None,
    ticker: flags.Ticker = None,
    ascii: flags.Ascii = False,
    light: flags.Light = False,
    **options: Any,
) -> None:
    """Find earlier stretches like a given one, and what followed them."""
    from djia_tui.analysis.similar import similar_stretches
    from djia_tui.presets import expanded
    from djia_tui.series.loading import load
    from djia_tui.settings import Settings

    settings = Settings().changed(**DEFAULTS | expanded(options))
    series = load(file, column, date_order, ticker)
    with progress_bar() as watch:
        found = similar_stretches(series, settings, date, horizon, watch=watch)
    if json:
        print_json(found.to_dict())
        return

    from djia_tui.render.insight import matches_table, outcomes, similar_panel
    from djia_tui.render.report import notes

    output = Output(ascii, light)
    width, look = min(output.width, 120), output.look
    output.show(similar_panel(found, width, 20, look), matches_table(found, width, look), "", outcomes(found, look))
    output.show(*notes(found.notes[:-1], look))
