"""A sweep as a ranked table, with what failed and what to bear in mind."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from rich.console import RenderableType
from rich.text import Text

from djia_tui.analysis.chance.replicates import SIGNIFICANT
from djia_tui.analysis.sweep.rows import LOWER_IS_BETTER, SweepRow
from djia_tui.analysis.sweep.runner import Sweep
from djia_tui.formatting import counted, measure
from djia_tui.measures import MEASURES
from djia_tui.methods import METHODS
from djia_tui.render.terminal.parts.tables import FittedTable, facts_table, table, text
from djia_tui.render.theme import BOLD, PLAIN, Theme, to_rich
from djia_tui.settings import SPECS, Settings, ValueType, as_text
from djia_tui.text import printable

_ALWAYS_NAMED = ("normalise", "window", "distance", "method")
_SHORT = {"trustworthiness": "trust", "period_agreement": "periods", "shuffled_median": "shuffled"}
_CHANCE_HELP = {
    "p": f"How often a shuffled copy has as much memory. Below {SIGNIFICANT} is more than chance.",
    "memory": "How closely windows resemble the next one; about 0.5 is not at all.",
    "shuffled_median": "The usual memory of copies with their moves shuffled.",
    "support": "How often the tree's groups recur in resampled histories, on average. Higher is better.",
    "firm": f"The share of the tree's groups that recur at least {1 - SIGNIFICANT:.0%} of the time. Higher is better.",
}
_USUAL = {"align": ("start", "end"), "perplexity": ("5",), "neighbours": ("5",)}
"""What the automatic settings usually resolve to. The heading leaves these values out."""
_NUMERIC = {name for name, spec in SPECS.items() if spec.kind in (ValueType.WHOLE, ValueType.NUMBER)}
_NO_PART = "·"
_MOST_NOTES = 6


def sweep_report(sweep: Sweep, theme: Theme, width: int) -> list[RenderableType]:
    varying = [name for name in ("series", *SPECS) if len({_value(row, name) for row in sweep.rows} - {None}) > 1]
    measured = [row for row in sweep.rows if row.quality]
    report: list[RenderableType] = [_heading(sweep, varying, theme)]
    legend: dict[str, str] = {}
    # Rows that lack the sort measure are ranked by another one, in a table of their own.
    for placing, ranked in groupby(enumerate(measured, 1), lambda entry: _placing(entry[1], sweep.sort)):
        built, explained = _ranking(dict(ranked), varying, placing, theme, width)
        report, legend = [*report, "", built], legend | explained
    if legend:
        report += ["", facts_table(legend, theme)]
    if failed := [row for row in sweep.rows if row.error]:
        report += ["", *_failures(failed, varying, theme)]
    if notes := [*_row_notes(measured), *sweep.notes]:
        report += ["", *(Text(note, to_rich(theme.warning)) for note in notes)]
    return report


def _value(row: SweepRow, name: str) -> str | None:
    """A setting as it would be typed, or None where it plays no part."""
    if name == "series":
        return row.series
    if row.settings is None or not row.settings.applies(name) or getattr(row.settings, name) is None:
        return None
    return printable(as_text(getattr(row.settings, name)))


def _heading(sweep: Sweep, varying: Sequence[str], theme: Theme) -> Text:
    title = MEASURES[sweep.sort].title if sweep.sort in MEASURES else sweep.sort
    best = "lowest" if LOWER_IS_BETTER[sweep.sort] else "highest"
    shared = []
    for name in ("series", *SPECS):
        value = next(filter(None, (_value(row, name) for row in sweep.rows)), None)
        usual = (as_text(getattr(Settings, name, None)), *_USUAL.get(name, ()))
        if value and name not in varying and (name in _ALWAYS_NAMED or value not in usual):
            shared.append(value if name == "series" else f"{name} {value}")
    ranking = f"{counted(len(sweep.rows), 'row')} by {title}, {best} first"
    lines = [Text(ranking, to_rich(BOLD))]
    if shared:
        lines.append(Text(" · ".join(shared), to_rich(theme.muted)))
    return Text("\n").join(lines)


def _placing(row: SweepRow, sort: str) -> str:
    return next((name for name in (sort, "trustworthiness", "cophenetic") if row.figure(name) is not None), sort)


def _ranking(
    ranked: Mapping[int, SweepRow], varying: Sequence[str], sort: str, theme: Theme, width: int
) -> tuple[FittedTable, dict[str, str]]:
    """Returns the ranked table, and an explanation of each measure in it.

    The columns are the rank, the settings that vary, the sort measure, and as many other measures as fit.
    """
    rows = ranked.values()
    own = [METHODS[row.settings.method].measure for row in rows if row.settings]
    wanted = dict.fromkeys((*_CHANCE_HELP, "trustworthiness", *own, "continuity", "period_agreement"))
    figures = [sort, *(name for name in wanted if name != sort and any(row.figure(name) is not None for row in rows))]
    titles = [_SHORT.get(name) or (MEASURES[name].title if name in MEASURES else name) for name in figures]
    sizes = len({row.windows for row in rows}) > 1
    varying = [name for name in varying if any(_value(row, name) for row in rows)]
    left = [place for place, name in enumerate(varying, 1) if name not in _NUMERIC]
    built = table(theme, "#", *varying, *titles, *(["windows"] if sizes else []), left=left, gap=2)
    if "series" in varying:  # names fold, so that no two come to look alike
        built.columns[1].no_wrap, built.columns[1].overflow = False, "fold"
    for rank, row in ranked.items():
        cells = [text(_value(row, name) or _NO_PART) for name in varying]
        cells += [_figure(row, name, sort, theme) for name in figures]
        if sizes:
            cells.append(text(f"{row.windows:,}"))
        built.add_row(text(str(rank), theme.muted), *cells)
    built.keep, count = 2 + len(varying), 1
    if built.fit(width):
        count = len(built.columns) - 1 - len(varying)
    else:  # the settings share one column that wraps
        built = table(theme, "#", titles[0], "settings", left=(2,), gap=2)
        built.keep, built.columns[2].no_wrap, built.columns[2].overflow = 3, False, "fold"
        for rank, row in ranked.items():
            values = {name: value for name in varying if (value := _value(row, name))}
            named = (f"{name} {value}" if name in _NUMERIC else value for name, value in values.items())
            built.add_row(text(str(rank), theme.muted), _figure(row, sort, sort, theme), text(", ".join(named)))
    shown = zip(titles, figures[:count], strict=False)
    return built, {title: _CHANCE_HELP.get(name) or MEASURES[name].help for title, name in shown}


def _figure(row: SweepRow, name: str, sort: str, theme: Theme) -> Text:
    if (value := row.figure(name)) is None:
        return text(_NO_PART, theme.faint)
    style = BOLD if name == sort else PLAIN
    if name == "p" and value < SIGNIFICANT:
        style |= theme.good
    return text(f"{value:.3f}" if name in _CHANCE_HELP else measure(value), style)


def _failures(rows: Sequence[SweepRow], varying: Sequence[str], theme: Theme) -> Iterator[Text]:
    """Each error once, under what its rows have in common."""
    by_error: dict[str, list[SweepRow]] = {}
    for row in rows:
        by_error.setdefault(row.error or "", []).append(row)
    for error, alike in by_error.items():
        count = f"{counted(len(alike), 'row')} failed"
        if which := _in_common(alike, varying):
            count += f" ({which})"
        yield Text.assemble((f"{count}: ", to_rich(theme.bad)), printable(error))


def _in_common(rows: Sequence[SweepRow], varying: Sequence[str]) -> str:
    values = {name: list(dict.fromkeys(filter(None, (_value(row, name) for row in rows)))) for name in varying}
    series = values.pop("series", [])
    named = [_first_few(series, 3)] if series else []
    return ", ".join(named + [f"{name} {found[0]}" for name, found in values.items() if len(found) == 1])


def _first_few(names: Sequence[str], most: int) -> str:
    listed = ", ".join(names[:most])
    return f"{listed} and more" if len(names) > most else listed


def _row_notes(rows: Sequence[SweepRow]) -> Iterator[str]:
    """The notes of the best rows, each once."""
    ranks: dict[str, list[str]] = {}
    for rank, row in enumerate(rows, 1):
        for note in row.notes:
            ranks.setdefault(printable(note), []).append(str(rank))
    for note, which in list(ranks.items())[:_MOST_NOTES]:
        noun = "Rows" if len(which) > 1 else "Row"
        yield f"{noun} {_first_few(which, 6)}: {note}" if len(which) < len(rows) else note
    if len(ranks) > _MOST_NOTES:
        yield f"--json and --out have all {len(ranks):,} notes."
