"""The help page, made from the key table and the views' own words."""

from collections.abc import Iterator, Mapping, Sequence

from rich.console import Group, RenderableType
from rich.table import Table

from djia_tui.render.terminal.parts.tables import text
from djia_tui.render.theme import BOLD, Theme
from djia_tui.tui.input.binding import KeyGroup, spelt
from djia_tui.tui.pages.page import Page

TWO_COLUMNS = 124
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
    def keys(title: str, rows: Sequence[KeyGroup]) -> RenderableType:
        table = Table.grid(padding=(0, 2))
        table.add_column(min_width=10, no_wrap=True)
        for row in rows:
            table.add_row(text(spelt(row.label, theme), theme.accent | BOLD), text(row.help))
        return Group(text(title, BOLD), table, text(""))

    yield from (text(f"How to read the {page.title} view", BOLD), text(page.reading), "")
    groups = [keys(f"Keys of the {page.title} view", own), *(keys(*group) for group in shared.items())]
    if width >= TWO_COLUMNS:
        columns = Table.grid(padding=(0, 3))
        columns.add_row(Group(*groups[::2]), Group(*groups[1::2]))
        groups = [columns]
    for question, recipe in (RECIPES_FOR_SEVERAL if len(page.session.series.names) > 1 else RECIPES).items():
        yield text(f"{question} ", BOLD) + text(recipe, theme.muted)
    yield from ("", *groups)
