"""`djia-tui run`."""

from typing import Annotated, Any

import typer

from djia_tui.cli import options as flags
from djia_tui.cli.output import Output, print_json, progress_bar
from djia_tui.series.series import Origin

EXPORT_SIZE = 120, 36


@flags.origin_flags
@flags.setting_flags()
def run(
    origin: Origin,
    json: flags.Json = False,
    chance: Annotated[bool, typer.Option("--chance", help="Also test the windows against shuffled copies.")] = False,
    out: flags.Out = None,
    overwrite: flags.Overwrite = False,
    view: flags.SavedView = None,
    colour: flags.Colour = None,
    clusters: flags.Clusters = None,
    ascii: flags.Ascii = False,
    light: flags.Light = False,
    **options: Any,
) -> None:
    """Print one analysis: its plot and tables."""
    from djia_tui.analysis.chance.permutation_test import chance_test
    from djia_tui.analysis.lazy_result import LazyResult, on_the_spot
    from djia_tui.cli.invocation import Invocation
    from djia_tui.render.terminal import report
    from djia_tui.render.theme import Theme
    from djia_tui.render.words import settings_title
    from djia_tui.storage.exports import NAMES, export_texts
    from djia_tui.storage.files import inputs_of, require_free, write_files

    invocation = Invocation(origin, view, colour, clusters, options)
    inputs = inputs_of(invocation.origin, invocation.view.settings, *invocation.view.pins)
    if out:
        require_free(out, NAMES, overwrite, inputs)
    series, shown, output = invocation.load(), invocation.view, Output(ascii, light)

    with progress_bar() as callback:
        lazy = LazyResult(series, shown.settings, on_the_spot(callback))
        tested = chance_test(series, shown.settings, callback) if chance else None
        if out or json:
            lazy.quality  # noqa: B018 (with a progress bar; `to_dict` then finds them known)
        if out:
            theme = Theme(dark=not light, ascii=ascii)
            picture = report.picture(lazy, shown, *EXPORT_SIZE, theme)
            write_files(out, export_texts(lazy, shown, picture, theme), overwrite, inputs)
        if json:
            printed = lazy.result.to_dict() | ({"chance": tested.to_dict()} if tested else {})
        else:
            width, theme = output.width, output.theme
            height = min(max(output.console.height - 4, 20), max(20, width // 3)) if output.console.is_terminal else 32
            parts: list[Any] = [
                report.heading(lazy.window_set, theme),
                report.picture(lazy, shown, width, height, theme),
            ]
            parts += report.tables(lazy, shown, width, theme)
    if json:
        print_json(printed)
        return
    output.show(*parts)
    if tested:
        from djia_tui.render.terminal.chance import chance_panel

        title = settings_title(shown.settings, ("normalise", "distance"))
        output.show("", chance_panel(tested, title, min(output.width, 100), 5, output.theme))
