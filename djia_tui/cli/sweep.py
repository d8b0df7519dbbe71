"""`djia-tui sweep`."""

from dataclasses import replace
from typing import Annotated, Any

import typer

from djia_tui.cli.delivery import Delivery
from djia_tui.cli.options import delivery_flags, setting_flags, unlabelled_origin_flags
from djia_tui.errors import InputError
from djia_tui.measures import MEASURES
from djia_tui.series.series import Origin
lazy from djia_tui.reports.sweep import SweepReport
lazy from djia_tui.storage.resumable_sweep import sweep as run_sweep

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


@unlabelled_origin_flags
@delivery_flags("width")
@setting_flags()
def sweep(
    origin: Origin,
    delivery: Delivery,
    chance: Chance = False,
    sort: Sort = None,
    resume: Resume = False,
    scheduler: Scheduler = None,
    **options: Any,
) -> None:
    """Rank a grid of settings.

    Every setting but --weights takes a comma-separated list, or `all` for its usual values:

    \b
    djia-tui sweep --distance all --window 30,60,90 --method sammon,tsne

    Several series are swept one by one, unless --objects takes them together.
    """
    options |= {name: value for name, value in vars(origin).items() if name not in ("path", "labels")}
    options |= {"chance": chance, "sort": sort, "resume": resume, "scheduler": scheduler}
    options |= {"out": delivery.out, "overwrite": delivery.overwrite}
    printing = replace(delivery, out=None)  # the sweep writes its own file as it goes
    report = printing.deliver(lambda callback: SweepReport(run_sweep(origin.paths, callback=callback, **options)))
    if not report.worked:
        raise InputError(f"Every row failed. {report.sweep.rows[0].error}")
