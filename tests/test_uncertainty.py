"""The bootstrap over both words, against resamples that are written out and on real nulls."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import stats

import colloc_tui
from benchmarks import calibration
from colloc_tui.evaluation import outline, resampler
from colloc_tui.evaluation.resampling import Resampled, groups_of, weights_of
from colloc_tui.evaluation.significance import binomial_interval, holm
from colloc_tui.views import graphs
from colloc_tui.views.findings import findings
from colloc_tui.views.selection import Selection
from tests import made_up

PAIR = ["node", "collocate"]


@pytest.mark.parametrize(("true", "judged"), [(0, 9), (3, 9), (9, 9), (152, 500)])
def test_the_interval_is_clopper_pearsons(true, judged):
    expected = np.multiply(stats.binomtest(true, judged).proportion_ci(), 100)
    np.testing.assert_allclose(binomial_interval(true, judged), expected, atol=1e-8)


def test_holm():
    corrected = holm([0.04, 0.01, np.nan, 0.03, 0.9])
    np.testing.assert_allclose(corrected, [0.09, 0.04, np.nan, 0.09, 0.9])


def test_the_wider_interval_and_the_larger_p_are_taken():
    deviations = np.random.default_rng(0).normal(0, [[1], [0.9]], (2, 500))
    errors, freedom = deviations.std(axis=1, ddof=1), np.array([80, 4.5])
    low, high, p = Resampled(2.5, deviations, freedom).estimate()
    assert (low, high) == pytest.approx(stats.t.interval(0.95, 4.5, 2.5, errors[1]))
    assert p == pytest.approx(2 * stats.t.sf(2.5 / errors[1], 4.5))


def random_table(seed, nodes=25, collocates=60):
    """Nodes and collocates both differ in how often they are true, and in their scores."""
    rng = np.random.default_rng(seed)
    node, collocate = np.nonzero(rng.random((nodes, collocates)) < 0.7)
    lean = rng.normal(0, 0.5, nodes)[node] + rng.normal(0, 0.5, collocates)[collocate]
    true = rng.normal(size=len(node)) + lean > 1.1
    score = 1.3 * true + rng.normal(size=len(node)) + rng.normal(0, 0.5, collocates)[collocate]
    words = {"node": [f"n{n}" for n in node], "collocate": [f"c{c}" for c in collocate]}
    return pl.DataFrame({**words, "score": score, "tp": true})


def plain_figure(name, rows):
    """Of rows that are written out as often as their word is drawn, best first."""
    true = rows["tp"].to_numpy()
    found, ranks = np.cumsum(true), np.arange(1, len(true) + 1)
    if name == "map":
        lists = (own for own in rows.partition_by("node", "copy_of_node") if own["tp"].any())
        return np.mean([plain_figure("ap", own) for own in lists])
    if name == "p@100":
        return 100 * rows.filter(pl.col("rank") < 100)["tp"].mean()
    if name == "best_f1":
        return 200 * (found / (ranks + found[-1])).max()
    precision = (found / ranks)[true]
    return 100 * precision[: (len(precision) + 1) // 2 if name == "ap50" else None].mean()


@pytest.mark.parametrize("figure", ["ap50", "ap", "map", "best_f1", "p@100"])
def test_the_interval_is_that_of_resamples_that_are_written_out(figure):
    table, replicates = random_table(1).sort("score", descending=True).with_row_index("rank"), 60
    margins = []
    for side in PAIR:
        true_words = table.filter("tp")[side]
        weights = weights_of(replicates, 0)[groups_of(table[side], true_words), 1:].astype(int)
        figures = []
        for times in weights.T:
            rows = table[np.repeat(np.arange(len(table)), times)]
            copy = pl.int_range(pl.len()).over("rank") * (side == "node")
            figures.append(plain_figure(figure, rows.with_columns(copy_of_node=copy)))
        t = true_words.value_counts()["count"].to_numpy()
        margins.append(
            stats.t.ppf(0.975, t.sum() ** 2 / (t**2).sum() - 1) * np.std(figures, ddof=1)
        )

    results = colloc_tui.build(table.drop("rank"), threshold=1)
    options = {"n": 100, "intervals": True} if figure == "p@100" else {"figure": figure}
    row = results.report("curves", bootstrap=True, replicates=replicates, **options).row(
        0, named=True
    )
    alone = plain_figure(figure, table.with_columns(copy_of_node=0))
    assert row[figure] == pytest.approx(alone, rel=0.01 if figure == "ap50" else 1e-9)
    assert row[f"{figure}_high"] - row[figure] == pytest.approx(max(margins), rel=0.08)


def test_a_long_list_is_outlined_without_changing_its_interval(monkeypatch):
    table = random_table(2, 150, 200).with_columns(pl.col("tp") & (pl.int_range(pl.len()) % 9 == 0))

    def margins():
        results = colloc_tui.build(table.with_columns(pl.col("score").round(1)), threshold=1)
        row = results.report("curves", bootstrap=True, intervals=True, n=[50, 9000]).row(
            0, named=True
        )
        return [row[f"{name}_high"] - row[name] for name in ("ap50", "p@50", "p@9000")]

    monkeypatch.setattr(resampler, "STRETCHES", 10**6)
    whole = margins()
    monkeypatch.undo()
    monkeypatch.setattr(outline, "TOP_ROWS", 1000)
    monkeypatch.setattr(outline, "SAMPLED_ROWS", 3000)
    assert margins() == pytest.approx(whole, rel=0.05)


@pytest.mark.parametrize("figure", ["ap50", "ap", "best_f1"])
def test_swapping_the_word_columns_changes_no_p_and_no_interval(reference, figure):
    table = pl.read_csv(reference / "krenn_pp_verb.ds", separator="\t", quote_char=None)
    table = table.select("f", "N", tp="b.TP", node="l1", collocate="l2", f1="f1", f2="f2")
    swapped = table.rename({"node": "collocate", "collocate": "node", "f1": "f2", "f2": "f1"})
    both = [colloc_tui.build(each, threshold=1, measure="t,MI,G2") for each in (table, swapped)]
    assert_frame_equal(*(each.significance(figure=figure) for each in both))
    tested = {"bootstrap": True, "intervals": True, "figure": figure}
    assert_frame_equal(*(each.report("curves", **tested) for each in both))


def test_a_true_null_on_real_data_is_seldom_rejected_and_a_planted_difference_is(reference):
    krenn = calibration.ranked(reference / "krenn_pp_verb.ds")
    by_verb = calibration.mixed_measures(krenn, "collocate", runs=60)
    assert max(by_verb["p_ap50"], by_verb["p_precision"]) <= 0.07 < 0.3 < by_verb["p_fisher"]
    assert calibration.mixed_measures(krenn, "node", runs=10, share=0.95)["p_ap50"] >= 0.8


def test_intervals_from_a_fifth_of_the_labels_cover_the_full_precision(reference):
    assert min(calibration.interval_coverage(reference / "krenn_pp_verb.ds", runs=20)) >= 0.95


def test_the_bootstrap_is_seeded(study):
    first, again, other = (study.significance(measure="G2,MI", seed=s) for s in (1, 1, 2))
    fresh = colloc_tui.open_results(study.path).significance(measure="G2,MI", seed=1)
    assert first.equals(again) and first.equals(fresh)
    assert first["ap50_low"][0] != other["ap50_low"][0]
    assert first["ap50_low"][0] < first["ap50_diff"][0] < first["ap50_high"][0]


def test_many_pairs_are_corrected(study):
    pair = study.significance(measure="G2,MI", n=100)
    among = study.significance(measure="G2,MI,t,Dice", n=100)
    assert among.height == 6
    assert among["p_ap50"][0] > pair["p_ap50"][0]
    assert among["ap50_low"][0] == pair["ap50_low"][0]


def against(best, tests, p):
    """Each other value's p against the best, from the rows of `significance`."""
    rows = tests.select("a", "b", p).rows()
    return {b if a == best else a: value for a, b, value in rows if best in (a, b)}


