"""The day that the cursor stands for, in the views that show what was known on a day."""

from djia_tui.tui.session import Session


def day_at_cursor(session: Session) -> str | None:
    """The day that was chosen, or the last of the window that was. None until the cursor is moved."""
    view = session.view
    if view.cursor is None or view.cursor_exact:
        return view.cursor or view.settings.as_of
    window_set = session.known_window_set
    return window_set.end(session.window) if window_set else view.cursor
