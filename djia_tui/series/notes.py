"""Notes that know their date, so that an answer about a span tells of nothing outside it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from djia_tui.series.panel import Dataset, Panel
from djia_tui.series.series import Kind, Series
from djia_tui.text import listed

_MOST_ALIKE, _MOST_OF_A_PANEL = 3, 6


class DatedNote(str):
    """A sentence about one row."""

    date: Any


class SummaryNote(str):
    """One sentence that stands for many dated notes, such as those on each of 40 zeros."""

    parts: Sequence[DatedNote]
    plural: str


def dated(text: str, date: Any) -> DatedNote:
    note = DatedNote(text)
    note.date = date
    return note


def summarised(notes: Sequence[DatedNote], plural: str) -> list[str]:
    """A few notes as they are, or else the first of them with a count. They are in order of date."""
    if len(notes) <= _MOST_ALIKE:
        return list(notes)
    summary = SummaryNote(
        f"{notes[0]} There are {len(notes):,} {plural} in all, from {notes[0].date} to {notes[-1].date}."
    )
    summary.parts, summary.plural = notes, plural
    return [summary]


def notes_between(data: Dataset, first: Any, last: Any) -> tuple[str, ...]:
    """The data's notes, less those about dates before `first` or after `last`. Either may be None."""
    if isinstance(data, Panel):
        return with_members(data, data.members, [notes_between(member, first, last) for member in data.members])

    def inside(note: DatedNote) -> bool:
        return (first is None or note.date >= first) and (last is None or note.date <= last)

    kept: list[str] = []
    for note in data.notes:
        if isinstance(note, SummaryNote):
            kept += summarised([*filter(inside, note.parts)], note.plural)
        elif not isinstance(note, DatedNote) or inside(note):
            kept.append(note)
    return tuple(kept)


def with_members(panel: Panel, members: Sequence[Series], notes: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """A panel's own notes, followed by those that other members, with these notes, would give it."""
    earlier = set(of_members(panel.members, [member.notes for member in panel.members]))
    return (*(note for note in panel.notes if note not in earlier), *of_members(members, notes))


def of_members(members: Sequence[Series], notes: Sequence[Sequence[str]]) -> list[str]:
    """What a panel says of its members: their kinds if those differ, the notes they share, and then each one's."""
    shared = [note for note in notes[0] if all(note in own for own in notes)]
    said = [*_kinds(members), *shared]
    said += [
        f"{one.name}: {note}" for one, own in zip(members, notes, strict=True) for note in own if note not in shared
    ]
    if len(said) > _MOST_OF_A_PANEL:
        said[_MOST_OF_A_PANEL - 1 :] = [f"`djia-tui info` has {len(said) - _MOST_OF_A_PANEL + 1:,} more notes."]
    return said


def _kinds(members: Iterable[Series]) -> list[str]:
    names: dict[Kind, list[str]] = defaultdict(list)
    for member in members:
        names[member.kind].append(member.name)
    groups = " ".join(f"Read as {kind}: {listed(own)}." for kind, own in names.items())
    return [f"The series differ in kind. {groups}"] if len(names) > 1 else []
