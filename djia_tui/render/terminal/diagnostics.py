"""A diagnostic plot in a frame."""

from rich.text import Text

from djia_tui.render.scenes.diagnostics import Plot
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.terminal.parts.chart import Curve, chart
from djia_tui.render.terminal.parts.heat import density, heat_legend, heat_map
from djia_tui.render.theme import Theme, to_rich


def remark(text: str, width: int, height: int, style: int) -> Canvas:
    """A few words in the middle of an otherwise empty area."""
    words = Canvas.of(Text(text, to_rich(style), justify="center"), min(70, width - 2))
    return Canvas(width, height).paste(words, (width - words.width) // 2, max(0, (height - words.height) // 2))


def plot_panel(plot: Plot, width: int, height: int, theme: Theme) -> Canvas:
    if not len(plot.x):
        return remark(plot.remark, width - 2, height - 2, theme.muted).framed(theme, plot.title)
    curves = []
    if plot.joined:
        curves.append(Curve(plot.x, plot.y, theme.faint if plot.dotted else theme.accent))
    if plot.dotted and not plot.crowded:
        curves.append(Curve(plot.x, plot.y, theme.accent, "●" if plot.joined else "•", joined=False))
    drawn = chart(width - 2, height - 2, theme, *plot.axes(width // 9, height // 3), curves)
    both = f"{plot.y_label} by {plot.x_label}"
    foot = [(both if len(both) <= width - 6 else plot.y_label, theme.muted)]
    if plot.crowded and drawn.width:
        drawn.fill(heat_map(density(plot.counts(2 * drawn.height, drawn.width)), theme))
        foot += heat_legend("  few", "many", theme, 0.2) if width >= 48 else []
    return drawn.canvas.framed(theme, plot.title, [(plot.remark, theme.muted)] if plot.remark else [], foot)
