"""`djia-tui sweep`."""

from typing import Annotated, Any

import typer

from djia_tui.cli.options import Ascii, DateOrder, Json, Light, Out, Overwrite, setting_flags
from djia_tui.cli.output import Output, print_json, progress_bar
from djia_tui.errors import InputError
from djia_tui.measures import MEASURES

Files = Annotated[list[str] | None, typer.Argument(metavar="FILE", help="Price files. By default, the DJIA.")]
Columns = Annotated[str | None, typer.Option(metavar="NAME,…", help="Headers or tickers to read, or all.")]
Tickers = Annotated[str | None, typer.Option(metavar="SYMBOL,…", help="Download these symbols through yfinance.")]
Chance = Annotated[bool, typer.Option("--chance", help="Test each series and distance against shuffled copies.")]
Sort = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help=f"Rank by one of {', '.join(MEASURES)}, memory, p. "
        "[default: p with --chance, else trustworthiness, or cophenetic for trees]",
    ),
]
Resume = Annotated[bool, typer.Option("--resume", help="Keep the rows that --out has finished, and do the rest.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster: tcp://HOST:PORT.")]


@setting_flags()
def sweep(
    files: Files = None,
    column: Columns = None,
    date_order: DateOrder = None,
    ticker: Tickers = None,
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
    """
    from djia_tui.analysis.sweep.runner import sweep as run_sweep
    from djia_tui.render.terminal.sweep import sweep_report

    reading: dict[str, Any] = {"column": column, "date_order": date_order, "ticker": ticker}
    writing: dict[str, Any] = {"out": out, "resume": resume, "overwrite": overwrite}
    with progress_bar() as callback:
        done = run_sweep(
            files, chance=chance, sort=sort, scheduler=scheduler, callback=callback, **reading | writing | options
        )
    worked = any(row.quality for row in done.rows)
    if json:
        print_json(done.to_dict())
    elif worked or len({row.error for row in done.rows}) > 1:
        output = Output(ascii, light)
        output.show(*sweep_report(done, output.theme, output.width))
    if not worked:
        raise InputError(f"Every row failed. {done.rows[0].error}")
