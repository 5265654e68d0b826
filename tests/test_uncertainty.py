import numpy as np
import polars as pl
import pytest
from scipy import stats

import colloc_tui
from benchmarks.calibration import interval_coverage, rejection_rates
from colloc_tui.evaluation.bootstrap import Bootstrap
from colloc_tui.evaluation.labels import Labels
from colloc_tui.evaluation.significance import binomial_interval, holm
from tests import made_up, naive


@pytest.mark.parametrize(("true", "judged"), [(0, 9), (3, 9), (9, 9), (152, 500)])
def test_the_interval_is_clopper_pearsons(true, judged):
    expected = np.multiply(stats.binomtest(true, judged).proportion_ci(), 100)
    np.testing.assert_allclose(binomial_interval(true, judged), expected, atol=1e-8)


def test_holm():
    corrected = holm([0.04, 0.01, np.nan, 0.03, 0.9])
    np.testing.assert_allclose(corrected, [0.09, 0.04, np.nan, 0.09, 0.9])


@pytest.mark.parametrize("design", ["complete", "sample"])
@pytest.mark.parametrize("unseen", [0, 9])
def test_each_resample_has_the_ap50_of_its_table_written_out(design, unseen):
    random = np.random.default_rng(0)
    node = random.integers(12, size=300)
    scores = random.choice([np.nan, np.inf, *range(15)], 300)
    labels = random.choice([True, False, False, None if design == "sample" else False], 300)
    judged = np.flatnonzero([label is not None for label in labels])
    true = labels[judged].astype(bool)
    sizes = np.bincount(node[judged[true]], minlength=12) + unseen
    bootstrap = Bootstrap(node, sizes, Labels.of_judged(judged, true, 0, design, 300), 20, seed=5)
    expected = []
    for drawn in np.random.default_rng(5).integers(12, size=(20, 12)):
        rows = np.concatenate([np.flatnonzero(node == each) for each in drawn])
        expected.append(naive.ap50(scores[rows], labels[rows].tolist(), int(sizes[drawn].sum())))
    np.testing.assert_allclose(bootstrap.ap50(-scores), expected)


def test_equally_good_measures_are_seldom_told_apart_and_a_planted_difference_is():
    assert max(rejection_rates(runs=400, advantage=0, replicates=60)) <= 0.075
    assert min(rejection_rates(runs=20, advantage=0.8, replicates=100)) >= 0.9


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


def test_the_best_measures_rivals_are_marked(krenn):
    rows = krenn.report("curves", measure="G2,X2,t,Dice", bootstrap=True)
    assert rows.filter("as_good_as_best")["measure"].to_list() == ["t", "G2"]
    assert ((rows["ap50_low"] < rows["ap50"]) & (rows["ap50"] < rows["ap50_high"])).all()


def test_too_few_nodes_are_not_resampled():
    table = made_up.table(nodes=made_up.NODES[:4])
    shown = colloc_tui.build(table, gold=made_up.gold(table)).view("significance", n=20)
    assert shown.table.frame["p_ap50"].is_null().all()
    assert shown.table.frame["p_precision"].is_not_null().all()
    assert any("Too few nodes" in note for note in shown.notes)


def test_intervals_from_a_fifth_of_the_labels_cover_the_full_precision(reference):
    assert min(interval_coverage(reference / "krenn_pp_verb.ds", runs=400)) >= 0.95


def test_ap50_from_a_sample_is_that_of_the_judged_rows_alone(reference):
    table = pl.read_csv(reference / "krenn_pp_verb.ds", separator="\t", quote_char=None)
    kept = pl.Series(np.random.default_rng(0).random(table.height) < 0.2)
    table = table.select("l1", "l2", "f", "f1", "f2", "N", tp=pl.when(kept).then("b.TP") == 1)
    partly, alone = (
        colloc_tui.build(t, gold_sample=True).report(n=500) for t in (table, table.drop_nulls())
    )
    assert partly["ap50"].to_list() == pytest.approx(alone["ap50"].to_list())
    assert partly["judged"][0] == kept.sum()
    assert 70 < partly["judged@500"][0] < 130
