"""The Map and Compare views in the explorer."""

import csv
import io
import re

import numpy as np
import pytest

from djia_tui.render.terminal.marks import QUADRANTS
from djia_tui.render.theme import REVERSE
from djia_tui.render.view_state import Mark, Pin, ViewState
from djia_tui.settings import Settings
from tests.driving import explorer, in_loop
from tests.render.test_map_scene import panel
from tests.walks import walk


def marks_in(characters):
    """Each lit quarter of a cell stands for another window."""
    return sum(max(0, QUADRANTS.find(chr(code))).bit_count() + (chr(code) in "●★◉") for code in characters.flat)


@pytest.mark.parametrize(("size", "least"), [((160, 45), 230), ((80, 24), 145)])
@in_loop
async def test_the_first_screen_explains_itself(size, least):
    async with explorer(size=size) as ui:
        assert re.search(r"mark is 60 trading days.*similar prices", ui.text)
        assert re.search("2008(-10| Global financial crash)", ui.text) and re.search("1960─+1970─+1980", ui.text)
        assert ("shuffled" in ui.text) == (size[1] > 24)
        assert marks_in(ui.display.page._scatter.canvas.characters) >= least


@in_loop
async def test_a_compare_panel_resolves_its_windows_and_an_export_has_its_table():
    async with explorer(view=ViewState(tab="compare", grid="paper distances")) as ui:
        page = ui.display.page
        scatters = [scatter for _, _, scatter in page._plots.values()]
        assert marks_in(scatters[0].canvas.characters) >= 145 and len({each.grain for each in scatters}) == 1
        rows = list(csv.DictReader(io.StringIO(page.tables()["compare.csv"])))
        assert [row["distance"] for row in rows] == ["canberra", "dice", "euclidean", "generalized"]
        assert rows[0]["like_first"] == "1.0" and all(f"{float(row['kl']):.3f}" in ui.text for row in rows)
        assert "(d) Generalized: N = 266" in page.figure().caption


@in_loop
async def test_a_bug_in_a_panel_is_shown_as_a_fault(monkeypatch, fault_log):
    monkeypatch.setattr("djia_tui.tui.pages.comparisons.summarise_run", lambda *_: 1 / 0)
    async with explorer(view=ViewState(Settings(method="classical"), "compare", grid="paper distances")) as ui:
        assert "fault in djia-tui" in ui.text and "ZeroDivisionError" in fault_log.read_text()


@in_loop
async def test_pins_of_different_series_lie_side_by_side():
    pinned = (Pin(Settings(method="classical")),)
    async with explorer(walk(3000, 1, "ONE"), view=ViewState(Settings(method="classical"), pinned=pinned)) as ui:
        ui.session.open(walk(2000, 2, "TWO"))
        await ui.press("z")
        await ui.press("P", "3")
        scenes = [scatter.scene for _, _, scatter in ui.display.page._plots.values()]
        assert [scene.window_set.series.name for scene in scenes] == ["ONE", "TWO"]
        assert "ONE · " in ui.text and "TWO · " in ui.text
        assert [scene.colouring.values.max() for scene in scenes] == pytest.approx([1, 2 / 3], abs=0.02)


@in_loop
async def test_the_mark_is_drawn_and_the_path_key_goes_round():
    async with explorer(view=ViewState(Settings(method="classical"), mark=Mark("1987-10-19"))) as ui:
        page = ui.display.page
        x, y = page._scatter.cell(ui.session.marked)
        assert chr(page.last.characters[y + page._layout.top, x + 1]) == "◆"
        steps = []
        for _ in range(3):
            await ui.press("p")
            steps.append(len(page._scatter.scene.steps))
        assert steps[:2] == [265, 0] and 0 < steps[2] < 265


@in_loop
async def test_a_map_of_series_holds_its_orientation_while_its_window_moves():
    async with explorer(panel(12, 600), objects="series", method="classical", window=240) as ui:
        for _ in range(6):
            before = ui.display.page._scatter.places
            await ui.press("left")
            after = ui.display.page._scatter.places
            (left, _, right) = np.linalg.svd((after - after.mean(0)).T @ (before - before.mean(0)))
            assert not np.allclose(before, after) and np.allclose(left @ right, np.eye(2), atol=1e-3)
            assert f"to {ui.session.window_set.end(0)}" in ui.text and "the odd one out" in ui.text


@in_loop
async def test_the_cursor_date_is_marked_in_every_series():
    async with explorer(panel(4, 900), objects="windows", method="classical") as ui:
        await ui.press("left", "left")
        page, window_set = ui.display.page, ui.session.window_set
        for point in np.flatnonzero(window_set.dates == window_set.dates[ui.session.window]):
            x, y = page._scatter.cell(point)
            assert page.last.styles[y + page._layout.top, x + 1] & REVERSE
