"""Which column to read: the one asked for, or the one that the headers or the bars single out."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from djia_tui.errors import ChoiceNeeded
from djia_tui.series.readers import words
from djia_tui.series.readers.cells import dates
from djia_tui.series.readers.cells.date_formats import has_date
from djia_tui.series.readers.cells.numbers import evident_mark, rough
from djia_tui.series.readers.containers.table import SPREAD_ROWS, BadCell, cell
from djia_tui.series.readers.tables import crsp, fields
from djia_tui.series.readers.tables.layout import TableLayout
from djia_tui.series.readers.tables.long_tables import code_column
from djia_tui.series.readers.values import kinds
from djia_tui.series.readers.words import Rank
from djia_tui.text import printable

JOIN = ": "
"""Between the parts of a choice that needs several, as in "Sheet 2: Close" and "Open: MSFT"."""

_WIDE = 10  # columns of values
_LAST_RESORT = max(Rank) + 1
_REASONS = {Rank.ADJUSTED: "the adjusted close", Rank.CLOSE: "the close", Rank.PRICE: "the price"}
_GENERIC = frozenset({"value", "values", "obs", "wert", "valor", "valeur", "valore", "level", "index", "rate"})


@dataclass(frozen=True, eq=False)
class Candidate:
    layout: TableLayout
    column: int
    rank: int
    names: list[str]
    """What `--column` may call it, shortest first. The last is its alone."""
    subject: str
    """What it is a series of, if the headers say."""
    reason: str
    is_series: bool
    """Whether its table has a column for each series, rather than for each field."""


class Candidates:
    """Every column of numbers in a file."""

    def __init__(self, layouts: list[TableLayout], every: bool = False) -> None:
        """`every` says that all the file's series are wanted."""
        self.all = [candidate for layout in layouts for candidate in _candidates(layout, len(layouts) > 1, every)]
        self._likeliest = _likeliest(self.all)
        self._by_name: dict[str, list[Candidate]] = defaultdict(list)
        self._by_folded: dict[str, list[Candidate]] = defaultdict(list)
        self._alike: dict[Hashable, list[Candidate]] = defaultdict(list)
        for candidate in self.all:
            self._alike[_likeness(candidate)].append(candidate)
            for name in candidate.names:
                self._by_name[name].append(candidate)
            for name in {words.fold(name) for name in candidate.names}:
                self._by_folded[name].append(candidate)

    def named(self, name: str) -> list[Candidate]:
        return _best(self._by_name.get(name) or self._by_folded.get(words.fold(name), []))

    def label(self, candidate: Candidate) -> str:
        """The shortest name by which `--column` selects this column and no other."""
        return next((name for name in candidate.names if self.named(name) == [candidate]), candidate.names[-1])

    def peers(self, candidate: Candidate) -> list[Candidate]:
        """The columns by which its kind is judged: some of its table's series, or the same field of each."""
        alike = self._alike[_likeness(candidate)]
        return [alike[position] for position in kinds.peers(len(alike))]

    def unadjusted(self, adjusted: Candidate) -> Candidate | None:
        """The plain close of the series whose adjusted close this is."""
        own = adjusted.layout, adjusted.subject
        return next(
            (other for other in self.all if other.rank == Rank.CLOSE and (other.layout, other.subject) == own), None
        )

    def resolve(self, request: str | None) -> tuple[list[Candidate], str | None, bool]:
        """The columns that fit a request, the part of it that must be a ticker, and whether it named a column."""
        if request is None:
            return self._likeliest, None, False
        pieces = request.split(JOIN)
        for count in range(len(pieces), 0, -1):
            if found := self.named(JOIN.join(pieces[:count])):
                return found, JOIN.join(pieces[count:]) or None, True
        return self._likeliest, request, False


def _likeness(candidate: Candidate) -> Hashable:
    """Equal for the columns of a table that should be of one kind."""
    field = words.field_and_name(candidate.layout.title(candidate.column))[0]
    if candidate.is_series or not candidate.layout.header:
        return candidate.layout, candidate.rank
    return candidate.layout, field or candidate


def _best(candidates: list[Candidate]) -> list[Candidate]:
    least = min((candidate.rank for candidate in candidates), default=0)
    return [candidate for candidate in candidates if candidate.rank == least]


