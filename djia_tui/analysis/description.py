"""How a series was read, and what was made of it."""

from typing import Any

from djia_tui.analysis import pipeline
from djia_tui.analysis.result import FORMAT
from djia_tui.series.calendar import RowUnit
from djia_tui.series.dates import shown
from djia_tui.series.panel import Dataset
from djia_tui.settings import Settings
from djia_tui.windows.slicing import default_window


def describe(series: Dataset, settings: Settings) -> dict[str, Any]:
    grid = pipeline.grid(series, settings)
    return {
        "format": FORMAT,
        "name": series.name,
        "rows": len(series.dates),
        "first": shown(series.dates[0]),
        "last": shown(series.dates[-1]),
        "reading": series.facts,
        "span": {
            "first": shown(grid.dates[0]),
            "last": shown(grid.dates[-1]),
            "length": len(grid),
            "filled": grid.filled,
        },
        "calendar": "weekdays" if grid.unit is RowUnit.WEEKDAY else "rows",
        "default_window": default_window(len(grid)),
        "notes": [*series.notes, *grid.notes],
    }
