"""The Tree, Series, Matrix, Quality, Periods and Chance views, for each kind of data and of point."""

import re
import threading
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest

import djia_tui as dj
from djia_tui.analysis import diagnostics, lazy_result, pipeline
from djia_tui.analysis.chance.bootstrap import branch_support
from djia_tui.errors import Fault
from djia_tui.methods import METHODS
from djia_tui.render.figures.output import figure_files
from djia_tui.render.numbers import measure
from djia_tui.render.theme import Theme
from djia_tui.render.view_state import Mark, ViewState
from djia_tui.series.panel import Panel
from djia_tui.series.series import Kind, Series
from djia_tui.settings import Settings
from djia_tui.tui.input.binding import action_for
from djia_tui.tui.jobs import Waiting
from djia_tui.tui.pages import PAGES, quality
from djia_tui.tui.session import Session
from tests.walks import on_weekdays, walk

DARK = Theme()


class Viewer:
    """One page without the app around it, which is much quicker to drive."""

    def __init__(self, tab, data=None, size=(98, 41), theme=DARK, **settings):
        data = data or dj.load()
        self.session = Session(ViewState(Settings.of(data, **{"method": "classical"} | settings), tab))
        self.session.open(data)
        self.page, self.view, self.size, self.theme = PAGES[tab](self.session), self.session.view, size, theme
        self.press()

    def ready(self, get):
        while True:
            self.session.cached.next_drawing()
            with self.session.jobs.drawing(False):
                try:
                    value = get()
                    if not self.session.jobs.running and value is not None and str(value) == str(get()):
                        return value
                except Waiting:
                    pass
            for job in self.session.jobs.running:
                assert job.done.wait(120)

    def press(self, *keys):
        for key in (None, *keys):
            if key:
                action_for(key, self.page.key_groups()).run()
            self.canvas = self.ready(lambda: self.page.draw(*self.size, self.theme))
        self.text = str(self.canvas)
        return self.text

    def figure_text(self):
        specs = []
        self.ready(lambda: specs.append(self.page.figure()) or True)
        drawn = ElementTree.fromstring(figure_files(specs[-1], formats=["svg"])["figure.svg"])
        return [node.text for node in drawn.iter() if node.tag.endswith("text")]


@pytest.fixture(autouse=True)
def _no_umap(monkeypatch):
    """It takes seconds to start, and has tests of its own."""
    monkeypatch.setattr(quality, "METHODS", {name: method for name, method in METHODS.items() if name != "umap"})


