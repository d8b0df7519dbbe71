"""Drawing a million points, on screen and as a figure, beside ten times the cost of 100,000."""

import numpy as np

from djia_tui.analysis import pipeline
from djia_tui.analysis.comparison import RunSummary
from djia_tui.embedding.coordinates import Coordinates
from djia_tui.render.camera import Camera
from djia_tui.render.colouring import time_colouring
from djia_tui.render.figures.map import grid_figure
from djia_tui.render.figures.output import figure_files
from djia_tui.render.scenes.grid import facet_of
from djia_tui.render.terminal.map.scatter import Scatter
from djia_tui.render.theme import Theme
from djia_tui.settings import Settings
from tests.benchmarks.harness import Row, simulated, timed


def facet(count):
    """Points of a random walk, as the cost of drawing does not depend on what placed them."""
    settings = Settings(window=10, overlap=0.9, method="classical")
    window_set = pipeline.window_set(simulated(count + 9), settings)
    points = np.random.default_rng(0).normal(size=(count, 2)).cumsum(0)
    run = RunSummary(settings, window_set, Coordinates(points), np.empty((count, 0), int), {"normalised_stress": None})
    return facet_of("", run, None, time_colouring(window_set))


def rows(full):
    few, many = facet(100_000), facet(1_000_000)
    for name, draw, repeats in (
        ("Pan or zoom, 1,000,000 points", lambda each: Scatter(each.scene, 97, 31, Theme()), 3),
        (
            "Figure as PDF, SVG and PNG, 1,000,000 points",
            lambda each: figure_files(grid_figure([each], Camera(), "")),
            1,
        ),
    ):
        small, large = (timed(lambda each=each, draw=draw: draw(each), repeats)[0] for each in (few, many))
        yield Row(name, large, 10 * small, "10 × the time of 100,000", 0.8)