def _likeliest(candidates: list[Candidate]) -> list[Candidate]:
    """One column for each series: its adjusted close, else its close, and so on."""
    best = _best(candidates)
    if not best or best[0].rank > Rank.PRICE:
        return best
    series: dict[tuple[TableLayout, str], list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        own_price = best[0].subject and words.owner(candidate.layout.title(candidate.column))
        if candidate.rank <= Rank.PRICE or (candidate.rank == Rank.OTHER and own_price):
            series[candidate.layout, candidate.subject].append(candidate)
    priced = {layout for layout, _ in series}
    rivals = {candidate for columns in series.values() for candidate in _best(columns)}
    return [
        candidate
        for candidate in candidates
        if candidate in rivals or (candidate.rank == Rank.OTHER and candidate.layout not in priced)
    ]


def _candidates(layout: TableLayout, several_tables: bool, every: bool) -> list[Candidate]:
    ranks, series = _ranks(layout, every)
    bar_close = None if layout.header or not layout.dated else _bar_close(layout, list(ranks))
    label_rows, table = layout.label_rows(), [layout.table.name] if several_tables else []
    # A row that says the same of every column, such as a unit, tells none apart.
    telling = [row for row in label_rows if len({cell(row, column) for column in ranks}) > 1]
    tickers = [row for row in label_rows if words.names_series(row[0])]
    candidates = []
    for column, rank in sorted(ranks.items()):
        title = layout.title(column)
        labels = [text for row in tickers + telling if (text := cell(row, column))]
        owners = [owner] if (owner := words.owner(title)) and words.rank(title) <= Rank.PRICE else []
        own = [title, *labels, *owners, *(f"{label} {title}" for label in labels[:1])]
        own += [cell(layout.header, column) or title, f"column {column + 1}"]
        plain = words.rank(title) <= Rank.PRICE and not labels + owners  # a sheet says more than "Close" does
        names = [*(table if plain else ()), *own[:-1], *table, *(JOIN.join([*table, name]) for name in own)]
        if column in series:
            vague = len(series) == 1 and title.lower() in _GENERIC
        else:
            quantity = words.rank(title) is Rank.OTHER and words.names_levels(title)  # as temp_max is
            vague = title.lower() in _GENERIC or (words.names_field(title) and not quantity)
            vague = vague or crsp.is_return(layout, column)
        generic = title == own[-1] or vague
        subjects = [] if generic else [title]
        subjects += [text for row in tickers if (text := cell(row, column))] + owners
        reason = _REASONS.get(Rank(min(rank, Rank.OTHER)), "the only column of values")
        if crsp.is_return(layout, column):
            reason = "the total return, as CRSP's prices are unadjusted"
        elif column == bar_close:
            rank, reason = Rank.CLOSE, "the close, going by how the open, high, low and close relate"
        clean = list(filter(None, dict.fromkeys(printable(name).strip() for name in names)))
        candidates.append(Candidate(layout, column, rank, clean, next(iter(subjects), ""), reason, column in series))
    return candidates


def _ranks(layout: TableLayout, every: bool) -> tuple[dict[int, int], set[int]]:
    """The rank of each column of values, and those of the columns that are each a series."""
    ranks = {column: rank for column in layout.other_columns if (rank := _rank(layout, column)) is not None}
    if (code := code_column(layout)) is not None:
        ranks[code] = _LAST_RESORT
    unread = [column for column in layout.other_columns if column not in ranks]
    if not any(rank <= Rank.PRICE for rank in ranks.values()):
        # An empty close is better reported than quietly replaced by the open.
        titles = {column: layout.title(column) for column in unread if words.is_field(layout.title(column))}
        ranks |= {column: words.rank(title) for column, title in titles.items() if words.rank(title) <= Rank.CLOSE}
    if ranks and min(ranks.values()) >= Rank.AMOUNT:
        # So are unreadable values, rather than replaced by the volume.
        ranks |= {column: Rank.OTHER for column in unread if _has_digits(layout, column)}
    if returns := [column for column in ranks if crsp.is_return(layout, column)]:
        return {column: max(rank, Rank.OTHER) for column, rank in ranks.items()} | {returns[0]: Rank.ADJUSTED}, set()
    valued = sorted(column for column, rank in ranks.items() if rank != _LAST_RESORT)
    series = set(fields.series_columns(layout, valued, every) if valued else ())
    ranks |= dict.fromkeys(series, Rank.OTHER)
    if len(valued) >= _WIDE and len(layout.sample) >= SPREAD_ROWS / 2:
        # A short-lived series may lie between the sampled rows.
        unseen = [column for column in unread if cell(layout.header, column) and not layout.cells(column)]
        usual = Counter(ranks.values()).most_common(1)[0][0]
        ranks |= {column: usual for column in unseen if series or words.rank(layout.title(column)) == usual}
        series.update(unseen if series else ())
    return ranks, series


def _has_digits(layout: TableLayout, column: int) -> bool:
    return any(re.search(r"\d", text) and not has_date(text) for text in layout.cells(column))


def _rank(layout: TableLayout, column: int) -> int | None:
    """How likely a column is to be the one wanted, going by its heading. None if it holds no numbers."""
    title, texts = cell(layout.header, column) and layout.title(column), layout.cells(column)
    rank = words.rank(title)
    if not layout.holds_numbers(column) and not (rank <= Rank.PRICE and _has_digits(layout, column)):
        return None
    if not layout.dated and rank > Rank.PRICE and _is_axis(layout, column, title):
        return _LAST_RESORT
    whole = [int(text) for text in texts[:100] if text.isdecimal() and len(text) < 10]
    counts_rows = column < layout.dates.index and rank >= Rank.PRICE and len(whole) == len(texts[:100])
    if (
        counts_rows
        and (rank > Rank.PRICE or whole[:1] == [0])
        and all(abs(later - earlier) == 1 for earlier, later in pairwise(whole))
    ):
        return _LAST_RESORT
    is_code = words.names_only(title, words.KEY) and column < layout.width - 1 and len(whole) == len(texts[:100])
    is_date_part = words.names_only(title, words.DATE) and all(text.removesuffix(".0").isdecimal() for text in texts)
    return _LAST_RESORT if is_code or is_date_part else rank


def _is_axis(layout: TableLayout, column: int, title: str) -> bool:
    """Whether numbers in an undated table count rows or time: they rise evenly, or come first under no other name."""
    steps = np.diff(
        [rough(cell(layout.table.head[row], column), layout.decimal_mark or ".") for row in layout.dates.run]
    )
    timed = column == layout.dates.index and (not title or words.names_dates(title) or words.names_elapsed(title))
    return len(steps) > 0 and bool(steps.min() > 0) and (timed or np.allclose(steps, steps[0], rtol=1e-3))


def _bar_close(layout: TableLayout, columns: list[int]) -> int | None:
    """The close of a table without a header, if four adjacent columns are bars whose opens follow their closes."""
    rows = [layout.table.head[index] for index in layout.dates.run]
    direction = _direction(layout, rows)
    if len(rows) < 3 or not direction:
        return None
    mark = evident_mark(cell(row, column) for row in rows for column in columns) or "."
    table = np.array([[rough(cell(row, column), mark) for row in rows[::direction]] for column in columns])
    for position in range(len(columns) - 3):
        first, high, low, last = bars = table[position : position + 4]
        outside = np.isnan(bars).any(axis=0) | (np.fmax(first, last) > high) | (np.fmin(first, last) < low)
        if outside.mean() > 0.05 or not (high > low).any() or _may_be_adjusted(table[position + 4 :], last):
            continue
        onward, backward = np.nansum(np.abs(first[1:] - last[:-1])), np.nansum(np.abs(last[1:] - first[:-1]))
        if 1.25 * min(onward, backward) < max(onward, backward):
            return columns[position + 3 if onward < backward else position]
    return None


def _may_be_adjusted(later: np.ndarray, close: np.ndarray) -> bool:
    with np.errstate(all="ignore"):
        return any(np.mean(np.abs(np.diff(np.log(column / close))) < 1e-3) > 0.6 for column in later)


def _direction(layout: TableLayout, rows: list[list[str]]) -> int:
    """1 if the rows run forwards in time, -1 if backwards and 0 if that is not plain."""
    texts, time = [row[layout.dates.index] for row in rows], layout.time_column(layout.dates.index)
    if time is not None and texts[0] == texts[-1]:
        return 1 if cell(rows[0], time).zfill(8) < cell(rows[-1], time).zfill(8) else -1
    stamps, cells = [*map(dates.count_in, texts)], np.strings.encode(texts)
    for order in () if dates.are_counts(texts) else (None, "dmy", "mdy"):  # in any order, they run the same way
        with suppress(BadCell, ChoiceNeeded):
            stamps = dates.parse(cells, dates.spell(cells), order).stamps.tolist()
            break
    return (stamps[-1] > stamps[0]) - (stamps[-1] < stamps[0])
