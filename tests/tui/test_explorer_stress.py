"""The explorer under odd sizes, odd terminals, odd series and random keys. Any fault fails the test that meets it."""

import gc
import random
import re
from threading import current_thread, main_thread

import numpy as np
import pytest

import djia_tui as dj
from djia_tui.analysis.result import Result
from djia_tui.formatting import measure
from djia_tui.render.theme import Theme
from djia_tui.series.panel import Panel
from djia_tui.settings import Settings
from tests.driving import Bare, explorer, in_loop
from tests.samples import AWKWARD
from tests.walks import on_weekdays, walk

EVERY_SCREEN = ("1", "2", "t", "3", "t", "4", "t", "5", "t", "6", "t", "7", "8", "9", "E")
SIZES = [(250, 70), (160, 45), (110, 30), (80, 24), (60, 16), (40, 12), (24, 10), (10, 4), (1, 1)]
PANEL = Panel("twelve", tuple(walk(600, seed, f"S{seed}") for seed in range(12)))
# All that keys alone may be refused for, on data with nothing wrong with it.
FAIR_REFUSALS = re.compile(
    "still being worked out|needs several series|no meaning where points are|Nothing is marked|A range is of dates"
    "|A query, a match and its horizon take"
)
TOO_SHORT = {"similar": "a match and its horizon take", "chance": "at least 6 windows", "regimes": "too few rows"}


async def mash(ui, rng, count, skipped, between):
    """Presses random keys of the table, and gives every refusal that is shown."""
    refusals = set()
    for _ in range(count):
        keys = [key for row in ui.keymap.rows for action in row.actions for key in action.keys if key not in skipped]
        await between(rng.choice(keys))
        refusals |= {ui.session.message if ui.session.warns else "", str(ui.display.problem or "")}
    return {refusal for refusal in refusals if refusal and not FAIR_REFUSALS.search(refusal)}


@in_loop
async def test_random_keys_and_resizes_while_work_runs():
    rng = random.Random(0)
    async with explorer(walk(1500)) as ui:

        async def press(key):
            covered = len(ui.app.screen_stack) > 1 or ui.app.focused
            await ui.send(rng.choice(["escape", "escape", "enter", "down"]) if covered else key)
            if rng.random() < 0.03:
                await ui.pilot.resize_terminal(*rng.choice(SIZES[1:]))
            if rng.random() < 0.04:
                await ui.app.perform(lambda: ui.display.click(rng.randrange(160), rng.randrange(45)))

        assert not await mash(ui, rng, 150, ("q", "ctrl+c", "F", "#", "e"), press)
        await ui.send("escape", "escape", "escape")
        await ui.pilot.resize_terminal(160, 45)
        ui.display.playing = False
        ui.session.adopt(Settings())  # the keys may have asked for minutes of work
        await ui.press("1")
        assert re.findall(r"KL +([\d.]+)", ui.text) == [measure(dj.analyse(ui.session.series).quality["kl"])]


@pytest.mark.parametrize("objects", ["series", "states", "windows"])
@in_loop
async def test_random_keys_on_several_series_are_each_drawn_or_fairly_refused(objects):
    with Bare(PANEL, objects=objects, method="classical", window=30) as ui:

        async def press(key):
            ui.press(key)

        slow_or_dialogs = (*"mM369*wWxXqFeIyUfgRs?:/#", "tab", "ctrl+c", "ctrl+p", "ctrl+z")
        assert not await mash(ui, random.Random(objects), 100, slow_or_dialogs, press)


@pytest.mark.parametrize("objects", [None, "series", "states"])
def test_every_screen_at_every_size(objects):
    with Bare(PANEL if objects else walk(900), objects=objects, method="classical") as ui:
        for key in EVERY_SCREEN:
            ui.press(key)
            for width, height in SIZES[:: 2 if objects else 1]:
                ui.resize(width, height)
                drawn = ui.display.picture or ui.display.page.inapplicable
                assert width < 40 or (drawn and "q quit" in ui.text), ui.text
            ui.resize(80, 24)


