"""`djia-tui similar`."""

from dataclasses import asdict
from typing import Annotated, Any

import typer

from djia_tui.analysis.similar import DEFAULTS, SETTINGS_USED
from djia_tui.cli import options as flags
from djia_tui.cli.output import Output, print_json, progress_bar
from djia_tui.series.series import Origin


@flags.origin_flags
@flags.setting_flags((*SETTINGS_USED, "question"), **DEFAULTS)
def similar(
    origin: Origin,
    date: Annotated[
        str | None, typer.Option(metavar="DATE", help="The query's last day; by default the latest.")
    ] = None,
    horizon: Annotated[
        int | None, typer.Option(metavar="N", help="Rows to follow each match; by default a window.")
    ] = None,
    query: Annotated[
        str | None, typer.Option(metavar="NAME", help="Of several series, the one to match; by default the first.")
    ] = None,
    json: flags.Json = False,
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
    data = load(**asdict(origin))
    with progress_bar() as callback:
        found = similar_stretches(data, settings, date, horizon, callback=callback, query=query)
    if json:
        print_json(found.to_dict())
        return

    from djia_tui.render.terminal.report import notes
    from djia_tui.render.terminal.similar import matches_table, outcomes, similar_panel

    output = Output(ascii, light)
    width, theme = min(output.width, 120), output.theme
    output.show(
        similar_panel(found, width, 20, theme), matches_table(found, width, theme), "", outcomes(found, width, theme)
    )
    output.show(*notes(found.data_notes, theme))
