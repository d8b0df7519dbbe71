"""The one shape of an answer."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from djia_tui.render.caption import captioned
from djia_tui.render.figures.output import FORMATS, FigureSpec, figure_files
from djia_tui.render.theme import Theme
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback

if TYPE_CHECKING:
    from rich.console import RenderableType

Files = dict[str, str | bytes]
FIGURE_FILES = (*(f"figure.{suffix}" for suffix in FORMATS), "caption.txt")


@dataclass(frozen=True)
class Sheet:
    """Where a report is printed."""

    width: int
    height: int
    """The rows that its main picture may take."""
    theme: Theme


@dataclass(frozen=True)
class Exhibit:
    """A report's files, with only the drawing left to do. That is slow, and may be done on another thread."""

    figures: Mapping[str, FigureSpec]
    """By the stem of their files' names."""
    formats: tuple[str, ...]
    texts: Mapping[str, str]

    @property
    def names(self) -> list[str]:
        return [*(f"{stem}.{suffix}" for stem in self.figures for suffix in self.formats), *self.texts]

    def files(self, callback: ProgressCallback = no_callback) -> Files:
        files: Files = {}
        for done, (stem, spec) in enumerate(self.figures.items()):
            callback(Progress("Writing the figures", done / len(self.figures)))
            files |= figure_files(spec, stem, self.formats)
        return files | dict(self.texts)


class Report:
    """A subclass gives the parts that it has. In the explorer, any of them may raise Waiting."""

    file_names: ClassVar[tuple[str, ...]] = FIGURE_FILES
    """What `--out` writes, so that a folder which cannot take them is refused before the work."""
    formats: ClassVar[tuple[str, ...]] = FORMATS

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

    def printed(self, sheet: Sheet) -> Iterable["RenderableType"]:
        raise NotImplementedError

    def exhibit(self) -> Exhibit:
        figures = self.figures()
        captions = [spec.caption for spec in figures.values()]
        if len(captions) > 1:
            captions = [f"Figure {number}. {caption}" for number, caption in enumerate(captions, 1)]
        caption = {"caption.txt": captioned(*captions, *self.sentences())} if figures else {}
        return Exhibit(figures, self.formats, caption | self.tables())
