"""The series in one file, each with the facts of how it was read."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import replace

import numpy as np

from djia_tui.errors import ChoiceNeeded, InputError
from djia_tui.series.choices import ALL, SeriesChoice, split_names
from djia_tui.series.readers import kinds, numbers, words
from djia_tui.series.readers.columns import JOIN, Candidate, Candidates
from djia_tui.series.readers.layout import TableLayout
from djia_tui.series.readers.long_tables import key_columns
from djia_tui.series.readers.rows import Rows, decimal_marks, has_custom, read_rows
from djia_tui.series.readers.table import HEAD_ROWS, BadCell, quoted
from djia_tui.series.readers.tidying import Observations, tidy
from djia_tui.series.series import Origin, Series
from djia_tui.text import printable


class Contents:
    """A file's tables. Their rows are parsed when first needed, for all the columns that are wanted by then."""

    def __init__(self, layouts: list[TableLayout], stem: str, origin: Origin) -> None:
        if not layouts:
            raise InputError(
                f"No table of numbers starts in its first {HEAD_ROWS} lines. "
                "It needs a column of values, and best one of dates, such as 2024-01-31, beside it."
            )
        self._request, self._mark = _without_mark(origin.column)
        every = self._request == ALL
        self._candidates, self._stem, self._origin = Candidates(layouts, every), stem, origin
        if not self._candidates.all:
            raise InputError("It has dates but no column of values beside them.")
        self._wanted: set[Candidate] = set()
        self._parsed: dict[tuple[Candidate, str | None], Rows | InputError] = {}

    def columns(self) -> list[str | None]:
        """What the origin's column comes to: for each series, what reads it alone."""
        request, suffix = self._request, JOIN + numbers.MARKS[self._mark] if self._mark else ""
        parts = [None] if request in (None, ALL) else split_names(request or "")
        self._want(parts)
        if request != ALL and parts == [request]:
            return [self._origin.column]
        try:
            candidate = self._choose(None if request == ALL else request)[0]  # a name may hold a comma
        except SeriesChoice as question:
            self._want(names := question.choices if request == ALL else parts)
            return [f"{name}{suffix}" for name in names]
        if request != ALL:
            return [self._origin.column]
        return [self._candidates.label(candidate) + suffix if suffix else None]

    def series(self, column: str | None, kind: str | None = None) -> Series:
        request = _without_mark(column)[0]
        candidate, code, asked = self._choose(request)
        found = self._observations(candidate, code, request, asked)
        title = candidate.layout.title(candidate.column)
        ours = self._origin.kind is None and words.fold(title) not in words.fold(request or "")
        if ours and candidate.rank == words.Rank.ADJUSTED and _has_negatives(found.values):
            # Dividends that were subtracted, not scaled, drive old adjusted closes below zero.
            close = self._candidates.unadjusted(candidate)
            if close and not _has_negatives((plain := self._observations(close, code, request, False)).values):
                note = f"{title} falls below zero, so the close was read instead."
                found = replace(plain, notes=(*plain.notes, note))
        return tidy(found, kind or self._origin.kind, replace(self._origin, column=column))

    def _want(self, requests: Iterable[str | None]) -> None:
        for request in requests:
            self._wanted.update(self._candidates.resolve(request)[0])

    def _rows(self, candidate: Candidate, date_order: str | None = None) -> Rows:
        layout, date_order = candidate.layout, date_order or self._origin.date_order
        if (candidate, date_order) not in self._parsed:
            when = layout.date_columns(candidate.column)
            batch = [
                other
                for other in self._wanted | {candidate}
                if other.layout is layout and layout.date_columns(other.column) == when
            ]
            outcome: Rows | InputError
            try:
                outcome = read_rows(layout, sorted(other.column for other in batch), date_order)
            except InputError as error:
                outcome = error
            self._parsed |= {(other, date_order): outcome for other in batch}
        if isinstance(rows := self._parsed[candidate, date_order], InputError):
            raise copy(rows)
        return rows

    def _choose(self, request: str | None) -> tuple[Candidate, int | None, bool]:
        """The column; which of a long table's series, if not all its rows; and whether the request named the column."""
        fitting, ticker, asked = self._candidates.resolve(request)
        if len(fitting) > 1:
            raise self._question(fitting, ticker, request)
        rows = self._rows(fitting[0])
        if ticker is not None:
            if (code := rows.stack.find(ticker)) is None:
                raise self._question(fitting if rows.stack.names else self._candidates.all, ticker, request)
            return fitting[0], code, asked
        stack = rows.stack
        if len(stack.names) > 1 and (stack.overlapping or not (asked or stack.succession(rows.dates.stamps))):
            raise self._question(fitting, None, request)
        return fitting[0], None, asked

    def _observations(self, candidate: Candidate, code: int | None, request: str | None, asked: bool) -> Observations:
        layout, rows, candidates = candidate.layout, self._rows(candidate), self._candidates
        title, dates, cells = layout.title(candidate.column), rows.dates, rows.cells[candidate.column]
        own: np.ndarray | slice = slice(None)
        facts = rows.facts | {"value column": f"{title}, {'as asked' if asked else candidate.reason}"}
        name, notes = candidate.subject, rows.notes
        if code is not None:
            own, name = rows.stack.rows[code], rows.stack.names[code]
            cells = cells[own]
            dates = dates[own] if layout.dated else replace(dates, stamps=np.arange(1, len(cells) + 1))
            if len(rows.stack.names) > 1:
                facts["series"] = f"{name}, one of {len(rows.stack.names):,}"
        elif names := rows.stack.succession(dates.stamps):
            name = names[-1]
            if len(names) > 1:
                facts["series"] = f"{' then '.join(names[-5:])}, taken as one since the dates run on"
                notes += (f"This is {facts['series']}. If they are different series, name one with --column.",)
        elif not name and len(peers := candidates.named(candidate.names[0])) > 1 and candidate in peers:
            name = candidates.label(candidate)
        if not name or (numbers.is_number(name) and name not in (request or "")):  # a number nearby is no name
            name = self._stem

        def place(position: int) -> str:
            return layout.table.place(layout.start + int(rows.positions[own][position]))

        shown, customary = decimal_marks(layout, candidate.column)
        try:
            found = numbers.parse(cells, self._mark or shown, customary)
        except BadCell as fault:
            raise fault.at(place(fault.position)) from None
        facts["numbers"] = numbers.MARKS[found.mark] + (f", in {found.unit}" if found.unit else "")
        if found.assumed is not None:
            example = quoted(cells[found.assumed])
            if not has_custom(layout, example):
                choices = [
                    (self._request or candidates.label(candidate)) + JOIN + mark for mark in numbers.MARKS.values()
                ]
                question = f"At {place(found.assumed)}, {example} may have decimals or thousands."
                raise ChoiceNeeded(question, "column", choices)
            facts["numbers"] += f", as is usual in such a file (nothing in it shows how to read {example})"
        return Observations(name, f"{title} {found.unit}", dates, found.values, place, facts, notes)

    def _question(self, fitting: list[Candidate], ticker: str | None, request: str | None) -> SeriesChoice:
        self._wanted.update(fitting)
        stacks = {
            layout: self._stacked(candidate) for layout, candidate in {one.layout: one for one in fitting}.items()
        }
        matching = [candidate for candidate in fitting if ticker in stacks[candidate.layout]]
        choices = [
            choice
            for candidate in matching or fitting
            for choice in self._choices(candidate, [ticker or ""] if matching else stacks[candidate.layout])
        ]
        if ticker is not None and not matching:
            return SeriesChoice(f"It has no column or series called {quoted(request or '')}.", "column", choices)
        return SeriesChoice("It holds several series.", "column", choices)

    def _choices(self, candidate: Candidate, stacked: list[str]) -> Iterator[str]:
        """Each series in a column, under a name that picks it alone."""
        label = self._candidates.label(candidate)
        if not stacked:
            yield label
        for name in stacked:
            yield name if self._candidates.resolve(name) == ([candidate], name, False) else label + JOIN + name

    def _stacked(self, candidate: Candidate) -> list[str]:
        """The series of a long table, if there are several."""
        if not key_columns(candidate.layout, {one.column for one in self._wanted if one.layout is candidate.layout}):
            return []
        try:
            rows = self._rows(candidate)
        except ChoiceNeeded as question:  # the series are the same in any order of day and month
            rows = self._rows(candidate, question.choices[0])
        return [] if rows.stack.succession(rows.dates.stamps) else rows.stack.names


def _without_mark(column: str | None) -> tuple[str | None, str | None]:
    """A request may end in the answer to the question about the decimal mark, as "Close: decimal comma" does."""
    request = None if column is None else printable(column).strip()
    for mark, name in numbers.MARKS.items():
        if request and request.endswith(JOIN + name):
            return request.removesuffix(JOIN + name), mark
    return request, None


def _has_negatives(values: np.ndarray) -> bool:
    return bool(((values < 0) & ~kinds.missing_codes(values)).any())
