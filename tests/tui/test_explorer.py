"""Settings, the form and background work, as a user meets them."""

import asyncio
import re
import threading
from types import SimpleNamespace

import numpy as np
import pytest
from rich.console import Group

import djia_tui as dj
from djia_tui.analysis import pipeline
from djia_tui.formatting import measure
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.theme import Theme
from djia_tui.reports import TAB_KEYS
from djia_tui.runtime.progress import Cancelled, Progress
from djia_tui.settings import SPECS
from djia_tui.tui.input.palette import commands
from djia_tui.tui.pages import PAGES
from djia_tui.tui.stepping import preset_of
from djia_tui.tui.textual_internals import visible_lines
from djia_tui.tui.widgets.help import help_parts
from tests.driving import SMALL, Bare, explorer, in_loop
from tests.walks import walk


def map_marks(ui):
    """The style of each cell in the map's panel that has something in it."""
    canvas, panel = ui.canvas, np.s_[5:34, 2:127]
    return canvas.styles[panel][canvas.characters[panel] != ord(" ")].tolist()


@pytest.mark.parametrize("size", [(160, 45), (80, 24)])
@in_loop
async def test_opens_on_the_map_with_its_measure_and_legend(size):
    async with explorer(size=size) as ui:
        assert re.findall(r"KL +([\d.]+)", ui.text) == [measure(dj.analyse().quality["kl"])]
        assert "266 windows" in ui.text and re.search("1959 ■+ 2021", ui.text)
        assert ("Normalise" in ui.text) == ("Nearest" in ui.text) == (size[0] > 80)
        await ui.press("b")
        assert ("Normalise" in ui.text, "Nearest" in ui.text) == (size[0] == 80, False)
        await ui.press("b")
        assert ("Normalise" in ui.text, "Nearest" in ui.text) == (size[0] > 80, True)


def test_keys_step_settings_and_capitals_and_u_go_back():
    with Bare(dj.load(), method="mds") as ui:
        ui.press(*"nwodm")
        now = ui.view.settings
        assert (now.normalise, now.window, now.overlap, now.distance, now.method) == (
            "log",
            90,
            0.2,
            "dice",
            "classical",
        )
        assert "Classical MDS · Dice · log" in ui.text and "221 windows" in ui.text
        ui.press(*"DOWN")
        assert "When were prices at a like level?" in ui.text and "266 windows" in ui.text
        ui.press(*"uuuu")
        assert ui.view.settings == now


def test_presets():
    with Bare(dj.load(), method="classical") as ui:
        ui.press(*"xxx", *"aa")
        assert "532 windows" in ui.text and "as calm or as turbulent?" in ui.text
        assert preset_of(ui.session, "experiment") == "E7"


@in_loop
async def test_the_form_shows_only_what_applies():
    async with explorer() as ui:
        await ui.press("s")
        assert "Perplexity" in ui.text and "Lorentzian" not in ui.text
        await ui.press(*"MDDDD")
        assert "Perplexity" not in ui.text and "Lorentzian" in ui.text
        await ui.press("m", "2")
        assert "Perplexity" not in ui.text and re.search("Method +Average", ui.text)


@in_loop
async def test_the_form_edits_lists_numbers_and_weights():
    async with explorer(method="classical", distance="generalized") as ui:
        await ui.press("s", "right", "down", *"45", "down", "down", "down", "down", "3", "enter")
        now = ui.view.settings
        assert (now.normalise, now.window, now.weights) == ("log", 45, (3, *[1] * 8))
        await ui.press("s", "enter", "down", "enter", "s")
        assert ui.view.settings.normalise == "returns" and ui.app.focused is None


@pytest.mark.parametrize(("typed", "reason"), [("abc", "must be a number"), ("99999", "A window of 99,999")])
@in_loop
async def test_an_invalid_entry_is_explained_and_the_picture_stays(typed, reason):
    async with explorer() as ui:
        marks = len(map_marks(ui))
        await ui.press("s", "down", *typed, "enter")
        assert reason in ui.text
        assert len(map_marks(ui)) > 0.5 * marks > 30
        await ui.press("enter")
        assert ui.app.focused is None


