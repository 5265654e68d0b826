"""Weighted samples, blind sheets, and several judges."""

import random
from pathlib import Path

import fastexcel
import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import colloc_tui
from benchmarks import judging as simulation
from colloc_tui import InputError
from colloc_tui.api.judging import Judging
from colloc_tui.formats.golds.reader import read_gold
from colloc_tui.store.judgement_log import JudgementLog
from colloc_tui.views.selection import Selection
from tests import made_up
from tests.explorer.shortcuts import resample_less

PAIR = ["node", "collocate"]
WORDS = [f"w{number}" for number in range(150)]
TABLE = made_up.table(collocates=WORDS)
TRUE = made_up.gold(TABLE, unseen=())


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("judging") / "results"
    return colloc_tui.build(TABLE, folder, threshold=[1, 2], measure="G2,t,MI,Dice")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    resample_less(monkeypatch)


def filled(sheet):
    is_true = pl.struct(PAIR).is_in(TRUE.to_struct().implode())
    return sheet.with_columns(tp=pl.when(is_true).then(pl.lit("y")).otherwise(pl.lit("n")))


def opened(results, **sheets):
    for name, sheet in sheets.items():
        sheet.write_csv(f"{name}.csv")
    return colloc_tui.open_results(results.path, [f"{name}.csv" for name in sheets])


def test_weights_add_up_to_the_candidates_and_to_the_true_ones_on_average(results):
    sums = []
    for seed in range(40):
        gold = read_gold(filled(results.report("sheet", n=300, seed=seed)))
        weights = gold.weights.join(gold.pairs, PAIR)
        sums.append([weights["weight"].sum(), weights.filter("tp")["weight"].sum()])
    errors = np.mean(sums, axis=0) - [len(TABLE), len(TRUE)]
    assert (abs(errors) < 3 * np.std(sums, axis=0) / 40**0.5).all()


def test_ap50_and_precision_equal_their_definitions(results):
    live = opened(results, a=filled(results.report("sheet", n=400)))
    weights = live.opened.live["a"].weights
    listed = live.nbest("all", measure="G2").with_row_index("place")
    listed = listed.with_columns(middle=pl.col("place").mean().over("score") + 1)
    true = listed.filter("tp").join(weights, PAIR).sort("middle", "place")
    half, before, area = true["weight"].sum() / 2, 0, 0
    for weight, rank in true["weight", "middle"].rows():
        area += max(min(weight, half - before), 0) * min((before + 1) / rank, 1)
        before += weight
    n = int(listed.filter(pl.col("rank") > 200)["rank"][0]) - 1  # No tie is cut there.
    row = live.report(measure="G2", threshold=1, n=[5, n]).row(0, named=True)
    assert row["ap50"] == pytest.approx(100 * area / half, abs=0.05)  # Ties may differ in order.
    top = listed.head(n).join(weights, PAIR)
    assert row[f"p@{n}"] == pytest.approx(
        100 * top.filter("tp")["weight"].sum() / top["weight"].sum()
    )
    assert row["coverage"] is None and row["ap50_low"] < row["ap50"] < row["ap50_high"]


def test_on_the_sample_a_thousand_judgements_find_the_best_measure(sample):
    """A quick version of the benchmark, with room for its fewer runs."""
    rows = simulation.simulate(sample.opened, simulation.SETTINGS[0], "weighted", [1000], 16)
    (figures,) = simulation.digest(rows).to_dicts()
    assert figures["picks_best"] > 55 and figures["worst_bias"] < 3.5 and figures["covers"] > 85


def test_judging_everything_gives_the_exact_figures(results):
    live = opened(results, a=filled(results.report("sheet", n="all")))
    exact = colloc_tui.build(TABLE, gold={"a": TRUE}, threshold=[1, 2], measure="G2,t,MI,Dice")
    assert_frame_equal(live.report(n=50).drop("corpus"), exact.report(n=50).drop("corpus"))


