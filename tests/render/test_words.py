"""Names that are cut short stay apart."""

import pytest
from rich.cells import cell_len

from djia_tui.render.words import distinct, fitted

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
    assert distinct([*FUNDS[:2], "Gold"], 20) == ["Vanguard Total Stoc…", "Vanguard Total Bond…", "Gold"]
    assert distinct([*FUNDS[:2], "Gold"], 14) == ["Vang…Stock Ma…", "Vang…Bond Mar…", "Gold"]


def test_words_that_all_names_start_with_make_way():
    assert distinct(FUNDS, 20) == ["…Stock Market", "…Bond Market", "…International Stock", "…International Bond"]


def test_a_name_in_a_phrase_gives_way_before_the_rest():
    assert fitted(f"{FUNDS[1]} 2008-10-01", FUNDS, 24) == "…Bond Market 2008-10-01"
    assert fitted("2008-10-01 → 2008-12-01", FUNDS, 11) == "2008-10-01…"
