"""`djia-tui regimes`."""

from dataclasses import asdict
from typing import Annotated

import typer

from djia_tui.cli import options as flags
from djia_tui.cli.output import Output, print_json, progress_bar
from djia_tui.series.series import Origin

WIDEST = 120


@flags.origin_flags
def regimes(
    origin: Origin,
    date: Annotated[
        str | None, typer.Option(metavar="DATE", help="Answer as on this day; by default the latest.")
    ] = None,
    states: Annotated[int, typer.Option(metavar="K", help="How many regimes, from 2 to 5.")] = 3,
    everything: Annotated[
        bool, typer.Option("--all", help="List every episode; for several series, every pair.")
    ] = False,
    json: flags.Json = False,
    out: flags.Out = None,
    overwrite: flags.Overwrite = False,
    ascii: flags.Ascii = False,
    light: flags.Light = False,
) -> None:
    """Name each day's volatility regime, from what was known on that day."""
    from djia_tui.analysis.regimes.labels import share_of
    from djia_tui.analysis.regimes.pipeline import find_regimes
    from djia_tui.series.loading import load
    from djia_tui.storage.files import inputs_of, require_free, write_files
    from djia_tui.storage.regime_files import NAMES, regime_files

    if out:
        require_free(out, NAMES, overwrite, inputs_of(origin))
    data = load(**asdict(origin))
    with progress_bar() as callback:
        found = find_regimes(data, states, date, callback)
        for index, member in enumerate(found.members):
            member.summed_up(share_of(callback, index, len(found.members)))
    if out:
        write_files(out, regime_files(found), overwrite, inputs_of(origin))
    if json:
        print_json(found.to_dict())
        return

    from djia_tui.render.terminal.regimes import report

    output = Output(ascii, light)
    output.show(*report(found, min(output.width, WIDEST), output.theme, everything))
