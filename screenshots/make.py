"""Makes every screenshot by pressing keys in the explorer, and one exported figure. Run it with `make screenshots`."""

import asyncio
from pathlib import Path

import djia_tui as dj
from djia_tui.analysis.lazy_result import LazyResult, on_the_spot
from djia_tui.render.figures.map import map_figure
from djia_tui.render.figures.output import figure_files
from djia_tui.render.terminal.parts.svg import svg
from djia_tui.render.view_state import ViewState
from djia_tui.settings import Settings
from tests.driving import explorer

HERE = Path(__file__).parent
DOW, CURRENCIES = dj.load(), dj.load(sample="currencies")
CRASH = ("g", *"2008-10", "enter")
SHOTS = {
    "map-regimes": (DOW, {"question": "regime", "overlap": 0.5}, ()),
    "map": (DOW, {}, ("g", *"1982-08", "enter")),
    "small": (DOW, {}, ()),
    "tree": (DOW, {}, (*"2++++", *CRASH)),
    "compare": (DOW, {}, "3"),
    "series": (DOW, {}, ("4", *CRASH)),
    "matrix": (DOW, {"question": "regime"}, ("5", *CRASH)),
    "quality": (DOW, {"method": "sammon"}, "6"),
    "periods": (DOW, {}, "7[["),
    "similar": (DOW, {}, ("8", "g", *"2008-10-10", "enter")),
    "chance": (DOW, {}, "9"),
    "regimes": (DOW, {}, "E"),
    "several-series": (CURRENCIES, {}, "1"),
    "several-tree": (CURRENCIES, {}, ()),
    "several-states": (CURRENCIES, {"objects": "states"}, CRASH),
}


async def take(name, data, options, keys):
    size = (80, 24) if name == "small" else (160, 45)
    async with explorer(data, size, view=ViewState.first(Settings.of(data, **options))) as ui:
        for key in keys:
            await ui.press(key)
        await ui.pilot.pause()
        (HERE / f"{name}.svg").write_text(svg(ui.canvas, ui.display.theme, f"djia-tui: {name}"), "utf-8")


for name, shot in SHOTS.items():
    asyncio.run(take(name, *shot))
figure = map_figure(LazyResult(DOW, Settings(), on_the_spot()), ViewState())
(HERE / "figure.svg").write_bytes(figure_files(figure, formats=["svg"])["figure.svg"])
