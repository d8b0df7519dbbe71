"""Makes every screenshot by pressing keys in the explorer. Run it with `make screenshots`."""

import asyncio
from pathlib import Path

from djia_tui.render.terminal.svg import svg
from djia_tui.render.theme import Theme
from tests.driving import explorer

LARGE, SMALL = (160, 45), (80, 24)
CRASH = ("g", *"2008-10", "enter")
SHOTS = {
    "map": (LARGE, {"window": 30, "overlap": 0.5}, CRASH),
    "map-regimes": (LARGE, {}, (*"aacccc", *CRASH)),
    "map-selection": (LARGE, {}, (*"aaR2008", "enter")),
    "map-3d-path": (LARGE, {"dims": 3}, "pLLK"),
    "map-unrooted-tree": (LARGE, {"method": "nj", "distance": "generalized"}, CRASH),
    "tree": (LARGE, {}, (*"2++++", *CRASH)),
    "tree-episodes": (LARGE, {"method": "complete"}, "aa2+++t"),
    "compare": (LARGE, {}, "3"),
    "compare-shuffled": (LARGE, {}, "9t"),
    "series": (LARGE, {}, (*"4l", *CRASH)),
    "series-histograms": (LARGE, {}, "4t"),
    "matrix": (LARGE, {}, (*"aa5", *CRASH)),
    "quality": (LARGE, {"method": "sammon"}, "6"),
    "periods": (LARGE, {}, "7[["),
    "similar": (LARGE, {}, ("g", *"2008-09", "enter", "8")),
    "chance": (LARGE, {}, "9"),
    "help": (LARGE, {}, "?"),
    "small": (SMALL, {}, CRASH),
    "small-light": (SMALL, {}, "T2"),
}


async def take(name, size, settings, keys):
    async with explorer(size=size, theme=Theme(), **settings) as ui:
        for key in keys:
            await ui.press(key)
        await ui.pilot.pause()
        Path(__file__).with_name(f"{name}.svg").write_text(
            svg(ui.canvas, ui.app.canvas_theme, f"djia-tui: {name}"), "utf-8"
        )


for name, shot in SHOTS.items():
    asyncio.run(take(name, *shot))
