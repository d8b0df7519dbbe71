"""Several pictures side by side."""

from collections.abc import Sequence

from djia_tui.render.camera import Camera, filling_turn
from djia_tui.render.scenes.grid import Facet
from djia_tui.render.terminal.map.marks import Grain, grain_for
from djia_tui.render.terminal.map.scatter import Scatter
from djia_tui.render.terminal.parts.canvas import Canvas, beside, shares, stacked
from djia_tui.render.theme import Theme

LEAST_WIDTH, LEAST_HEIGHT = 26, 9


def arrangement(count: int, width: int, height: int) -> tuple[int, int]:
    """Columns and rows for the largest panels, on the fewest pages that leave them readable."""
    most_columns, most_rows = max(1, width // LEAST_WIDTH), max(1, height // LEAST_HEIGHT)
    pages = -(-count // (most_columns * most_rows))
    each = -(-count // pages)
    fitting = [(columns, rows) for columns in range(1, most_columns + 1) if (rows := -(-each // columns)) <= most_rows]
    return max(fitting, key=lambda at: (min(width / at[0] / 2.8, height / at[1]), -at[0] * at[1]))


def boxes(columns: int, rows: int, width: int, height: int) -> list[tuple[int, int, int, int]]:
    """Each panel's x, y, width and height, in reading order."""
    widths, heights = shares(width, columns), shares(height, rows)
    return [(sum(widths[:x]), sum(heights[:y]), widths[x], heights[y]) for y in range(rows) for x in range(columns)]


def tiled(panels: Sequence[Canvas], columns: int) -> Canvas:
    return stacked(*(beside(*panels[first : first + columns]) for first in range(0, len(panels), columns)))


def common_grain(facets: Sequence[Facet], width: int, height: int) -> Grain:
    """One kind of mark for all panels, chosen for the median number of points."""
    counts = sorted(len(facet.scene.points) for facet in facets)
    return grain_for(counts[len(counts) // 2], width * height, all(facet.run.window_set.map_names for facet in facets))


def facet_scatter(
    facet: Facet, first: Facet, size: tuple[int, int], grain: Grain, camera: Camera, theme: Theme
) -> Scatter:
    """A facet's map, rotated by the same angle as the first facet's so that they stay aligned."""
    return Scatter(facet.scene, *size, theme, camera, filling_turn(first.scene.coordinates.nodes, *size), grain)
