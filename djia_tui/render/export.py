"""The files of an export."""

from djia_tui.analysis.cut import Cut
from djia_tui.analysis.findings import Findings
from djia_tui.files import csv_text, table_text
from djia_tui.render.canvas import Canvas
from djia_tui.render.colouring import CLUSTER_LETTERS
from djia_tui.render.look import Look
from djia_tui.render.plain import to_ascii
from djia_tui.render.svg import svg
from djia_tui.render.view import View
from djia_tui.render.words import settings_title
from djia_tui.series.dates import shown

NAMES = ("picture.svg", "picture.txt", "windows.csv", "tree.nwk", "measures.csv", "periods.csv", "view.json")


def export_texts(findings: Findings, view: View, picture: Canvas, look: Look) -> dict[str, str]:
    """The text of each of `NAMES`."""
    cut, result = findings.cut, findings.result
    report, labels = result.to_dict(), findings.labels(view.clusters)
    selected = view.selection.mask(cut) if view.selection else [False] * len(cut)
    windows = [
        {"start": window["start"], "end": window["end"]}
        | dict(zip("xyz", window["point"] or (), strict=False))
        | {"period": window["period"], "cluster": CLUSTER_LETTERS[label], "selected": int(chosen)}
        for window, label, chosen in zip(report["windows"], labels, selected, strict=True)
    ]
    texts = (
        svg(picture, look, f"{cut.series.name}: {settings_title(view.settings)}"),
        (to_ascii(str(picture)) if look.ascii else str(picture)) + "\n",
        table_text(windows),
        findings.tree.newick([shown(date) for date in cut.grid.dates[cut.firsts]]) + "\n",
        csv_text([("measure", "value"), *report["quality"].items()]),
        periods_text(cut),
        view.to_json(cut.series),
    )
    return dict(zip(NAMES, texts, strict=True))


def periods_text(cut: Cut) -> str:
    return table_text(
        [
            period | {"events": "; ".join(f"{event['date']} {event['event']}" for event in period["events"])}
            for period in cut.period_records()
        ]
    )
