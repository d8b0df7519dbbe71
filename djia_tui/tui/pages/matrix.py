"""The distance matrix."""

from djia_tui.render.terminal.canvas import Canvas
from djia_tui.render.terminal.matrix import MatrixPicture
from djia_tui.render.theme import Theme
from djia_tui.render.words import settings_title
from djia_tui.tui import cursor
from djia_tui.tui.input.binding import KeyGroup, key
from djia_tui.tui.pages.page import Page

TREE_ORDER = "tree order"


class MatrixPage(Page):
    title = "Matrix"
    inspected = True
    reading = (
        "The true distance between every two windows, with nothing lost to a map. Strong cells are near pairs. In time "
        "order, a block on the diagonal is a spell that stayed alike, and a patch off it is a return to an earlier "
        "state. In tree order, blocks are the tree's clusters. With many windows, a pixel is a sampled mean."
    )
    _picture: MatrixPicture | None = None

    @property
    def caption(self) -> str:
        return "Strong cells are near pairs. A block on the diagonal stayed alike."

    def key_groups(self) -> list[KeyGroup]:
        return [key("t", "Switch between time order and tree order", lambda: self.session.flip(TREE_ORDER), "order")]

    def draw(self, width: int, height: int, theme: Theme) -> Canvas:
        session, by_tree = self.session, TREE_ORDER in self.view.switches
        distances, order = session.lazy.distances, session.lazy.tree.order if by_tree else None
        size = width - 2, height - 2
        picture = session.cached(MatrixPicture, session.window_set, distances, *size, theme, order, session.selected)
        self._picture = picture
        title = settings_title(self.view.settings, ("distance", "normalise"))
        aside = [("tree order" if by_tree else "time order", theme.muted)]
        return picture.marked(session.window, session.nearest).framed(theme, title, aside, picture.legend)

    def click(self, x: int, y: int) -> None:
        if self._picture:
            cursor.move_to(self.session, self._picture.window_at(x - 1))
