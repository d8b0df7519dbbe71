import json

import djia_tui as dj
from djia_tui.series.panel import Panel
from djia_tui.storage.view_json import read_view, view_text
from tests.driving import explorer, in_loop
from tests.walks import walk


def shows(ui, found):
    return f"{found.start} → {found.end}" in ui.text and all(match.start in ui.text for match in found.matches)


@in_loop
async def test_it_ends_on_a_typed_day_and_otherwise_with_the_cursors_window():
    async with explorer(method="classical") as ui:
        await ui.press("8", "g", *"2008-10-10", "enter")
        assert shows(ui, dj.similar(date="2008-10-10")) and "not a forecast" in ui.text
        assert dj.similar(date="2008-10-10").record().sentence in ui.text and ui.text.count("82% range") == 2
        await ui.press("right", "left")
        assert shows(ui, dj.similar(date="2008-12-19"))
        middle = ui.view.cursor
        await ui.press("g", *middle, "enter")
        assert shows(ui, dj.similar(date=middle))
        await ui.press("g", *"2008-10-11", "enter")
        assert "→ 2008-10-10" in ui.text


@in_loop
async def test_it_follows_the_question_but_for_the_price_level(tmp_path):
    async with explorer(series := walk(3000), method="classical") as ui:
        for keys, question in (("8", "pattern"), ("aa", "regime"), ("t", "pattern"), ("t", "regime"), ("a", "pattern")):
            await ui.press(*keys)
            assert shows(ui, dj.similar(series, question=question)), keys
        await ui.press("t")
        assert shows(ui, dj.similar(series, question="level"))
        await ui.export(tmp_path)
        assert (tmp_path / "matches.csv").read_text().count("\n") == 11
        assert "walk" in (tmp_path / "caption.txt").read_text()


@in_loop
async def test_a_match_in_another_series_is_named_and_visited():
    one, other = walk(1500, 1, "one"), walk(1500, 2, "other")
    other.values[300:360] = one.values[-60:]
    async with explorer(Panel("two", (one, other)), (80, 24), method="classical", window=60) as ui:
        await ui.press("8")
        assert "Like one" in ui.text and f"other   {other.dates[300]}" in ui.text
        await ui.press("enter")
        assert (ui.view.tab, ui.session.window_set.label(ui.session.window)) == ("map", f"other {other.dates[300]}")
        await ui.press("8", "*")
        assert "Similar searches the past for windows" in ui.text


@in_loop
async def test_a_saved_view_keeps_the_match_and_one_without_it_opens_on_the_nearest(tmp_path):
    series, path = walk(1500), tmp_path / "view.json"
    async with explorer(series, (80, 24), method="classical") as ui:
        await ui.press("8")
        await ui.press("j", "j")
        drawn, stored = str(ui.display.picture), json.loads(view_text(ui.view, series))
    path.write_text(json.dumps(stored))
    async with explorer(series, (80, 24), view=read_view(path).view) as ui:
        assert ui.view.match == 2 and str(ui.display.picture) == drawn
    del stored["match"]
    path.write_text(json.dumps(stored | {"format": 2}))
    assert read_view(path).view.match == 0
