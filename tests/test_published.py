"""The figures of Baroni and Evert's slides, on their data."""

import polars as pl
import pytest

import colloc_tui
from colloc_tui.evaluation.significance import binomial_interval

DEPTHS = [100, 200, 500, 1000, 1500, 2000]
SLIDES = {
    "G2": [34.2942, 42.0, 37.5, 30.4, 27.1, 25.333, 23.35],
    "X2": [23.7786, 24.0, 23.5, 24.6, 23.9, 25.0, 23.35],
    "t": [34.8094, 38.0, 35.0, 30.2, 28.1, 24.8, 21.95],
    "MI": [19.8284, 19.0, 16.5, 18.0, 21.6, 24.267, 23.1],
    "Dice": [15.4522, 21.0, 19.5, 16.4, 14.9, 13.2, 12.6],
    "odds_disc": [20.9121, 17.0, 14.0, 19.6, 24.4, 25.333, 23.3],
    "f": [24.0596, 27.0, 26.25, 22.9, 19.162, 18.0, 16.209],
}


@pytest.fixture(scope="module")
def brown(reference, tmp_path_factory):
    folder = tmp_path_factory.mktemp("brown") / "results"
    return colloc_tui.build(reference / "brown_bigrams.tbl", folder, measure="all")


@pytest.mark.parametrize("measure", SLIDES)
def test_the_precision_table(krenn, measure):
    row = krenn.report(gold="b.TP", threshold=1, measure=measure, n=DEPTHS).row(0, named=True)
    assert row["ap50"] == pytest.approx(SLIDES[measure][0], abs=1e-4)
    assert [row[f"p@{n}"] for n in DEPTHS] == pytest.approx(SLIDES[measure][1:], abs=1e-3)


def test_the_baseline(krenn):
    assert krenn.view("curves").chart.baseline == pytest.approx(11.094, abs=1e-3)


def test_thresholds(krenn):
    report = krenn.report(gold="b.TP", measure="G2", threshold=[50, 100])
    assert report["candidates"].to_list() == [2340, 754]
    assert report["coverage"].to_list() == pytest.approx([62.898, 27.208], abs=1e-3)
    assert report["ap50"].to_list() == pytest.approx([35.352, 21.5], abs=1e-3)
    assert report["low_coverage"].to_list() == [False, True]


def test_the_slides_own_file(reference):
    results = colloc_tui.build(reference / "krenn_pp_verb.tbl")
    row = results.report(gold="is.colloc", threshold=1, measure="log.like", n=DEPTHS).row(
        0, named=True
    )
    assert [row[f"p@{n}"] for n in DEPTHS] == pytest.approx(SLIDES["G2"][1:], abs=1e-3)


def test_the_interval_holds_that_of_the_slides(krenn):
    row = krenn.report("curves", measure="G2", n=500, intervals=True).row(0, named=True)
    assert binomial_interval(5 * row["p@500"], 500) == pytest.approx((26.394, 34.639), abs=1e-3)
    assert row["p@500_low"] < 26.394 and row["p@500_high"] > 34.639


@pytest.mark.parametrize(
    ("rival", "only", "true", "p"), [("X2", 190, [63, 34], 0.00093), ("t", 145, [33, 32], 1)]
)
def test_differences_from_g2(krenn, rival, only, true, p):
    rows = krenn.report("difference", measure=["G2", rival], n=500)
    tallies = rows.group_by("only_in", maintain_order=True).agg(pl.len(), pl.col("tp").sum())
    assert tallies["len"].to_list() == [only, only]
    assert tallies["tp"].to_list() == true
    row = krenn.significance(measure=["G2", rival], n=500).row(0, named=True)
    assert row["p_fisher"] == pytest.approx(p, abs=5e-6)
    assert (row["p_ap50"] < 0.05) == (rival == "X2") == (row["ap50_low"] > 0)


def test_rank_correlations(krenn):
    row = krenn.report("correlation").filter(measure="G2")
    assert row["X2", "t"].row(0) == pytest.approx((0.98772, 0.96162), abs=1e-5)


def test_the_best_brown_bigrams(brown):
    best = brown.nbest(3, measure="G2")
    assert best["node", "collocate"].rows() == [("of", "the"), ("in", "the"), ("united", "states")]
    assert best["score"].to_list() == pytest.approx([16908.89, 11143.12, 6363.22], abs=0.01)


@pytest.mark.parametrize(
    ("measure", "text", "count"),
    [("G2", "p<.001", 16_902), ("G2", "p<.001 is:attracted", 16_455), ("X2", "p < 0.001", 18_247)],
)
def test_significant_brown_bigrams(brown, measure, text, count):
    assert brown.view("list", measure=measure, filter=text).table.total == count


def test_brown_anti_collocations_and_pairs(brown):
    anti = brown.nbest("all", measure="G2_unsigned", filter="is:anti")
    assert (anti["rank"] <= 100).sum() == 7
    pairs = brown.nbest("all")["node", "collocate"].unique()
    assert pairs.height == 23_048
    assert ("null", "space") in pairs.rows()


def test_brown_adjectives_with_nouns(brown, reference):
    table = pl.read_csv(reference / "brown_bigrams.tbl", separator="\t", quote_char=None)
    listed = brown.nbest("all", filter="pos1:J pos2:N")
    assert listed.height == table.filter(pos1="J", pos2="N").height > 100
