"""What a new user meets in the first few minutes."""

import threading

import pytest

from djia_tui.analysis.regimes.result import regimes_of
from djia_tui.reports.comparisons import COMPARISONS
from djia_tui.series.panel import Panel
from tests.driving import explorer, in_loop
from tests.walks import walk

PANEL = Panel("walks", tuple(walk(400, seed, name) for seed, name in enumerate("abcde")))


@pytest.mark.parametrize("objects", ["series", "states", "windows"])
@in_loop
async def test_every_comparison_has_its_entries_for_every_kind_of_point(objects):
    async with explorer(PANEL, size=(80, 24), objects=objects, method="classical") as ui:
        counts = {name: len(comparison.entries(ui.session)) for name, comparison in COMPARISONS.items()}
        assert counts["experiments"] == (4 if objects == "series" else 12) and counts["distances"] == 12
        await ui.press("?", "space", "space")
        assert "Which move together?" in ui.text


@in_loop
async def test_a_date_typed_before_the_regimes_are_known_is_gone_to_afterwards(monkeypatch):
    typed = threading.Event()
    monkeypatch.setattr("djia_tui.reports.regimes.regimes_of", lambda *given: typed.wait() and regimes_of(*given))
    async with explorer(method="classical") as ui:
        await ui.send("E", "g", *"2020-03-16", "enter")
        typed.set()
        await ui.settle()
        assert "On 2020-03-16 DJIA is stressed" in ui.text
        assert "1928-10-01 → 2023-11-21" in ui.text.splitlines()[0] and "Canberra" not in ui.text


@in_loop
async def test_an_artefact_is_not_offered_as_unusual_without_its_reason():
    async with explorer(method="classical") as ui:
        assert "Most unusual" not in ui.text and "1996-11" not in ui.text
        await ui.press("U")
        assert "near the span's mean" in " ".join(ui.text.replace("│", " ").split())


@pytest.mark.parametrize(("size", "warning"), [((80, 24), "9 tests it against chance"), ((160, 45), "shuffled series")])
@in_loop
async def test_the_first_screen_warns_of_chance_once(size, warning):
    async with explorer(size=size, method="classical") as ui:
        assert warning in ui.text
        assert ("9 tests it against chance" in ui.text) != ("shuffled series" in ui.text)
