"""The Map and Compare views in the explorer."""

import csv
import re

import numpy as np
import pytest

from djia_tui.render.terminal.map.marks import QUADRANTS
from djia_tui.render.theme import REVERSE
from djia_tui.render.view_state import Mark, Pin, ViewState
from djia_tui.settings import Settings
from tests.driving import Bare, explorer, in_loop, panel_of
from tests.render.test_map_scene import panel
from tests.walks import walk


def marks_in(characters):
    """Each lit quarter of a cell stands for another window."""
    return sum(max(0, QUADRANTS.find(chr(code))).bit_count() + (chr(code) in "●★◉") for code in characters.flat)


def cells_of(canvas, mark):
    return np.argwhere(canvas.characters == ord(mark)).tolist()


def map_of(ui):
    return panel_of(ui.display.picture, "Classical MDS ·")


@pytest.mark.parametrize(("size", "least"), [((160, 45), 230), ((80, 24), 145)])
@in_loop
async def test_the_first_screen_explains_itself(size, least):
    async with explorer(size=size) as ui:
        assert re.search(r"mark is 60 trading days.*similar prices", ui.text)
        assert re.search("2008(-10| Global financial crash)", ui.text) and re.search("1960─.*─1970─.*─1980", ui.text)
        assert ("shuffled" in ui.text) == (size[1] > 24)
        assert marks_in(panel_of(ui.display.picture, "t-SNE").characters) >= least
        assert "most like it" not in ui.text
        await ui.press("left")
        assert ("1–5 most like it" in ui.text) == (size[1] > 24)


@in_loop
async def test_a_compare_panel_resolves_its_windows_and_an_export_has_its_table(tmp_path):
    async with explorer(view=ViewState(tab="compare", grid="paper distances")) as ui:
        marks = [marks_in(panel_of(ui.canvas, name).characters) for name in ("Canberra", "Dice", "Euclidean", "Gener")]
        assert marks[0] >= 145 and min(marks) >= 100
        await ui.export(tmp_path)
        rows = list(csv.DictReader((tmp_path / "compare.csv").read_text().splitlines()))
        assert [row["distance"] for row in rows] == ["canberra", "dice", "euclidean", "generalized"]
        assert rows[0]["like_first"] == "1.0" and all(f"{float(row['kl']):.3f}" in ui.text for row in rows)
        assert "(d) Generalized: N = 266" in " ".join((tmp_path / "caption.txt").read_text().split())


@in_loop
async def test_a_bug_in_a_panel_is_shown_as_a_fault(monkeypatch, fault_log):
    monkeypatch.setattr("djia_tui.reports.comparisons.summarise_run", lambda *_: 1 / 0)
    async with explorer(view=ViewState(Settings(method="classical"), "compare", grid="paper distances")) as ui:
        assert "fault in djia-tui" in ui.text and "ZeroDivisionError" in fault_log.read_text()


@in_loop
async def test_pins_of_different_series_lie_side_by_side():
    pinned = (Pin(Settings(method="classical")),)
    async with explorer(walk(3000, 1, "ONE"), view=ViewState(Settings(method="classical"), pinned=pinned)) as ui:
        ui.session.open(walk(2000, 2, "TWO"))
        await ui.press("z")
        await ui.press("P", "3")
        one, two = (panel_of(ui.canvas, f"{name} · ") for name in ("ONE", "TWO"))
        assert ui.text.index("ONE · ") < ui.text.rindex("TWO · ")
        # They share one scale of time, and the shorter series uses only the first two thirds of it.
        legend = [ui.canvas.styles[y, x] for y, x in cells_of(ui.canvas, "■")]
        latest = [1 + np.flatnonzero(np.isin(legend, each.styles)).max() for each in (one, two)]
        assert np.divide(latest, len(legend)) == pytest.approx([1, 2 / 3], abs=1 / len(legend))


@in_loop
async def test_the_mark_is_drawn_and_the_path_key_goes_round():
    async with explorer(view=ViewState(Settings(method="classical"), mark=Mark("1987-10-19"))) as ui:
        marked, dots = cells_of(map_of(ui), "◆"), []
        await ui.press(",")
        assert marked == cells_of(map_of(ui), "◉") != []
        await ui.press("z")  # the line from the mark to the cursor is dotted too
        for _ in range(3):
            await ui.press("p")
            dots.append(len(re.findall("[⠁-⣿]", str(map_of(ui)))))
        whole, none, untangled = dots
        assert whole > untangled > none == 0


@in_loop
async def test_a_map_of_series_holds_its_orientation_while_its_window_moves():
    def places():
        """Of each series' mark, found by putting the cursor on it. A cell is twice as high as it is wide."""
        cells = []
        for _ in range(12):
            ui.press(")")
            cells += cells_of(panel_of(ui.display.picture, "Classical MDS ·"), "◉")
        return (cells - np.mean(cells, 0)) * [2, 1]

    with Bare(panel(12, 600), objects="series", method="classical", window=240) as ui:
        after = places()
        for _ in range(6):
            ui.press("left")
            before, after = after, places()
            left, _, right = np.linalg.svd(after.T @ before)
            assert not np.allclose(before, after) and np.allclose(left @ right, np.eye(2), atol=0.03)
            assert f"to {ui.session.window_set.end(0)}" in ui.text and "the odd one out" in ui.text


@in_loop
async def test_the_cursor_date_is_marked_in_every_series():
    async with explorer(panel(4, 900), objects="windows", method="classical") as ui:
        await ui.press("left", "left")
        first = map_of(ui)
        for _ in range(4):
            await ui.press(")")
            cells = cells_of(map_of(ui), "◉")
            assert len(cells) > 1 and all(first.styles[y, x] & REVERSE for y, x in cells)
