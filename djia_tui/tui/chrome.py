"""What surrounds a view: the header, the status line and the footer."""

from collections.abc import Mapping, Sequence

from djia_tui.render.numbers import counted
from djia_tui.render.terminal.canvas import Canvas, Line, clipped, width_of
from djia_tui.render.terminal.inspector import window_line
from djia_tui.render.theme import BOLD, PLAIN, REVERSE, Theme
from djia_tui.render.words import span_phrases
from djia_tui.tui.input.binding import KeyGroup, spelt
from djia_tui.tui.inspector import notes_of
from djia_tui.tui.jobs import if_ready
from djia_tui.tui.pages.page import Page
from djia_tui.tui.session import Session

ALWAYS_HINTED = 2  # the last rows of the footer: help and quit


def header(session: Session, pages: Mapping[str, Page], current: Page, width: int, theme: Theme) -> Canvas:
    canvas = Canvas(width, 2)
    name = clipped(session.series.name, max(8, width // 5))
    x = canvas.line(1, 0, [("djia-tui  ", theme.accent | BOLD), (name, BOLD)])
    for index, phrase in enumerate(span_phrases(window_set) if (window_set := session.known_window_set) else ()):
        if x + len(phrase) + 3 <= width:
            x = canvas.text(x, 0, (" · " if index else "  ") + phrase, theme.muted)
    places = tab_places(pages, current, width)
    pad = " " * (places[1][0] - places[0][1] > 1)
    for number, ((left, right), page) in enumerate(zip(places, pages.values(), strict=True), 1):
        name = f" {page.title}" * (right - left > 3)
        if page is current:
            canvas.text(left - len(pad), 1, f"{pad}{number}{name}{pad}", theme.accent | REVERSE | BOLD)
        else:
            canvas.line(left, 1, [(str(number), theme.accent), (name, theme.muted)])
    return canvas


def tab_places(pages: Mapping[str, Page], current: Page, width: int) -> list[tuple[int, int]]:
    """The first column of each tab, and the one after its last. Names go when they cannot fit."""
    sizes = [2 + len(page.title) for page in pages.values()]
    gap = 2 if sum(sizes) + 2 * len(sizes) <= width else 1
    if sum(sizes) + len(sizes) > width:
        sizes = [size if page is current else 1 for size, page in zip(sizes, pages.values(), strict=True)]
    lefts = [1 + sum(sizes[:index]) + gap * index for index in range(len(sizes))]
    return [(left, left + size) for left, size in zip(lefts, sizes, strict=True)]


def status(session: Session, page: Page, inspected: bool, activity: str, width: int, theme: Theme) -> Canvas:
    """The latest message; else the cursor's window, if no inspector shows it; else how to read the view."""
    canvas, selection = Canvas(width, 1), session.view.selection
    if session.message:
        canvas.line(1, 0, [(session.message, theme.warning if session.warns else PLAIN)])
        return canvas
    notes = [] if inspected else notes_of(session)
    asides = [
        (f"  {activity}" * bool(activity), theme.muted),
        (f"  {selection.label} selected" if selection and not inspected else "", theme.accent),
        (f"  {counted(len(notes), 'note')}: press I" * bool(notes), theme.warning),
    ]
    line: Line = [(page.caption, theme.muted)]
    if page.prompt or session.anchor:
        line = [(page.prompt or "Move the cursor to stretch the range, then press r.", theme.accent)]
    elif page.inspected and not inspected:
        line = if_ready(lambda: window_line(session.window_set, session.window, theme)) or line
    aside = min(width_of(asides), width // 2)
    canvas.line(1, 0, line, width - aside - 2)
    canvas.line(width - aside - 1, 0, asides, aside)
    return canvas


def footer(rows: Sequence[KeyGroup], width: int, theme: Theme) -> Canvas:
    """As many hints as fit, in order, and always the last two."""
    hints = [
        [(f" {spelt(row.short_label, theme)} ", theme.accent | BOLD), (f"{row.hint} ", theme.muted)] for row in rows
    ]
    canvas, x = Canvas(width, 1), 0
    last = [piece for hint in hints[-ALWAYS_HINTED:] for piece in hint]
    for hint in hints[:-ALWAYS_HINTED]:
        if x + width_of(hint) + width_of(last) > width:
            break
        x = canvas.line(x, 0, hint)
    canvas.line(max(0, width - width_of(last)), 0, last)
    return canvas