def basket(count=6, rows=700):
    """Pairs of series that move together."""
    random = np.random.default_rng(0)
    moves = random.normal(size=(count // 2, rows)).repeat(2, 0) + 0.5 * random.normal(size=(count, rows))
    names = [f"{'ABCDEFGHIJKLMNOPQRSTUVWXYZ'[i // 2 % 26]}${i}" for i in range(count)]
    members = (on_weekdays(100 * np.exp(0.01 * row.cumsum()), name) for row, name in zip(moves, names, strict=True))
    return Panel("basket", tuple(members))


def test_only_an_unbroken_branch_has_an_arrow_between_its_dates():
    tree = Viewer("tree", question="regime", method="complete")
    scene, lines = tree.page._scene, tree.text.splitlines()[2:]
    for tip, line in zip(scene.tips, lines, strict=False):
        episodes = 1 + np.count_nonzero(np.diff(np.sort(scene.tree.leaves(tip))) > 1)
        assert ("→" in line) == (episodes == 1) and (f" {episodes} episodes" in line) == (episodes > 1)
    assert "hindsight" in tree.text and "hindsight" in tree.press("t")


@pytest.mark.parametrize("method", ["average", "single", "nj", "divisive"])
@pytest.mark.parametrize("height", [8, 36, 400])
def test_a_dendrogram_holds_every_window_once(method, height):
    scene = Viewer("tree", walk(3000), (100, height), method=method).page._scene
    assert len(scene.tips) == min(max(height - 6, scene.clusters), 50)
    for row, tip in enumerate(scene.tips):
        assert sorted(scene.tree.leaves(tip)) == np.flatnonzero(scene.row_of == row).tolist()


@pytest.mark.parametrize("tab", ["tree", "series"])
def test_the_chosen_colouring_colours_the_view(tab):
    viewer, ranks = Viewer(tab), {DARK.rank(index, 3) for index in range(3)}

    def colours():
        return set((viewer.canvas.styles[1:20] & 0x1FFFFFF).ravel().tolist())

    assert not ranks <= colours()
    viewer.view.colour = "regime"
    assert "stressed" in viewer.press() and ranks <= colours()


def test_a_tree_of_series_has_their_names_and_each_branchs_support():
    data = basket(12)
    tree = Viewer("tree", data)
    support = branch_support(tree.session.window_set, tree.view.settings).support
    drawn = [int(number) for line in tree.text.splitlines()[2:14] for number in re.findall(r"\d+", line.split("$")[0])]
    assert sorted(drawn) == sorted(round(100 * share) for share in support[np.isfinite(support)])
    assert all(name in tree.text for name in data.names) and {"100", "a · A$0"} <= set(tree.figure_text())
    assert "A$0, A$1" in tree.press("t")


def test_support_waits_until_the_trailing_window_rests(monkeypatch):
    tree, rested = Viewer("tree", basket(), window=100), threading.Event()
    monkeypatch.setattr("djia_tui.tui.pages.tree.time", SimpleNamespace(sleep=lambda _: rested.wait(120)))
    tree.page.timeline().step(-1)
    assert "100" not in tree.press() and "A$0" in tree.text
    rested.set()
    assert tree.page._resting.done.wait(120) and "100" in tree.press()


def test_many_series_fold_into_named_branches():
    tree = Viewer("tree", basket(120, 60), (80, 30))
    scene, branches = tree.page._scene, [line.split("$")[0] for line in tree.text.splitlines()[2:26]]
    shares = (scene.support_of(node) for node in scene.tips + scene.joins)
    expected = sorted(f"{100 * share:.0f}" for share in shares if share is not None)
    assert sorted(re.findall(r"\d+", " ".join(branches))) == expected
    assert re.search(r"[A-Z]\$\d+, .* and \d+ more", tree.text)


@pytest.mark.parametrize("tab", ["tree", "series", "matrix"])
def test_the_marked_window_is_drawn(tab):
    viewer = Viewer(tab, walk(3000))
    assert "◆" not in viewer.text
    viewer.view.mark = Mark("2003-01-02", None)
    assert "◆" in viewer.press()


def test_prices_open_on_a_log_scale():
    series = Viewer("series")
    assert "price, log scale" in series.text and "price, linear" in series.press("l")


def test_the_figure_of_the_prices_names_each_period_once():
    series = Viewer("series")
    series.view.colour = "period"
    assert [text.strip() for text in series.figure_text()].count("K") == 1


def test_the_matrix_explains_two_blocks_only_where_there_are_two():
    text = " ".join(Viewer("matrix").text.replace("│", " ").split())
    assert "Two blocks, split at 1996" in text and "rises above its mean, 6,510" in text
    assert "Two blocks" not in Viewer("matrix", question="pattern").text


def test_the_matrix_of_series_shows_their_correlations_in_tree_order_and_follows_the_window():
    data = basket()
    matrix, returns = Viewer("matrix", data, window=100), np.diff(np.log([each.values for each in data.members]))
    for steps in (0, -3):
        matrix.page.timeline().step(steps)
        rows = re.findall(r"│([A-Z])\$(\d) (.*)", matrix.press())
        order, last = [int(number) for _, number, _ in rows], matrix.session.window_set.lasts[0]
        assert order == matrix.session.lazy.tree.order.tolist() and (last < 699) == bool(steps)
        shown = [[float(value) for value in re.findall(r"-?\.\d\d", cells)] for _, _, cells in rows]
        expected = np.corrcoef(returns[order, last - 100 : last])[~np.eye(6, dtype=bool)]
        assert np.ravel(shown) == pytest.approx(expected, abs=0.0051)


def test_each_cluster_of_states_has_its_mean_matrix_and_episodes():
    matrix = Viewer("matrix", basket(), objects="states")
    matrix.view.clusters = 2
    assert "Cluster b" in matrix.press("enter") and "hindsight" in matrix.text
    result = dj.analyse(basket(), objects="states", method="average")
    for label, scene in enumerate(matrix.page._states[1:]):
        mean = result.windows[result.tree.cut(2) == label].mean(axis=0)
        assert np.sort(scene.values[np.triu_indices(6, 1)]) == pytest.approx(np.sort(mean))
        assert scene.episodes[0] in matrix.text


def test_the_chance_view_of_series_lists_groups_and_selects_one():
    chance = Viewer("chance", basket())
    assert "More than chance" in chance.text and len(re.findall(r"100% ━+ +2 ", chance.press("j"))) == 3
    chance.page.select_here()
    assert chance.session.selected.sum() == 2


PICTURES = [
    ("tree", ""),
    ("series", ""),
    ("series", "t"),
    ("matrix", ""),
    ("matrix", "t"),
    ("quality", "t"),
    ("chance", ""),
]
EVERY_PAGE = [*PICTURES, ("tree", "t"), ("periods", "")]


@pytest.mark.parametrize(("tab", "keys"), EVERY_PAGE)
def test_levels_get_neutral_words_and_undated_rows_get_no_years(tab, keys):
    values = 10 + np.random.default_rng(0).normal(size=900).cumsum() / 10
    viewer = Viewer(tab, Series("x", np.arange(1, 901), values, kind=Kind.LEVELS))
    text = viewer.press(*keys).replace("Price level", "").replace("Volatility regime", "") + viewer.page.caption
    assert not re.search(r"(?i)\bprice\b|drawdown|volatility|return|a year|19\d\d-", text)
    assert tab == "chance" or "%" not in text


@pytest.mark.parametrize("objects", ["series", "states", "windows"])
@pytest.mark.parametrize(("tab", "keys"), [*EVERY_PAGE, ("quality", "")])
def test_every_page_fills_its_area_for_every_kind_of_point(objects, tab, keys):
    viewer = Viewer(tab, basket(), objects=objects)
    viewer.press(*keys)
    for viewer.size, viewer.theme in (((80, 20), Theme(False, 16)), ((20, 6), Theme(colours=0, ascii=True))):
        viewer.press()
        assert (viewer.canvas.width, viewer.canvas.height) == viewer.size
        viewer.page.click(12, 4)


@pytest.mark.parametrize(
    ("tab", "keys", "objects", "words"),
    [
        ("tree", "", "states", "Height"),
        ("series", "", "series", "C$5"),
        ("series", "t", "windows", "Normal"),
        ("matrix", "t", "windows", "Distance (Canberra, z-score)"),
        ("matrix", "", "series", "C$5"),
        ("matrix", ["enter"], "states", "Cluster a"),
        ("quality", "t", "series", "True distance"),
        ("chance", "", "states", "Memory"),
        ("chance", "", "series", "A$0, A$1"),
    ],
)
def test_each_picture_has_a_figure_whose_text_is_text(tab, keys, objects, words):
    viewer = Viewer(tab, basket(), objects=objects)
    viewer.press(*keys)
    assert any(words in text for text in viewer.figure_text())


def test_above_the_trees_limit_views_show_a_sample_and_keep_the_cursor(monkeypatch):
    monkeypatch.setattr(lazy_result, "MOST_DENSE", 500)
    monkeypatch.setattr(lazy_result, "SAMPLE_SIZE", 100)
    options = {"data": walk(1019), "window": 20, "overlap": 0.95}
    tree = Viewer("tree", **options)
    assert "An even sample of 100 of 1,000 windows" in tree.text and "hindsight" in tree.text
    tree.press("k", "k")
    tree.page.select_here()
    branch = tree.page._scene.tree.counts[tree.page._marked]
    assert tree.session.selected[tree.session.window] and abs(tree.session.selected.sum() - 10 * branch) < 10
    assert "sample of 100 of 1,000" in tree.press("t")
    matrix = Viewer("matrix", **options)
    assert "sample of 600 of 1,000" in matrix.text and "sample of 100 of 1,000" in matrix.press("t")
    assert "sample of 100 of 1,000" in Viewer("quality", size=(80, 20), **options).text


def test_quality_has_every_method_and_marks_the_best():
    data = walk(3000)
    text = Viewer("quality", data, (130, 41), method="tsne").text
    for name, method in quality.METHODS.items():
        line = next(line for line in text.splitlines()[2:] if line.startswith(f"│ {method.title}"))
        assert measure(dj.analyse(data, method=name).quality["period_agreement"]) in line
    assert f"★{measure(dj.analyse(data, method='sammon').quality['sammon_stress'])}" in text
    assert all(title in text for title in ("Shepard", "Stress by dimension", "KL by step"))


def test_a_bug_in_a_quality_cell_is_a_fault(monkeypatch, fault_log):
    def broken(*arguments, **options):
        raise ZeroDivisionError("planted")

    pipeline.forget()
    monkeypatch.setattr(pipeline, "cluster", broken)
    text = Viewer("quality", walk(900), (200, 20)).text
    assert re.search(r"NJ tree +fault", text) and "ZeroDivisionError" in text and "planted" in fault_log.read_text()
    monkeypatch.setattr(diagnostics, "embed", broken)
    with pytest.raises(Fault):
        Viewer("quality", walk(900))
