"""The runs of a comparison, as they finish."""

from collections.abc import Sequence
from functools import partial

from djia_tui.analysis.comparison import RunSummary, lanes
from djia_tui.errors import InputError
from djia_tui.reports.comparisons import Entry, work_of
from djia_tui.runtime.progress import ProgressCallback
from djia_tui.tui.jobs import Job, Waiting
from djia_tui.tui.session import Session


def jobs_of(session: Session, entries: Sequence[Entry]) -> list[Job | None]:
    """Each entry's job, whose value is its RunSummary; None for those whose turn has not come."""
    jobs: list[Job | None] = [None] * len(entries)
    for lane in lanes([entry.settings for entry in entries]):
        busy = False
        for index in lane:
            entry = entries[index]
            try:
                key, work = work_of(session.study, entry)
            except Waiting:
                continue
            except InputError as error:  # one pin's missing file spoils only its own panel
                jobs[index] = session.jobs.job(entry, partial(_fail, error))
                continue
            if not busy or session.jobs.has_finished(key):
                job = jobs[index] = session.jobs.job(key, work, lasting=True)
                busy |= not job.done.is_set()
    return jobs


def run_in(job: Job | None) -> RunSummary | None:
    return job.value if job else None


def figures_in(job: Job | None) -> dict[str, float | None] | str:
    """A finished run's measures, or a word on why there are none."""
    if job is None:
        return "waiting"
    return job.value.quality if job.value else "failed" if job.error else f"{job.progress.done or 0:.0%}"


def _fail(error: InputError, callback: ProgressCallback) -> None:
    raise error