@in_loop
async def test_a_typed_value_applies_without_enter(monkeypatch):
    monkeypatch.setattr("djia_tui.tui.widgets.form.TYPING_PAUSE", 0.01)
    async with explorer(method="classical") as ui, asyncio.timeout(60):
        await ui.send("s", "down", "7")
        while ui.view.settings.window != 7:
            await ui.pilot.pause()
        assert ui.app.focused


@in_loop
async def test_the_span_field_reaches_all_the_data():
    async with explorer(method="classical") as ui:
        await ui.press("s", *["down"] * 7, "right")
        assert "1928-10-01 → 2023-11-21" in ui.text
        await ui.press("right", "down", *"2000", "enter")
        assert "2000-01-03 → 2023-11-21" in ui.text


@in_loop
async def test_the_last_request_wins_and_the_one_before_is_cancelled(monkeypatch):
    real, release, cancelled = pipeline.compute, threading.Event(), threading.Event()

    def slow_for_dice(series, settings, callback):
        if settings.distance != "dice":
            return real(series, settings, callback)
        release.wait()
        with pytest.raises(Cancelled):
            callback(Progress("late"))
        cancelled.set()
        return real(series, settings)

    monkeypatch.setattr(pipeline, "compute", slow_for_dice)
    async with explorer(method="classical") as ui:
        await ui.send("d")
        assert len(set(map_marks(ui))) == 1  # the old picture is dimmed
        await ui.press("d", "d")
        release.set()
        assert cancelled.wait(30)
        await ui.settle()
        assert "Classical MDS · Euclidean" in ui.text and "Dice" not in ui.text


@pytest.mark.parametrize("animation", [True, False])
@in_loop
async def test_frames_show_while_a_map_settles_unless_animation_is_off(monkeypatch, animation):
    real, framed, release = pipeline.compute, threading.Event(), threading.Event()

    def settling(series, settings, callback):
        result = real(series, settings)
        if settings.distance == "dice":
            callback(Progress("Settling", 0.5, lambda: result.points))
            framed.set()
            release.wait()
        return result

    monkeypatch.setattr("djia_tui.tui.jobs.FRAME_SECONDS", 0)
    monkeypatch.setattr("djia_tui.tui.waiting.QUIET_SECONDS", 0)
    monkeypatch.setattr(pipeline, "compute", settling)
    async with explorer(method="classical") as ui:
        await ui.send(*("d" if animation else "Vd"))
        assert framed.wait(30)
        await ui.send("right")
        styles, text = set(map_marks(ui)), ui.text
        release.set()
        assert (len(styles) > 6) == animation
        assert "Settling ━" in text


def test_going_back_computes_nothing(monkeypatch):
    with Bare(dj.load(), method="sammon") as ui:
        before = ui.text.splitlines()[:-2]
        ui.press("d")
        for stage in ("embed", "matrix_of"):
            monkeypatch.setattr(pipeline, stage, None)
        ui.press("u")
        assert ui.text.splitlines()[:-2] == before


def test_a_fault_of_our_own_is_shown_and_survived(monkeypatch, fault_log):
    with Bare(walk(900, 71), method="classical") as ui:
        monkeypatch.setattr(pipeline, "matrix_of", lambda *_, **__: 1 / 0)
        ui.press("d")
        assert "ZeroDivisionError" in ui.text
        ui.press("u")
        assert "Cannot draw" not in ui.text and "norm. stress" in ui.text
        assert "1 / 0" in fault_log.read_text()


def test_help_and_palette_have_every_key_and_setting():
    with Bare(walk(700), method="classical") as ui:
        prompts = SimpleNamespace(session=ui.session, for_setting=print)
        for tab in TAB_KEYS:
            ui.press(tab)
            display, rows = ui.display, ui.keymap.rows
            titles = [title for title, _, _ in commands(prompts, rows)]
            assert {action.title for row in rows for action in row.actions} <= set(titles)
            shared = ui.keymap.shared if tab == "1" else {}
            shown = str(Canvas.of(Group(*help_parts(display.page, display.page_keys, shared, 136, Theme())), 136))
            assert display.page.reading[:40] in shown
            assert all(row.help in shown for row in (rows if shared else display.page_keys))
        for name, spec in SPECS.items():
            assert any(title.startswith((f"{spec.title}: ", f"Set {name.replace('_', ' ')}")) for title in titles)


