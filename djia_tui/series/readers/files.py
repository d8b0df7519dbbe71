"""One series from one file, with the facts of how it was read."""

from dataclasses import replace

import numpy as np

from djia_tui.errors import ChoiceNeeded, InputError
from djia_tui.series.readers import numbers
from djia_tui.series.readers.columns import JOIN, Candidate, Candidates
from djia_tui.series.readers.formats import layouts
from djia_tui.series.readers.layout import TableLayout
from djia_tui.series.readers.long_tables import key_columns
from djia_tui.series.readers.rows import Rows, decimal_marks, has_custom, read_rows
from djia_tui.series.readers.table import BadCell, cell, quoted
from djia_tui.series.readers.tidying import tidy
from djia_tui.series.series import Origin, Series
from djia_tui.text import printable


def options_in(data: bytes) -> Candidates:
    options = Candidates(layouts(data))
    if not options.all:
        raise InputError("It has dates but no column of values beside them.")
    return options


def read(options: Candidates, stem: str, origin: Origin) -> Series:
    request = None if origin.column is None else printable(str(origin.column)).strip()
    request, mark = _without_mark(request)
    fitting, ticker, asked = options.resolve(request)
    if len(fitting) > 1:
        raise _question(options, fitting, ticker, request)
    option = fitting[0]
    rows = read_rows(option.layout, option.column, origin.date_order)
    stack, name = rows.stack, option.subject or stem
    if ticker is not None:
        if (code := stack.find(ticker)) is None:
            raise _question(options, fitting if stack.names else options.all, ticker, request)
        own = np.flatnonzero(stack.codes == code)
        rows = replace(rows, positions=rows.positions[own], dates=rows.dates[own], cells=rows.cells[own])
        name = stack.names[code]
    elif len(stack.names) > 1 and (stack.overlapping or not asked):
        raise _question(options, fitting, None, request, stack.names)
    elif len(stack.names) == 1:
        name = stack.names[0]
    elif not option.subject and len(peers := options.named(option.names[0])) > 1 and option in peers:
        name = options.label(option)
    facts = {"value column": f"{option.layout.title(option.column)}, {'as asked' if asked else option.reason}"}
    if ticker is not None and len(stack.names) > 1:
        facts["series"] = f"{name}, one of {len(stack.names):,}"
    return _series(name, option, rows, origin, facts, request or options.label(option), mark)


def _without_mark(request: str | None) -> tuple[str | None, str | None]:
    """A request may end in the answer to the question about the decimal mark, as "Close: decimal comma" does."""
    for mark, name in numbers.MARKS.items():
        if request and request.endswith(JOIN + name):
            return request.removesuffix(JOIN + name), mark
    return request, None


def _series(
    name: str, option: Candidate, rows: Rows, origin: Origin, choice: dict[str, str], label: str, mark: str | None
) -> Series:
    layout = option.layout

    def place(position: int) -> str:
        return layout.table.place(layout.start + int(rows.positions[position]))

    shown, customary = decimal_marks(layout, option.column)
    try:
        found = numbers.parse(rows.cells, mark or shown, customary)
    except BadCell as fault:
        raise fault.at(place(fault.position)) from None
    facts = layout.table.facts | _layout_facts(layout, option.column, rows) | choice
    facts["numbers"] = numbers.MARKS[found.mark] + (f", in {found.unit}" if found.unit else "")
    if found.assumed is not None:
        example = quoted(rows.cells[found.assumed])
        if not has_custom(layout, example):
            choices = [label + JOIN + mark_name for mark_name in numbers.MARKS.values()]
            question = f"At {place(found.assumed)}, {example} may have decimals or thousands."
            raise ChoiceNeeded(question, "column", choices)
        facts["numbers"] += f", as is usual in such a file (nothing in it shows how to read {example})"
    notes = []
    if rows.cut is not None:
        notes.append(f"Another table starts at {layout.table.place(layout.start + rows.cut)}, and was not read.")
    return tidy(name, rows.dates, found.values, place, origin, facts, tuple(notes))


def _layout_facts(layout: TableLayout, value: int, rows: Rows) -> dict[str, str]:
    place, when = layout.table.place, layout.date_columns(value)
    time = layout.time_column(when[0])
    facts = {"header": "none" if layout.header_row is None else place(layout.header_row)}
    above = [index for index in range(layout.start) if index != layout.header_row and any(layout.table.head[index])]
    if skipped := above + [layout.start + position for position in rows.skipped]:
        unit = place(layout.start).split()[0]
        listed = ", ".join(place(index).split()[-1] for index in skipped[:12]) + ", …" * (len(skipped) > 12)
        facts["skipped"] = f"{len(skipped):,} without data: {unit}{'s' * (len(skipped) > 1)} {listed}"
    facts["date column"] = " and ".join(layout.title(column) for column in (*when, time) if column is not None)
    facts["dates"] = f"{rows.dates.description}, like {quoted(cell(layout.sample[0], when[0]))}"
    return facts


def _question(
    options: Candidates,
    fitting: list[Candidate],
    ticker: str | None,
    request: str | None,
    names: list[str] | None = None,
) -> InputError:
    """Every series that could be meant, each under a name that picks it alone."""
    stacks: dict[TableLayout, list[str]] = {} if names is None else {fitting[0].layout: names}
    choices, found = [], False
    for option in fitting:
        if option.layout not in stacks:
            stacks[option.layout] = _series_in(option)
    matching = [option for option in fitting if ticker in stacks[option.layout]]
    for option in matching or fitting:
        label, series = options.label(option), stacks[option.layout]
        if matching:
            series, found = [ticker or ""], True
        elif len(series) < 2:
            choices.append(label)
            continue
        choices += [
            name if options.resolve(name) == ([option], name, False) else label + JOIN + name for name in series
        ]
    unknown = ticker is not None and not found
    lead = f"It has no column or series called {quoted(request or '')}" if unknown else "It holds several series"
    return ChoiceNeeded(f"{lead}.", "column", choices)


def _series_in(option: Candidate) -> list[str]:
    if not key_columns(option.layout, option.column):
        return []
    try:
        return read_rows(option.layout, option.column, None).stack.names
    except ChoiceNeeded as question:  # the series are the same in any order of day and month
        return read_rows(option.layout, option.column, question.choices[0]).stack.names
