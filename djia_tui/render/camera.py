"""From a map's coordinates to dots on the screen."""

import math
from dataclasses import dataclass, replace

import numpy as np

MOST_ZOOM = 4096.0
TURN_SAMPLE = 4000
_TURNS = np.radians(np.arange(-90, 90, 3))


@dataclass(frozen=True)
class Camera:
    yaw: float = 30.0
    pitch: float = 20.0
    """In degrees; they apply in 3-D only."""
    zoom: float = 1.0
    across: float = 0.0
    up: float = 0.0
    """`across` and `up` locate the screen's centre on the map, in units of half the map's size."""

    def turned(self, yaw: float, pitch: float) -> Camera:
        return replace(self, yaw=(self.yaw + yaw) % 360, pitch=min(90.0, max(-90.0, self.pitch + pitch)))

    def panned(self, across: float, up: float) -> Camera:
        across, up = np.clip([self.across + across / self.zoom, self.up + up / self.zoom], -2, 2).tolist()
        return replace(self, across=across, up=up)

    def zoomed(self, factor: float, towards: np.ndarray) -> Camera:
        """Zooming in centres on a place; zooming out drifts back to the whole map."""
        zoom = min(MOST_ZOOM, max(1.0, self.zoom * factor))
        left = (1 - 1 / zoom) / (1 - 1 / self.zoom) if self.zoom > 1 else 0
        across, up = towards.tolist() if factor > 1 else (self.across * left, self.up * left)
        return replace(self, zoom=zoom, across=across, up=up)

    @property
    def rotation(self) -> np.ndarray:
        """Rows are the screen's right, up and outward directions."""
        (cos_yaw, cos_pitch), (sin_yaw, sin_pitch) = (f(np.radians([self.yaw, self.pitch])) for f in (np.cos, np.sin))
        yaw = np.array([[cos_yaw, 0, -sin_yaw], [0, 1, 0], [sin_yaw, 0, cos_yaw]])
        return np.array([[1, 0, 0], [0, cos_pitch, -sin_pitch], [0, sin_pitch, cos_pitch]]) @ yaw

    def project(self, points: np.ndarray, width: int, height: int, turn: float = 0.0) -> Projection:
        """Both axes get one scale: a braille dot is as wide as it is tall. `turn`, in radians, is for a flat map."""
        axes, nearness = _unit(points), None
        if len(axes) == 2:
            seen = _rotation(turn).astype(axes.dtype) @ axes
            low, high = seen.min(1), seen.max(1)
            seen -= (low + high)[:, None] / 2
            extent = (high - low) / 2
        else:
            spun = self.rotation.astype(axes.dtype) @ axes
            seen, nearness = spun[:2], (spun[2] - spun[2].min()) / (np.ptp(spun[2]) or 1)
            # The most that any turn about the vertical needs, so that the picture does not pulse as it turns.
            radius, tilt = np.sqrt(axes[0] ** 2 + axes[2] ** 2), math.radians(abs(self.pitch))
            extent = np.array([radius.max(), (np.abs(axes[1]) * math.cos(tilt) + radius * math.sin(tilt)).max()])
        scale = self.zoom * float((_room(width, height) / np.maximum(extent, 1e-3)).min())
        dots = np.stack([(seen[0] - self.across) * scale + width, (self.up - seen[1]) * scale + 2 * height])
        return Projection(seen.T, dots.T, nearness)


@dataclass(frozen=True, eq=False)
class Projection:
    places: np.ndarray
    """In the units of `Camera.across` and `Camera.up`."""
    dots: np.ndarray
    nearness: np.ndarray | None
    """From 0 at the back to 1 at the front, in 3-D."""


def filling_turn(points: np.ndarray, width: int, height: int) -> float:
    """The rotation that draws a 2-D map largest in a panel. Small ones win close calls, so time runs rightwards."""
    if points.shape[1] != 2:
        return 0.0
    axes = _unit(points[:: -(-len(points) // TURN_SAMPLE)])
    extents = np.ptp(_rotation(_TURNS).transpose(2, 0, 1) @ axes, axis=2)
    scales = (_room(width, height) / np.maximum(extents, 1e-3)).min(1)
    return float(_TURNS[np.argmax(scales * (1 - 0.03 * np.abs(_TURNS)))])


def turned(points: np.ndarray, angle: float) -> np.ndarray:
    return points @ _rotation(angle).T


def _rotation(angle: float | np.ndarray) -> np.ndarray:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def _room(width: int, height: int) -> np.ndarray:
    """The dots from a panel's centre to its margins."""
    return np.array([max(width - 3, 0.5), max(2 * height - (0.6 if height < 24 else 3), 0.5)])


def _unit(points: np.ndarray) -> np.ndarray:
    """The points transposed, centred and scaled to ±1. Contiguous axes are several times quicker to work on."""
    axes = np.array(points.T, float, order="C")
    low, high = axes.min(1) / 2, axes.max(1) / 2
    axes -= (low + high)[:, None]
    axes /= float((high - low).max()) or 1
    return axes.astype(np.float32)
