"""Tables: fitting, sweeps, periods and clusters."""

import re

import numpy as np
import pytest
from rich.cells import cell_len
from rich.console import Group

import djia_tui as dj
from djia_tui.measures import MEASURES
from djia_tui.render.scenes.episodes import listings
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.terminal.parts.tables import comparison_table
from djia_tui.render.terminal.periods import periods_table
from djia_tui.render.terminal.sweep import sweep_report
from djia_tui.render.terminal.tree.clusters import episodes_table
from djia_tui.render.theme import Theme
from tests.walks import walk


def printed(width, *parts):
    return str(Canvas.of(Group(*parts), width))


@pytest.fixture(scope="module")
def sweep():
    series = [walk(600, name="[bold]A[/]"), walk(600, 1, name="株価" * 4)]
    grid = {"distance": "dice,euclidean", "method": "classical,average", "normalise": "zscore,distribution"}
    return dj.sweep(series, **grid, window="20,9000", overlap="0,0.25")


@pytest.mark.parametrize("width", [40, 60, 80, 120])
def test_a_sweep_fits_and_every_row_has_its_settings_and_the_figure_that_placed_it(sweep, width):
    text = printed(width, *sweep_report(sweep, Theme(), width))
    assert max(map(cell_len, text.splitlines())) <= width and "…" not in text
    assert "[bold]A[/]" in text and "rows failed" in text
    entries = dict(re.findall(r"^ ?(\d+) (?!rows)(.*(?:\n {3}.*)*)", text, re.MULTILINE))
    for rank, row in enumerate((row for row in sweep.rows if row.quality), 1):
        figure = row.quality.get("trustworthiness") or row.quality["cophenetic"]
        words = (f"{figure:.3f}", row.settings.method, row.settings.distance, row.settings.normalise)
        assert all(word in entries[str(rank)] for word in words)


@pytest.mark.parametrize("width", [60, 76, 96, 156])
def test_no_heading_breaks_a_word(width):
    rows = [("Classical MDS", dict.fromkeys(MEASURES, 0.5))]
    text = printed(width, comparison_table(rows, list(MEASURES), width, Theme()))
    assert "cophenetic" in text and not re.search(r"[a-z]-(\s|$)", text)


@pytest.mark.parametrize("width", [76, 80, 96, 156])
def test_periods_keep_their_names_and_figures(width):
    window_set = dj.analyse(method="classical").window_set
    text = printed(width, periods_table(window_set, width, Theme()))
    assert all(period.title in text for period in window_set.periods.items) and "drawdown" in text


def test_a_narrow_table_drops_whole_columns():
    text = printed(48, periods_table(dj.analyse(method="classical").window_set, 48, Theme()))
    assert re.search(r"H .* 1987-09-22 +\+327% +\+13.0%", text) and "drawdown" not in text


def test_every_episode_is_listed_and_a_windows_return_has_its_own_column():
    result = dj.analyse(question="regime", method="complete")
    labels = result.tree.cut(4)
    lines = printed(100, episodes_table(result.window_set, listings(result.window_set, labels), Theme())).splitlines()
    assert sum("→" in line for line in lines) == 1 + np.count_nonzero(np.diff(labels))
    mean, end = (
        f"{result.window_set.stats.changes[labels == 0].mean():+.1%}",
        lines[1].index("a window") + len("a window"),
    )
    assert lines[3][:end].endswith(mean) and "hindsight" in lines[-1]
