"""The cursor, the selection and each view."""

import re

import numpy as np
import pytest

import djia_tui as dj
from djia_tui.render.camera import Camera
from djia_tui.render.colouring import colourings_for
from tests.driving import explorer, in_loop


def go_to(date):
    return "g", *date, "enter"


@in_loop
async def test_the_cursor_moves_by_time_period_and_date_and_keeps_its_date():
    async with explorer(method="classical") as ui:
        await ui.press(*go_to("2008-09-15"))
        assert "2008-07-07 → 2008-09-26" in ui.text and "Lehman Brothers fails" in ui.text
        await ui.press("right")
        assert "2008-09-29 → 2008-12-19" in ui.text
        await ui.press("W", "W")
        assert "2008-11-10 → 2008-11-21" in ui.text
        await ui.press("w", "w", "]")
        assert (
            ui.session.window_set.period(ui.session.window).letter
            == "L"
            != ui.session.window_set.period(ui.session.window - 1).letter
        )
        await ui.press(*go_to("2008-10-10"), "W", "W")
        assert "2008-09-29 → 2008-10-10" in ui.text
        await ui.press(*go_to("1850"))
        assert "1850 lies outside the span" in ui.text


@in_loop
async def test_nearest_windows_are_the_true_ones_without_overlaps_and_can_be_visited():
    async with explorer(method="classical", overlap=0.5) as ui:
        await ui.press(*go_to("1987-10-19"))
        window, row = ui.session.window, dj.analyse(method="classical", overlap=0.5).distances[ui.session.window]
        expected = [other for other in np.argsort(row) if abs(other - window) > 1][:5]
        assert all(f"{rank} {ui.session.window_set.start(other)}" in ui.text for rank, other in enumerate(expected, 1))
        await ui.press("f", "down", "enter")
        assert ui.session.window == expected[1]


@in_loop
async def test_direction_keys_and_clicks_move_on_the_map():
    async with explorer() as ui:
        await ui.press(*go_to("1990"))
        points = dj.analyse().points
        for key, axis, sign in (("l", 0, 1), ("h", 0, -1), ("k", 1, 1), ("j", 1, -1)):
            before = ui.session.window
            await ui.press(key)
            assert sign * (points[ui.session.window, axis] - points[before, axis]) > 0
        y, x = np.argwhere(ui.canvas.characters == ord("◉"))[0].tolist()
        await ui.press("home")
        assert ord("◉") not in ui.canvas.characters[y - 1 : y + 2, x - 1 : x + 2]
        await ui.pilot.click(offset=(x, y))
        assert ord("◉") in ui.canvas.characters[y - 1 : y + 2, x - 1 : x + 2]


@in_loop
async def test_selections_are_shared_summarised_and_outlive_settings():
    async with explorer(method="classical") as ui:
        await ui.press("R", *"2008", "enter")
        closes = dj.load().values[dj.load().dates.astype("datetime64[Y]") == np.datetime64("2008")]
        assert (
            "Selected: 2008" in ui.text
            and "2008-01-02 → 2008-12-31" in ui.text
            and f"{closes[-1] / closes[0] - 1:.1%}" in ui.text
        )
        assert f"{(closes / np.maximum.accumulate(closes) - 1).min():.1%}"[:4] in ui.text
        await ui.press("W", "5")
        assert set(ui.session.window_set.dates[ui.session.selected].astype("datetime64[Y]").astype(str)) == {"2008"}
        await ui.press("w", "S")
        assert "period K" in ui.text and "-44.3%" in ui.text and ui.session.selected.sum() == 6
        await ui.press("r", "left", "left", "r", "left")
        assert ui.session.selected.sum() == 3
        await ui.press("1", "B", *"HHJJ", "B")
        assert ui.view.selection.label == "box" and ui.session.selected[ui.session.window]
        await ui.press("z")
        assert ui.session.selected is None and "Selected" not in ui.text


@in_loop
async def test_the_periods_most_like_2008_are_the_other_turbulent_ones():
    async with explorer(method="classical") as ui:
        await ui.press("a", "a", "R", *"2008", "enter")
        assert set(re.findall(r"│ (?:like|then) ([A-M]) ", ui.text)) == {"I", "M"}


@in_loop
async def test_a_selection_greys_the_rest_of_the_matrix_and_changes_no_colour():
    async with explorer(method="classical") as ui:
        await ui.press("5", "g", *"2008-06", "enter")
        before = ui.canvas
        await ui.press("S")
        changed = (
            (ui.canvas.characters == ord("▀")) & (before.characters == ord("▀")) & (ui.canvas.styles != before.styles)
        )
        red, blue = (ui.canvas.styles[changed] >> shift & 255 for shift in (16, 0))
        assert changed.sum() > 1000 and np.abs(red - blue).max() <= 1


