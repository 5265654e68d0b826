"""Figures that can be published as they are, and their captions."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import polars as pl
import pytest

import colloc_tui
from colloc_tui import InputError
from colloc_tui.render.captions import figure_caption
from colloc_tui.render.cells import text_columns
from colloc_tui.render.figure import make_figure
from colloc_tui.render.look import Look
from colloc_tui.render.terminal_style import TerminalStyle
from colloc_tui.render.text_chart import text_chart
from colloc_tui.views.content import Chart, Column, Scale, Series, Table, ViewContent
from colloc_tui.views.selection import Selection
from tests import made_up

PLACES = np.arange(3.0)
CASES = Chart(
    "Cases",
    "bars",
    Scale.of_categories("corpus", ["a", "b", "c"]),
    Scale("AP50", 0, 5, percent=True),
    (
        Series(
            "",
            0,
            PLACES,
            np.array([4.19, 2.358, 1]),
            band=(PLACES, np.array([3, 1.5, np.nan]), np.array([4.9, 3.1, np.nan])),
            captions=["†", "", ""],
        ),
    ),
)


@pytest.fixture(scope="module")
def poor(tmp_path_factory):
    """Its coverage is low, and its names are long."""
    table = made_up.table()
    gold = {"a learners' dictionary of collocations, in its second edition": made_up.gold(table)}
    return colloc_tui.build(table.head(100), tmp_path_factory.mktemp("poor") / "r", gold=gold)


def texts_of(figure):
    """Those that are drawn, which ticks beyond the ends of an axis are not."""
    found = [*figure.texts, *(text for each in figure.legends for text in each.get_texts())]
    for axes in figure.axes:
        found += axes.texts
        for axis in (axes.xaxis, axes.yaxis):
            low, high = sorted(axis.get_view_interval())
            ticks = zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=False)
            found += [axis.label, *(text for at, text in ticks if low <= at <= high)]
    return [text for text in found if text.get_text()]


@pytest.mark.parametrize(
    ("view", "options"),
    [
        ("curves", {"intervals": True}),
        ("compare", {"along": "threshold", "split": "gold"}),
        ("compare", {"along": "measure", "chart": "lines"}),
        ("grid", {"along": "threshold", "split": "gold"}),
        ("correlation", {}),
        ("missed", {}),
    ],
)
def test_at_8_cm_all_text_is_inside_legible_and_meant_for_readers(poor, view, options):
    figure = poor.figure(view, size="8cm", **options)
    assert figure.get_figwidth() * 2.54 == pytest.approx(8)
    for text in texts_of(figure):
        box = text.get_window_extent()
        assert all(figure.bbox.padded(1).contains(*corner) for corner in box.get_points()), text
        assert text.get_fontsize() >= 6
    words = " ".join(text.get_text() for text in texts_of(figure))
    caption = poor.caption(view, size="8cm", **options)
    assert not re.search(r"\*|--", words + caption)
    assert ("§" in words) == ("§ Coverage is below 50%" in caption)


def test_axes_fit_what_is_drawn_unless_their_ends_are_chosen(poor):
    setting = {"measure": "MI"}
    chart = poor.view("curves", **setting).chart
    (axes,), (curve,) = poor.figure(**setting).axes, chart.series
    assert curve.y.max() < axes.get_ylim()[1] < 1.1 * curve.y.max() < chart.y.high
    assert axes.get_xlim()[1] == curve.x.max() < 50
    assert "50% recall." not in poor.caption(**setting).partition("AP50")[0]
    (axes,) = poor.figure(**setting, x_max=60, y_max=70).axes
    assert (axes.get_xlim(), axes.get_ylim()) == ((0, 60), (0, 70))


def test_curves_differ_without_colour(study):
    (axes,) = study.figure().axes
    markers = [line.get_marker() for line in axes.lines if line.get_marker() != "None"]
    assert len(set(markers)) == len(markers) >= 6 and "*" not in markers


def test_low_coverage_on_a_line_is_an_open_marker(poor):
    options = {"along": "threshold", "chart": "lines"}
    (axes,) = poor.figure("compare", **options).axes
    assert [line.get_markerfacecolor() for line in axes.lines].count("white") == 1
    assert "Open markers: coverage is below 50%" in poor.caption("compare", **options)


def test_the_labels_of_points_keep_clear_of_each_other(study):
    (axes,) = study.figure("compare", split="corpus", chart="lines", size="8cm").axes
    boxes = [text.get_window_extent().padded(-1) for text in axes.texts]
    assert len(boxes) == 4 and not any(a.overlaps(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize(
    ("size", "lengths"),
    [("8x6cm", (8, 6)), ("80 mm", (8, None)), ("2x3in", (5.08, 7.62)), (8, (8, None))],
)
def test_sizes(size, lengths):
    look = Look.of(size)
    assert (look.width, look.height) == pytest.approx(lengths)


@pytest.mark.parametrize("size", ["wide", "8x", "0", "800x600", "nan", "8x-6", ""])
def test_other_sizes_are_refused(size):
    with pytest.raises(InputError, match="--size takes"):
        Look.of(size)


def test_a_figure_with_no_room_for_its_chart_is_refused(study):
    with pytest.raises(InputError, match="too small"):
        study.figure(measure="all", size="4x4")


def test_plot_prints_the_caption_and_writes_the_same_file_each_time(study, call, tmp_path):
    flags = ["plot", study.path, "--corpus", "web", "--size", "8x6cm", "--no-title", "-o"]
    assert call(*flags, "a.svg").stdout == study.caption(corpus="web", size="8x6cm") + "\n"
    assert "gold standard dictionary, corpus web" in call(*flags, "b.svg").stdout
    svg = (tmp_path / "a.svg").read_text("utf-8")
    assert svg == (tmp_path / "b.svg").read_text("utf-8")
    assert 'width="226.77' in svg and 'height="170.07' in svg and "Precision by" not in svg
    assert "can do nothing" in call("plot", study.path, "--size", "8", status=2).stderr


def test_a_script_that_saves_a_figure_gets_no_type_3_font(study, tmp_path):
    study.figure("overview").savefig(tmp_path / "a.pdf")
    assert b"Type3" not in (tmp_path / "a.pdf").read_bytes()


@pytest.mark.parametrize("kind", ["bars", "lines"])
def test_error_bars_are_drawn_where_there_is_an_interval(kind):
    chart = replace(CASES, kind=kind)
    content = ViewContent(Table(pl.DataFrame(), ()), chart)
    (axes,) = make_figure(content, Selection(), Look()).axes
    ends = [bar[:, int(kind == "lines")] for bar in axes.collections[0].get_segments() if len(bar)]
    assert np.array(ends) == pytest.approx(np.array([[3, 4.9], [1.5, 3.1]]))
    assert "Error bars are 95% intervals." in figure_caption(content, Selection(), Look())
    for terminal in (TerminalStyle(), TerminalStyle(ascii=True)):
        text = "".join(each.text for line in text_chart(chart, terminal, 60, 24) for each in line)
        if terminal.ascii:
            assert text.isascii()
        else:
            assert text.count("├" if kind == "bars" else "┴") == 2 and "†" in text
            assert kind == "lines" or "4.19†" in text


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([21.66, 0.358], ["21.7", "0.4"]),
        ([4.19, 0.358], ["4.19", "0.36"]),
        ([0.358, None], ["0.358", "–"]),
        ([-12.0, 0.5], ["-12.0", "0.5"]),
    ],
)
def test_a_column_has_the_digits_that_its_largest_figure_needs(values, texts):
    table = Table(pl.DataFrame({"x": values}), (Column("x", "X", "percent"),))
    assert text_columns(table)[0][1:] == texts
