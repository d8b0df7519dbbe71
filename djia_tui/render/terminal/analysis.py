"""One analysis for printing: its picture, then its tables."""

from collections.abc import Iterable, Iterator
from typing import Any

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from djia_tui.analysis.lazy_result import LazyResult
from djia_tui.formatting import counted, measure
from djia_tui.render.scenes.episodes import listings
from djia_tui.render.scenes.map import scene_of
from djia_tui.render.terminal.map.frame import MapFrame
from djia_tui.render.terminal.map.scatter import Scatter
from djia_tui.render.terminal.parts.canvas import Canvas, stacked
from djia_tui.render.terminal.parts.legend import measure_line
from djia_tui.render.terminal.parts.tables import (
    facts_table,
    measures_table,
    signed,
    table,
    text,
)
from djia_tui.render.terminal.periods import events_table, periods_table
from djia_tui.render.terminal.tree.clusters import episodes_table, groups_table
from djia_tui.render.terminal.tree.dendrogram import dendrogram_panel
from djia_tui.render.theme import BOLD, Theme
from djia_tui.render.view_state import ViewState
from djia_tui.windows.points import PointSet


def picture(lazy: LazyResult, view: ViewState, width: int, height: int, theme: Theme) -> Canvas:
    """The Tree view's dendrogram, or else the map. For a tree method, that is the unrooted tree over its dendrogram."""
    if view.tab == "tree":
        return dendrogram_panel(lazy, view, width, height, theme)
    window_set, result = lazy.window_set, lazy.result
    own = measure_line(result.own_measure, lazy.measure(result.own_measure), theme)
    scene, layout = scene_of(lazy, view), MapFrame(width, height, strip=False)
    scatter = Scatter(scene, *layout.size, theme, view.camera)
    body = scatter.marked(view.window_in(window_set) if view.cursor else None, mark=view.mark_in(window_set))
    drawn = layout.around(body, Canvas(0, 0), scatter, view, own, keys=False)
    return drawn if result.tree is None else stacked(drawn, dendrogram_panel(lazy, view, width, height, theme))


def heading(window_set: PointSet, theme: Theme) -> Text:
    return text(f"{window_set.series.name}  ", BOLD) + text(
        " · ".join([*window_set.span_phrases, *window_set.row_phrases]), theme.muted
    )


def notes(sentences: Iterable[str], theme: Theme) -> Iterator[Text]:
    return (text("Note: ", theme.warning) + text(sentence) for sentence in sentences)


def unusual_table(lazy: LazyResult, theme: Theme) -> Table:
    """The points that are farthest from their five nearest, with that distance as a score."""
    window_set, unusual = lazy.window_set, lazy.unusual
    words = window_set.grid.quantity
    built = table(
        theme,
        f"Unusual {window_set.kind.title}",
        "score",
        words.change,
        f"{words.volatility}\n{window_set.grid.per}",
        "",
        left=(0, 4),
        gap=2,
    )
    built.caption, built.caption_justify = text(lazy.unusual_chance.sentence, theme.muted), "left"
    for index in unusual.top:
        summary, event = window_set.stats.summary(index), window_set.event_in(index)
        built.add_row(
            text(window_set.long_label(index)),
            text(measure(unusual.scores[index]), BOLD),
            signed(summary.change, words, theme),
            text(words.unsigned(summary.volatility)),
            text(event.name if event else "", theme.muted),
        )
    return built


def tables(lazy: LazyResult, view: ViewState, width: int, theme: Theme) -> Iterator[RenderableType]:
    window_set = lazy.window_set
    groups, agreement = lazy.groups(view.clusters), lazy.agreement(view.clusters)
    remarks = [*filter(None, [lazy.unusual.caveat]), *lazy.result.notes]
    shown: list[Table | str] = []
    if groups and (test := lazy.groups_test):
        shown += [groups_table(groups, window_set.grid, theme), f"{test.sentence} {groups.sentence}"]
    if agreement:
        shown.append(agreement.sentence)
    shown += [measures_table((lazy.of_tree if view.tab == "tree" else lazy).quality, theme), unusual_table(lazy, theme)]
    shown += [periods_table(window_set, width, theme), window_set.periods.sentence, events_table(window_set, theme)]
    if not groups and (lazy.result.tree is not None or view.clusters or view.colour == "cluster"):
        shown.append(episodes_table(window_set, listings(window_set, lazy.labels(view.clusters)), theme))
        if lazy.of_tree.thinned:
            remarks.append(f"The clusters are those of {len(lazy.of_tree.window_set):,} evenly spaced points.")
    for each in shown:
        if isinstance(each, str) or each.rows:
            yield Padding(text(each) if isinstance(each, str) else each, (1, 0, 0, 0), expand=False)
    if remarks:
        yield ""
        yield from notes(remarks, theme)


def description(described: dict[str, Any], theme: Theme) -> Iterator[RenderableType]:
    span = described["span"]
    calendars = {
        "weekdays": f"Monday to Friday, {counted(span['filled'], 'missing day')} filled in a straight line",
        "shared": f"the dates they share, with {counted(span['filled'], 'value')} missing",
    }
    facts = {
        "series": described["name"],
        "observed": f"{described['rows']:,} rows, {described['first']} → {described['last']}",
    }
    used = {
        "span": f"{span['length']:,} rows, {span['first']} → {span['last']}",
        "calendar": calendars.get(described["calendar"], "row by row, nothing filled"),
        "default window": f"{described['default_window']:,} rows",
    }
    yield facts_table(facts | described["reading"] | used, theme)
    said = dict.fromkeys(described["notes"])
    yield from notes(said, theme)
    if members := described.get("members"):
        listed = table(theme, "series", "rows", "first", "last", "kind", left=(0, 2, 3, 4), gap=2)
        for each in members:
            listed.add_row(*map(text, (each["name"], f"{each['rows']:,}", each["first"], each["last"], each["kind"])))
        yield from ("", listed)
        # Skip the members' notes that were already printed above.
        own = (f"{each['name']}: {note}" for each in members for note in each["notes"] if note not in said)
        yield from notes((note for note in own if note not in said), theme)
