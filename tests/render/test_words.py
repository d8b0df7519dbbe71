"""Names that are cut short stay apart."""

import pytest
from rich.cells import cell_len

from djia_tui.render.words import distinct

FUNDS = [
    f"Vanguard Total {kind}" for kind in ("Stock Market", "Bond Market", "International Stock", "International Bond")
]


@pytest.mark.parametrize("width", [10, 14, 24])
@pytest.mark.parametrize(
    "names", [FUNDS, ["x" * 200 + end for end in "ABC"], [f"日本株式インデックスファンド{n}" for n in "一二"]]
)
def test_names_that_differ_only_at_the_end_stay_apart(names, width):
    short = distinct(names, width)
    assert len(set(short)) == len(names) and max(map(cell_len, short)) <= width


def test_other_names_are_only_clipped():
    assert distinct(["Apple", "Johnson & Johnson", "Apple"], 8) == ["Apple", "Johnson…", "Apple"]
    assert distinct(FUNDS[:2], 20) == ["Vanguard Total Stoc…", "Vanguard Total Bond…"]
    assert distinct(FUNDS[:2], 14) == ["Vang…Stock Ma…", "Vang…Bond Mar…"]
