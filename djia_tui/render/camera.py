"""From a map's coordinates to dots on the screen."""

from dataclasses import dataclass, replace

import numpy as np

MOST_ZOOM = 4096.0


@dataclass(frozen=True)
class Camera:
    yaw: float = 30.0
    pitch: float = 20.0
    """In degrees; they apply in 3-D only."""
    zoom: float = 1.0
    across: float = 0.0
    up: float = 0.0
    """What lies at the centre of the screen, in half-sizes of the map."""

    def turned(self, yaw: float, pitch: float) -> "Camera":
        return replace(self, yaw=(self.yaw + yaw) % 360, pitch=min(90.0, max(-90.0, self.pitch + pitch)))

    def panned(self, across: float, up: float) -> "Camera":
        across, up = np.clip([self.across + across / self.zoom, self.up + up / self.zoom], -2, 2).tolist()
        return replace(self, across=across, up=up)

    def zoomed(self, factor: float, towards: np.ndarray) -> "Camera":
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

    def project(self, points: np.ndarray, width: int, height: int) -> "Projection":
        """Both axes get one scale: a braille dot is as wide as it is tall."""
        low, high = points.min(0) / 2, points.max(0) / 2
        unit = (points - (low + high)) / (float((high - low).max()) or 1)
        if points.shape[1] == 2:
            seen, reach, depth = unit, np.abs(unit).max(0), None
        else:
            turned = unit @ self.rotation.T
            seen, depth = turned[:, :2], (turned[:, 2] - turned[:, 2].min()) / (np.ptp(turned[:, 2]) or 1)
            # The most that any turn about the vertical needs, so that the picture does not pulse as it turns.
            radius, tilt = np.hypot(unit[:, 0], unit[:, 2]), np.radians(abs(self.pitch))
            reach = np.array([radius.max(), (np.abs(unit[:, 1]) * np.cos(tilt) + radius * np.sin(tilt)).max()])
        room = np.array([max(width - 4, 0.5), max(2 * height - 2, 0.5)])
        scale = self.zoom * float((room / np.maximum(reach, 1e-3)).min())
        dots = (seen - [self.across, self.up]) * [scale, -scale] + [width, 2 * height]
        return Projection(seen, dots, depth)


@dataclass(frozen=True, eq=False)
class Projection:
    places: np.ndarray
    """In the units of `Camera.across` and `Camera.up`."""
    dots: np.ndarray
    nearness: np.ndarray | None
    """From 0 at the back to 1 at the front, in 3-D."""
