"""Opening labels in the explorer, and their legends."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import djia_tui as dj
from djia_tui.render.colouring import Colouring, Swatches
from djia_tui.render.figures.key import add_key
from djia_tui.render.terminal.parts.canvas import width_of
from djia_tui.render.terminal.parts.legend import legend
from djia_tui.render.theme import Theme
from djia_tui.render.view_state import command_line
from tests.driving import explorer, in_loop

SECTORS = ("Consumer Staples", "Consumer Discretionary", "Information Technology", "Industrials", "Energy", "Utilities")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@in_loop
async def test_labels_are_attached_kept_after_a_bad_file_and_dropped_with_the_data(tmp_path):
    (tmp_path / "own.csv").write_text("date,[b]Mood\n2012-01-01,[red]calm\n2019-06-07,wild\n")
    (tmp_path / "bad.csv").write_text("name,sector\nIBM,tech\n")
    async with explorer(method="classical", start="2010") as ui:
        await ui.press("w", "left", "c")
        before = ui.view.settings, ui.view.cursor
        await ui.press("#", *"own", "enter")
        assert "[b]Mood  ●[red]calm ●wild ●none" in ui.text and (ui.view.settings, ui.view.cursor) == before
        assert f"--labels {tmp_path / 'own.csv'}" in command_line(ui.session.series, ui.view)
        await ui.press("#", *"bad", "enter")
        assert "Cannot open it" in ui.text and "(IBM)" in ui.text
        await ui.press("enter", "u")
        assert "●wild" in ui.text and ui.view.settings != before[0]
        await ui.press("F", *"curr", "enter")
        assert ui.session.series.labels is None and "Mood" not in ui.text


@in_loop
async def test_labels_colour_by_default_only_the_points_that_they_suit():
    async with explorer(
        dj.load(sample="currencies", labels={"USD": "America", "JPY": "Asia"}), method="mds", objects="series"
    ) as ui:
        assert "●America ●Asia ●none" in ui.text
        await ui.press("*")
        assert "America" not in ui.text and ui.session.colour == "correlation"


@pytest.mark.parametrize("width", [36, 50, 70, 90, 120])
def test_long_words_are_shortened_and_stay_distinct(width):
    line = legend(Colouring("sector", np.arange(6), Swatches(SECTORS), own=True), Theme(), width)
    assert width_of(line) <= width and len({text.strip() for text, _ in line if "●" in text}) == 6


def test_a_figures_key_keeps_the_users_words_and_explains_grey():
    figure = Figure(layout="constrained")
    colouring = Colouring("GICS", np.array([0, 1, np.nan]), Swatches(("_a", "long " * 30)), own=True)
    add_key(figure, figure.subplots(), colouring)
    first, long, grey = (text.get_text() for text in figure.legends[0].texts)
    assert (figure.legends[0].get_title().get_text(), first, grey) == ("GICS", " _a", " (no label)") and len(long) < 55