def test_no_two_keys_of_a_view_clash():
    with Bare(dj.load(), method="classical") as ui:
        shared = [
            key for group in ui.keymap.shared.values() for row in group for action in row.actions for key in action.keys
        ]
        for page in (make(ui.session) for make in PAGES.values()):
            keys = shared + [key for row in page.key_groups() for action in row.actions for key in action.keys]
            assert len(keys) == len(set(keys)), page.title


@in_loop
async def test_the_palette_runs_a_command():
    async with explorer(method="classical", size=SMALL) as ui:
        await ui.bunch(":", *"Lorentz", "enter")
        assert ui.view.settings.distance == "lorentzian"


@in_loop
async def test_the_palette_may_be_closed_in_the_middle_of_a_word():
    async with explorer(method="classical", size=SMALL) as ui:
        await ui.bunch(*[":", *"dist", "ctrl+p"] * 3, "2")
        assert len(ui.app.screen_stack) == 1 and ui.view.tab == "tree"


@pytest.mark.parametrize(
    "keys",
    [
        ["g", *"2008-10", "enter", "d"],
        ["s", "down", *"45", "escape", "left", "s", "enter", "down", "enter", "tab", "tab", "escape", "."],
        [":", *"Set window", "enter", *"90", "enter", "?", "j", "q", "s", "home", "s", ","],
        ["g", *"1930", "enter", "enter", "2"],
    ],
)
@in_loop
async def test_keys_in_a_bunch_do_what_they_do_one_by_one(keys):
    async with explorer(method="classical", size=SMALL) as ui:
        first = ui.text
        for key in keys:
            await ui.press(key)
        one_by_one = ui.text
    async with explorer(method="classical", size=SMALL) as ui:
        await ui.bunch(*keys)
        assert ui.text == one_by_one != first


@in_loop
async def test_every_shared_key_reaches_its_action_through_textual(monkeypatch):
    async with explorer(method="classical", size=SMALL) as ui:
        keys = [key for row in ui.keymap.rows for action in row.actions for key in action.keys]
        keys, asked = [key for key in keys if key not in ("ctrl+c", "ctrl+z")], []
        monkeypatch.setattr("djia_tui.tui.app.action_for", lambda name, _: asked.append(name))
        await ui.bunch(*keys)
        assert asked == keys


@in_loop
async def test_a_held_key_is_drawn_once_and_ctrl_c_skips_the_queue(monkeypatch):
    async with explorer(method="classical", size=SMALL) as ui:
        real, drawn = ui.display.draw, set()
        monkeypatch.setattr(ui.display, "draw", lambda *given: drawn.add(ui.view.cursor) or real(*given))
        await ui.bunch(*["left"] * 150)
        assert ui.session.window == 115 and len(drawn) < 10
        ui.post(*"nd" * 75, "ctrl+c")
        while ui.app.return_code is None:
            await asyncio.sleep(0)
        assert len(ui.session.history) < 10


def test_the_first_screen_says_what_to_press_and_every_view_is_named_in_80_columns():
    with Bare(dj.load(), method="classical") as ui:
        ui.resize(80, 24)
        lines = ui.text.splitlines()
        assert "a question" in lines[-1] and all(
            page.title in lines[1] for page in (make(ui.session) for make in PAGES.values())
        )
        ui.press("E")
        assert ui.view.tab == "regimes" and "g date" in ui.text


@in_loop
async def test_without_colour_a_list_still_marks_its_row():
    async with explorer(theme=Theme(colours=0), method="classical", size=SMALL) as ui:
        await ui.press("f", "down")
        strips = visible_lines(ui.app.screen)
        assert [part.text[:9] for strip in strips for part in strip if part.style.underline and part.text.strip()] == [
            "nearest 2"
        ]
