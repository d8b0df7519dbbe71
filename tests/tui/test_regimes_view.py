from itertools import product

import djia_tui as dj
from djia_tui.render.scenes.regime_words import headline, outlook
from djia_tui.render.terminal.regimes.screen import regimes_screen
from djia_tui.render.theme import Theme
from djia_tui.series.panel import Panel
from djia_tui.tui.memo import Memo
from tests.driving import explorer, in_loop
from tests.regime_series import awkward, seasons
from tests.walks import walk


def says(ui, found):
    text = " ".join(str(ui.display.picture).split())
    return (
        "".join(headline(found)) in text
        and "".join(outlook(found)) in text
        and f"skill {found.forecast.skill.forecast:.0%}" in text
    )


@in_loop
async def test_the_cursor_moves_by_the_day_and_shows_what_was_known(tmp_path):
    async with explorer(method="classical") as ui:
        await ui.press("E")
        assert says(ui, dj.regimes())
        for keys, day in (
            (("g", *"2008-10-10", "enter"), "2008-10-10"),
            (("right",), "2008-10-13"),
            (("[",), dj.regimes(date="2008-10-13").current.since),
            (("g", *"1937-10-19", "enter"), "1937-10-19"),
            (("1", "end", "E"), "2021-02-26"),
        ):
            await ui.press(*keys)
            assert says(ui, dj.regimes(date=day)), keys
        await ui.press("-", "-")
        assert says(ui, dj.regimes(date=day, states=2))
        await ui.press("e")
        ui.app.screen.query_one("Input").value = str(tmp_path)
        await ui.press("enter")
        assert (tmp_path / "regimes.csv").read_text().splitlines()[-1].startswith(day)
        assert f"1928-10-01 to {day}" in " ".join((tmp_path / "caption.txt").read_text().split())
        await ui.press("S")
        assert ui.view.selection.whole == (dj.regimes(date=day, states=2).current.since, day)
        await ui.press("home")
        assert "no regime yet" in ui.text


@in_loop
async def test_several_series_have_lanes_and_long_ones_are_summed_up_in_a_job(monkeypatch):
    monkeypatch.setattr("djia_tui.reports.regimes._AT_ONCE", 0)
    panel = Panel("three", (seasons(900, 1, "one"), seasons(900, 2, "other"), walk(200, name="short")))
    async with explorer(panel, method="average", objects="series") as ui:
        await ui.press("E", ")")
        assert "".join(headline(dj.regimes(panel)["other"])) in ui.text and "Regimes of each series" in ui.text
        await ui.press("left")
        assert f"On {panel.dates[-2]} other " in ui.text
        await ui.press(")")
        assert "short has too few rows" in ui.text


def test_any_size_and_any_terminal_can_be_drawn():
    series = awkward(1400)
    several = dj.regimes(Panel("two", (series["daily"], series["dip"])), states=5)
    for (width, height), listing in product(((20, 6), (33, 11), (80, 20), (130, 41)), (False, True)):
        for whole, lanes, theme in (
            (several["dip"], several, Theme()),
            (dj.regimes(series["undated"]), None, Theme(colours=0)),
        ):
            screen = regimes_screen(whole, whole.until(901), 901, lanes, listing, width, height, theme, Memo())
            assert (screen.canvas.width, screen.canvas.height) == (width, height)
            assert width < 80 or screen.time_at(width // 3, height // 2 - 1) in whole.series.dates or lanes
