"""Every kind of figure at a journal's width: its text, its greys and its fonts."""

import io
import pickle
import re
import shutil
import subprocess
from itertools import pairwise

import cloudpickle
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.image import imread

import djia_tui as dj
from djia_tui.cli import status_of
from djia_tui.render.colouring import Colouring, Swatches
from djia_tui.render.figures import fonts
from djia_tui.render.figures.output import NARROWEST, FigureSpec, figure_files
from djia_tui.render.figures.style import class_style, group_colour, rank_colour
from tests.cli.commands import QUICK
from tests.render.every_figure import KINDS, faults, written
from tests.walks import market

NAMES = ["日経平均", "上证指数", "코스피"]
pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("kind", KINDS)
def test_at_85_mm_all_text_is_7_points_whole_and_clear_of_other_text(kind):
    figure = pickle.loads(cloudpickle.dumps(KINDS[kind]())).drawn(85)  # as a child process gets it
    assert faults(figure) == [] and figure.get_size_inches()[0] * 25.4 == pytest.approx(85)
    assert figure.get_figheight() * 25.4 < 230
    if kind in ("long map", "long windows", "long tree", "long series", "long correlations", "lanes"):
        assert len({words.strip() for words, _, _ in written(figure) if "…" in words}) >= 6


@pytest.mark.parametrize("width", [NARROWEST, 130, None])
@pytest.mark.parametrize("kind", ["map 3-D", "labelled tree", "regimes", "long similar"])
def test_other_widths_are_as_clear(kind, width):
    assert faults(KINDS[kind]().drawn(width)) == []


def test_the_check_finds_small_clipped_and_colliding_text():
    def draw(figure):
        figure.subplots()
        for x, words, size in (0.5, "one", 8), (0.51, "two", 8), (0.99, "edge", 6):
            figure.text(x, 0.5, words, size=size)

    expected = ["'edge' is 6.0 points", "'edge' is clipped", "'one' runs into 'two'"]
    assert faults(FigureSpec(draw, "").drawn(85)) == expected


def grey(colour):
    return np.dot(to_rgb(colour), (0.3, 0.59, 0.11))


def test_classes_differ_without_colour():
    for count, step in (2, 0.4), (3, 0.2), (4, 0.08), (5, 0.04):
        assert (np.diff([grey(rank_colour(index, count)) for index in range(count)]) < -step).all()
    assert all(abs(grey(a) - grey(b)) > 0.12 for a, b in pairwise(map(group_colour, range(30))))
    colouring = Colouring("sector", np.arange(20), Swatches(tuple("abcdefghijklmnopqrst")))
    styles = [class_style(colouring, code) for code in range(21)]
    assert len({(style["marker"], style.get("fillstyle")) for style in styles}) == 21


def test_without_a_font_one_sentence_says_which_to_install(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(fonts, "_installed", lambda _: [])
    prices = market(300, 3).set_axis(NAMES, axis=1)
    with pytest.warns(UserWarning, match="Install Noto Sans CJK") as said:
        dj.analyse(prices).figure().savefig(io.BytesIO(), format="pdf")
    assert len(said) == 1
    prices.to_csv(tmp_path / "asia.csv")

    assert (
        status_of(["run", str(tmp_path / "asia.csv"), "--column", "all", *QUICK, "--out", str(tmp_path / "out")]) == 0
    )
    assert capsys.readouterr().err.count("fonts-noto-cjk") == 1


def test_with_a_font_a_pdf_reader_draws_the_names(tmp_path):
    if fonts.fallback_fonts(set("".join(NAMES)))[1] or not shutil.which("pdftoppm"):
        pytest.skip("needs a CJK font and pdftoppm")

    def draw(figure):
        figure.subplots().set_axis_off()
        figure.text(0.1, 0.5, " ".join(NAMES), size=12)

    files = figure_files(FigureSpec(draw, "", (3, 1)))
    (tmp_path / "a.pdf").write_bytes(files["figure.pdf"])
    read = subprocess.run(["pdftoppm", "-png", "-r", "300", tmp_path / "a.pdf"], capture_output=True, check=True)
    ink = [(1 - imread(io.BytesIO(png))[..., 0]).sum() for png in (read.stdout, files["figure.png"])]
    assert ink[0] == pytest.approx(ink[1], rel=0.3) and ink[0] > 1000 and not read.stderr
    assert not re.search(b"/Type3", figure_files(KINDS["chance"]())["figure.pdf"])