def test_few_judgements_give_no_figure(results):
    live = opened(results, a=filled(results.report("sheet", n=25)))
    content = live.view("curves", n=[10, 500])
    assert (
        content.table.frame.select(pl.col("ap50", "coverage", "p@10", "p@500").count()).row(0)
        == (0,) * 4
    )
    assert "AP50 needs 20 true pairs" in content.notes[0]
    assert "no verdict" in live.verdict_text()


def test_every_view_gives_estimates_or_says_why_not(results):
    live = opened(results, a=filled(results.report("sheet", n=500)))
    refused = set()
    for view in made_up.PLAIN_VIEWS:
        try:
            assert live.report(view).height, view
        except InputError:
            refused.add(view)
    assert refused == {"missed", "reasons", "nodes"}
    curves, tests = live.report("curves"), live.significance(n=100)
    assert (curves["ap50_low"] < curves["ap50"]).all() and (
        curves["ap50"] < curves["ap50_high"]
    ).all()
    best = curves["measure"][0]
    alike = tests.filter((pl.col("a") == best) | (pl.col("b") == best), pl.col("p_ap50") >= 0.05)
    assert curves["as_good_as_best"].sum() == len(alike) + 1
    assert tests["p_fisher"].count() == live.report(figure="map")["map"].count() == 0
    assert "ettled among 4 measures" in live.verdict_text()
    assert "weighted" in live.methods()
    live.export("page.html")


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_blind_sheet_is_read_back_sorted_or_not(results, call, suffix):
    command = ["judge", results.path, "-n", 400, "--seed", 1, "-o", path := f"sheet{suffix}"]
    call(*command)
    call(*command)  # It is still empty, so a script may write it again.
    sheet = (
        pl.read_csv(path)
        if suffix == ".csv"
        else fastexcel.read_excel(path).load_sheet(0).to_polars()
    )
    assert sheet.columns == [*PAIR, "tp", "note", "queue", "draw"] and sheet["tp"].count() == 0
    expected = opened(results, a=filled(sheet)).report().drop("gold")
    by_word = filled(sheet).sort("collocate")
    by_word.write_csv(path, separator=";") if suffix == ".csv" else by_word.write_excel(path)
    assert_frame_equal(colloc_tui.open_results(results.path, path).report().drop("gold"), expected)
    assert expected["ap50"].count() == 8
    assert "never replaced" in call(*command, "--force", status=2).stderr


def test_only_the_start_of_a_sheet_is_a_sample(results):
    sheet = filled(results.report("sheet", n=600))
    start = opened(results, a=sheet.head(300)).report()
    blank = sheet.with_columns(tp=pl.when(pl.int_range(pl.len()) < 300).then("tp"))
    assert_frame_equal(opened(results, a=blank).report(), start)
    # Sorted by word, and then left half done.
    half = opened(results, a=sheet.with_columns(tp=pl.when(pl.col("node") < "m").then("tp")))
    assert half.report()["ap50"].count() == 0 and "form a random sample" in " ".join(half.notes)
    with pytest.raises(InputError, match="no false one"):
        opened(results, a=sheet.with_columns(pl.col("tp").replace("n", None)))
    with pytest.raises(InputError, match="line 2: the draw is"):
        opened(results, a=sheet.with_columns(pl.col("draw").str.head(-1)))


@pytest.mark.parametrize("queue", ["weighted", "sample"])
def test_the_record_says_where_a_sample_is_random(results, queue):
    filled(results.report("sheet", n=300, threshold=2, queue=queue)).write_csv("a.csv")
    # With one candidate fewer, no statistical test could tell that this is another table.
    other = TABLE.filter(~pl.struct(PAIR).is_in(pl.read_csv("a.csv")[PAIR].to_struct().implode()))
    other = TABLE.join(other.filter(pl.col("f") > 1).head(1), PAIR, "anti")
    study = {"threshold": [1, 2, 3], "measure": "G2"}
    for table, expected in ((TABLE.reverse(), [2, 3]), (other, [])):
        live = colloc_tui.open_results(colloc_tui.build(table, **study).path, "a.csv").report(n=100)
        assert live.drop_nulls("ap50")["threshold"].to_list() == expected
        assert_frame_equal(colloc_tui.build(table, gold="a.csv", **study).report(n=100), live)


