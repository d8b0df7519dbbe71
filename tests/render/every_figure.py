"""One of each kind of figure, and what a reader would find wrong with its text."""

from copy import copy
from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

import djia_tui as dj
from djia_tui.analysis.lazy_result import on_the_spot
from djia_tui.render.view_state import Pin, ViewState
from djia_tui.reports import report_of
from djia_tui.reports.regimes import regimes_report
from djia_tui.reports.study import Study
from djia_tui.series.loading import with_labels
from djia_tui.series.panel import Panel
from djia_tui.settings import Settings
from tests.walks import walk

LONG = [f"{'Total International Government Bond ' * 5}Class {letter}" for letter in "ABCDEF"]
SECTORS = ("Information technology and services", "Health care", "Financials", "Energy", "Utilities")


@cache
def dataset(name):
    if name == "long":
        return Panel("funds", tuple(walk(900, seed, each) for seed, each in enumerate(LONG)))
    if name == "one long":
        return walk(900, 0, LONG[0])
    if name == "sensor":
        rows = np.arange(3000)
        values = np.sin(rows / np.where(rows < 1500, 5, 3)) + np.random.default_rng(0).normal(0, 0.1, len(rows))
        return dj.load(values, kind="levels")
    if name == "labelled":
        data = dataset("currencies")
        return with_labels(data, {each: SECTORS[index % 5] for index, each in enumerate(data.names[1:])})
    return dj.load(sample=name) if name else dj.load()


def study(tab="map", data=None, view=None, **settings):
    data = dataset(data)
    view = ViewState(Settings.of(data, **{"method": "classical"} | settings), tab, **view or {})
    return Study(data, view, on_the_spot())


def spec(*arguments, **settings):
    return report_of(study(*arguments, **settings)).figure()


def pinned(data, *changes, **settings):
    base = study("compare", data, **settings)
    pins = tuple(Pin(base.view.settings.changed(**each)) for each in changes)
    return report_of(replace(base, view=replace(base.view, grid="pinned", pinned=pins))).figure()


KINDS = {
    "map": lambda: spec(method="tsne"),
    "map 3-D": lambda: spec(dims=3),
    "t-SNE 3-D": lambda: spec(dims=3, method="tsne", question="regime"),
    "map by period": lambda: spec(view={"colour": "period"}, method="tsne"),
    "map by regime": lambda: spec(view={"colour": "regime"}, question="regime"),
    "map by return": lambda: spec(view={"colour": "return"}),
    "map by labels": lambda: spec("map", "labelled", objects="series"),
    "unrooted tree": lambda: spec(method="nj"),
    "timeline": lambda: spec("tree"),
    "correlation tree": lambda: spec("tree", "currencies", objects="series"),
    "labelled tree": lambda: spec("tree", "labelled", objects="series"),
    "two pins": lambda: pinned(None, {}, {"distance": "dice", "dims": 3}),
    "four 3-D panels": lambda: spec("compare", view={"grid": "paper distances"}, dims=3),
    "every distance": lambda: spec("compare", view={"grid": "distances"}, start="2010"),
    "series": lambda: spec("series"),
    "series by cluster": lambda: spec("series", view={"colour": "cluster", "clusters": 5}),
    "several series": lambda: spec("series", "currencies", objects="series"),
    "histograms": lambda: spec("series", view={"switches": {"histograms"}}),
    "distances": lambda: spec("matrix"),
    "distances in tree order": lambda: spec("matrix", view={"switches": {"tree order"}, "clusters": 6}),
    "correlations": lambda: spec("matrix", "currencies", objects="series"),
    "typical states": lambda: spec(
        "matrix", "currencies", {"switches": {"correlations"}, "clusters": 3}, objects="states"
    ),
    "quality": lambda: spec("quality", method="sammon", start="2010"),
    "periods": lambda: spec("periods"),
    "found periods": lambda: spec("periods", "sensor"),
    "similar": lambda: spec("similar"),
    "chance": lambda: spec("chance", start="2010"),
    "support": lambda: spec("chance", "currencies", objects="series"),
    "regimes": lambda: regimes_report(dj.regimes(states=5)).figure(),
    "lanes": lambda: regimes_report(dj.regimes(dataset("long"))).figure(),
    "long map": lambda: spec("map", "long", objects="series"),
    "long windows": lambda: spec("map", "long", {"colour": "series"}, objects="windows"),
    "long tree": lambda: spec("tree", "long", objects="series"),
    "long timeline": lambda: spec("tree", "long", objects="windows"),
    "long series": lambda: spec("series", "long", objects="series"),
    "long correlations": lambda: spec("matrix", "long", objects="series"),
    "long distances": lambda: spec("matrix", "long", objects="windows"),
    "long similar": lambda: spec("similar", "long", objects="windows"),
    "long support": lambda: spec("chance", "long", objects="series"),
    "long regimes": lambda: spec("regimes", "one long"),
}


def written(figure):
    """Each piece of text that is really drawn: its words, its size and its outline in points."""
    found, draw = [], Text.draw

    def recording(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            centre, angle = Text.get_window_extent(text, renderer).get_points().mean(0), text.get_rotation()
            level = copy(text)
            level.set_rotation(0)
            size = Text.get_window_extent(level, renderer).size - figure.dpi / 144  # boxes may touch
            place = Affine2D().translate(-0.5, -0.5).scale(*size).rotate_deg(angle).translate(*centre)
            outline = Path.unit_rectangle().transformed(place.scale(72 / figure.dpi))
            found.append((text.get_text(), text.get_fontsize(), outline))

    canvas = FigureCanvasAgg(figure)
    figure.freeze()
    Text.draw = recording
    try:
        canvas.draw()
    finally:
        Text.draw = draw
    return found


def faults(figure):
    texts, page = written(figure), figure.get_size_inches() * 72
    found = [f"{words!r} is {size} points" for words, size, _ in texts if size < 7]
    found += [
        f"{words!r} is clipped" for words, _, at in texts if (at.vertices < 0).any() or (at.vertices > page).any()
    ]
    pairs = combinations(texts, 2)
    found += [f"{first!r} runs into {second!r}" for (first, _, a), (second, _, b) in pairs if a.intersects_path(b)]
    widest = max(axes.get_position().width for axes in figure.axes if axes.get_label() != "<colorbar>")
    return found + (["the picture is a sliver"] if widest < 0.17 else [])
