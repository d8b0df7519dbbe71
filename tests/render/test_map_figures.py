"""Maps as vector figures, and their captions."""

from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

import djia_tui as dj
from djia_tui.render.caption import analysis_sentences, captioned
from djia_tui.render.figures import map as figures
from djia_tui.render.figures.map import map_figure
from djia_tui.render.figures.output import figure_files
from djia_tui.render.view_state import ViewState
from djia_tui.series.panel import Panel
from tests.render.test_map_scene import lazy_of, panel
from tests.walks import walk


def drawn(lazy, **view):
    spec = map_figure(lazy, ViewState(lazy.settings, **{"colour": None} | view))
    return spec, *spec.drawn().axes


def assert_apart(axes):
    boxes = [text.get_window_extent().padded(-1) for text in axes.texts]
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))


def test_every_point_is_at_its_coordinates_under_a_scale_of_years():
    lazy = lazy_of()
    spec, axes, bar = drawn(lazy)
    assert np.array_equal(axes.collections[0].get_offsets(), lazy.result.points) and axes.get_aspect() == 1
    assert bar.get_ylabel() == "Year" and "2000" in [label.get_text() for label in bar.get_yticklabels()]
    assert set("ABCDEFGHIJKLM") <= {text.get_text() for text in axes.texts}
    assert_apart(axes)
    caption = " ".join([spec.caption, *analysis_sentences(lazy.window_set, lazy.settings), captioned()])
    facts = ("266", "1959-12-28", "window 60", "perplexity 5", "seed 0", "K 2007-11-23", dj.__version__, "e23050600")
    assert all(fact in caption for fact in facts) and "min. dist" not in caption


@pytest.mark.parametrize(
    ("options", "kind"), [({"method": "sammon", "dims": 3}, "3d"), ({"method": "nj"}, "rectilinear")]
)
def test_labels_stay_apart_in_3d_and_on_a_tree(options, kind):
    _, axes, _ = drawn(lazy_of(**options))
    assert axes.name == kind and len(axes.texts) >= 16
    assert_apart(axes)


def test_all_thirty_series_are_named():
    lazy = lazy_of(panel(30), method="classical")
    _, axes, *_ = drawn(lazy)
    assert {text.get_text() for text in axes.texts} == set(lazy.window_set.names)
    assert_apart(axes)


def test_a_crowd_becomes_an_image_and_the_caption_says_so(monkeypatch):
    monkeypatch.setattr(figures, "MOST_MARKS", 100)
    spec, axes, _ = drawn(lazy_of(method="classical"))
    assert not axes.collections and "an image" in spec.caption
    assert 100 < (axes.images[0].get_array()[..., 3] > 0).sum() <= 266


@pytest.mark.filterwarnings("ignore:Glyph")
def test_names_stay_text_and_the_same_figure_is_the_same_file():
    names = ("$a$ <b>", "_first", "日経")
    several = Panel("odd", tuple(replace(walk(400, seed), name=name) for seed, name in enumerate(names)))
    spec = drawn(lazy_of(several, objects="windows", method="classical"))[0]
    files = figure_files(spec, formats=["svg", "pdf"])
    texts = {text.strip() for text in ElementTree.fromstring(files["figure.svg"]).itertext()}
    assert set(names) <= texts and files == figure_files(spec, formats=["svg", "pdf"])