def test_agreement_and_the_majority(results):
    rng, sheet = random.Random(0), filled(results.report("sheet", n=200))
    votes = {
        name: [rng.choice("yn?") if rng.random() < 0.3 else label for label in sheet["tp"]]
        for name in "abc"
    }
    live = opened(
        results, **{name: sheet.with_columns(tp=pl.Series(own)) for name, own in votes.items()}
    )
    assert live.values("gold") == ["a", "b", "c", "majority"]
    agreement = live.report("agreement")
    assert agreement.columns == ["a", "b", "pairs", "agreement", "kappa"]
    for a, b, pairs, percent, kappa in agreement.rows():
        both = [x + y for x, y in zip(votes[a], votes[b], strict=True) if "?" not in x + y]
        yy, yn, ny, nn = map(both.count, ("yy", "yn", "ny", "nn"))
        assert (pairs, percent) == (len(both), pytest.approx(100 * (yy + nn) / len(both)))
        assert kappa == pytest.approx(
            2 * (yy * nn - yn * ny) / ((yy + yn) * (yn + nn) + (yy + ny) * (ny + nn))
        )
    rows = list(zip(sheet[PAIR].rows(), zip(*votes.values(), strict=True), strict=True))
    expected = [(*p, v.count("y") > v.count("n")) for p, v in rows if v.count("y") != v.count("n")]
    assert live.opened.live["majority"].pairs.rows() == sorted(expected)
    disputed = [pair for pair, own in rows if {"y", "n"} <= set(own)]
    assert sorted(live.report("disagreements")[PAIR].rows()) == sorted(disputed)


def test_judges_who_share_a_file_or_its_name_keep_their_own_answers(results):
    selection = Selection("list").changed(
        corpus="data", context="table", threshold=1, ranked_by="G2"
    )
    for folder, judge, answer in (("x", "ann", True), ("x", "ben", False), ("y", "ann", False)):
        Path(folder).mkdir(exist_ok=True)
        judging = Judging(
            JudgementLog(Path(folder, "j.tsv"), judge), results.opened, selection, "weighted"
        )
        assert judging.position == 0
        judging.judge(answer)
    judging.undo()
    live = colloc_tui.open_results(results.path, ["x/j.tsv", "y/j.tsv", "x/../x/j.tsv"]).opened.live
    labels = {name: gold.pairs["tp"].to_list() for name, gold in live.items()}
    assert labels == {
        "x/j": [],
        "x/j (ann)": [True],
        "x/j (ben)": [False],
        "y/j": [],
        "majority": [],
    }


def test_a_sheet_has_an_example_for_each_pair_and_a_symmetric_pair_once():
    Path("text.txt").write_text(made_up.text())
    sheet = colloc_tui.build("text.txt", context="L1/R1").report("sheet", n="all")
    assert 2 * len(sheet) == len(colloc_tui.count("text.txt", "L1/R1"))
    for node, collocate, example in sheet[*PAIR, "example"].rows():
        assert f"{node} {collocate}" in example or f"{collocate} {node}" in example


def test_a_sheet_that_excel_has_saved_in_its_own_encoding(call):
    table = TABLE.with_columns(pl.col("node").replace("tea", "thé"))
    colloc_tui.build(table, "results").export("a.csv", "sheet", n=300)
    Path("a.csv").write_text(filled(pl.read_csv("a.csv")).write_csv(), "cp1252")
    command = ["nbest", "results", "--judgements", "a.csv", "--filter", "thé !is:unjudged"]
    assert "--encoding" in call(*command, status=2).stderr
    assert "thé" in call(*command, "--encoding", "cp1252").stdout
