"""t-SNE's push between all points: exact, or with far groups of points taken at their centres.

Points are float32, one row an axis. With w = 1 / (1 + e²), each kernel adds Σⱼ w² (yᵢ − yⱼ) to `push` and returns Σ w
over all i ≠ j. A flat map's last axis stands in for z and is masked out, so one compiled kernel serves 2-D and 3-D.
"""

import numpy as np

from djia_tui.runtime.jit import kernel

ZERO, ONE = np.float32(0), np.float32(1)


@kernel(fastmath=True)
def exact_repulsion(axes: np.ndarray, push: np.ndarray) -> float:
    x, y, z, solid = axes[0], axes[1], axes[-1], len(axes) == 3
    push_x, push_y, push_z = push[0], push[1], push[-1]
    total = 0.0
    for i in range(len(x)):
        xi, yi, zi = x[i], y[i], z[i]
        sum_x = sum_y = sum_z = closeness = ZERO
        for j in range(i):
            dx, dy, dz = xi - x[j], yi - y[j], zi - z[j] if solid else ZERO
            w = ONE / (ONE + dx * dx + dy * dy + dz * dz)
            closeness += w
            w *= w
            sum_x += w * dx
            sum_y += w * dy
            push_x[j] -= w * dx
            push_y[j] -= w * dy
            if solid:
                sum_z += w * dz
                push_z[j] -= w * dz
        push_x[i] += sum_x
        push_y[i] += sum_y
        push_z[i] += sum_z
        total += float(closeness)
    return 2 * total
