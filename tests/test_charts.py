"""What charts promise: honest axes, curves that can be told apart, and no findings by chance."""

from dataclasses import replace
from itertools import product

import numpy as np
import polars as pl
import pytest

import colloc_tui
from colloc_tui.measures.registry import label_of
from colloc_tui.render.line_chart import MARGIN, share_at
from colloc_tui.render.terminal_style import PRINT_COLOURS, TerminalStyle
from colloc_tui.render.text_chart import text_chart
from colloc_tui.views.charting import COLOURS, FEW_PAIRS_NOTE, FEWEST_PAIRS, SIGNS
from colloc_tui.views.content import Chart, Scale, Series
from tests import made_up

TERMINAL = TerminalStyle()
USUAL = ["G²", "t", "X²", "MI", "MI²", "Dice"]
SIZES = [(80, 9), (72, 27), (150, 47)]
EMPTY = Chart("", "curves", Scale("x", 0, 62, percent=True), Scale("y", 0, 82, percent=True))


def drawn(chart, width, height):
    lines = text_chart(chart, TERMINAL, width, height)
    return ["".join(segment.text for segment in line) for line in lines]


def styles(content):
    return {series.label: series.style for series in content.chart.series}


@pytest.fixture(scope="module")
def short_list(tmp_path_factory):
    """Its best 5 of 40 candidates are true. Only 5 reach f = 136."""
    rows = [(f"n{i}", f"c{i}", 140 - i, 500, 500, 10**6, int(i < 5)) for i in range(40)]
    table = pl.DataFrame(rows, ["node", "collocate", "f", "f1", "f2", "N", "tp"], orient="row")
    return colloc_tui.build(table, tmp_path_factory.mktemp("short") / "r", threshold=[1, 136])


@pytest.mark.parametrize(("size", "top"), list(product(SIZES, [7, 27, 82, 100])))
def test_ticks_are_even_and_lie_where_their_values_do(size, top):
    chart = replace(EMPTY, y=replace(EMPTY.y, high=top))
    *_, axis, numbers = lines = drawn(chart, *size)
    rows = {float(line[: MARGIN - 1]): row for row, line in enumerate(lines) if line[4] in "┤└"}
    columns = [column for column, sign in enumerate(axis) if sign in "└┬"]
    xs = [float(number) for number in numbers.split()]
    for ticks in (list(rows), list(rows.values()), columns, xs):
        assert len(ticks) > 2 and len(set(np.diff(ticks))) == 1
    for y in filter(None, rows):
        point = Series("", 0, np.array(xs[1:2]), np.array([y]))
        assert drawn(replace(chart, series=(point,)), *size)[rows[y]][columns[1]] == "●"
    assert chart.x.from_unit(share_at(chart, size[0], columns[1])) == pytest.approx(xs[1])


@pytest.mark.parametrize("size", SIZES)
def test_a_low_baseline_lies_above_zero_and_gives_its_value(size):
    lines = drawn(replace(EMPTY, baseline=3.2, x_mark=50), *size)
    (line,) = (line for line in lines if "┄┄" in line)
    assert "baseline 3.2%" in line and line.startswith("    │")
    assert "┊" in lines[1]


@pytest.mark.parametrize("size", [(1, 1), (12, 5), (30, 4)])
@pytest.mark.parametrize("view", ["curves", "bands"])
def test_a_tiny_chart_still_has_its_axes(study, view, size):
    assert "└" in "".join(drawn(study.view(view).chart, *size))


def test_axes_fit_the_gold_standard_and_hold_still(study):
    places = product(study.values("corpus"), study.values("context"), [1, 5])
    charts = [study.view("curves", corpus=c, context=x, threshold=t).chart for c, x, t in places]
    ((x, y),) = {(chart.x, chart.y) for chart in charts}
    best = study.report("ranking").row(0, named=True)
    assert max(best["coverage"], 50) <= x.high < max(best["coverage"], 55) + 1
    assert max(series.y.max() for chart in charts for series in chart.series) <= y.high


def test_the_two_best_measures_join_the_usual_ones_unless_some_are_named(study):
    added = set()
    for corpus, threshold in product(study.values("corpus"), [1, 5]):
        content = study.view("curves", corpus=corpus, threshold=threshold)
        best = set(map(label_of, content.table.frame["measure"].head(2)))
        assert set(styles(content)) == {*USUAL, *best}
        added |= best - set(USUAL)
    assert added
    assert set(styles(study.view("curves", measure="t,MI"))) == {"t", "MI"}


@pytest.mark.parametrize("view", ["curves", "bands", "compare"])
def test_series_differ_in_colour_and_sign_as_far_as_those_go(study, view):
    options = {"split": "measure"} if view == "compare" else {}
    for count in (3, COLOURS, SIGNS, 20):
        measures = study.values("measure")[-count:]
        used = styles(study.view(view, measure=measures, **options))
        looks = [(TERMINAL.style(s), TERMINAL.sign(s)) for s in used.values()]
        colours, signs = map(set, zip(*looks, strict=True))
        assert (len(colours), len(signs)) == (min(count, len(PRINT_COLOURS)), min(count, SIGNS))
        assert len(set(looks)) == count
        assert all(used.get(name, style) == style for style, name in enumerate(USUAL))


def test_a_pinned_curve_differs_from_its_twin_and_changes_no_other(study):
    setting = {"gold": "dictionary", "corpus": "news", "context": "L1/R1", "threshold": 1}
    before = styles(study.view("curves", **setting))
    pin = ("dictionary", "news", "L1/R1", 5, "G2")
    after = styles(study.view("curves", **setting, pin=[pin]))
    pinned = after.pop("G² f ≥ 5")
    assert after == before
    assert pinned % COLOURS != after["G²"] % COLOURS
    assert pinned % SIGNS not in {style % SIGNS for style in after.values()}


def test_only_one_of_many_curves_has_a_band(study):
    def banded(**options):
        chart = study.view("curves", intervals=True, **options).chart
        return [series.label for series in chart.series if series.band]

    assert banded() == [study.view("curves").chart.series[0].label]
    assert banded(measure="MI,G2,t") == [
        study.view("curves", measure="MI,G2,t").chart.series[0].label
    ]
    assert set(banded(measure="MI,G2")) == {"MI", "G²"}


def test_curves_leave_out_what_rests_on_few_pairs(short_list):
    options = {"graph": "precision", "measure": "f"}
    content = short_list.view("curves", n=5, **options)
    assert content.chart.series[0].x[0] == FEWEST_PAIRS and content.chart.y.high == 25
    assert FEW_PAIRS_NOTE in content.notes and content.table.frame["p@5"].item() == 100
    whole = short_list.view("curves", all_n=True, **options)
    assert whole.chart.series[0].y[0] == 100 and FEW_PAIRS_NOTE not in whole.notes


@pytest.mark.parametrize(
    ("view", "figure"), [("compare", "ap50"), ("overview", "ap50"), ("bands", "precision")]
)
def test_other_charts_do_so_too_and_their_tables_keep_the_figure(short_list, view, figure):
    content = short_list.view(view, threshold=136)
    assert np.isnan(content.chart.series[0].y).all() and FEW_PAIRS_NOTE in content.notes
    assert content.table.frame[figure][0] == 100
    assert short_list.view(view, threshold=136, all_n=True).chart.series[0].y[0] == 100


def test_bands_give_shares_without_a_gold_standard(tmp_path):
    content = colloc_tui.build(made_up.table(0), tmp_path / "r").view("bands", measure="MI")
    assert content.table.public().columns == ["measure", "band", "pairs", "share"]
    assert content.chart.series[0].y.sum() == pytest.approx(100)
