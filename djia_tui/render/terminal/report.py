"""One analysis for printing: its picture, then its tables."""

from collections.abc import Iterable, Iterator
from typing import Any

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from djia_tui.analysis.lazy_result import LazyResult
from djia_tui.analysis.stretches import biggest_jumps, clusters_of
from djia_tui.render.colouring import COLOURINGS
from djia_tui.render.numbers import counted
from djia_tui.render.terminal.canvas import Canvas, Line, stacked
from djia_tui.render.terminal.dendrogram import MARGIN_ROWS, Dendrogram, open_joins
from djia_tui.render.terminal.scatter import Scatter
from djia_tui.render.terminal.tables import (
    clusters_table,
    events_table,
    facts_table,
    measures_table,
    periods_table,
    text,
)
from djia_tui.render.theme import BOLD, Theme
from djia_tui.render.view_state import ViewState
from djia_tui.render.words import measure_line, settings_title, span_phrases
from djia_tui.windows.window_set import WindowSet


def map_title(view: ViewState) -> str:
    turned = " · 3-D" if view.settings.parameters.get("dims") == 3 else ""
    return settings_title(view.settings) + turned + f" · zoom ×{view.camera.zoom:.3g}" * (view.camera.zoom > 1)


def map_legend(colour: str, legend: Line) -> Line:
    return [(f"{colour}  ", BOLD), *legend]


def cut_line(clusters: int, suggested: tuple[int, float] | None, theme: Theme) -> Line:
    advice = f"silhouette suggests {suggested[0]} ({suggested[1]:.2f})" if suggested else "silhouette suggests none"
    return [("┊ ", theme.warning), (counted(clusters, "cluster"), BOLD), (f" · {advice}", theme.muted)]


def picture(lazy: LazyResult, view: ViewState, width: int, height: int, theme: Theme) -> Canvas:
    """The map; for a tree method, the unrooted tree over its dendrogram."""
    window_set, result = lazy.window_set, lazy.result
    own = measure_line(result.own_measure, lazy.measure(result.own_measure), theme)
    selected = view.selection.mask(window_set) if view.selection else None
    colouring = COLOURINGS[view.colour].build(lazy, view.clusters, theme)
    jumps = [jump.window for jump in biggest_jumps(window_set, lazy.coordinates.points, lazy.distances)]
    scatter = Scatter(
        lazy.coordinates, colouring, width - 2, height - 2, theme, view.camera, selected, view.path, jumps
    )
    drawn = scatter.marked(view.window_in(window_set) if view.cursor else None)
    drawn = drawn.framed(theme, map_title(view), own, map_legend(view.colour, colouring.legend))
    if result.tree is None:
        return drawn
    clusters = lazy.cluster_count(view.clusters)
    opened = open_joins(result.tree, clusters, height - 2 - MARGIN_ROWS, view.refolded)
    tree = Dendrogram(result.tree, window_set, opened, clusters, width - 2, theme, selected)
    page = tree.page(0, len(tree.tips) + MARGIN_ROWS)
    return stacked(drawn, page.framed(theme, "Dendrogram", own, cut_line(clusters, lazy.suggested_cut, theme)))


def heading(window_set: WindowSet, theme: Theme) -> Text:
    return text(f"{window_set.series.name}  ", BOLD) + text(" · ".join(span_phrases(window_set)), theme.muted)


def notes(sentences: Iterable[str], theme: Theme) -> Iterator[Text]:
    return (text("Note: ", theme.warning) + text(sentence) for sentence in sentences)


def tables(lazy: LazyResult, view: ViewState, width: int, theme: Theme) -> Iterator[RenderableType]:
    window_set = lazy.window_set
    shown = [
        measures_table(lazy.quality, theme),
        periods_table(window_set, width, theme),
        events_table(window_set, theme),
    ]
    if lazy.result.tree is not None or view.clusters or view.colour == "cluster":
        shown.append(clusters_table(window_set, clusters_of(window_set, lazy.labels(view.clusters)), theme, episodes=5))
    yield from (Padding(table, (1, 0, 0, 0), expand=False) for table in shown if table.rows)
    if lazy.result.notes:
        yield ""
        yield from notes(lazy.result.notes, theme)


def description(described: dict[str, Any], theme: Theme) -> Iterator[RenderableType]:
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
    yield facts_table(facts | described["reading"] | used, theme)
    yield from notes(described["notes"], theme)