def test_map_keys_do_not_use_a_picture_that_had_no_room_to_be_redrawn():
    with Bare(dj.load(), method="classical") as ui:
        ui.resize(10, 4)
        ui.press("W", "h", "+")
        assert ui.session.window == 531


@pytest.mark.parametrize("theme", [Theme(ascii=True), Theme(colours=0), Theme(colours=16), Theme(dark=False)])
def test_every_screen_in_every_theme(theme):
    with Bare(walk(900), theme, method="classical") as ui:
        for key in (".", "left", *EVERY_SCREEN):
            ui.press(key)
            assert ui.display.picture
            assert not theme.ascii or "?" not in ui.text.replace("? ", "").replace("?\n", ""), ui.text


@in_loop
async def test_the_form_and_dialogs_are_ascii_too():
    async with explorer(walk(900), theme=Theme(ascii=True), method="classical") as ui:
        for key in ("?", "q", "s", "enter"):
            await ui.press(key)
            assert ui.text.isascii() and "??" not in ui.text, ui.text


def assert_drawn_unless_refused(ui, refusals):
    """`refusals` has the reason for each view that the data cannot support."""
    if reason := refusals.get(ui.view.tab):
        assert reason in str(ui.display.problem), ui.text
    else:
        assert ui.display.picture and not ui.display.problem, ui.text


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("normalise", ["zscore", "none"])
def test_every_screen_of_an_awkward_series(name, normalise):
    still = {"regimes": "never moves"}
    refusals = {"flat": still, "zero": still, "two rows": TOO_SHORT}.get(name, {})
    with Bare(on_weekdays(AWKWARD[name]), method="mds", normalise=normalise) as ui:
        for key in (*"cccccpSv+.", "left", *EVERY_SCREEN):
            ui.press(key)
            assert_drawn_unless_refused(ui, refusals)
            assert "nan" not in ui.text.split(), ui.text


@pytest.mark.parametrize("count", range(1, 7))
def test_every_screen_with_very_few_windows(count):
    with Bare(walk(10 * count), window=10, method="nj") as ui:
        for key in (*"pcccccj.B", "z", "2", "h", "l", "+", "S", *EVERY_SCREEN):
            ui.press(key)
            enough = {"similar": ui.session.window >= 2, "chance": count >= 6, "regimes": False}
            assert_drawn_unless_refused(ui, {tab: reason for tab, reason in TOO_SHORT.items() if not enough[tab]})


def test_results_of_earlier_settings_are_let_go():
    series = walk(900, 5)
    with Bare(series, method="classical") as ui:
        ui.press(*"2d5d6d3d1dwwnn")
        gc.collect()
        held = [each for each in gc.get_objects() if type(each) is Result and each.window_set.series is series]
        assert [each.settings.distance for each in held] == [ui.view.settings.distance]


def test_many_windows_leave_the_keys_no_pass_over_them(monkeypatch):
    monkeypatch.setattr("djia_tui.tui.session.AT_ONCE", 0)
    with Bare(walk(900), method="classical") as ui:
        distances, threads = ui.session.lazy.distances, set()
        real = type(distances).row
        monkeypatch.setattr(type(distances), "row", lambda *given: threads.add(current_thread()) or real(*given))
        ui.press("left", ".", "left")
        assert ui.session.nearest[0] == np.argsort(real(distances, ui.session.window))[1]
        ui.press("S", "p")
        assert threads and main_thread() not in threads and "Biggest jumps" in ui.text


@in_loop
async def test_wide_characters_and_markup_in_a_name_stay_text():
    async with explorer(walk(900, name="日経[bold]225[/]"), method="classical") as ui:
        await ui.press("4")
        assert "日経[bold]225[/]" in ui.text.splitlines()[0]
