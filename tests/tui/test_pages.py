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
from djia_tui.formatting import measure
from djia_tui.methods import METHODS
from djia_tui.render.theme import Theme
from djia_tui.render.view_state import Mark, ViewState
from djia_tui.series.panel import Panel
from djia_tui.series.series import Kind, Series
from djia_tui.settings import Settings
from djia_tui.tui.display import BOTTOM, TOP
from djia_tui.tui.pages import quality
from tests.driving import Bare, explorer, in_loop, panel_of
from tests.walks import on_weekdays, walk

DARK = Theme()
CLASSICAL = {"method": "classical"}


class Viewer(Bare):
    """One view with no side panels. `size`, `canvas` and `text` are those of the view alone."""

    def __init__(self, tab, data=None, size=(98, 41), theme=DARK, **settings):
        super().__init__(data or dj.load(), theme, tab, (size[0], size[1] + TOP + BOTTOM), **CLASSICAL | settings)
        if self.display.has_form or self.display.has_inspector:
            self.press("b")

    @property
    def canvas(self):
        if self.display.problem:
            raise self.display.problem
        return self.display.picture

    @property
    def text(self):
        return str(self.canvas)

    @property
    def cursor_row(self):
        return next(line for line in self.text.splitlines() if "◉" in line)

    def press(self, *keys):
        super().press(*keys)
        self.redraw()
        return self.text

    def branches(self):
        """Goes down a tree from its top. At each branch, it selects it and yields the indices of its points."""
        for key in "kj":
            last = None
            while last != (last := (self.view.cursor, self.view.cursor_series)):
                if key == "j":
                    self.press("S")
                    yield np.flatnonzero(self.session.selected)
                    self.press("z")
                self.press(key)


async def figure_text(folder, tab, data=None, keys=(), colour=ViewState.colour, **settings):
    """The pieces of text in the figure that `e` exports."""
    data = data or dj.load()
    view = ViewState(Settings.of(data, **CLASSICAL | settings), tab, colour=colour)
    async with explorer(data, (98, 45), view=view) as ui:
        await ui.press(*keys)
        await ui.export(folder)
    return [node.text for node in ElementTree.parse(folder / "figure.svg").iter() if node.tag.endswith("text")]


@pytest.fixture(autouse=True)
def _no_umap(monkeypatch):
    """It takes seconds to start, and has tests of its own."""
    for module in ("tui.pages", "reports"):
        monkeypatch.setattr(
            f"djia_tui.{module}.quality.METHODS", {name: method for name, method in METHODS.items() if name != "umap"}
        )


