"""The inspector: the boxes about the cursor, the selection and the picture, as many as fit."""

from collections.abc import Callable

from djia_tui.analysis.stretches import likest_periods
from djia_tui.render.scenes.map import jumps_of
from djia_tui.render.terminal import inspector as boxes
from djia_tui.render.terminal.canvas import Canvas
from djia_tui.render.theme import Theme
from djia_tui.tui.jobs import if_ready
from djia_tui.tui.session import Session

ROOM_FOR_THREE = 27


def notes_of(session: Session) -> tuple[str, ...]:
    """All that is known so far."""
    lazy = session.lazy

    def of_result() -> tuple[str, ...]:
        result = lazy.result
        return lazy.need("notes", lambda _: result.notes)

    return if_ready(of_result) or if_ready(lambda: session.window_set.notes) or ()


def inspector(session: Session, advice: str, width: int, height: int, theme: Theme) -> Canvas:
    view, lazy = session.view, session.lazy

    def window() -> Canvas:
        return boxes.window_box(session.window_set, session.window, width, theme)

    def selection() -> Canvas | None:
        chosen, mask = view.selection, session.selected
        if chosen is None or mask is None:
            return None
        window_set, distances = session.window_set, lazy.distances
        likest = session.cached(likest_periods, window_set, distances, mask)
        return session.cached(boxes.selection_box, window_set, chosen, mask, likest, width, theme)

    def nearest() -> Canvas:
        return boxes.nearest_box(session.window_set, session.nearest, lazy.distances.row(session.window), width, theme)

    def jumps() -> Canvas | None:
        return boxes.jumps_box(session.window_set, jumps_of(lazy), width, theme) if view.path else None

    def quality() -> Canvas:
        of_picture = lazy.of_tree if view.tab == "tree" else lazy
        measures, chance = of_picture.quality, session.known_chance
        return session.cached(boxes.quality_box, measures, chance, width, theme)

    def words(title: str, text: str, style: int) -> Callable[[], Canvas | None]:
        return lambda: session.cached(boxes.words_box, title, text, style, width, theme) if text else None

    notes = notes_of(session)
    canvas, y = Canvas(width, height), 0
    # Notes matter more than measures, so if they cannot fit, a line still points to them.
    pointer = words("Notes", "Press I to read them." * bool(notes), theme.warning)
    in_full = words("Notes", " ".join(notes), theme.warning)
    parts: list[list[Callable[[], Canvas | None]]]
    parts = [[window], [selection], [nearest], [jumps], [in_full, pointer], [quality]]
    if height < ROOM_FOR_THREE and (view.selection or view.path):
        parts = [[selection], [jumps], [nearest], [window], [in_full, pointer]]
    for choices in parts:
        for part in choices:
            if (drawn := if_ready(part)) and y + drawn.height <= height:
                canvas.paste(drawn, 0, y)
                y += drawn.height
                break
    if (drawn := words("How to read it", advice, theme.muted)()) and y + drawn.height <= height:
        canvas.paste(drawn, 0, height - drawn.height)
    return canvas
