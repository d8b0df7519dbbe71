"""A sweep as a ranked table, with what failed and what to bear in mind."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text

from djia_tui.analysis.chance.permutation_test import SIGNIFICANT
from djia_tui.analysis.sweep.rows import LOWER_IS_BETTER, KeyGroup
from djia_tui.analysis.sweep.runner import Sweep
from djia_tui.measures import MEASURES
from djia_tui.methods import METHODS
from djia_tui.render.numbers import counted, measure
from djia_tui.render.terminal.tables import facts_table, table, text
from djia_tui.render.theme import BOLD, Theme, to_rich
from djia_tui.settings import SPECS, Settings, ValueType, as_text
from djia_tui.text import printable

_ALWAYS_NAMED = ("normalise", "window", "distance", "method")
_SHORT = {"trustworthiness": "trust", "period_agreement": "periods", "shuffled_median": "shuffled"}
_CHANCE_HELP = {
    "p": f"How often a shuffled copy has as much memory. Below {SIGNIFICANT} is more than chance.",
    "memory": "How closely windows resemble the next one; about 0.5 is not at all.",
    "shuffled_median": "The usual memory of copies with their moves shuffled.",
}
_MOST_NOTES = 6


def sweep_report(sweep: Sweep, theme: Theme, width: int) -> list[RenderableType]:
    varying = [name for name in ("series", *SPECS) if len({_value(row, name) for row in sweep.rows} - {None}) > 1]
    measured = [row for row in sweep.rows if row.quality]
    report: list[RenderableType] = [_heading(sweep, varying, theme)]
    if measured:
        report += _ranking(measured, varying, sweep.sort, theme, width)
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


def _ranking(
    rows: Sequence[KeyGroup], varying: Sequence[str], sort: str, theme: Theme, width: int
) -> list[RenderableType]:
    """The rank, what varies and the figure ranked by; then as many others as fit, the most telling first."""
    # A row with nothing in the ranked column is placed by one of these two.
    lacking = [row for row in rows if row.figure(sort) is None]
    placing = [name for name in ("trustworthiness", "cophenetic") if any(name in row.quality for row in lacking)]
    own = [METHODS[row.settings.method].measure for row in rows if row.settings]
    wanted = (sort, *placing, *_CHANCE_HELP, "trustworthiness", *own, "continuity", "period_agreement")
    figures = [name for name in dict.fromkeys(wanted) if any(name in row.quality | (row.chance or {}) for row in rows)]
    titles = [_SHORT.get(name) or (MEASURES[name].title if name in MEASURES else name) for name in figures]
    sizes = len({row.windows for row in rows}) > 1
    numeric = {name for name, spec in SPECS.items() if spec.kind in (ValueType.WHOLE, ValueType.NUMBER)}
    left = [place for place, name in enumerate(varying, 1) if name not in numeric]
    built = table(theme, "#", *varying, *titles, *["windows"] * sizes, left=left, gap=2)
    for place in left:  # names fold, so that no two come to look alike
        built.columns[place].no_wrap, built.columns[place].overflow = False, "fold"
    for rank, row in enumerate(rows, 1):
        cells = [*(text(_value(row, name) or "") for name in varying), *(_figure(row, n, sort, theme) for n in figures)]
        built.add_row(text(str(rank), theme.muted), *cells, *[text(f"{row.windows:,}")] * sizes)
    built.keep = 2 + len(varying)
    built.fit(width)
    shown = zip(titles, figures[: len(built.columns) - 1 - len(varying)], strict=False)
    legend = {title: _CHANCE_HELP.get(name) or MEASURES[name].help for title, name in shown}
    return ["", built, "", facts_table(legend, theme)]


def _figure(row: KeyGroup, name: str, sort: str, theme: Theme) -> Text:
    value, style = row.figure(name), BOLD * (name == sort)
    if value is None or name not in _CHANCE_HELP:
        return text(measure(value) if name in row.quality else "", style)
    return text(f"{value:.3f}", style | theme.good * (name == "p" and value < SIGNIFICANT))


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
