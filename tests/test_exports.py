import csv
import io
import json
import math
import os
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from markdown_it import MarkdownIt

import colloc_tui
from colloc_tui import InputError
from colloc_tui.render.canvas import Stroke, draw, thin
from tests import made_up

WORDS = [*made_up.HOSTILE, "+x", "-x", "@x", "'=x", "a,b", "a|b", "<b>", "\\x{}", "*x*", "--", "~#"]


@pytest.fixture
def hostile():
    scores = [math.inf, *range(len(WORDS) - 3, 0, -1), -math.inf, None]
    table = pl.DataFrame(
        {"node": WORDS, "collocate": "end", "own": pl.Series(scores, dtype=pl.Float64)}
    )
    return colloc_tui.build(
        table, gold={"$a_{b}$": table.head(3)[:, :2]}, gold_scope="table", missing="last"
    )


def exported(results, path, view="list", **options):
    results.export(path, view, **options)
    return path.read_bytes().decode()


def test_csv_is_safe_in_a_spreadsheet_and_reads_back(hostile, tmp_path):
    text = exported(hostile, tmp_path / "a.csv")
    assert text.startswith("\ufeffrank,node,")
    words = [row["node"] for row in csv.DictReader(io.StringIO(text))]
    assert words == [f"'{word}" if word.lstrip("'")[0] in "=+-@" else word for word in WORDS]
    assert colloc_tui.score(tmp_path / "a.csv", "score")["node"].to_list() == WORDS


def test_tsv_json_and_parquet_hold_words_and_numbers_exactly(hostile, tmp_path):
    lines = exported(hostile, tmp_path / "a.tsv").split("\n")
    assert [line.split("\t")[1] for line in lines[1:-1]] == WORDS
    rows = json.loads(exported(hostile, tmp_path / "a.json"), parse_constant=pytest.fail)
    assert rows == hostile.nbest().to_dicts()
    assert (rows[0]["score"], rows[0]["tp"], rows[-1]["score"]) == (math.inf, True, None)
    assert json.loads(exported(hostile, tmp_path / "none.json", filter="nothing")) == []
    hostile.export(tmp_path / "a.parquet", "list")
    assert pl.read_parquet(tmp_path / "a.parquet").equals(hostile.nbest())


def test_markdown_renders_words_as_they_are(hostile, tmp_path):
    html = MarkdownIt("gfm-like", {"linkify": False}).render(exported(hostile, tmp_path / "a.md"))
    cells = [row[2] for row in ElementTree.fromstring(html).find("tbody")]
    assert [cell.text for cell in cells] == [word.replace("\x1b", "\ufffd") for word in WORDS]


def test_latex_escapes_words(hostile, tmp_path):
    text = exported(hostile, tmp_path / "a.tex")
    for escaped in (
        r"50\%\_a\&b",
        r"\$x\textasciicircum{}2\$",
        r"\textbackslash{}x\{\}",
        "{[}/x{]}",
    ):
        assert escaped in text
    assert "\x1b" not in text


@pytest.mark.parametrize("view", ["settings", "curves", "compare", "grid", "overview", "ranking"])
def test_low_coverage_is_marked_in_every_export(view, tmp_path):
    results = colloc_tui.build(made_up.table().head(100), gold=made_up.gold(made_up.table()))
    assert "low_coverage" in exported(results, tmp_path / "a.tsv", view)
    assert all(results.report(view).select("^low_coverage.*$").row(0))
    for name, mark in (("a.md", "\\*"), ("a.txt", "*")):
        assert exported(results, tmp_path / name, view).count(mark) >= 2
    # In print, an asterisk would read as significance.
    text = exported(results, tmp_path / "a.tex", view)
    assert r"\textsuperscript{\S{}}" in text and "§ Coverage" in text and "*" not in text


@pytest.mark.parametrize(
    "view", ["curves", "compare", "grid", "overview", "correlation", "bands", "missed"]
)
def test_figures(study, tmp_path, view):
    svg = ElementTree.fromstring(exported(study, tmp_path / "a.svg", view))
    assert study.view(view).chart.title in "".join(svg.itertext())


@pytest.mark.parametrize("view", ["curves", "compare", "grid"])
def test_lines_bars_and_cells_in_a_pdf(study, tmp_path, view):
    study.export(tmp_path / "a.pdf", view)
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_a_figure_lays_out_no_text_for_points_without_a_caption(study):
    (axes,) = study.figure().axes
    assert axes.lines and all(text.get_text() for text in axes.texts)


def test_a_log_axis_has_plain_numbers(study, tmp_path):
    svg = exported(study, tmp_path / "a.svg", "curves", graph="precision", log_n=True)
    assert ">100</text>" in svg and "$" not in svg


def test_a_name_in_a_figure_is_text(hostile, tmp_path):
    assert "$a_{b}$" in exported(hostile, tmp_path / "a.svg", "curves")


def test_only_our_own_unchanged_export_is_replaced(study, tmp_path):
    path = tmp_path / "a.tsv"
    exported(study, path, n=1)
    path.chmod(0o600)
    assert exported(study, path, n=2).count("\n") == 3
    assert path.stat().st_mode & 0o777 == 0o600
    path.write_text("edited")
    with pytest.raises(InputError, match="--force"):
        study.export(path)
    assert exported(study, path, n=2, force=True).count("\n") == 3


def test_a_failed_export_leaves_the_old_file(study, tmp_path, monkeypatch):
    before = exported(study, tmp_path / "a.tsv", n=1)
    monkeypatch.setattr(os, "fsync", lambda _: os.write(-1, b""))
    with pytest.raises(InputError, match="cannot be written"):
        study.export(tmp_path / "a.tsv")
    assert [path.read_text() for path in tmp_path.iterdir()] == [before]


def test_thinning_keeps_peaks_and_dips():
    x, y = np.linspace(0, 1, 10_000), np.full(10_000, 0.5)
    y[1234], y[7777] = 0.9, 0.1
    kept = thin(x, y, 80, 100)
    assert {0, 1234, 7777, 9999} <= set(kept)
    assert len(kept) < 20


def test_points_that_would_abort_plotext_leave_a_gap():
    y = np.array([0.1, 0.1, np.nan, np.inf, 1e300, -5, 0.1, 0.1])
    characters, _ = draw([Stroke(np.linspace(0, 1, 8), y, "x")], 21, 3)
    assert "".join(characters[0]).split() == ["xxxx", "xxxx"]
