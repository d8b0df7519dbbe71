"""The paper's figures as grids of settings, all computed together."""

from dataclasses import dataclass
from typing import Any

from djia_tui.analysis import pipeline
from djia_tui.analysis.chance.permutation_test import Chance, memory_test
from djia_tui.analysis.comparison import RunSummary, combinations, essential, summarise_runs
from djia_tui.analysis.paper.baselines import Baselines, baselines_of
from djia_tui.errors import InputError
from djia_tui.presets import EXPERIMENTS, PAPER_DISTANCES, PAPER_METHODS, QUESTIONS
from djia_tui.runtime.progress import ProgressCallback, no_callback
from djia_tui.series.panel import Dataset
from djia_tui.settings import Settings
from djia_tui.text import listed
from djia_tui.windows.points import PointSet

BASE = Settings(window=60, dims=3)
SETTINGS_USED = ("start", "end", "periods", "period_count")
"""Those that the paper's figures leave to the user."""
FEWEST_ROWS, MOST_ROWS = 540, 50_000
"""Six of the longest windows; and 10,000 of the shortest, beyond which the trees take minutes."""


def by_distance(method: str) -> list[Settings]:
    return combinations(BASE, method=[method], distance=PAPER_DISTANCES)


def by_experiment(method: str) -> list[Settings]:
    return combinations(BASE, method=[method], experiment=EXPERIMENTS)


FIGURES = {
    3: by_distance("nj"),
    4: by_distance("sammon"),
    5: combinations(BASE, method=("nj", "sammon"), distance=["correlation"]),
    6: by_distance("tsne"),
    7: by_distance("umap"),
} | {number: by_experiment(method) for number, method in enumerate(PAPER_METHODS, 8)}
"""Each figure's panels. Figures 1 and 2 show the series itself."""


@dataclass(frozen=True)
class Paper:
    window_set: PointSet
    runs: dict[Settings, RunSummary]
    """By their settings in `FIGURES`."""
    baselines: dict[Settings, Baselines]
    """By their settings in `FIGURES`, without the method."""
    chances: dict[str, Chance]
    """By question. Empty unless `original`."""
    original: bool
    """Whether the data, span and periods are the paper's, so that its claims apply."""

    def of(self, grid: list[Settings]) -> list[RunSummary]:
        return [self.runs[essential(settings)] for settings in grid]

    def baselines_of(self, grid: list[Settings]) -> list[Baselines]:
        return [self.baselines[_undrawn(settings)] for settings in grid]

    def experiments(self) -> list[dict[str, Any]]:
        """Table 2, with each method's period agreement and its baselines."""
        baselines = self.baselines_of(by_experiment(PAPER_METHODS[0]))
        rows = zip(EXPERIMENTS, baselines, *(self.of(by_experiment(method)) for method in PAPER_METHODS), strict=True)
        return [
            {"experiment": name, "window": runs[0].window_set.window, "overlap": runs[0].settings.overlap}
            | {"windows": len(runs[0].window_set)}
            | {f"period_agreement_{run.settings.method}": run.quality["period_agreement"] for run in runs}
            | {"period_agreement_true": baseline.true, "period_agreement_shuffled": baseline.shuffled}
            for name, baseline, *runs in rows
        ]


def compute_paper(data: Dataset, asked: Settings, callback: ProgressCallback = no_callback) -> Paper:
    """Of `asked`, only `SETTINGS_USED` count."""
    chosen = {name: getattr(asked, name) for name in SETTINGS_USED}
    _require_suitable(data, asked)
    panels = list(dict.fromkeys(essential(settings) for panels in FIGURES.values() for settings in panels))
    runs = {}
    for index, run in summarise_runs(data, [each.changed(**chosen) for each in panels], callback):
        if isinstance(run, InputError):
            raise run
        runs[panels[index]] = run
    undrawn = {_undrawn(settings): run for settings, run in runs.items()}
    baselines = {key: baselines_of(run.window_set, run.settings, callback) for key, run in undrawn.items()}
    original = data.bundled and BASE.changed(**chosen) == BASE
    questions = {name: BASE.changed(**preset.changes) for name, preset in QUESTIONS.items() if original}
    chances = {name: memory_test(pipeline.points(data, each), each, callback) for name, each in questions.items()}
    return Paper(pipeline.finished_set(data, BASE.changed(**chosen), callback), runs, baselines, chances, original)


def _undrawn(settings: Settings) -> Settings:
    return essential(settings.changed(method=None, dims=None))


def _require_suitable(data: Dataset, asked: Settings) -> None:
    if len(data.names) > 1:
        raise InputError(
            f"The paper's figures are of one series, and there are {len(data.names):,}: {listed(data.names)}. "
            "Name one file, or one series with --column."
        )
    grid = pipeline.grid(data, asked)
    if len(grid) < FEWEST_ROWS:
        raise InputError(
            f"The paper's windows, of up to 90 rows, need at least {FEWEST_ROWS} rows, and {data.name} has "
            f"{len(grid):,} in this span. For one figure with a shorter window, use run --out."
        )
    if len(grid) > MOST_ROWS:
        raise InputError(
            f"The paper's figures take at most {MOST_ROWS:,} rows, and {data.name} has {len(grid):,} in this span. "
            "Choose a shorter span with --start and --end, or draw one figure with run --out."
        )
    if grid.values.min() == grid.values.max():
        raise InputError(f"{data.name} never moves in this span, so the paper's figures would show nothing.")
