"""The sets of settings that can be compared, and their runs as they finish."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from djia_tui.analysis.chance.permutation_test import shuffled_copy
from djia_tui.analysis.comparison import RunSummary, combinations, essential, lanes, summarise_run
from djia_tui.analysis.windowing import alignment
from djia_tui.errors import InputError
from djia_tui.presets import EXPERIMENTS, PAPER_DISTANCES, PAPER_METHODS
from djia_tui.render.view_state import Pin, Source
from djia_tui.render.words import differing, experiment_title, setting_phrase, settings_title
from djia_tui.runtime.progress import ProgressCallback
from djia_tui.series.panel import Dataset
from djia_tui.series.periods import PeriodSource
from djia_tui.settings import SPECS, Settings
from djia_tui.tui.jobs import Job, Waiting
from djia_tui.tui.session import Session

SEEDS, COPIES = 6, 5
PINNED = "pinned"


@dataclass(frozen=True)
class Entry:
    label: str
    settings: Settings
    copy: int = 0
    """The number of a shuffled copy of the series; 0 is the real one."""
    source: Source | None = None
    """The data, where it is not that on screen."""


@dataclass(frozen=True)
class Comparison:
    title: str
    help: str
    entries: Callable[[Session], list[Entry]]


def labelled(grid: Sequence[Settings]) -> list[Entry]:
    names = differing(grid) or ("method", "distance", "normalise")
    return [Entry(settings_title(each, names), each) for each in grid]


def varying(name: str, values: Sequence[object]) -> Callable[[Session], list[Entry]]:
    """The current value comes first, since the others are compared with the first."""

    def entries(session: Session) -> list[Entry]:
        ordered = sorted(values, key=lambda value: value != getattr(session.view.settings, name))
        return [
            Entry(setting_phrase(name, each), each) for each in combinations(session.view.settings, **{name: ordered})
        ]

    return entries


def _experiments(session: Session) -> list[Entry]:
    """Those that differ only in a setting that has no effect, as overlap has none on series, count once."""
    entries: dict[Settings, Entry] = {}
    for name, preset in EXPERIMENTS.items():
        each = session.view.settings.changed(**preset.changes)
        entries.setdefault(essential(each), Entry(experiment_title(name, each), each))
    return list(entries.values())


def _pinned(session: Session) -> list[Entry]:
    pins = session.view.pinned
    entries = labelled([pin.settings for pin in pins])
    if not any(pin.source for pin in pins):
        return entries
    return [
        Entry(f"{(pin.source or session.series).name} · {entry.label}", pin.settings, source=pin.source)
        for pin, entry in zip(pins, entries, strict=True)
    ]


def _seeds(session: Session) -> list[Entry]:
    base = session.view.settings
    return varying("seed", [(base.seed + step) % 2**32 for step in range(SEEDS)])(session)


def _shuffled(session: Session) -> list[Entry]:
    real = session.view.settings
    # A copy is cut as the real series is, and judged by its periods unless those were detected.
    window_set = session.window_set
    copied = real.changed(align=alignment(window_set.series, window_set.grid, real))
    copied = copied.changed(periods="paper") if window_set.periods.source is PeriodSource.PAPER else copied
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
    "seeds": Comparison("seeds", "Each seed starts t-SNE or UMAP elsewhere. What changes is not in the data.", _seeds),
    "shuffled": Comparison("shuffled", "What the shuffled copies show too is no finding.", _shuffled),
    PINNED: Comparison("pinned", "The settings that you pinned with P.", _pinned),
}


def jobs_of(session: Session, entries: Sequence[Entry]) -> list[Job | None]:
    """Each entry's job, whose value is its RunSummary; None for those whose turn has not come."""
    jobs: list[Job | None] = [None] * len(entries)
    for lane in lanes([entry.settings for entry in entries]):
        busy = False
        for index in lane:
            entry = entries[index]
            try:
                data = session.data_of(Pin(entry.settings, entry.source))
            except Waiting:
                continue
            except InputError as error:  # one pin's missing file spoils only its own panel
                jobs[index] = session.jobs.job(entry, partial(_fail, error))
                continue
            key = (RunSummary, data.key, essential(entry.settings), entry.copy, entry.copy and entry.settings.seed)
            if not busy or session.jobs.has_finished(key):
                job = jobs[index] = session.jobs.job(key, partial(_run, data, entry), lasting=True)
                busy |= not job.done.is_set()
    return jobs


def run_in(job: Job | None) -> RunSummary | None:
    return job.value if job else None


def figures_in(job: Job | None) -> dict[str, float | None] | str:
    """A finished run's measures, or a word on why there are none."""
    if job is None:
        return "waiting"
    return job.value.quality if job.value else "failed" if job.error else f"{job.progress.done or 0:.0%}"


def _run(data: Dataset, entry: Entry, callback: ProgressCallback) -> RunSummary:
    data = shuffled_copy(data, entry.settings, entry.copy) if entry.copy else data
    return summarise_run(data, entry.settings, callback)


def _fail(error: InputError, callback: ProgressCallback) -> None:
    raise error