@in_loop
async def test_every_colouring_has_a_legend():
    async with explorer(method="classical") as ui:
        for name in colourings_for(ui.session.window_set):
            assert re.search(f"╰─ {name}.*[■●]", ui.text)
            await ui.press("c")


@in_loop
async def test_the_path_lists_the_biggest_jump_and_play_walks_to_the_end():
    async with explorer(method="classical") as ui:
        await ui.press("p")
        steps = np.linalg.norm(np.diff(dj.analyse(method="classical").points, axis=0), axis=1)
        assert ui.session.window_set.start(steps.argmax() + 1) in ui.text.partition("Biggest jumps")[2]
        await ui.press("left", "left", " ")
        while ui.display.playing:
            await ui.pilot.pause()
        assert ui.session.window == 265


@in_loop
async def test_zoom_turn_and_reset():
    async with explorer(method="classical") as ui:
        flat = ui.text
        await ui.press("+", "+", "L")
        assert "zoom ×2.25" in ui.text
        await ui.press("0")
        assert ui.text == flat
        await ui.press("v")
        solid = ui.text
        await ui.press("L", "L", "K")
        assert "3-D" in solid and ui.text != solid and ui.view.camera.zoom == 1 and ui.view.camera.yaw != Camera().yaw


@in_loop
async def test_the_tree_folds_cuts_and_selects():
    def sizes():
        return [int(size) for size in re.findall(r"[a-z+] (?:[-\d]+ →|\d+ episodes in) [-–\d]+ +(\d+) ", ui.text)]

    async with explorer() as ui:
        await ui.press("2")
        rows = sizes()
        assert (
            sum(rows) == 266 and len(rows) == 35 and re.search("cophenetic +0.988", ui.text) and "suggests 2" in ui.text
        )
        await ui.press("h", "h", "enter")
        assert sum(sizes()) == 266 and len(sizes()) < len(rows)
        await ui.press("S")
        assert ui.session.selected.sum() in sizes() and ui.session.selected[-1]
        await ui.press("enter")
        assert sizes() == rows
        await ui.press("+", "+", "t")
        counts = np.bincount(dj.analyse(method="average").tree.cut(4))
        assert [int(count) for count in re.findall(r"(\d+) windows? in \d+ episode", ui.text)] == counts.tolist()


@in_loop
async def test_compare_fills_sorts_and_adopts():
    async with explorer(method="classical") as ui:
        await ui.press("3", "G", ">")
        stresses = {
            d: dj.analyse(method="classical", distance=d).quality["normalised_stress"]
            for d in ("canberra", "dice", "euclidean", "generalized")
        }
        listed = re.findall(r"(?m)^ (Canberra|Dice|Euclidean|Generalized) +★?[\d,.]+ +★?[\d.]", ui.text)
        assert [name.lower() for name in listed] == sorted(stresses, key=stresses.get)
        assert ui.text.count("◉") == 5
        await ui.press("l", "enter")
        assert (ui.view.tab, ui.view.settings.distance) == ("map", "dice")


@in_loop
async def test_pins_and_pages():
    async with explorer(size=(80, 24), method="classical") as ui:
        await ui.press("P", "w", "P", "3")
        assert "W default" not in ui.text and "W 60" in ui.text and "W 90" in ui.text
        await ui.press("delete", "delete")
        assert "Nothing is pinned" in ui.text
        await ui.press("G", "G", "G")
        assert "page 1/" in ui.text and "Correlation" not in ui.text
        await ui.press(*"l" * 10)
        assert "▸ Correlation" in ui.text


ESSENTIALS = [
    ("4", ["log scale", "Log returns", "1980", "2,000"]),
    ("l", ["linear", "30,000"]),
    ("t", ["kurtosis", "normal"]),
    ("5", ["time order", "1980", "near", "Two blocks"]),
    ("t", ["tree order"]),
    ("7[[", ["credit crisis", "2007-11-23", "-44.3%", "Lehman"]),
    ("9", ["No sign of more than chance", "real 0.952"]),
    ("aa", ["More than chance", "real 0.671"]),
    ("t", ["real", "shuffled 3"]),
]


@pytest.mark.parametrize("size", [(160, 45), (80, 24)])
@in_loop
async def test_views_show_their_essentials(size):
    async with explorer(size=size, method="classical") as ui:
        for keys, expected in ESSENTIALS:
            await ui.press(*keys)
            assert [words for words in expected if words not in ui.text] == []


@in_loop
async def test_the_chance_test_goes_on_in_the_background_and_can_be_cancelled():
    async with explorer(method="classical", window=10) as ui:
        await ui.send("9", "enter")
        assert "cancelled" in ui.text and not ui.session.jobs.running
        await ui.press("enter", "1")
        assert re.search(r"beats chance\? +(no|yes), p", ui.text)
