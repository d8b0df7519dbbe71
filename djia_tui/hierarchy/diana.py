"""DIANA: divisive analysis (Kaufman and Rousseeuw, 1990).

How a group splits does not depend on when it does, so groups are split in any order and their diameters are found
afterwards, in one pass. Each window's total distance to its group is carried from split to split, which spares a
lopsided tree from reading a whole group's distances again for every window that it sheds.
"""

from typing import NamedTuple

import numpy as np

from djia_tui.distances.matrices import largest, unit_scale
from djia_tui.hierarchy.building import CELLS_PER_REPORT, assemble, blocks_in_turn
from djia_tui.hierarchy.record import TreeRecord
from djia_tui.runtime.jit import kernel
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback

STALE = 2.0**-4
"""A total that subtraction has cut below this share of its last full sum has lost digits, and is summed again."""
ROUNDING = 1e-9
"""A gain below this share of a window's mean distances is a tie, and moves nothing."""


class _SplitState(NamedTuple):
    """Each group is a run of `members`, in time order."""

    members: np.ndarray
    groups: np.ndarray  # by split: where its run starts and stops; the first is the root
    totals: np.ndarray  # by window: its total distance to its group
    summed: np.ndarray  # by window: that total when it was last summed afresh
    to_splinter: np.ndarray  # by place in `members`
    in_splinter: np.ndarray  # by place in `members`
    staying: np.ndarray  # scratch space
    children: np.ndarray
    joints: np.ndarray  # by place in `members`: the node that parts it from the next


def divisive(distances: np.ndarray, *, callback: ProgressCallback = no_callback) -> TreeRecord:
    size = len(distances)
    state = _SplitState(
        members=np.arange(size, dtype=np.uint32),
        groups=np.tile([0, size], (size, 1)),
        totals=np.zeros(size),
        summed=np.ones(size),
        to_splinter=np.zeros(size),
        in_splinter=np.zeros(size, np.bool_),
        staying=np.empty(size, np.uint32),
        children=np.empty((size - 1, 2), np.int64),
        joints=np.zeros(size, np.int64),
    )
    scale = unit_scale(largest(distances, callback))
    splits, known, moved, mover = 0, 1, 0, 0
    while splits < size - 1:
        pairs_left = (np.diff(state.groups[splits:known]) ** 2).sum()
        callback(Progress("Splitting groups", float(1 - pairs_left / size**2)))
        splits, known, moved, mover = _split_some(distances, scale, state, splits, known, moved, mover)
    heights = np.zeros(2 * size - 1)
    for start, stop in blocks_in_turn(size, "Measuring groups", callback):
        _raise_to_diameters(distances, state.members, state.joints, start, stop, heights)
    return assemble(state.children, heights)


@kernel()
def _split_some(
    distances: np.ndarray, scale: float, state: _SplitState, splits: int, known: int, moved: int, mover: int
) -> tuple[int, int, int, int]:
    """Splits groups for a while, and returns the four counters with which to resume.

    `splits` groups are done, of `known` found so far. The current group's splinter has `moved` windows, and the
    window at place `mover` joins it next.
    """
    totals, cost = state.totals, 0
    while splits < known and cost < CELLS_PER_REPORT:
        start, stop = state.groups[splits, 0], state.groups[splits, 1]
        members, count = state.members[start:stop], stop - start
        to_splinter, in_splinter = state.to_splinter[start:stop], state.in_splinter[start:stop]
        if moved == 0:
            mover = 0
            for place in range(count):
                window = members[place]
                if totals[window] < STALE * state.summed[window]:
                    if cost >= CELLS_PER_REPORT:
                        return splits, known, moved, mover
                    row, total = distances[window], 0.0
                    for other in range(count):
                        total += row[members[other]] * scale
                    totals[window] = state.summed[window] = total
                    cost += count
                to_splinter[place], in_splinter[place] = 0.0, False
                if totals[window] > totals[members[mover]]:
                    mover = place

        in_splinter[mover] = True
        moved += 1
        row, best, others = distances[members[mover]], 0.0, count - moved - 1
        for place in range(count):
            to_splinter[place] += row[members[place]] * scale
            # The mean distance to the others minus that to the splinter, times both counts.
            gain = (totals[members[place]] - to_splinter[place]) * moved - to_splinter[place] * others
            if gain > best and not in_splinter[place] and gain > ROUNDING * to_splinter[place] * others:
                mover, best = place, gain
        cost += count
        if best == 0 or others == 0:
            known = _part(state, splits, known)
            splits, moved = splits + 1, 0
    return splits, known, moved, mover


@kernel()
def _part(state: _SplitState, split: int, known: int) -> int:
    """Puts the splinter before the rest of its group, and queues both."""
    members, size = state.members, len(state.members)
    start, stop = state.groups[split, 0], state.groups[split, 1]
    middle, stayed = start, 0
    for place in range(start, stop):
        window = members[place]
        if state.in_splinter[place]:
            state.totals[window] = state.summed[window] = state.to_splinter[place]
            members[middle] = window
            middle += 1
        else:
            state.totals[window] -= state.to_splinter[place]
            state.staying[stayed] = window
            stayed += 1
    for place in range(stayed):
        members[middle + place] = state.staying[place]
    root = 2 * size - 2
    state.joints[middle - 1] = root - split
    for side in range(2):
        first, last = (start, middle) if side == 0 else (middle, stop)
        if last - first == 1:
            state.children[size - 2 - split, side] = members[first]
        else:
            state.children[size - 2 - split, side] = root - known
            state.groups[known, 0], state.groups[known, 1] = first, last
            known += 1
    return known


@kernel()
def _raise_to_diameters(
    distances: np.ndarray, members: np.ndarray, joints: np.ndarray, start: int, stop: int, heights: np.ndarray
) -> None:
    """Raises each node's height towards its diameter, using the pairs whose first place is in `start:stop`."""
    for place in range(start, stop):
        row, node, widest = distances[members[place]], joints[place], 0.0
        for other in range(place + 1, len(members)):
            widest = max(widest, row[members[other]])
            if joints[other] > node or other == len(members) - 1:
                heights[node] = max(heights[node], widest)
                node = joints[other]
