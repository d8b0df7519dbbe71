"""How the data was read, and what was made of it."""

from typing import Any

from djia_tui.analysis import pipeline
from djia_tui.analysis.result import FORMAT
from djia_tui.formatting import counted
from djia_tui.series.calendar import Grid, RowUnit
from djia_tui.series.clock import clock_of
from djia_tui.series.dates import shown
from djia_tui.series.panel import Dataset, Panel
from djia_tui.series.series import Series
from djia_tui.settings import Settings
from djia_tui.windows.slicing import suited_window


def describe(data: Dataset, settings: Settings) -> dict[str, Any]:
    grid = pipeline.grid(data, settings)
    described = {
        "format": FORMAT,
        **_observed(data),
        "reading": data.facts | _labels_fact(data) | _cycle_fact(grid),
        "span": {
            "first": shown(grid.dates[0]),
            "last": shown(grid.dates[-1]),
            "length": len(grid),
            "filled": sum(member.filled for member in grid.members),
        },
        "calendar": "weekdays" if grid.unit is RowUnit.WEEKDAY else "rows",
        "default_window": suited_window(grid),
        "cycle": grid.cycle,
        "notes": [*data.notes, *grid.notes, *(data.labels.notes_for(data.names, grid.dates) if data.labels else ())],
    }
    if isinstance(data, Panel):
        members = [
            _observed(member) | {"kind": member.kind.value, "reading": _unlike(member, data), "notes": [*member.notes]}
            for member in data.members
        ]
        return described | {"calendar": "shared", "members": members}
    return described | {"kind": data.kind.value}


def _labels_fact(data: Dataset) -> dict[str, str]:
    if (labels := data.labels) is None:
        return {}
    owners = f"{len(labels.keys):,} series" if labels.by_name else counted(len(labels.keys), clock_of(labels.keys).noun)
    weights = "" if labels.weights is None else ", with weights"
    return {"labels": f"{labels.title}: {'numbers' if labels.numeric else 'words'} for {owners}{weights}"}


def _cycle_fact(grid: Grid) -> dict[str, str]:
    rows = f" ({grid.cycle:,.0f} rows)" if grid.cycle and grid.clock.has_years else ""
    return {"cycle": grid.cycle_phrase + rows} if grid.cycle else {}


def _observed(data: Dataset) -> dict[str, Any]:
    return {"name": data.name, "rows": len(data.dates), "first": shown(data.dates[0]), "last": shown(data.dates[-1])}


def _unlike(member: Series, panel: Panel) -> dict[str, str]:
    return {label: text for label, text in member.facts.items() if label not in panel.facts}
