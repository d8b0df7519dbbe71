"""The help page: the main keys, how to read the view, some recipes, and then the whole key table."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich.console import Group, RenderableType
from rich.table import Table

from djia_tui.render.terminal.parts.tables import text
from djia_tui.render.theme import BOLD, Theme
from djia_tui.tui.input.binding import KeyGroup, spelt
from djia_tui.tui.pages.page import Page

TWO_COLUMNS = 124
MAIN_KEYS = {
    "1 to 9, E": "Show a view",
    "← →": "Move in time; g goes to a date",
    "a": "Ask another question",
    "n w o d m": "Step a setting; capitals go back",
    "s": "Edit all settings; u undoes",
    "c": "Colour by something else",
    "F": "Open your own data",
    "#": "Open your own labels",
    "e": "Export the figure and tables",
    ":": "Search every action",
}
RECIPES = {
    "Which periods look like 2008?": "Press a twice, to compare by volatility regime. Press R and type 2008: the "
    "inspector (i) lists the periods and the windows most like it, and f visits them. View 8 finds the earlier ones.",
    "Does the distance matter?": "Clear any selection (z). Press 3, then G, for the paper's four distances, and "
    "again for all. In the table (t), 'like first' near 1 means that it does not. It depends on the question (a).",
    "How alike are two dates?": "Go to one (g), mark it (.), and go to the other.",
    "Is it more than chance?": "Press 9. By price level, shuffled prices draw the same kind of picture.",
}
RECIPES_FOR_SEVERAL = {
    "Which move together?": "Press * until the points are series. The tree (2) gives each group's support, and the "
    "inspector (i) the peers of the series that / finds.",
    "When did that change?": "With series as points, g and a date, or space, moves a trailing window through time. "
    "With states (*), each point is a stretch of time, coloured by its mean correlation.",
    "Whose history looks like whose?": "With windows as points (*), a changes the question, and 8 searches them all.",
}


def help_parts(
    page: Page, own: Sequence[KeyGroup], shared: Mapping[str, Sequence[KeyGroup]], width: int, theme: Theme
) -> Iterator[RenderableType]:
    def keys(title: str, rows: Iterable[tuple[str, str]]) -> RenderableType:
        table = Table.grid(padding=(0, 2))
        table.add_column(min_width=10, no_wrap=True)
        for label, words in rows:
            table.add_row(text(spelt(label, theme), theme.accent | BOLD), text(words))
        return Group(text(title, BOLD), table, text(""))

    def listed(title: str, rows: Sequence[KeyGroup]) -> RenderableType:
        return keys(title, ((row.label, row.help) for row in rows))

    def in_columns(groups: Sequence[RenderableType]) -> Sequence[RenderableType]:
        if width < TWO_COLUMNS:
            return groups
        columns = Table.grid(padding=(0, 3), expand=True)
        columns.add_column(ratio=1)
        columns.add_column(ratio=1)
        columns.add_row(Group(*groups[::2]), Group(*groups[1::2]))
        return [columns]

    yield from in_columns([keys("Main keys", MAIN_KEYS.items()), listed(f"Keys of the {page.title} view", own)])
    yield from (text(f"How to read the {page.title} view", BOLD), text(page.reading), text(page.caption), "")
    for question, recipe in (RECIPES_FOR_SEVERAL if len(page.session.series.names) > 1 else RECIPES).items():
        yield text(f"{question} ", BOLD) + text(recipe, theme.muted)
    yield from ("", *in_columns([listed(*group) for group in shared.items()]))
