"""A sweep as a ranked table, with what failed and what to bear in mind."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich import box
from rich.cells import cell_len
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from djia_tui.analysis.chance.permutation_test import SIGNIFICANT
from djia_tui.analysis.sweep.rows import LOWER_IS_BETTER, KeyGroup
from djia_tui.analysis.sweep.runner import Sweep
from djia_tui.measures import MEASURES
from djia_tui.methods import METHODS
from djia_tui.render.numbers import counted, measure
from djia_tui.render.theme import BOLD, PLAIN, Theme, to_rich
from djia_tui.settings import SPECS, Settings, as_text
from djia_tui.text import printable

_ALWAYS_NAMED = ("normalise", "window", "distance", "method")
_SHORT = {"trustworthiness": "trust", "period_agreement": "periods", "shuffled_median": "shuffled"}
_CHANCE_HELP = {
    "memory": "How closely windows resemble the next one; about 0.5 is not at all.",
    "shuffled_median": "The usual memory of copies with their moves shuffled.",
    "p": f"How often a shuffled copy has as much memory. Below {SIGNIFICANT} is more than chance.",
}
_FOLDED_WIDTH = 12
_MOST_NOTES = 6


@dataclass(frozen=True)
class _Column:
    header: str
    cells: list[str]
    numeric: bool = True
    figure: str | None = None

    @property
    def width(self) -> int:
        return max(map(cell_len, (self.header, *self.cells)))


def sweep_report(sweep: Sweep, theme: Theme, width: int) -> list[RenderableType]:
    varying = [name for name in ("series", *SPECS) if len({_value(row, name) for row in sweep.rows} - {None}) > 1]
    measured = [row for row in sweep.rows if row.quality]
    report: list[RenderableType] = [_heading(sweep, varying, theme)]
    if measured:
        columns = _columns(measured, varying, sweep.sort, width)
        report += ["", _table(columns, measured, sweep.sort, theme, width), "", _legend(columns, theme)]
    if failed := [row for row in sweep.rows if row.error]:
        report += ["", *_failures(failed, varying, theme)]
    if notes := [*_row_notes(measured), *sweep.notes]:
        report += ["", *(Text(note, to_rich(theme.warning)) for note in notes)]
    return report


def _value(row: KeyGroup, name: str) -> str | None:
    """A setting as it would be typed, or None where it plays no part."""
    if name == "series":
        return row.series
    if row.settings is None or not row.settings.applies(name) or (name == "window" and not row.settings.window):
        return None
    return printable(as_text(getattr(row.settings, name)))


def _heading(sweep: Sweep, varying: Sequence[str], theme: Theme) -> Text:
    title = MEASURES[sweep.sort].title if sweep.sort in MEASURES else sweep.sort
    best = "lowest" if LOWER_IS_BETTER[sweep.sort] else "highest"
    shared = []
    for name in ("series", *SPECS):
        value = next(filter(None, (_value(row, name) for row in sweep.rows)), None)
        if value and name not in varying and (name in _ALWAYS_NAMED or value != as_text(getattr(Settings, name, None))):
            shared.append(value if name == "series" else f"{name} {value}")
    ranking = f"{counted(len(sweep.rows), 'row')} by {title}, {best} first"
    return Text("\n").join(
        [Text(ranking, to_rich(BOLD)), *[Text(" · ".join(shared), to_rich(theme.muted))] * bool(shared)]
    )


def _columns(rows: Sequence[KeyGroup], varying: Sequence[str], sort: str, width: int) -> list[_Column]:
    """The rank, what varies and the figure ranked by; then as many others as fit, the most telling first."""

    def figures(name: str) -> _Column:
        header = _SHORT.get(name) or (MEASURES[name].title if name in MEASURES else name)
        return _Column(header, [_figure(row, name) for row in rows], figure=name)

    columns = [_Column("#", [str(rank) for rank in range(1, len(rows) + 1)])]
    for name in varying:
        numeric = name in SPECS and SPECS[name].kind in ("whole", "number")
        columns.append(_Column(name, [_value(row, name) or "" for row in rows], numeric))
    columns.append(figures(sort))
    own = list(dict.fromkeys(METHODS[row.settings.method].measure for row in rows if row.settings))
    # A row with nothing in the ranked column is placed by one of these two.
    fallbacks = [name for name in ("trustworthiness", "cophenetic") if any(_lacks(row, sort, name) for row in rows)]
    wanted = (*fallbacks, "p", "memory", "shuffled_median", "trustworthiness", *own, "continuity", "period_agreement")
    others = [figures(name) for name in dict.fromkeys(wanted) if name != sort]
    if len({row.windows for row in rows}) > 1:
        others.append(_Column("windows", [f"{row.windows:,}" for row in rows]))
    for column in others:
        if any(column.cells) and _width([*columns, column], 2) <= width:
            columns.append(column)
    return columns


def _lacks(row: KeyGroup, sort: str, instead: str) -> bool:
    return row.figure(sort) is None and row.figure(instead) is not None


def _figure(row: KeyGroup, name: str) -> str:
    if name not in row.quality | (row.chance or {}):
        return ""
    return f"{row.figure(name):.3f}" if name in _CHANCE_HELP else measure(row.figure(name))


def _width(columns: Sequence[_Column], gap: int) -> int:
    return sum(column.width + gap for column in columns) - gap


def _table(columns: Sequence[_Column], rows: Sequence[KeyGroup], sort: str, theme: Theme, width: int) -> Table:
    table = Table(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        padding=(0, 0, 0, int(_width(columns, 2) <= width)),
        header_style=to_rich(theme.muted),
        border_style=to_rich(theme.faint),
    )
    for column in columns:
        # Only long names give way on a narrow screen, and by folding, so that no two come to look alike.
        whole = column.numeric or column.width <= _FOLDED_WIDTH
        table.add_column(
            Text(column.header),
            justify="right" if column.numeric else "left",
            no_wrap=whole and _width(columns, 1) - max(column.width for column in columns) + _FOLDED_WIDTH <= width,
            overflow="fold",
        )

    def foreground(column: _Column, row: KeyGroup) -> int:
        passed = column.figure == "p" and row.chance and row.chance["p"] < SIGNIFICANT
        return (theme.good if passed else theme.muted if column is columns[0] else PLAIN) | BOLD * (
            column.figure == sort
        )

    for index, row in enumerate(rows):
        table.add_row(*(Text(column.cells[index], to_rich(foreground(column, row))) for column in columns))
    return table


def _legend(columns: Sequence[_Column], theme: Theme) -> Table:
    legend = Table.grid(padding=(0, 2))
    legend.add_column(no_wrap=True)
    legend.add_column(style=to_rich(theme.muted))
    for column in columns:
        if column.figure:
            legend.add_row(Text(column.header), Text(_CHANCE_HELP.get(column.figure) or MEASURES[column.figure].help))
    return legend


def _failures(rows: Sequence[KeyGroup], varying: Sequence[str], theme: Theme) -> Iterator[Text]:
    """Each error once, under what its rows have in common."""
    by_error: dict[str, list[KeyGroup]] = {}
    for row in rows:
        by_error.setdefault(row.error or "", []).append(row)
    for error, alike in by_error.items():
        which = _in_common(alike, varying)
        count = f"{counted(len(alike), 'row')} failed"
        yield Text.assemble((f"{count}{f' ({which})' * bool(which)}: ", to_rich(theme.bad)), printable(error))


def _in_common(rows: Sequence[KeyGroup], varying: Sequence[str]) -> str:
    values = {name: list(dict.fromkeys(filter(None, (_value(row, name) for row in rows)))) for name in varying}
    series = values.pop("series", [])
    named = [", ".join(series[:3]) + " and more" * (len(series) > 3)] * bool(series)
    return ", ".join(named + [f"{name} {found[0]}" for name, found in values.items() if len(found) == 1])


def _row_notes(rows: Sequence[KeyGroup]) -> Iterator[str]:
    """The notes of the best rows, each once."""
    ranks: dict[str, list[str]] = {}
    for rank, row in enumerate(rows, 1):
        for note in row.notes:
            ranks.setdefault(printable(note), []).append(str(rank))
    for note, which in list(ranks.items())[:_MOST_NOTES]:
        listed = f"Row{'s' * (len(which) > 1)} {', '.join(which[:6])}{' and more' * (len(which) > 6)}: "
        yield listed * (len(which) < len(rows)) + note
    if len(ranks) > _MOST_NOTES:
        yield f"--json and --out have all {len(ranks):,} notes."
