"""What surrounds a view: the header, the status line and the footer."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from djia_tui.formatting import counted
from djia_tui.render.terminal.parts.canvas import Canvas, Line, clipped, width_of
from djia_tui.render.theme import BOLD, PLAIN, REVERSE, Theme
from djia_tui.reports import TAB_KEYS
from djia_tui.series.dates import shown
from djia_tui.tui.input.binding import KeyGroup, spelt
from djia_tui.tui.inspector import cursor_line, notes_of
from djia_tui.tui.jobs import if_ready
from djia_tui.tui.pages import PAGES
from djia_tui.tui.pages.page import Page
from djia_tui.tui.session import Session

ALWAYS_HINTED = 2  # the last rows of the footer: help and quit
_IN_FULL = {
    "question": "ask another question",
    "time": "move in time",
    "date": "go to a date",
    "points": "other points",
    "move": "move on the map",
    "settings": "all settings",
}
WIDTH_FOR_FULL = 140


def header(session: Session, current: str, windowed: bool, width: int, theme: Theme) -> Canvas:
    """The title line and the tabs. The title describes the windows if the view is `windowed`, or else the data."""
    canvas = Canvas(width, 2)
    name = clipped(session.series.name, max(8, width // 5))
    x = canvas.line(1, 0, [("djia-tui  ", theme.accent | BOLD), (name, BOLD)])
    phrases = [" → ".join(map(shown, session.series.dates[[0, -1]]))]
    if windowed:
        phrases = window_set.span_phrases if (window_set := session.known_window_set) else []
    for index, phrase in enumerate(phrases):
        if x + len(phrase) + 3 <= width:
            x = canvas.text(x, 0, (" · " if index else "  ") + phrase, theme.muted)
    tabs = tabs_of(current, width)
    pad = " " if tabs[1].left - tabs[0].right > 1 else ""
    for tab, page in zip(tabs, PAGES, strict=True):
        if page == current:
            canvas.text(tab.left - len(pad), 1, f"{pad}{tab.key}{tab.name}{pad}", theme.accent | REVERSE | BOLD)
        else:
            canvas.line(tab.left, 1, [(tab.key, theme.accent), (tab.name, theme.muted)])
    return canvas


class Tab(NamedTuple):
    left: int
    key: str
    name: str

    @property
    def right(self) -> int:
        return self.left + len(self.key + self.name)


def tabs_of(current: str, width: int) -> list[Tab]:
    """Lays out the tabs in the roomiest style that fits. The tightest names only the current view."""
    keyed = list(zip(TAB_KEYS, PAGES, strict=True))
    spaced = [f" {page.title()}" for _, page in keyed]
    tight = [f" {page.title()}" if key.isalpha() else page.title() for key, page in keyed]
    bare = [f" {page.title()}" if page == current else "" for _, page in keyed]
    for names, left, gap in ((spaced, 1, 2), (spaced, 1, 1), (tight, 1, 1), (tight, 0, 1), (bare, 1, 1)):
        lefts = accumulate((1 + len(name) + gap for name in names), initial=left)
        tabs = list(map(Tab, lefts, TAB_KEYS, names, strict=False))
        if tabs[-1].right + gap - 1 <= width:
            break
    return tabs


def status(
    session: Session, page: Page, caption: str, inspected: bool, unread: bool, activity: str, width: int, theme: Theme
) -> Canvas:
    """Shows the first that applies: a message, a prompt, the cursor's point (with no inspector), the caption.

    Where the inspector belongs, it counts the notes if they are `unread`: if no box shows them.
    """
    canvas, selection = Canvas(width, 1), session.view.selection
    if session.message:
        canvas.line(1, 0, [(session.message, theme.warning if session.warns else PLAIN)])
        return canvas
    notes = notes_of(session) if unread and page.inspected else ()
    asides = [
        (f"  {activity}" if activity else "", theme.muted),
        (f"  {selection.label} selected" if selection and not inspected else "", theme.accent),
        (f"  {counted(len(notes), 'note')}: press I" if notes else "", theme.warning),
    ]
    line: Line = [(caption, theme.muted)]
    if page.prompt or session.anchor:
        line = [(page.prompt or "Move the cursor to stretch the range, then press r.", theme.accent)]
    elif page.inspected and not inspected:
        line = if_ready(lambda: cursor_line(session, theme)) or line
    aside = min(width_of(asides), width // 2)
    canvas.line(1, 0, line, width - aside - 2)
    canvas.line(width - aside - 1, 0, asides, aside)
    return canvas


def footer(rows: Sequence[KeyGroup], width: int, theme: Theme) -> Canvas:
    """As many hints as fit, in order, and always the last two."""
    words = _IN_FULL if width >= WIDTH_FOR_FULL else {}
    hints = [
        [
            (f" {spelt(row.short_label, theme)} ", theme.accent | BOLD),
            (f"{words.get(row.hint, row.hint)} ", theme.muted),
        ]
        for row in rows
    ]
    canvas, x = Canvas(width, 1), 0
    last = [piece for hint in hints[-ALWAYS_HINTED:] for piece in hint]
    for hint in hints[:-ALWAYS_HINTED]:
        if x + width_of(hint) + width_of(last) > width:
            break
        x = canvas.line(x, 0, hint)
    canvas.line(max(0, width - width_of(last)), 0, last)
    return canvas
