"""The explorer under odd sizes, odd terminals, odd series and random keys. Leaving `explorer` raises any fault."""

import gc
import random

import pytest

import djia_tui as dj
from djia_tui.analysis.result import Result
from djia_tui.render.numbers import measure
from djia_tui.render.theme import Theme
from djia_tui.settings import Settings
from tests.driving import explorer, in_loop
from tests.samples import AWKWARD, series_of, walk

EVERY_SCREEN = ("1", "2", "t", "3", "t", "4", "t", "5", "t", "6", "t", "7", "8", "9")
SIZES = [(250, 70), (160, 45), (110, 30), (80, 24), (60, 16), (40, 12), (24, 10), (10, 4), (1, 1)]


@pytest.mark.parametrize("seed", range(2))
@in_loop
async def test_random_keys_and_resizes_while_work_runs(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = random.Random(seed)
    async with explorer(series_of(walk(4000, seed))) as ui:
        for _ in range(300):
            keys = [key for row in ui.app.keymap.rows for action in row.actions for key in action.keys]
            key = rng.choice([key for key in keys if key not in ("q", "ctrl+c", "F", "e")] + ["enter", "down"] * 3)
            covered = len(ui.app.screen_stack) > 1 or ui.app.focused
            await ui.send("escape" if covered and rng.random() < 0.4 else key)
            if rng.random() < 0.04:
                await ui.pilot.resize_terminal(*rng.choice(SIZES))
            if rng.random() < 0.04:
                await ui.app.perform(lambda: ui.app.display_state.click(rng.randrange(160), rng.randrange(45)))
        await ui.send("escape", "escape", "escape")
        await ui.pilot.resize_terminal(160, 45)
        ui.session.adopt(Settings())  # the keys may have asked for minutes of work
        await ui.press("1")
        assert f"KL {measure(dj.analyse(ui.session.series).quality['kl'])}" in ui.text


@in_loop
async def test_every_screen_at_every_size():
    async with explorer(series_of(walk()), method="classical") as ui:
        for width, height in SIZES:
            await ui.pilot.resize_terminal(width, height)
            for key in EVERY_SCREEN:
                await ui.press(key)
                assert width < 40 or (ui.app.display_state.picture and "q quit" in ui.text), ui.text


@in_loop
async def test_map_keys_do_not_use_a_picture_that_had_no_room_to_be_redrawn():
    async with explorer(method="classical") as ui:
        await ui.pilot.resize_terminal(10, 4)
        await ui.press("W", "h", "+")
        assert ui.session.window == 531


@pytest.mark.parametrize("look", [Theme(ascii=True), Theme(colours=0), Theme(colours=16), Theme(dark=False)])
@in_loop
async def test_every_screen_in_every_look(theme):
    async with explorer(theme=theme, method="classical") as ui:
        for key in (*EVERY_SCREEN, "?", "q", "s", "enter"):
            await ui.press(key)
            assert ui.app.display_state.picture
            assert not theme.ascii or (ui.text.isascii() and "??" not in ui.text), ui.text


@pytest.mark.parametrize("values", AWKWARD.values(), ids=AWKWARD)
@pytest.mark.parametrize("normalise", ["zscore", "none"])
@in_loop
async def test_every_screen_of_an_awkward_series(values, normalise):
    async with explorer(series_of(values), method="mds", normalise=normalise) as ui:
        for key in (*"cccccpSv+", *EVERY_SCREEN):
            await ui.press(key)
            assert ui.app.display_state.picture or ui.app.display_state.problem
            assert "nan" not in ui.text.split(), ui.text


@pytest.mark.parametrize("count", range(1, 7))
@in_loop
async def test_every_screen_with_very_few_windows(count):
    async with explorer(series_of(walk(10 * count)), window=10, method="nj") as ui:
        for key in (*"pcccccjB", "z", "2", "h", "l", "+", "S", *EVERY_SCREEN):
            await ui.press(key)
            assert ui.app.display_state.picture or ui.app.display_state.problem


@in_loop
async def test_results_of_earlier_settings_are_let_go():
    series = series_of(walk(seed=5))
    async with explorer(series, method="classical") as ui:
        for key in "2d5d6d3d1dwwnn":
            await ui.press(key)
        gc.collect()
        assert [
            held.settings.distance
            for held in gc.get_objects()
            if type(held) is Result and held.window_set.series is series
        ] == [ui.view.settings.distance]


@in_loop
async def test_wide_characters_and_markup_in_a_name_stay_text():
    async with explorer(series_of(walk(), name="日経[bold]225[/]"), method="classical") as ui:
        await ui.press("4")
        assert ui.text.count("日経[bold]225[/]") == 2