@pytest.mark.parametrize("figure", ["ap50", "map"])
@pytest.mark.parametrize("axis", ["measure", "context", "corpus", "threshold"])
def test_all_views_agree_on_what_is_worse_than_the_best(study, axis, figure):
    shared = {"gold": "dictionary", "figure": figure, "replicates": 100}
    verdict = study.report("verdict", **shared).row(0, named=True)
    setting = {name: verdict[name] for name in ("corpus", "context", "threshold") if name != axis}
    expected = against(
        verdict[axis], study.significance(along=axis, **setting, **shared), f"p_{figure}"
    )
    views = [study.report("compare", along=axis, bootstrap=True, **setting, **shared)]
    if axis == "measure":
        views.append(study.report("curves", bootstrap=True, **setting, **shared))
    for cases in views:
        p = dict(cases[axis, "p_best"].rows())
        assert p.pop(verdict[axis]) == 1 and p == pytest.approx(expected)
        best = cases.filter(pl.col(axis) == verdict[axis]).row(0, named=True)
        assert best[f"{figure}_low"] == verdict[f"{figure}_low"]
    selection = Selection().changed(**shared, all_measures=True)
    alike = {row[axis] for row in findings(study.opened, selection).as_good[axis]}
    assert alike == {value for value, p in expected.items() if p is not None and p >= 0.05}


