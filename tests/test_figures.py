"""`ap`, `map` and `best_f1`."""

import random

import numpy as np
import polars as pl
import pytest

import colloc_tui
from colloc_tui import InputError
from tests import made_up


def expected_ranks(scores, labels):
    """Of the true rows, with ties in random order and missing scores last."""
    scores = [(s == s, s if s == s else 0) for s in scores]
    ranks = []
    for value in sorted(set(scores), reverse=True):
        tied = [label for score, label in zip(scores, labels, strict=True) if score == value]
        above, true = sum(score > value for score in scores), sum(tied)
        ranks += [above + j * (len(tied) + 1) / (true + 1) for j in range(1, true + 1)]
    return ranks


def ap(scores, labels, size):
    return 100 * sum(k / rank for k, rank in enumerate(expected_ranks(scores, labels), 1)) / size


@pytest.mark.parametrize("seed", range(6))
def test_they_are_as_defined_with_ties_thresholds_and_pairs_that_are_never_found(seed):
    rng = random.Random(seed)
    table = made_up.table(seed, made_up.NODES[:5], made_up.COLLOCATES[:15])
    values = [np.nan, np.inf, -np.inf, 0.0, -0.0, -1.5, 2.0, 3.0]
    table = table.with_columns(own=pl.Series(rng.choices(values, k=len(table))))
    gold = made_up.gold(table, seed)
    options = {"gold_scope": "table", "gold_undirected": False, "missing": "last"}
    results = colloc_tui.build(table, gold=gold, threshold=[1, 2], measure="own", **options)
    labelled = table.join(gold.with_columns(tp=True), gold.columns, "left").fill_null(False)
    for row in results.report(figure="ap,map,best_f1").to_dicts():
        rows = labelled.filter(pl.col("f") >= row["threshold"])
        assert row["ap"] == pytest.approx(ap(rows["own"], rows["tp"], len(gold)))
        lists = [
            (rows.filter(node=node), size) for node, size in gold["node"].value_counts().rows()
        ]
        assert row["map"] == pytest.approx(np.mean([ap(r["own"], r["tp"], g) for r, g in lists]))
        n = list(range(1, len(rows) + 1))
        at_n = results.report(threshold=row["threshold"], n=n)
        f1 = [2 * at_n[f"p@{each}"][0] * each / (each + len(gold)) for each in n]
        assert row["best_f1"] == pytest.approx(max(f1))


def test_known_figures(krenn, sample):
    row = krenn.report(gold="b.TP", threshold=1, measure="G2", figure="ap,best_f1")
    assert row["ap", "best_f1"].row(0) == pytest.approx((28.909, 37.657), abs=5e-4)
    setting = {"gold": "wordnet", "context": "L1/R1", "measure": "G2", "figure": "map"}
    rows = sample.report(corpus="joint,gutenberg", threshold=[1, 5], **setting)
    assert rows["map"].gather([0, 2, 3]).to_list() == pytest.approx(
        [25.145, 4.190, 2.358], abs=5e-4
    )


def test_on_each_nodes_own_list_forward_delta_p_does_as_well_as_log_likelihood(sample):
    setting = {"gold": "wordnet", "corpus": "joint", "context": "L1/R1", "threshold": 1}
    first, second = sample.report(measure="G2,DP21", figure="map", **setting).to_dicts()
    assert first["ap50"] - second["ap50"] > 5 and abs(first["map"] - second["map"]) < 1


def test_every_view_of_ap50_takes_another_figure(study):
    settings = study.report(gold="dictionary", threshold=1, figure="map")
    shared = {"gold": "dictionary", "threshold": 1, "figure": "map"}
    for view in ("ranking", "overview", "verdict"):
        assert study.report(view, **shared)["map"].max() == settings["map"].max()
    setting = {**shared, "corpus": "web", "context": "L5/R5"}
    own = settings.filter(corpus="web", context="L5/R5").sort(
        "map", descending=True, maintain_order=True
    )
    assert study.report("curves", **setting)["measure"].equals(own["measure"])
    assert study.report("compare", along="measure", **setting)["map"].max() == own["map"][0]
    macro = study.report("nodes", measure=own["measure"][0], **setting)["ap"][0]
    assert macro == pytest.approx(own["map"][0])
    with pytest.raises(InputError, match="Choose from: ap50, ap, map, best_f1"):
        study.report("overview", figure="coverage")
