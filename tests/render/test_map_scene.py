"""What a map shows, and its marks and labels in the terminal."""

from dataclasses import replace

import numpy as np
import pytest

import djia_tui as dj
from djia_tui.analysis import pipeline
from djia_tui.analysis.lazy_result import LazyResult, on_the_spot
from djia_tui.embedding.coordinates import Coordinates
from djia_tui.render.camera import Camera
from djia_tui.render.colouring import Colouring, Swatches, colour_name, colouring_of, colourings_for, time_colouring
from djia_tui.render.scenes.map import Role, map_scene, scene_of
from djia_tui.render.scenes.placement import Placer
from djia_tui.render.terminal import analysis as report
from djia_tui.render.terminal.map.marks import QUADRANTS, Grain
from djia_tui.render.terminal.map.scatter import Scatter
from djia_tui.render.terminal.parts.canvas import BRAILLE
from djia_tui.render.terminal.parts.legend import legend
from djia_tui.render.theme import REVERSE, Theme
from djia_tui.render.view_state import ViewState
from djia_tui.series.panel import Panel
from djia_tui.series.series import Kind
from djia_tui.settings import Settings
from tests.walks import walk

THEME = Theme()


def lazy_of(data=None, **options):
    data = data or dj.load()
    return LazyResult(data, Settings.of(data, **options), on_the_spot())


def scene(colour=None, **options):
    lazy = lazy_of(**options)
    return scene_of(lazy, ViewState(lazy.settings, colour=colour))


def panel(count, rows=400):
    return Panel("walks", tuple(walk(rows, seed, f"S{seed:03}") for seed in range(count)))


def bare(points, codes=None, selected=None):
    """Any points, with no path or labels."""
    points = np.array(points, float)
    window_set = pipeline.window_set(walk(len(points) + 1), Settings(window=2, overlap=0.5, method="classical"))
    colouring = Colouring("", np.array([0] * len(points) if codes is None else codes), Swatches(("a", "b")))
    return replace(map_scene(window_set, Coordinates(points), colouring, path=False), labels=(), selected=selected)


def ink(character):
    """The quarters or dots that a character lights."""
    return (QUADRANTS.index(character) if character in QUADRANTS else ord(character) - BRAILLE).bit_count()


def test_a_map_keeps_its_aspect_ratio_and_is_turned_to_fill_its_panel():
    angles = np.linspace(0, 2 * np.pi, 200)
    across, down = np.ptp(Scatter(bare(np.column_stack([np.cos(angles), np.sin(angles)])), 60, 20, THEME).dots, axis=0)
    assert across == pytest.approx(down, rel=0.01)
    upright = bare(np.column_stack([np.cos(angles), 9 * np.sin(angles)]))
    assert np.ptp(Scatter(upright, 100, 12, THEME).dots[:, 0]) > 190


def test_a_shared_cell_takes_the_majority_colour_unless_one_point_is_selected():
    points, codes = [[0, 0]] * 3 + [[1, 1]], [0, 1, 1, 0]
    for selected, code in ((None, 1), (np.array([True, False, False, False]), 0)):
        drawn = Scatter(bare(points, codes, selected), 60, 20, THEME)
        assert drawn.canvas.styles[drawn.cell(0)[::-1]] == THEME.group(code)


def test_marks_get_finer_as_points_crowd():
    points = np.random.default_rng(0).random((4000, 2))
    assert [Scatter(bare(points[:count]), 60, 20, THEME).grain for count in (20, 300, 1500, 4000)] == list(Grain)


@pytest.mark.parametrize(("grain", "places"), [(Grain.QUADRANTS, 4), (Grain.BRAILLE, 8)])
def test_every_point_lights_a_place_of_its_own_cell_until_that_is_full(grain, places):
    points = np.random.default_rng(1).normal(size=(150, 2)).repeat([1, 2, 9] * 50, axis=0)
    drawn = Scatter(bare(points), 40, 12, THEME, grain=grain)
    counts = np.zeros((12, 40), int)
    for point in range(len(points)):
        counts[drawn.cell(point)[::-1]] += 1
    assert [[ink(chr(code)) for code in row] for row in drawn.canvas.characters] == np.minimum(counts, places).tolist()


def test_density_is_stronger_where_points_pile_up():
    points = np.random.default_rng(2).normal(size=(30_000, 2))
    drawn = Scatter(bare(points), 60, 20, THEME)
    centre, edge = (drawn.cell(pick(np.hypot(*points.T)))[::-1] for pick in (np.argmin, np.argmax))
    assert drawn.canvas.styles[centre] & 0xFFFFFF == THEME.group(0) & 0xFFFFFF
    assert 0 < drawn.canvas.styles[edge] & 0xFF < 0.7 * (THEME.group(0) & 0xFF)


def test_a_turn_keeps_the_scale_and_a_deep_zoom_is_clipped():
    cloud = bare(np.random.default_rng(0).normal(size=(300, 3)))
    assert all(Scatter(cloud, 60, 20, THEME, Camera(yaw=yaw)).visible.all() for yaw in range(0, 360, 30))
    assert Scatter(replace(cloud, steps=np.arange(299)), 60, 20, THEME, Camera(zoom=4096)).visible.sum() <= 1


