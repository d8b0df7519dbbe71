"""The series in one file, each with the facts of how it was read."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from dataclasses import replace

import numpy as np

from djia_tui.errors import ChoiceNeeded, InputError
from djia_tui.series.choices import ALL, SeriesChoice, split_names
from djia_tui.series.notes import dated
from djia_tui.series.readers import words
from djia_tui.series.readers.cells import numbers
from djia_tui.series.readers.containers.table import HEAD_ROWS, BadCell, quoted
from djia_tui.series.readers.tables import crsp
from djia_tui.series.readers.tables.columns import JOIN, Candidate, Candidates
from djia_tui.series.readers.tables.later_tables import first_table
from djia_tui.series.readers.tables.layout import TableLayout
from djia_tui.series.readers.tables.long_tables import key_columns
from djia_tui.series.readers.tables.rows import Rows, decimal_marks, has_custom, read_rows
from djia_tui.series.readers.tables.unread import Unread, unread_columns
from djia_tui.series.readers.values import kinds
from djia_tui.series.readers.values.tidying import Cleaned, Observations, cleaned, finished
from djia_tui.series.series import Kind, Origin, Series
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
        self._layouts = layouts
        self._table_kinds: dict[Candidate, kinds.TableKind] = {}

    def columns(self) -> list[str | None]:
        """Resolves `--column` into one request for each series."""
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
        request, kind = _without_mark(column)[0], kind or self._origin.kind
        candidate, code, asked = self._choose(request)
        if kind == Kind.PRICES and not asked and crsp.is_return(candidate.layout, candidate.column):
            candidate = next((one for one in self._candidates.all if crsp.is_price(one.layout, one.column)), candidate)
        found = self._observations(candidate, code, request, asked)
        title = candidate.layout.title(candidate.column)
        verdict = kinds.as_asked(kind)
        if crsp.is_return(candidate.layout, candidate.column):
            verdict = verdict or kinds.Verdict(Kind.RETURNS, "as CRSP gives them")
        elif not kind and candidate.rank == words.Rank.ADJUSTED and words.fold(title) not in words.fold(request or ""):
            found = self._without_negatives(found, candidate, code, request)
        own = cleaned(found, kind)
        verdict = verdict or self._table_kind(candidate, code, own).verdict(own.evidence)
        return finished(own, verdict, replace(self._origin, column=column))

    def unread(self, columns: list[str | None]) -> Unread:
        """The file's columns that none of these requests uses."""
        chosen = set()
        for column in columns:
            chosen.update(self._candidates.resolve(_without_mark(column)[0])[0])
        asked = self._request not in (None, ALL)
        return unread_columns(self._layouts, self._candidates.all, chosen, self._request == ALL, asked)

    def _without_negatives(
        self, found: Observations, adjusted: Candidate, code: int | None, request: str | None
    ) -> Observations:
        """Dividends that were subtracted, not scaled, drive old adjusted closes below zero. The close then serves."""
        if _has_negatives(found.values) and (close := self._candidates.unadjusted(adjusted)):
            plain = self._observations(close, code, request, False)
            if not _has_negatives(plain.values):
                note = f"{adjusted.layout.title(adjusted.column)} falls below zero, so the close was read instead."
                return replace(plain, notes=(*plain.notes, note))
        return found

    def _table_kind(self, candidate: Candidate, code: int | None, own: Cleaned) -> kinds.TableKind:
        """Judged from the same series whichever are asked for, so that a series has one kind alone and in a panel."""
        peers: list[tuple[Candidate, int | None]]
        if code is not None:
            peers = [(candidate, peer) for peer in kinds.peers(len(self._rows(candidate).stack.names))]
        else:
            peers = [(peer, None) for peer in self._candidates.peers(candidate)]
        if len(peers) < 2:
            return kinds.TableKind([own.evidence])
        if (first := peers[0][0]) not in self._table_kinds:
            evidence = []
            for peer, position in peers:
                with suppress(InputError):  # a fault in a series is reported only if that series is wanted
                    evidence.append(cleaned(self._observations(peer, position, None, False), None).evidence)
            self._table_kinds[first] = kinds.TableKind(evidence or [own.evidence])
        return self._table_kinds[first]

    def _want(self, requests: Iterable[str | None]) -> None:
        for request in requests:
            self._wanted.update(self._candidates.resolve(request)[0])

    def _rows(self, candidate: Candidate, date_order: str | None = None) -> Rows:
        layout, date_order = candidate.layout, date_order or self._origin.date_order
        if (candidate, date_order) not in self._parsed:
            when = layout.date_columns(candidate.column)
            peers = () if self._origin.kind else self._candidates.peers(candidate)
            batch = [
                other
                for other in {*self._wanted, candidate, *peers}
                if other.layout is layout and layout.date_columns(other.column) == when
            ]
            outcome: Rows | InputError
            try:
                columns = sorted(other.column for other in batch)
                outcome = first_table(layout, read_rows(layout, columns, date_order, self._mark))
            except InputError as error:
                outcome = error
            self._parsed |= {(other, date_order): outcome for other in batch}
        if isinstance(rows := self._parsed[candidate, date_order], InputError):
            raise copy(rows)
        return rows

    def _choose(self, request: str | None) -> tuple[Candidate, int | None, bool]:
        """The column that a request means, which series of a long table if any, and whether it named the column."""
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
            if len(cells) == 1 and len(rows.positions) > 10 * len(rows.stack.names):
                where = layout.table.place(layout.start + int(rows.positions[own][0]))
                notes += (dated(f"Only {where} has this name. If it is misspelt, correct it.", dates.stamps[0]),)
        elif names := rows.stack.succession(dates.stamps):
            name = names[-1]
            if len(names) > 1:
                facts["series"] = f"{' then '.join(names[-5:])}, taken as one since the dates run on"
                note = f"This is {facts['series']}. If they are different series, name one with --column."
                notes += (dated(note, dates.stamps[rows.stack.rows[rows.stack.names.index(name)]].min()),)
        elif not name and len(peers := candidates.named(candidate.names[0])) > 1 and candidate in peers:
            name = candidates.label(candidate)
        if not name or (numbers.is_number(name) and name not in (request or "")):  # a number nearby is no name
            name = self._stem

        def place(position: int) -> str:
            return layout.table.place(layout.start + int(rows.positions[own][position]))

        shown, customary = decimal_marks(layout, candidate.column)
        if coded := crsp.is_return(layout, candidate.column):
            cells = crsp.without_letter_codes(cells)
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
        values = crsp.without_number_codes(found.values) if coded else found.values
        if crsp.is_price(layout, candidate.column):
            values = np.abs(values)
        # A unit may stand under the heading, or in the name of a long table's series.
        units = [
            text for text in (*candidate.names, name) if text not in (title, self._stem) and words.names_unit(text)
        ]
        heading = " ".join([title, *units[:1], found.unit]).strip()
        return Observations(name, heading, dates, values, place, facts, notes)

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
        """For each series in a column, the `--column` that selects it."""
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
