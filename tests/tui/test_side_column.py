"""The screen shows what matters once, and its boxes hold still."""

import re

import pytest

import djia_tui as dj
from djia_tui.series.panel import Panel
from djia_tui.tui.display import SIDE_WIDTH
from djia_tui.tui.input.binding import action_for
from djia_tui.tui.widgets.help import MAIN_KEYS
from tests.driving import Bare, explorer, in_loop
from tests.walks import walk

FUNDS = Panel(
    "funds",
    tuple(walk(700, seed, f"Vanguard Total International Index Fund {end}") for seed, end in enumerate("ABCDE")),
)


def side(ui):
    return [line[160 - SIDE_WIDTH :] for line in ui.text.splitlines()[2:-2]]


def tops(ui):
    return [y for y, line in enumerate(side(ui)) if line.startswith("╭")]


def settings_shown(ui):
    return [line[4:].split()[0] for line in side(ui)[1 : tops(ui)[1] - 1]]


def test_the_folded_form_has_the_main_settings_and_any_that_was_changed():
    main = ["Question", "Normalise", "Window", "Overlap", "Distance", "Method"]
    with Bare(dj.load(), method="classical") as ui:
        assert settings_shown(ui) == main
        ui.press("v")
        assert settings_shown(ui) == [*main, "Dimensions"]
        ui.press("u")
        assert settings_shown(ui) == main
    with Bare(FUNDS) as ui:
        assert settings_shown(ui) == ["Points", "Window", "Distance", "Market", "Method"]


@pytest.mark.parametrize("data", [dj.load, lambda: FUNDS])
def test_no_box_moves_with_the_cursor(data):
    with Bare(data(), method="classical") as ui:
        before = tops(ui)[:4]
        for key in ["left"] * 5 + ["home", "]", "end"]:
            ui.press(key)
            assert tops(ui)[:4] == before


def test_the_measure_is_shown_once_with_or_without_the_side_column():
    with Bare(dj.load(), method="sammon") as ui:
        assert ui.text.count("Sammon stress") == ui.text.count("trustworthiness") == 1 and "continuity" not in ui.text
        ui.press("b")
        assert ui.text.count("Sammon stress") == 1


def test_a_view_with_no_inspector_takes_the_whole_width():
    with Bare(dj.load(), tab="periods", method="classical") as ui:
        assert ui.display.picture.width == 160
        ui.press("b")
        assert "Normalise" in ui.text
        ui.press("b", "1")
        assert "Normalise" in ui.text and "Nearest" in ui.text


def test_the_main_keys_of_the_help_exist():
    with Bare(FUNDS) as ui:
        keys = {{"←": "left", "→": "right"}.get(key, key) for label in MAIN_KEYS for key in re.split("[, ]+", label)}
        assert "#" in keys and all(action_for(key, ui.keymap.rows) for key in keys - {"to"})


@in_loop
async def test_the_header_leaves_its_bookkeeping_to_the_data_page():
    async with explorer(method="classical") as ui:
        assert ui.text.splitlines()[0].rstrip().endswith("2021-03-12 · 266 windows of 60 trading days")
        await ui.press("I")
        words = " ".join(ui.text.replace("│", " ").split())
        assert all(each in words for each in ("563 missing", "left over", "overlap 0"))


@in_loop
async def test_a_click_on_a_setting_unfolds_the_form_there():
    async with explorer(method="classical") as ui:
        await ui.pilot.click(offset=(140, 5))
        await ui.settle()
        assert "Align" in ui.text
        await ui.press(*"45", "enter")
        assert ui.view.settings.window == 45 and "Align" not in ui.text


@in_loop
async def test_an_entry_that_is_refused_as_the_form_folds_is_still_explained():
    async with explorer(method="classical") as ui:
        await ui.press("s", "down", *"abc", "escape")
        assert "must be a number" in ui.text and "Align" not in ui.text


@pytest.mark.parametrize("size", [(160, 45), (80, 24)])
@pytest.mark.parametrize("objects", ["series", "windows"])
def test_long_names_keep_their_ends_in_every_view(objects, size):
    with Bare(FUNDS, size=size, objects=objects, method="classical") as ui:
        for key in "1245789E":
            ui.press(key)
            assert not re.findall(r"Van[\w ]*…(?!\w| ?[A-E]\b)", ui.text), ui.text
