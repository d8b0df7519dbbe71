"""From a figure's description to its files."""

import io
import threading
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("pdf", "svg", "png")
_STYLE: Any = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "grid.color": "#e4e4e4",
    "grid.linewidth": 0.4,
    "legend.frameon": False,
    "savefig.dpi": 300,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "djia-tui",  # so that the same figure is the same file
    "text.parse_math": False,  # a user's $ is a dollar sign
}
_UNDATED: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
_WIDE_FONTS = ("Noto Sans CJK JP", "Noto Sans CJK SC", "Hiragino Sans", "PingFang SC", "WenQuanYi Zen Hei")
"""For the names of series that Matplotlib's own font has no characters for."""
_style_in_use = threading.Lock()  # Matplotlib's settings are global


@dataclass(frozen=True)
class FigureSpec:
    draw: Callable[["Figure"], None]
    """Runs on a worker thread, so it reads only scenes and other things that do not change."""
    caption: str
    """What the figure shows, in a sentence or two."""
    inches: tuple[float, float] = (7.0, 5.0)


def figure_files(spec: FigureSpec, stem: str = "figure", formats: Sequence[str] = FORMATS) -> dict[str, bytes]:
    from matplotlib import font_manager, style
    from matplotlib.figure import Figure

    warnings.filterwarnings("ignore", "Glyph .* missing from font")  # the SVG still has it as text
    fonts: Any = {"font.family": ["sans-serif", *sorted(set(_WIDE_FONTS) & set(font_manager.get_font_names()))]}
    files = {}
    with _style_in_use, style.context(["default", _STYLE, fonts]):
        figure = Figure(spec.inches, layout="constrained")
        spec.draw(figure)
        for suffix in formats:
            figure.savefig(file := io.BytesIO(), format=suffix, metadata=_UNDATED.get(suffix))
            files[f"{stem}.{suffix}"] = file.getvalue()
    return files
