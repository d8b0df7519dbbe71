"""The files of an export."""

from djia_tui.analysis.lazy_result import LazyResult
from djia_tui.render.colouring import CLUSTER_LETTERS
from djia_tui.render.terminal.ascii import to_ascii
from djia_tui.render.terminal.canvas import Canvas
from djia_tui.render.terminal.svg import svg
from djia_tui.render.theme import Theme
from djia_tui.render.view_state import ViewState
from djia_tui.render.words import settings_title
from djia_tui.series.dates import shown
from djia_tui.storage.files import csv_text, table_text
from djia_tui.storage.view_json import view_text
from djia_tui.windows.window_set import WindowSet

NAMES = ("picture.svg", "picture.txt", "windows.csv", "tree.nwk", "measures.csv", "periods.csv", "view.json")


def export_texts(lazy: LazyResult, view: ViewState, picture: Canvas, theme: Theme) -> dict[str, str]:
    """The text of each of `NAMES`."""
    window_set, result = lazy.window_set, lazy.result
    report, labels = result.to_dict(), lazy.labels(view.clusters)
    selected = view.selection.mask(window_set) if view.selection else [False] * len(window_set)
    windows = [
        {"start": window["start"], "end": window["end"]}
        | dict(zip("xyz", window["point"] or (), strict=False))
        | {"period": window["period"], "cluster": CLUSTER_LETTERS[label], "selected": int(chosen)}
        for window, label, chosen in zip(report["windows"], labels, selected, strict=True)
    ]
    texts = (
        svg(picture, theme, f"{window_set.series.name}: {settings_title(view.settings)}"),
        (to_ascii(str(picture)) if theme.ascii else str(picture)) + "\n",
        table_text(windows),
        lazy.tree.newick([shown(date) for date in window_set.grid.dates[window_set.firsts]]) + "\n",
        csv_text([("measure", "value"), *report["quality"].items()]),
        periods_text(window_set),
        view_text(view, window_set.series),
    )
    return dict(zip(NAMES, texts, strict=True))


def periods_text(window_set: WindowSet) -> str:
    return table_text(
        [
            period | {"events": "; ".join(f"{event['date']} {event['event']}" for event in period["events"])}
            for period in window_set.period_records()
        ]
    )
