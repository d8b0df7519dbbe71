"""The one shape of an answer."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from djia_tui.render.caption import captioned
from djia_tui.render.figures.fonts import missing_font_note
from djia_tui.render.figures.output import FORMATS, FigureSpec, figure_files
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.theme import Theme
from djia_tui.runtime.blocks import threads
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
lazy from djia_tui.runtime.children import in_children

if TYPE_CHECKING:
    from rich.console import RenderableType

Files = dict[str, str | bytes]
FIGURE_FILES = (*(f"figure.{suffix}" for suffix in FORMATS), "caption.txt")
_MOST_PROCESSES = 4  # each takes a second to start


@dataclass(frozen=True)
class Sheet:
    """Where a report is printed."""

    width: int
    height: int
    """The rows that its main picture may take."""
    theme: Theme


@dataclass(frozen=True)
class Exhibit:
    """A report's files, with only the drawing left to do. That is slow, and may be done in other processes."""

    figures: Mapping[str, FigureSpec]
    """By the stem of their files' names."""
    formats: tuple[str, ...]
    texts: Mapping[str, str]

    @property
    def names(self) -> list[str]:
        return [*(f"{stem}.{suffix}" for stem in self.figures for suffix in self.formats), *self.texts]

    def drawn(
        self, callback: ProgressCallback = no_callback, width: float | None = None, apart: bool = False
    ) -> tuple[Files, str]:
        """The files, and a note if a font is wanting. With `apart`, even one figure is drawn in another process."""
        stage, processes = "Drawing the figures", min(threads(), len(self.figures), _MOST_PROCESSES)
        tasks = [partial(_drawn, figure_files, spec, stem, self.formats, width) for stem, spec in self.figures.items()]
        results = []
        if apart or processes > 1:
            results = in_children(tasks, processes, stage, callback)
        else:
            for task in tasks:
                callback(Progress(stage, len(results) / len(tasks)))
                results.append(task())
        files: Files = {name: contents for each, _ in results for name, contents in each.items()}
        return files | dict(self.texts), missing_font_note(set().union(*(missing for _, missing in results)))


def _drawn(draw: Callable[..., dict[str, bytes]], *arguments: Any) -> tuple[dict[str, bytes], set[str]]:
    return draw(*arguments, missing := set[str]()), missing


class Report:
    """A subclass gives the parts that it has. In the explorer, any of them may raise Waiting."""

    file_names: ClassVar[tuple[str, ...]] = FIGURE_FILES
    """What `--out` writes, so that a folder which cannot take them is refused before the work."""
    formats: ClassVar[tuple[str, ...]] = FORMATS

    @property
    def names(self) -> tuple[str, ...]:
        """`file_names`, and those that depend on the data or the view. Finding them takes no slow work."""
        return self.file_names

    def picture(self, sheet: Sheet) -> Canvas | None:
        """A view's picture in text, with no cursor, for `run`. None leaves that to the map."""
        return None

    def figure(self) -> FigureSpec | None:
        """Its picture for a manuscript, with the sentences that say what it shows."""
        return None

    def figures(self) -> dict[str, FigureSpec]:
        return {"figure": figure} if (figure := self.figure()) else {}

    def sentences(self) -> list[str]:
        """On the data and the settings, for the caption. Each is a paragraph."""
        return []

    def tables(self) -> dict[str, str]:
        """CSV and the like, by file name."""
        return {}

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        raise NotImplementedError

    def printed(self, sheet: Sheet) -> Iterable[RenderableType]:
        raise NotImplementedError

    def exhibit(self) -> Exhibit:
        figures = self.figures()
        captions = [spec.caption for spec in figures.values()]
        if len(captions) > 1:
            captions = [f"Figure {number}. {caption}" for number, caption in enumerate(captions, 1)]
        caption = {"caption.txt": captioned(*captions, *self.sentences())} if figures else {}
        return Exhibit(figures, self.formats, caption | self.tables())
