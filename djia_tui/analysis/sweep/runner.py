"""Filling in a plan's rows, and ranking them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from djia_tui.analysis.chance.replicates import SIGNIFICANT
from djia_tui.analysis.result import FORMAT
from djia_tui.analysis.sweep.plan import Plan
from djia_tui.analysis.sweep.rows import SweepRow, ranked
from djia_tui.analysis.sweep.tasks import Executor, NumberedRow, grouped
from djia_tui.measures import MEASURES
from djia_tui.runtime.progress import Progress, ProgressCallback


@dataclass(frozen=True)
class Sweep:
    rows: tuple[SweepRow, ...]
    """Best first."""
    sort: str
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Sweep: {len(self.rows):,} rows by {self.sort}>"

    def to_dict(self) -> dict[str, Any]:
        rows = [row.to_dict() for row in self.rows]
        return {"format": FORMAT, "sort": self.sort, "rows": rows, "notes": list(self.notes)}


def remaining_rows(
    plan: Plan, done: Mapping[int, SweepRow], executor: Executor, callback: ProgressCallback
) -> Iterator[NumberedRow]:
    """The plan's rows that are not in `done`, as they finish."""
    to_do = {number: (data, row) for number, (data, row) in enumerate(plan.rows) if data and number not in done}
    finished, total = len(plan.rows) - len(to_do), len(plan.rows)

    def report(progress: Progress) -> None:
        callback(Progress(f"{progress.stage}: {finished:,} of {total:,} rows", finished / total))

    for row in executor(grouped(to_do, plan.chance, plan.periods_files), report):
        finished += 1
        yield row


def sweep_of(done: Mapping[int, SweepRow], sort: str, notes: Sequence[str]) -> Sweep:
    """Rows that tie keep the plan's order, however they finished."""
    rows = ranked([done[number] for number in sorted(done)], sort)
    return Sweep(tuple(rows), sort, (*_cautions(rows, sort), *notes))


def _cautions(rows: Sequence[SweepRow], sort: str) -> Iterator[str]:
    tests = {(row.series, *row.chance.values()): row.chance["p"] for row in rows if row.chance and "p" in row.chance}
    if len(tests) > 1:
        passed = sum(p < SIGNIFICANT for p in tests.values())
        yield f"{passed:,} of {len(tests):,} chance tests have p below {SIGNIFICANT}; luck alone passes about 1 in 20."
    if sort == "memory":
        yield "Any trend gives a high memory. Compare it with the shuffled copies', or sort by p."
    elif sort == "stress":
        yield "Stress is in each distance's own units. To compare distances, sort by normalised_stress."
    if sort in MEASURES and len({row.windows for row in rows if row.figure(sort) is not None}) > 1:
        yield "Measures depend on the number of windows, so rows that differ in it compare only roughly."
