"""The gradient of t-SNE's KL divergence: 4 (attraction − repulsion / z), from van der Maaten (2014), equation 8.

With w = 1 / (1 + |yᵢ − yⱼ|²), attraction is Σⱼ p w (yᵢ − yⱼ), repulsion is Σⱼ w² (yᵢ − yⱼ), and z is Σ w over i ≠ j.
Points are float32, one row an axis. In 2-D the third axis is masked out, so one compiled kernel serves 2-D and 3-D.
"""

import math

import numpy as np

from djia_tui.embedding.tsne.affinities import Edges
from djia_tui.runtime.jit import kernel

ZERO, ONE = np.float32(0), np.float32(1)


@kernel(inline="always", fastmath=True)
def exact_repulsion(axes: np.ndarray, repulsion: np.ndarray) -> float:
    """Sets each point's repulsion, over all pairs. Returns z."""
    x, y, z, in_3d = axes[0], axes[1], axes[-1], len(axes) == 3
    repulsion_x, repulsion_y, repulsion_z = repulsion[0], repulsion[1], repulsion[-1]
    total = 0.0
    for i in range(len(x)):
        xi, yi, zi = x[i], y[i], z[i]
        sum_x = sum_y = sum_z = sum_w = ZERO
        for j in range(i):
            dx, dy, dz = xi - x[j], yi - y[j], zi - z[j] if in_3d else ZERO
            w = ONE / (ONE + dx * dx + dy * dy + dz * dz)
            sum_w += w
            w *= w
            sum_x += w * dx
            sum_y += w * dy
            repulsion_x[j] -= w * dx
            repulsion_y[j] -= w * dy
            if in_3d:
                sum_z += w * dz
                repulsion_z[j] -= w * dz
        repulsion_z[i] = sum_z  # first, since in 2-D it is the same row as y
        repulsion_x[i], repulsion_y[i] = sum_x, sum_y
        total += float(sum_w)
    return 2 * total


@kernel(inline="always", fastmath=True)
def add_attraction(
    axes: np.ndarray, edges: Edges, attraction: np.ndarray, stiffness: np.ndarray, measured: bool
) -> float:
    """Adds up each point's Σ p w (yᵢ − yⱼ) and Σ p w. Returns Σ p ln(p / w) if it is to be `measured`."""
    first, second, p = edges
    x, y, z, in_3d = axes[0], axes[1], axes[-1], len(axes) == 3
    attraction_x, attraction_y, attraction_z = attraction[0], attraction[1], attraction[-1]
    edge, count, divergence = np.uint64(0), np.uint64(len(p)), 0.0
    while edge < count:
        # A point's edges come together, so its sums can stay in registers.
        i = first[edge]
        xi, yi, zi = x[i], y[i], z[i]
        sum_x = sum_y = sum_z = sum_pw = ZERO
        while edge < count and first[edge] == i:
            j = second[edge]
            dx, dy, dz = xi - x[j], yi - y[j], zi - z[j] if in_3d else ZERO
            inverse_w = ONE + dx * dx + dy * dy + dz * dz
            pw = p[edge] / inverse_w
            sum_x, sum_y, sum_pw = sum_x + pw * dx, sum_y + pw * dy, sum_pw + pw
            stiffness[j] += pw
            attraction_x[j] -= pw * dx
            attraction_y[j] -= pw * dy
            if in_3d:
                sum_z += pw * dz
                attraction_z[j] -= pw * dz
            if measured:
                divergence += 2 * p[edge] * math.log(p[edge] * inverse_w)
            edge += np.uint64(1)
        stiffness[i] += sum_pw
        attraction_x[i] += sum_x
        attraction_y[i] += sum_y
        attraction_z[i] += sum_z
    return divergence
