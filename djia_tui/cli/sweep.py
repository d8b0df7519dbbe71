"""`djia-tui sweep`."""

from typing import Annotated, Any

import typer

from djia_tui.cli.options import Ascii, Json, Light, Out, Overwrite, origin_flags, setting_flags
from djia_tui.cli.output import Output, print_json, progress_bar
from djia_tui.errors import InputError
from djia_tui.measures import MEASURES
from djia_tui.series.series import Origin

Chance = Annotated[bool, typer.Option("--chance", help="Test each series and distance against shuffled copies.")]
Sort = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help=f"Rank by one of {', '.join(MEASURES)}, memory, p, support, firm. "
        "[default: p with --chance, else trustworthiness, or cophenetic for trees]",
    ),
]
Resume = Annotated[bool, typer.Option("--resume", help="Keep the rows that --out has finished, and do the rest.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster: tcp://HOST:PORT.")]


@origin_flags
@setting_flags()
def sweep(
    origin: Origin,
    chance: Chance = False,
    sort: Sort = None,
    json: Json = False,
    out: Out = None,
    resume: Resume = False,
    overwrite: Overwrite = False,
    scheduler: Scheduler = None,
    ascii: Ascii = False,
    light: Light = False,
    **options: Any,
) -> None:
    """Rank a grid of settings.

    Every setting but --weights takes a comma-separated list, or `all` for its usual values:

    \b
    djia-tui sweep --distance all --window 30,60,90 --method sammon,tsne

    Several series are swept one by one, unless --objects takes them together.
    """
    from djia_tui.render.terminal.sweep import sweep_report
    from djia_tui.storage.resumable_sweep import sweep as run_sweep

    options |= {name: value for name, value in vars(origin).items() if name != "path"}
    options |= {"chance": chance, "sort": sort, "out": out, "resume": resume, "overwrite": overwrite}
    with progress_bar() as callback:
        done = run_sweep(origin.paths, scheduler=scheduler, callback=callback, **options)
    worked = any(row.quality for row in done.rows)
    if json:
        print_json(done.to_dict())
    elif worked or len({row.error for row in done.rows}) > 1:
        output = Output(ascii, light)
        output.show(*sweep_report(done, output.theme, output.width))
    if not worked:
        raise InputError(f"Every row failed. {done.rows[0].error}")