def test_the_marks_along_n_agree_with_significance(study):
    options = {"measure": "t,DP12", "replicates": 100}
    chart = study.view("curves", graph="precision", differences=True, **options).chart
    n = [int(each) for each in graphs.grid(chart.x, 80)]
    real = study.significance(n=n, **options).filter(pl.col("p_precision") < 0.05)["n"]
    assert [tick for tick, _ in chart.ticks] == real.to_list() and 0 < len(real) < len(n)


def test_the_interval_of_precision_is_never_narrower_than_clopper_pearsons(study):
    rows = study.report(gold="dictionary", threshold=1, n=[3, 100], intervals=True, replicates=100)
    for n in (3, 100):
        low, high = binomial_interval(rows[f"p@{n}"].to_numpy() * n / 100, n)
        assert (rows[f"p@{n}_low"] <= low + 1e-9).all() and (
            rows[f"p@{n}_high"] >= high - 1e-9
        ).all()
    assert (rows["p@100_high"] > high + 0.1).any()


def test_error_bars_stand_in_compare_and_overview(study):
    for view, options in [
        ("overview", {}),
        ("compare", {"figure": "precision", "n": 50}),
        ("compare", {"figure": "coverage"}),
    ]:
        shown = study.view(view, intervals=True, replicates=100, **options)
        for series in shown.chart.series:
            _, low, high = series.band
            assert (
                (low < series.y).all()
                and (series.y < high).all()
                and high.max() <= shown.chart.y.high
            )
        assert shown.table.frame["as_good_as_best"].any()


@pytest.mark.parametrize("side", PAIR)
def test_too_few_words_are_not_resampled(side):
    table = made_up.table(**{f"{side}s": made_up.NODES[:4]}).with_columns(tp=pl.col("f") > 1)
    shown = colloc_tui.build(table).view("significance", n=20)
    assert shown.table.frame["p_ap50", "p_precision"].null_count().row(0) == (190, 190)
    assert shown.table.frame["p_fisher"].is_not_null().all()
    assert any(f"Too few {side}s" in note for note in shown.notes)


def test_ap50_from_a_sample_is_that_of_the_judged_rows_alone(reference):
    table = pl.read_csv(reference / "krenn_pp_verb.ds", separator="\t", quote_char=None)
    kept = pl.Series(np.random.default_rng(0).random(table.height) < 0.2)
    table = table.select("l1", "l2", "f", "f1", "f2", "N", tp=pl.when(kept).then("b.TP") == 1)
    both = [colloc_tui.build(t, gold_sample=True, threshold=1) for t in (table, table.drop_nulls())]
    partly, alone = (each.report(n=500, figure="ap,map,best_f1") for each in both)
    assert_frame_equal(*(each["ap50", "ap", "best_f1"] for each in (partly, alone)))
    assert partly["map"].count() == partly["coverage"].count() == 0
    assert partly["judged"][0] == kept.sum()
    assert 70 < partly["judged@500"][0] < 130
    assert_frame_equal(*(each.significance(measure="G2,MI")["ap50_low", "p_ap50"] for each in both))
