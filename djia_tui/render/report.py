"""One analysis for printing: its picture, then its tables."""

from collections.abc import Iterable, Iterator
from typing import Any

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from djia_tui.analysis.cut import Cut
from djia_tui.analysis.findings import Findings
from djia_tui.analysis.stretches import biggest_jumps, clusters_of
from djia_tui.render.canvas import Canvas, Line, stacked
from djia_tui.render.colouring import COLOURINGS
from djia_tui.render.dendrogram import MARGIN_ROWS, Dendrogram, open_joins
from djia_tui.render.look import BOLD, Look
from djia_tui.render.numbers import counted
from djia_tui.render.scatter import Scatter
from djia_tui.render.tables import clusters_table, events_table, facts_table, measures_table, periods_table, text
from djia_tui.render.view import View
from djia_tui.render.words import measure_line, settings_title, span_phrases


def map_title(view: View) -> str:
    turned = " · 3-D" if view.settings.parameters.get("dims") == 3 else ""
    return settings_title(view.settings) + turned + f" · zoom ×{view.camera.zoom:.3g}" * (view.camera.zoom > 1)


def map_legend(colour: str, legend: Line) -> Line:
    return [(f"{colour}  ", BOLD), *legend]


def cut_line(clusters: int, suggested: tuple[int, float] | None, look: Look) -> Line:
    advice = f"silhouette suggests {suggested[0]} ({suggested[1]:.2f})" if suggested else "silhouette suggests none"
    return [("┊ ", look.warning), (counted(clusters, "cluster"), BOLD), (f" · {advice}", look.muted)]


def picture(findings: Findings, view: View, width: int, height: int, look: Look) -> Canvas:
    """The map; for a tree method, the unrooted tree over its dendrogram."""
    cut, result = findings.cut, findings.result
    own = measure_line(result.own_measure, findings.measure(result.own_measure), look)
    selected = view.selection.mask(cut) if view.selection else None
    colouring = COLOURINGS[view.colour].build(findings, view.clusters, look)
    jumps = [jump.window for jump in biggest_jumps(findings.shape.points, result.distances)]
    scatter = Scatter(findings.shape, colouring, width - 2, height - 2, look, view.camera, selected, view.path, jumps)
    drawn = scatter.marked(view.window_in(cut) if view.cursor else None)
    drawn = drawn.framed(look, map_title(view), own, map_legend(view.colour, colouring.legend))
    if result.tree is None:
        return drawn
    clusters = findings.cluster_count(view.clusters)
    opened = open_joins(result.tree, clusters, height - 2 - MARGIN_ROWS, view.refolded)
    tree = Dendrogram(result.tree, cut, opened, clusters, width - 2, look, selected)
    page = tree.page(0, len(tree.tips) + MARGIN_ROWS)
    return stacked(drawn, page.framed(look, "Dendrogram", own, cut_line(clusters, findings.suggested_cut, look)))


def heading(cut: Cut, look: Look) -> Text:
    return text(f"{cut.series.name}  ", BOLD) + text(" · ".join(span_phrases(cut)), look.muted)


def notes(sentences: Iterable[str], look: Look) -> Iterator[Text]:
    return (text("Note: ", look.warning) + text(sentence) for sentence in sentences)


def tables(findings: Findings, view: View, width: int, look: Look) -> Iterator[RenderableType]:
    cut = findings.cut
    shown = [measures_table(findings.quality, look), periods_table(cut, width, look), events_table(cut, look)]
    if findings.result.tree is not None or view.clusters or view.colour == "cluster":
        shown.append(clusters_table(cut, clusters_of(cut, findings.labels(view.clusters)), look, episodes=5))
    yield from (Padding(table, (1, 0, 0, 0), expand=False) for table in shown if table.rows)
    if findings.result.notes:
        yield ""
        yield from notes(findings.result.notes, look)


def description(described: dict[str, Any], look: Look) -> Iterator[RenderableType]:
    span = described["span"]
    calendar = f"Monday to Friday, {counted(span['filled'], 'missing day')} filled in a straight line"
    facts = {
        "series": described["name"],
        "observed": f"{described['rows']:,} rows, {described['first']} → {described['last']}",
    }
    used = {
        "span": f"{span['length']:,} rows, {span['first']} → {span['last']}",
        "calendar": calendar if described["calendar"] == "weekdays" else "row by row, nothing filled",
        "default window": f"{described['default_window']:,} rows",
    }
    yield facts_table(facts | described["reading"] | used, look)
    yield from notes(described["notes"], look)
