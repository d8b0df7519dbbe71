"""The inspector: the boxes about the cursor, the selection and the picture, as many as fit."""

from collections.abc import Callable

from djia_tui.analysis.stretches import Jump, biggest_jumps, likest_periods
from djia_tui.render import inspector as boxes
from djia_tui.render.canvas import Canvas
from djia_tui.render.look import Look
from djia_tui.tui.jobs import if_ready
from djia_tui.tui.session import Session

ROOM_FOR_THREE = 27


def notes_of(session: Session) -> tuple[str, ...]:
    """All that is known so far."""
    findings = session.findings

    def of_result() -> tuple[str, ...]:
        result = findings.result
        return findings.need("notes", lambda _: result.notes)

    return if_ready(of_result) or if_ready(lambda: session.cut.notes) or ()


def jumps_of(session: Session) -> list[Jump]:
    findings = session.findings
    points, distances = findings.shape.points, findings.result.distances
    return session.memo("jumps", None, lambda: biggest_jumps(points, distances))


def inspector(session: Session, advice: str, width: int, height: int, look: Look) -> Canvas:
    view, findings = session.view, session.findings

    def window() -> Canvas:
        return boxes.window_box(session.cut, session.window, width, look)

    def selection() -> Canvas | None:
        chosen, mask = view.selection, session.selected
        if chosen is None or mask is None:
            return None
        cut, distances = session.cut, findings.distances
        return session.memo(
            "selection box",
            (chosen, look),
            lambda: boxes.selection_box(cut, chosen, mask, likest_periods(cut, distances, mask), width, look),
        )

    def nearest() -> Canvas:
        return boxes.nearest_box(session.cut, session.nearest, findings.distances[session.window], width, look)

    def jumps() -> Canvas | None:
        return boxes.jumps_box(session.cut, jumps_of(session), width, look) if view.path else None

    def quality() -> Canvas:
        of_picture = findings.of_tree if view.tab == "tree" else findings
        measures, chance = of_picture.quality, session.known_chance
        inputs = (of_picture.settings, chance, look)
        return session.memo("quality box", inputs, lambda: boxes.quality_box(measures, chance, width, look))

    def words(title: str, text: str, ink: int) -> Callable[[], Canvas | None]:
        def build() -> Canvas:
            return boxes.box(title, boxes.wrapped(text, width, ink), width, look)

        return lambda: session.memo(title, (text, look), build) if text else None

    notes = notes_of(session)
    canvas, y = Canvas(width, height), 0
    # Notes matter more than measures, so if they cannot fit, a line still points to them.
    pointer = words("Notes", "Press I to read them." * bool(notes), look.warning)
    in_full = words("Notes", " ".join(notes), look.warning)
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
    if (drawn := words("How to read it", advice, look.muted)()) and y + drawn.height <= height:
        canvas.paste(drawn, 0, height - drawn.height)
    return canvas
