"""The equal-angle layout of an unrooted tree: each leaf gets the same share of the circle, so no branches cross."""

import numpy as np

from djia_tui.hierarchy.record import TreeRecord, sum_from_root


def equal_angle(record: TreeRecord) -> np.ndarray:
    """Every node's position, turned so that the tree is wider than tall and time runs from left to right."""
    size, top = len(record.order), record.heights[-1]
    if top == 0:
        return np.zeros((len(record.parents), 2))
    lengths = (record.heights[record.parents] - record.heights) / top
    angles = 2 * np.pi * (record.starts + record.counts / 2) / size
    places = sum_from_root(record.children, lengths * np.exp(1j * angles))
    places -= places[:size].mean()
    places *= np.exp(-0.5j * np.angle((places[:size] ** 2).sum()))  # the leaves' principal axis
    if np.ptp(places.imag) > np.ptp(places.real):
        places *= 1j
    if (places.real[:size] * np.arange(size)).sum() < 0:
        places *= -1
    # Two leaves that meet at some height are that far apart, so each has half of it.
    return np.column_stack([places.real, places.imag]) * (top / 2 if record.branches is None else top)
