"""The paper's figures as grids of settings, all computed together."""

from dataclasses import dataclass
from typing import Any

from djia_tui.analysis import pipeline
from djia_tui.analysis.chance.permutation_test import Chance, memory_test
from djia_tui.analysis.comparison import RunSummary, combinations, essential, summarise_runs
from djia_tui.errors import InputError
from djia_tui.presets import EXPERIMENTS, PAPER_DISTANCES, PAPER_METHODS, QUESTIONS
from djia_tui.runtime.progress import ProgressCallback, no_callback
from djia_tui.series.bundled import djia
from djia_tui.settings import Settings
from djia_tui.windows.points import PointSet

BASE = Settings(window=60, dims=3)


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
    chances: dict[str, Chance]
    """By question."""

    def of(self, grid: list[Settings]) -> list[RunSummary]:
        return [self.runs[essential(settings)] for settings in grid]

    def experiments(self) -> list[dict[str, Any]]:
        """Table 2, with each method's period agreement."""
        rows = zip(EXPERIMENTS, *(self.of(by_experiment(method)) for method in PAPER_METHODS), strict=True)
        return [
            {"experiment": name, "window": runs[0].window_set.window, "overlap": runs[0].settings.overlap}
            | {"windows": len(runs[0].window_set)}
            | {f"period_agreement_{run.settings.method}": run.quality["period_agreement"] for run in runs}
            for name, *runs in rows
        ]


def compute_paper(callback: ProgressCallback = no_callback) -> Paper:
    series = djia()
    grid = list(dict.fromkeys(essential(settings) for panels in FIGURES.values() for settings in panels))
    runs = {}
    for index, run in summarise_runs(series, grid, callback):
        if isinstance(run, InputError):
            raise run
        runs[grid[index]] = run
    asked = {name: BASE.changed(**preset.changes) for name, preset in QUESTIONS.items()}
    chances = {name: memory_test(pipeline.window_set(series, each), each, callback) for name, each in asked.items()}
    return Paper(pipeline.window_set(series, BASE), runs, chances)
