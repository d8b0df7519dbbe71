"""From a figure's description to a Matplotlib figure, and to its files."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

from djia_tui.errors import InputError
lazy from djia_tui.render.figures.manuscript import drawn

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from djia_tui.render.figures.manuscript import ManuscriptFigure

FORMATS = ("pdf", "svg", "png")
NARROWEST, WIDEST = 80, 300
"""In millimetres."""
_UNDATED: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


@dataclass(frozen=True)
class FigureSpec:
    draw: Callable[[Figure], None]
    """Fits its layout to the figure's width, and may change its height. It is pickled, to run in another process."""
    caption: str
    """What the figure shows, in a sentence or two."""
    inches: tuple[float, float] = (7.0, 5.0)
    """Its size if no width is asked for."""

    def drawn(self, width: float | None = None) -> ManuscriptFigure:
        """`width` is in millimetres."""
        require_width(width)
        scale = 1.0 if width is None else float(width) / 25.4 / self.inches[0]
        # Text keeps its size, so a narrower figure is taller in proportion.
        return drawn(self.draw, (self.inches[0] * scale, self.inches[1] * scale**0.75))


def require_width(width: Any) -> None:
    if width is not None and not (isinstance(width, Real) and NARROWEST <= float(width) <= WIDEST):
        raise InputError(f"width is in millimetres, from {NARROWEST} to {WIDEST}; it cannot be {width!r}.", "width")


def figure_files(
    spec: FigureSpec,
    stem: str = "figure",
    formats: Sequence[str] = FORMATS,
    width: float | None = None,
    missing: set[str] | None = None,
) -> dict[str, bytes]:
    """Adds to `missing` the characters that no installed font has."""
    figure, files = spec.drawn(width), {}
    figure.freeze()  # one layout serves every format
    for suffix in formats:
        figure.savefig(file := io.BytesIO(), format=suffix, metadata=_UNDATED.get(suffix))
        files[f"{stem}.{suffix}"] = file.getvalue()
    if missing is not None:
        missing |= figure.missing
    return files
