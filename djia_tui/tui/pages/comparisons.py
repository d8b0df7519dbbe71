"""The sets of settings that can be compared, and their cells as they finish."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from djia_tui.analysis.chance.permutation_test import shuffled_copy
from djia_tui.analysis.comparison import RunSummary, combinations, essential, lanes, summarise_run
from djia_tui.presets import EXPERIMENTS, PAPER_DISTANCES, PAPER_METHODS
from djia_tui.render.words import differing, experiment_title, settings_title
from djia_tui.runtime.progress import ProgressCallback
from djia_tui.series.panel import Dataset
from djia_tui.settings import SPECS, Settings
from djia_tui.tui.jobs import Job
from djia_tui.tui.session import Session

SEEDS, COPIES = 6, 5


@dataclass(frozen=True)
class Entry:
    label: str
    settings: Settings
    copy: int = 0
    """The number of a shuffled copy of the series; 0 is the real one."""


@dataclass(frozen=True)
class Comparison:
    title: str
    help: str
    entries: Callable[[Session], list[Entry]]


def labelled(grid: Sequence[Settings]) -> list[Entry]:
    names = differing(grid) or ("method", "distance", "normalise")
    return [Entry(settings_title(each, [name for name in names if each.applies(name)]), each) for each in grid]


def varying(name: str, values: Sequence[object]) -> Callable[[Session], list[Entry]]:
    """The current value comes first, since the others are compared with the first."""

    def entries(session: Session) -> list[Entry]:
        ordered = sorted(values, key=lambda value: value != getattr(session.view.settings, name))
        return [
            Entry(settings_title(each, [name]), each) for each in combinations(session.view.settings, **{name: ordered})
        ]

    return entries


def _experiments(session: Session) -> list[Entry]:
    grid = combinations(session.view.settings, experiment=EXPERIMENTS)
    return [Entry(experiment_title(name, each), each) for name, each in zip(EXPERIMENTS, grid, strict=True)]


def _seeds(session: Session) -> list[Entry]:
    base = session.view.settings
    return varying("seed", [(base.seed + step) % 2**32 for step in range(SEEDS)])(session)


def _shuffled(session: Session) -> list[Entry]:
    real = session.view.settings
    # A copy is judged by the real series' periods, unless those were detected.
    copied = real.changed(periods="paper") if session.window_set.periods.source == "paper" else real
    return [Entry("real", real), *(Entry(f"shuffled {number}", copied, number) for number in range(1, COPIES + 1))]


COMPARISONS = {
    "methods": Comparison(
        "methods", "The paper's four methods on the same distances.", varying("method", PAPER_METHODS)
    ),
    "paper distances": Comparison(
        "4 distances",
        "The distance matters little if 'like first' (t) is near 1.",
        varying("distance", PAPER_DISTANCES),
    ),
    "distances": Comparison(
        "all 11",
        "All eleven. 'like first' is the share of neighbours shared with the first.",
        varying("distance", SPECS["distance"].usual),
    ),
    "normalisations": Comparison(
        "normalise", "Each normalisation asks another question.", varying("normalise", SPECS["normalise"].usual)
    ),
    "experiments": Comparison("E1–E12", "The paper's windows and overlaps.", _experiments),
    "seeds": Comparison("seeds", "What changes with the seed is not in the data. Only t-SNE and UMAP use one.", _seeds),
    "shuffled": Comparison("shuffled", "What the shuffled copies show too is no finding.", _shuffled),
    "pinned": Comparison("pinned", "The settings that you pinned with P.", lambda session: labelled(session.view.pins)),
}


def tasks_of(session: Session, entries: Sequence[Entry]) -> list[Job | None]:
    """Each entry's task, whose value is its cell; None for those whose turn has not come."""
    tasks: list[Job | None] = [None] * len(entries)
    for lane in lanes([entry.settings for entry in entries]):
        busy = False
        for index in lane:
            entry = entries[index]
            key = ("cell", essential(entry.settings), entry.copy, entry.copy and entry.settings.seed)
            if not busy or session.jobs.has_finished(key):
                task = tasks[index] = session.jobs.task(key, partial(_run, session.series, entry), lasting=True)
                busy |= not task.done.is_set()
    return tasks


def run_in(task: Job | None) -> RunSummary | None:
    return task.value if task else None


def figures_in(task: Job | None) -> dict[str, float | None] | str:
    """A finished cell's measures, or a word on why there are none."""
    if task is None:
        return "waiting"
    return task.value.quality if task.value else "failed" if task.error else f"{task.progress.done or 0:.0%}"


def _run(series: Dataset, entry: Entry, callback: ProgressCallback) -> RunSummary:
    return summarise_run(
        shuffled_copy(series, entry.settings, entry.copy) if entry.copy else series, entry.settings, callback
    )