def test_badges_never_run_together():
    drawn = Scatter(bare([[0, 0]] * 6 + [[-1, -1], [1, 1]]), 40, 12, THEME).marked(0, range(1, 6))
    badges = drawn.styles & REVERSE > 0
    assert sorted(map(chr, drawn.characters[badges])) == [*"12345◉"] and not (badges[:, 1:] & badges[:, :-1]).any()
    assert np.ptp(np.argwhere(badges)[:, 0]) <= 2


@pytest.mark.parametrize("seed", range(5))
def test_labels_cover_nothing(seed):
    rng = np.random.default_rng(seed)
    taken = rng.random((20, 70)) < 0.04
    placer, placed = Placer(taken), 0
    for y, x in np.argwhere(taken).tolist():
        width, height = rng.integers(1, 9).item(), rng.integers(1, 3).item()
        if at := placer.place(x, y, width, height, touching=False):
            left, top = at
            assert not taken[top : top + height, max(0, left - 1) : left + width + 1].any()
            assert taken[top : top + height, left : left + width].shape == (height, width)
            taken[top : top + height, left : left + width], placed = True, placed + 1
    assert placed > 20


@pytest.mark.parametrize(("question", "drawn"), [("level", True), ("pattern", False), ("regime", False)])
def test_the_path_and_its_dates_are_drawn_only_where_it_is_no_tangle(question, drawn):
    made = scene(question=question)
    assert (len(made.steps) > 150) == bool(len(made.steps)) == drawn
    assert ({(str(year),) for year in range(1960, 2030, 10)} <= {label.texts for label in made.labels}) == drawn


def test_the_crashes_are_labelled_whatever_the_question():
    for question, role in (("regime", Role.UNUSUAL), ("level", Role.TURBULENT)):
        labels = [label for label in scene(question=question).labels if label.role is role]
        assert sorted(label.texts[0][:7] for label in labels) == ["1987-10", "2008-10", "2020-03"]
        assert any("Black Monday" in label.texts[0] for label in labels)


def test_each_question_and_kind_of_point_opens_in_its_own_colouring():
    several = panel(4)
    cases = [(None, {"question": name}) for name in ("level", "pattern", "regime")]
    cases += [(several, {"objects": name}) for name in ("series", "states", "windows")]
    window_sets = [lazy_of(data, **options).window_set for data, options in cases]
    own = ["time", "return", "volatility", "cluster", "correlation", "series"]
    assert list(map(colour_name, window_sets)) == own
    assert colour_name(window_sets[3], "period") == "cluster" and "series" not in colourings_for(window_sets[0])


@pytest.mark.parametrize("name", ["return", "volatility", "distortion", "unusual"])
def test_a_clipped_scale_says_so(name):
    lazy = lazy_of(question="regime", method="classical")
    colouring = colouring_of(lazy, name)
    words = "".join(text for text, _ in legend(colouring, THEME))
    assert ("≥" in words) == ((colouring.values == 1).sum() > 1) == (name != "unusual")
    assert ("≤" in words) == ((colouring.values == 0).sum() > 1 and name != "distortion")


def test_pictures_of_different_spans_share_a_time_scale():
    whole, part = (lazy_of(start=start).window_set for start in (None, "2000"))
    assert time_colouring(part, whole.grid.dates).values.min() == pytest.approx(40 / 61, abs=0.01)


def test_thirty_series_are_all_named_and_five_hundred_where_there_is_room():
    for count, size, least in ((30, (78, 14), 28), (30, (97, 31), 30), (500, (97, 31), 60)):
        made = scene(data=panel(count, 60), method="classical")
        drawn = Scatter(made, *size, THEME)
        assert sum(name in str(drawn.canvas) for name in made.window_set.names) >= least
        assert made.window_set.name(7) in str(drawn.marked(7))


def test_undated_levels_are_drawn_in_neutral_words_and_row_numbers():
    series = walk(3000)
    lazy = lazy_of(replace(series, dates=np.arange(1, 3001), kind=Kind.LEVELS), method="classical")
    assert lazy.window_set.happening(1) == "row 91"
    for colour in colourings_for(lazy.window_set):
        drawn = str(report.picture(lazy, ViewState(lazy.settings, colour=colour), 110, 30, THEME))
        assert "60 rows" in drawn and "similar values" in drawn
        assert not any(word in drawn for word in ("price", "volatility", "return", "%", "day"))


@pytest.mark.parametrize("theme", [THEME, Theme(colours=16), Theme(colours=0), Theme(dark=False, ascii=True)])
def test_any_points_draw_at_any_size(theme):
    rng = np.random.default_rng(3)
    for points in (np.zeros((2, 2)), np.zeros((9, 3)), 1e300 * rng.normal(size=(90, 2)), 1e-300 * rng.random((900, 3))):
        window_set = bare(points).window_set
        made = map_scene(window_set, Coordinates(points), time_colouring(window_set))
        for size in ((18, 3), (40, 12)):
            assert str(Scatter(made, *size, theme).marked(0, [1], 1)).count("◉") == 1