def basket(count=6, rows=700):
    """Pairs of series that move together."""
    random = np.random.default_rng(0)
    moves = random.normal(size=(count // 2, rows)).repeat(2, 0) + 0.5 * random.normal(size=(count, rows))
    names = [f"{'ABCDEFGHIJKLMNOPQRSTUVWXYZ'[i // 2 % 26]}${i}" for i in range(count)]
    members = (on_weekdays(100 * np.exp(0.01 * row.cumsum()), name) for row, name in zip(moves, names, strict=True))
    return Panel("basket", tuple(members))


def test_only_an_unbroken_branch_has_an_arrow_between_its_dates():
    tree = Viewer("tree", question="regime", method="complete")
    for points in tree.branches():
        line, episodes = tree.cursor_row, 1 + np.count_nonzero(np.diff(points) > 1)
        assert ("→" in line) == (episodes == 1) and (f" {episodes} episodes" in line) == (episodes > 1)
    assert "hindsight" in tree.text and "hindsight" in tree.press("t")


@pytest.mark.parametrize("method", ["average", "single", "nj", "divisive"])
@pytest.mark.parametrize("height", [8, 36, 400])
def test_a_dendrogram_holds_every_window_once(method, height):
    tree = Viewer("tree", walk(3000), (100, height), method=method)
    clusters, branches = int(re.search(r"(\d+) clusters? ·", tree.text)[1]), list(tree.branches())
    assert len(branches) == min(max(height - 6, clusters), 50)
    assert sorted(np.concatenate(branches)) == list(range(50))


@pytest.mark.parametrize("tab", ["tree", "series"])
def test_the_chosen_colouring_colours_the_view(tab):
    viewer, ranks = Viewer(tab), {DARK.rank(index, 3) for index in range(3)}

    def colours():
        return set((viewer.canvas.styles[1:20] & 0x1FFFFFF).ravel().tolist())

    assert not ranks <= colours()
    viewer.view.colour = "regime"
    assert "stressed" in viewer.press() and ranks <= colours()


@in_loop
async def test_a_tree_of_series_has_their_names_and_each_branchs_support(tmp_path):
    data = basket(12)
    tree = Viewer("tree", data)
    support = branch_support(tree.session.window_set, tree.view.settings).support
    drawn = [int(number) for line in tree.text.splitlines()[2:14] for number in re.findall(r"\d+", line.split("$")[0])]
    assert sorted(drawn) == sorted(round(100 * share) for share in support[support >= 0.5])
    assert all(name in tree.text for name in data.names)
    assert {"100", "a · A$0"} <= set(await figure_text(tmp_path, "tree", data))
    assert "A$0, A$1" in tree.press("t")


def test_support_waits_until_the_trailing_window_rests(monkeypatch):
    tree, rested = Viewer("tree", basket(), window=100), threading.Event()
    monkeypatch.setattr("djia_tui.tui.pages.tree.time", SimpleNamespace(sleep=lambda _: rested.wait(120)))
    assert not re.search("100[^%]", tree.press("left")) and "A$0" in tree.text
    woken = threading.Semaphore(0)
    tree.session.jobs.finished = woken.release
    rested.set()
    while not re.search("100[^%]", tree.press()):
        assert woken.acquire(timeout=120)


def test_many_series_fold_into_named_branches():
    viewer = Viewer("tree", basket(120, 60), (80, 30))
    assert "support" not in viewer.text  # among so many, it waits until it is asked for
    support = branch_support(viewer.session.window_set, viewer.view.settings).support
    text, tree = viewer.press(), viewer.session.lazy.tree
    folded = [set(points) for points in viewer.branches()]
    # A join is drawn unless it lies inside a folded branch.
    shown = [share for node, share in enumerate(support) if not any(set(tree.leaves(node)) < f for f in folded)]
    drawn = re.findall(r"\d+", " ".join(line.split("$")[0] for line in text.splitlines()[2:26]))
    assert sorted(drawn) == sorted(f"{100 * share:.0f}" for share in shown if share >= 0.5)
    assert re.search(r"[A-Z]\$\d+, .* and \d+ more", text)


@pytest.mark.parametrize("tab", ["tree", "series", "matrix"])
def test_the_marked_window_is_drawn(tab):
    viewer = Viewer(tab, walk(3000))
    assert "◆" not in viewer.text
    viewer.view.mark = Mark("2003-01-02", None)
    assert "◆" in viewer.press()


def test_prices_open_on_a_log_scale():
    series = Viewer("series")
    assert "price, log scale" in series.text and "price, linear" in series.press("l")


@in_loop
async def test_the_figure_of_the_prices_names_each_period_once(tmp_path):
    assert [text.strip() for text in await figure_text(tmp_path, "series", colour="period")].count("K") == 1


def test_the_matrix_explains_two_blocks_only_where_there_are_two():
    text = " ".join(Viewer("matrix").text.replace("│", " ").split())
    assert "Two blocks, split at 1996" in text and "rises above its mean, 6,510" in text
    assert "Two blocks" not in Viewer("matrix", question="pattern").text


def test_the_matrix_of_series_shows_their_correlations_in_tree_order_and_follows_the_window():
    data = basket()
    matrix, returns = Viewer("matrix", data, window=100), np.diff(np.log([each.values for each in data.members]))
    for steps in (0, 3):
        rows = re.findall(r"│([A-Z])\$(\d) (.*)", matrix.press(*["left"] * steps))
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
    for label, letter in enumerate("ab"):
        members = result.tree.cut(2) == label
        shown = re.findall(r"-?\.\d\d", str(panel_of(matrix.canvas, f"Cluster {letter}")))
        expected = result.windows[members].mean(axis=0).repeat(2)
        assert sorted(map(float, shown)) == pytest.approx(np.sort(expected), abs=0.0051)
        episodes = 1 + np.count_nonzero(np.diff(np.flatnonzero(members)) > 1)
        assert f"{members.sum()} states in {episodes} episodes" in matrix.text
        assert re.search(r"\d{4}-\d\d → \d{4}-\d\d", str(panel_of(matrix.canvas, f"Cluster {letter}")))


def test_the_chance_view_of_series_lists_groups_and_selects_one():
    chance = Viewer("chance", basket())
    assert "More than chance" in chance.text and len(re.findall(r"100% ━+ +2 ", chance.press("j"))) == 3
    chance.press("S")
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
    text = viewer.press(*keys).replace("Price level", "").replace("Volatility regime", "") + viewer.display.page.caption
    assert not re.search(r"(?i)\bprice\b|drawdown|volatility|return|a year|19\d\d-", text)
    assert tab == "chance" or "%" not in text


@pytest.mark.parametrize("objects", ["series", "states", "windows"])
@pytest.mark.parametrize(("tab", "keys"), [*EVERY_PAGE, ("quality", "")])
def test_every_page_fills_its_area_for_every_kind_of_point(objects, tab, keys):
    viewer = Viewer(tab, basket(), objects=objects)
    viewer.press(*keys)
    for (width, height), theme in (((80, 20), Theme(False, 16)), ((20, 6), Theme(colours=0, ascii=True))):
        viewer.display.theme = theme
        viewer.resize(width, height + TOP + BOTTOM)
        assert (viewer.canvas.width, viewer.canvas.height) == (width, height)
        viewer.display.click(12, 4 + TOP)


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
@in_loop
async def test_each_picture_has_a_figure_whose_text_is_text(tab, keys, objects, words, tmp_path):
    assert any(words in text for text in await figure_text(tmp_path, tab, basket(), keys, objects=objects))


def test_above_the_trees_limit_views_show_a_sample_and_keep_the_cursor(monkeypatch):
    monkeypatch.setattr(lazy_result, "MOST_DENSE", 500)
    monkeypatch.setattr(lazy_result, "SAMPLE_SIZE", 100)
    options = {"data": walk(1019), "window": 20, "overlap": 0.95}
    tree = Viewer("tree", **options)
    assert "An even sample of 100 of 1,000 windows" in tree.text and "hindsight" in tree.text
    tree.press("k", "k", "S")
    branch = int(re.search(r" (\d+) \D*$", tree.cursor_row)[1])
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
    with Bare(walk(900), tab="quality", size=(98, 45), **CLASSICAL) as ui:
        assert isinstance(ui.display.problem, Fault) and "Cannot draw this" in ui.text
