"""The sets of settings that can be compared."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from djia_tui.analysis.chance.permutation_test import shuffled_copy
from djia_tui.analysis.comparison import RunSummary, combinations, essential, summarise_run
from djia_tui.presets import EXPERIMENTS, PAPER_DISTANCES, PAPER_METHODS
from djia_tui.render.view_state import Source
from djia_tui.render.words import differing, experiment_title, setting_phrase, settings_title
from djia_tui.reports.study import Study
from djia_tui.runtime.progress import ProgressCallback
from djia_tui.series.periods import PeriodSource
from djia_tui.settings import SPECS, Settings
from djia_tui.windows.slicing import alignment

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
    entries: Callable[[Study], list[Entry]]


def labelled(grid: Sequence[Settings]) -> list[Entry]:
    names = differing(grid) or ("method", "distance", "normalise")
    return [Entry(settings_title(each, names), each) for each in grid]


def varying(name: str, values: Sequence[object]) -> Callable[[Study], list[Entry]]:
    """The current value comes first, since the others are compared with the first."""

    def entries(study: Study) -> list[Entry]:
        ordered = sorted(values, key=lambda value: value != getattr(study.view.settings, name))
        return [
            Entry(setting_phrase(name, each), each) for each in combinations(study.view.settings, **{name: ordered})
        ]

    return entries


def _experiments(study: Study) -> list[Entry]:
    """Those that differ only in a setting that has no effect, as overlap has none on series, count once."""
    entries: dict[Settings, Entry] = {}
    for name, preset in EXPERIMENTS.items():
        each = study.view.settings.changed(**preset.changes)
        entries.setdefault(essential(each), Entry(experiment_title(name, each), each))
    return list(entries.values())


def _pinned(study: Study) -> list[Entry]:
    pins = study.view.pinned
    entries = labelled([pin.settings for pin in pins])
    if not any(pin.source for pin in pins):
        return entries
    return [
        Entry(f"{(pin.source or study.data).name} · {entry.label}", pin.settings, source=pin.source)
        for pin, entry in zip(pins, entries, strict=True)
    ]


def _seeds(study: Study) -> list[Entry]:
    base = study.view.settings
    return varying("seed", [(base.seed + step) % 2**32 for step in range(SEEDS)])(study)


def _shuffled(study: Study) -> list[Entry]:
    real = study.view.settings
    # A copy is cut as the real series is, and judged by its periods unless those were detected.
    window_set = study.lazy.window_set
    copied = real.changed(align=alignment(window_set.series, window_set.grid, real.align))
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
        "all distances",
        "Every distance. 'like first' is the share of neighbours shared with the first.",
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


def work_of(study: Study, entry: Entry) -> tuple[Hashable, Callable[[ProgressCallback], RunSummary]]:
    """The key and the work of an entry's run."""
    real = study.data_of(entry.source)

    def work(callback: ProgressCallback) -> RunSummary:
        data = shuffled_copy(real, entry.settings, entry.copy) if entry.copy else real
        return summarise_run(data, entry.settings, callback)

    return (RunSummary, real.key, essential(entry.settings), entry.copy, entry.copy and entry.settings.seed), work


def run_of(study: Study, entry: Entry) -> RunSummary:
    return study.needs(*work_of(study, entry), lasting=True)
