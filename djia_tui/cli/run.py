"""`djia-tui run`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from djia_tui.cli import options as flags
from djia_tui.cli.output import Output, print_json, progress_bar
from djia_tui.series.series import Origin

if TYPE_CHECKING:
    from rich.console import RenderableType

    from djia_tui.analysis.chance.permutation_test import ChanceResult
    from djia_tui.analysis.lazy_result import LazyResult
    from djia_tui.render.view_state import ViewState

EXPORT_SIZE = 120, 36


@flags.origin_flags
@flags.setting_flags()
def run(
    origin: Origin,
    json: flags.Json = False,
    chance: Annotated[bool, typer.Option("--chance", help="Also test whether it is more than chance.")] = False,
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
    from djia_tui.storage.files import require_free, write_files
    from djia_tui.storage.view_json import files_read

    invocation = Invocation(origin, view, colour, clusters, options)
    inputs = files_read(invocation.view, invocation.origin)
    if out:
        from djia_tui.storage.exports import NAMES, export_files

        require_free(out, NAMES, overwrite, inputs)
    with progress_bar() as callback:
        data, state = invocation.load(), invocation.view
        lazy = LazyResult(data, state.settings, on_the_spot(callback))
        tested = chance_test(data, state.settings, callback) if chance else None
        if out:
            from djia_tui.render.terminal.report import picture
            from djia_tui.render.theme import Theme

            theme = Theme(dark=not light, ascii=ascii)
            write_files(
                out, export_files(lazy, state, picture(lazy, state, *EXPORT_SIZE, theme), theme), overwrite, inputs
            )
        if json:
            record = _record(lazy, state.clusters) | ({"chance": tested.to_dict()} if tested else {})
        else:
            output = Output(ascii, light)
            parts = _report(lazy, state, tested, output)
    if json:
        print_json(record)
    else:
        output.show(*parts)


def _record(lazy: "LazyResult", clusters: int | None) -> dict[str, Any]:
    from djia_tui.render.colouring import CLUSTER_LETTERS

    lazy.quality, lazy.unusual  # noqa: B018 (with a progress bar; `to_dict` then finds their work done)
    record = lazy.result.to_dict()
    if clusters:
        for window, label in zip(record["windows"], lazy.labels(clusters), strict=True):
            window["cluster"] = CLUSTER_LETTERS[label]
        if lazy.of_tree.thinned:
            sample = lazy.of_tree.window_set
            record["notes"].append(
                f"Clusters come from the tree of {len(sample):,} evenly spaced {sample.kind.title}. "
                "Each of the others takes the cluster of the nearest in time."
            )
    return record


def _report(
    lazy: "LazyResult", state: "ViewState", tested: "ChanceResult | None", output: Output
) -> list["RenderableType"]:
    from djia_tui.render.terminal import report

    width, theme, console = output.width, output.theme, output.console
    height = min(max(console.height - 4, 20), max(20, width // 3)) if console.is_terminal else 32
    parts: list[Any] = [report.heading(lazy.window_set, theme), report.picture(lazy, state, width, height, theme)]
    parts += report.tables(lazy, state, width, theme)
    if tested:
        from djia_tui.render.terminal.chance import chance_panel
        from djia_tui.render.words import settings_title

        title = settings_title(state.settings, tuple(filter(state.settings.applies, ("normalise", "distance"))))
        parts += ["", chance_panel(tested, title, min(width, 100), 5, theme)]
    return parts
