"""Writes a tree in Newick format, so that the path between two leaves is as long as their distance in the tree."""

import re
from collections.abc import Sequence

import numpy as np

from djia_tui.errors import InputError
from djia_tui.hierarchy.record import TreeRecord


def newick(record: TreeRecord, labels: Sequence[object], support: np.ndarray | None = None) -> str:
    size, root = len(record.order), len(record.parents) - 1
    if len(labels) != size:
        raise InputError(f"The tree has {size:,} leaves but {len(labels):,} labels were given. Give one for each leaf.")
    shares = np.full(root + 1, np.nan) if support is None else np.asarray(support, float)
    if shares.shape != (root + 1,):
        raise InputError(f"The tree has {root + 1:,} nodes but {shares.size:,} supports were given. Give one for each.")
    # Rounded down, so that 100 means every time.
    percents = ["" if np.isnan(share) else str(int(100 * share + 1e-9)) for share in shares.tolist()]
    names, children = [_quoted(str(label)) for label in labels], record.children.tolist()
    if record.branches is None:
        lengths = ((record.heights[record.parents] - record.heights) / 2).tolist()
    else:
        lengths = record.branches.tolist()
        if size > 2:  # an unrooted tree is written from a node with three branches
            outer, inner = sorted(children[-1])
            lengths[outer] += lengths[inner]
            children[-1] = sorted([outer, *children[inner - size]], key=record.starts.__getitem__)

    parts = []
    pending: list[int | str] = [";", root]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            parts.append(item)
        elif item < size:
            parts.append(names[item])
        else:
            parts.append("(")
            for place, child in enumerate(reversed(children[item - size])):
                pending += [f":{lengths[child]!r}{',' if place else ')' + percents[item]}", child]
    return "".join(parts)


def _quoted(label: str) -> str:
    """Quotes all but the plainest labels, since readers turn an unquoted underscore into a space.

    Control characters become spaces, because Newick cannot write them.
    """
    if re.fullmatch(r"[A-Za-z0-9.-]+", label):
        return label
    printable = "".join(character if character.isprintable() else " " for character in label)
    return "'" + printable.replace("'", "''") + "'"
