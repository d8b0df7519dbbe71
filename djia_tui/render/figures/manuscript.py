"""A Matplotlib figure that carries its own style. Importing this module imports Matplotlib."""

import io
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.text import Text

from djia_tui.render.figures.fonts import fallback_fonts
from djia_tui.render.figures.layout import settle
from djia_tui.render.figures.text import SMALL

_STYLE: Any = {
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "xtick.labelsize": SMALL,
    "ytick.labelsize": SMALL,
    "grid.color": "#e4e4e4",
    "grid.linewidth": 0.4,
    "hatch.linewidth": 0.5,
    "legend.frameon": False,
    "legend.fontsize": SMALL,
    "figure.dpi": 144,
    "text.hinting": "no_hinting",  # so that text measures the same in every format
    "savefig.dpi": 300,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "djia-tui",  # so that the same figure is the same file
    "text.parse_math": False,  # a user's $ is a dollar sign
}
_OF_DRAWING = ("font.", "text.", "axes.", "axes3d.", "xtick.", "ytick.", "grid.", "lines.", "path.", "image.")
_OF_FILES = ("savefig.", "pdf.", "svg.")
_style_in_use = threading.RLock()  # Matplotlib's settings are global


class ManuscriptFigure(Figure):
    """Is drawn and saved by the settings that it was made under, whatever Matplotlib's are by then."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        kept = (name for name in matplotlib.rcParams if name.startswith(_OF_DRAWING + _OF_FILES))
        self.rc: dict[Any, Any] = {name: matplotlib.rcParams[name] for name in kept}
        """Those settings, which may be changed."""
        self.missing: set[str] = set()
        """Its characters that no installed font has."""

    def freeze(self) -> None:
        """Keeps the axes where they are."""
        with (
            self._styled(),
            matplotlib.rc_context({"figure.autolayout": False, "figure.constrained_layout.use": False}),
        ):
            self.set_layout_engine(None)

    def draw(self, renderer: Any) -> None:
        with self._styled():
            super().draw(renderer)

    def savefig(self, fname: Any, **options: Any) -> None:
        # PdfPages embeds its fonts when it is closed, by the settings of that moment, and the pages must agree.
        with self._styled(("savefig.",) if hasattr(fname, "get_pagecount") else _OF_FILES):
            super().savefig(fname, **options)

    def _repr_png_(self) -> bytes:
        self.savefig(file := io.BytesIO(), format="png", dpi="figure")
        return file.getvalue()

    @contextmanager
    def _styled(self, more: tuple[str, ...] = ()) -> Iterator[None]:
        wanted = {name: value for name, value in self.rc.items() if name.startswith(_OF_DRAWING + more)}
        with _quietly(), matplotlib.rc_context(wanted):
            yield


def drawn(draw: Callable[[Figure], None], inches: tuple[float, float]) -> ManuscriptFigure:
    """Draws a second time if the text turns out to need other fonts, since they change its size."""

    def attempt(fonts: Any) -> ManuscriptFigure:
        with _quietly(), style.context(["default", _STYLE, fonts]):
            figure = ManuscriptFigure(inches, layout="constrained")
            draw(figure)
            settle(figure)
            return figure

    figure = attempt({})
    with _quietly(), style.context("default"):
        families, missing = fallback_fonts({each for text in figure.findobj(Text) for each in text.get_text()})
    if families:
        # Matplotlib embeds a CFF font such as Noto Sans CJK as if it were TrueType under 42, and readers draw nothing.
        figure = attempt({"font.family": ["sans-serif", *families], "pdf.fonttype": 3})
    figure.missing = missing
    return figure


@contextmanager
def _quietly() -> Iterator[None]:
    """`missing` reports once what Matplotlib would warn of for each character."""
    with _style_in_use, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does not support")
        yield
