"""The paper's figures as facets, and their titles."""

from djia_tui.analysis.paper.reproduction import FIGURES, Paper
from djia_tui.presets import EXPERIMENTS
from djia_tui.render.colouring import time_colouring
from djia_tui.render.scenes.grid import Facet, facet_of
from djia_tui.render.words import differing, experiment_title, settings_title

OF_THE_SERIES = {1: "The {0.value}s and their {0.moves}", 2: "Histograms of the {0.moves}"}
NUMBERS = (*OF_THE_SERIES, *FIGURES)


def figure_title(paper: Paper, number: int) -> str:
    if number in OF_THE_SERIES:
        return OF_THE_SERIES[number].format(paper.window_set.grid.quantity)
    panels = FIGURES[number]
    varied = differing(panels)
    fixed = settings_title(panels[0], [name for name in ("method", "distance") if name not in varied])
    return f"{fixed}, by {'experiment' if 'window' in varied else varied[0]}"


def figure_facets(paper: Paper, number: int) -> list[Facet]:
    runs, varied = paper.of(FIGURES[number]), differing(FIGURES[number])
    if "window" in varied:
        titles = [experiment_title(name, run.settings) for name, run in zip(EXPERIMENTS, runs, strict=True)]
    else:
        titles = [settings_title(run.settings, varied) for run in runs]
    first = None if "method" in varied else runs[0]
    return [
        facet_of(title, run, first, time_colouring(run.window_set)) for title, run in zip(titles, runs, strict=True)
    ]
