"""`djia-tui run`."""

from typing import Annotated, Any

import typer

from djia_tui.cli import options as flags
from djia_tui.cli.output import Output, print_json, progress_bar

EXPORT_SIZE = 120, 36


@flags.setting_flags()
def run(
    file: flags.File = None,
    json: flags.Json = False,
    chance: Annotated[bool, typer.Option("--chance", help="Also test the windows against shuffled copies.")] = False,
    out: flags.Out = None,
    overwrite: flags.Overwrite = False,
    view: flags.SavedView = None,
    column: flags.Column = None,
    date_order: flags.DateOrder = None,
    ticker: flags.Ticker = None,
    colour: flags.Colour = None,
    clusters: flags.Clusters = None,
    ascii: flags.Ascii = False,
    light: flags.Light = False,
    **options: Any,
) -> None:
    """Print one analysis: its plot and tables."""
    from djia_tui.analysis.chance import chance_test
    from djia_tui.analysis.findings import Findings, on_the_spot
    from djia_tui.cli.request import Request
    from djia_tui.files import require_free, write_files
    from djia_tui.render import report
    from djia_tui.render.export import NAMES, export_texts
    from djia_tui.render.look import Look
    from djia_tui.render.words import settings_title
    from djia_tui.series.dated import Origin

    request = Request(Origin(file, column, date_order, ticker), view, colour, clusters, options)
    if out:
        require_free(out, NAMES, overwrite)
    series, shown, output = request.load(), request.view, Output(ascii, light)

    with progress_bar() as watch:
        findings = Findings(series, shown.settings, on_the_spot(watch))
        tested = chance_test(series, shown.settings, watch) if chance else None
        if out or json:
            findings.quality  # noqa: B018 (with a progress bar; `to_dict` then finds them known)
        if out:
            look = Look(dark=not light, ascii=ascii)
            picture = report.picture(findings, shown, *EXPORT_SIZE, look)
            write_files(out, export_texts(findings, shown, picture, look), overwrite)
        if json:
            printed = findings.result.to_dict() | ({"chance": tested.to_dict()} if tested else {})
        else:
            width, look = output.width, output.look
            height = min(max(output.console.height - 4, 20), max(20, width // 3)) if output.console.is_terminal else 32
            parts: list[Any] = [
                report.heading(findings.cut, look),
                report.picture(findings, shown, width, height, look),
            ]
            parts += report.tables(findings, shown, width, look)
    if json:
        print_json(printed)
        return
    output.show(*parts)
    if tested:
        from djia_tui.render.insight import chance_panel

        title = settings_title(shown.settings, ("normalise", "distance"))
        output.show("", chance_panel(tested, title, min(output.width, 100), 5, output.look))
