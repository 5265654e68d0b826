"""The verdict: its row, and that each of its sentences is true of the results."""

import numpy as np
import polars as pl

import colloc_tui
from tests import made_up
from tests.test_uncertainty import random_table

SETTING = ["gold", "corpus", "context", "threshold", "measure"]


def text_of(results, **options):
    return " ".join(results.view("verdict", replicates=200, **options).text)


def test_a_row_for_each_gold_has_its_best_setting(study):
    rows = study.report("verdict", replicates=100)
    assert rows.columns == [*SETTING, "ap50", "ap50_low", "ap50_high", "held_out", "wins"]
    for row in rows.to_dicts():
        best = study.report("ranking", gold=row["gold"]).row(0, named=True)
        assert [row[name] for name in (*SETTING, "ap50")] == [best[n] for n in (*SETTING, "ap50")]
        assert row["ap50_low"] < row["held_out"] <= row["ap50"] < row["ap50_high"]
    narrowed = study.report(
        "verdict", gold="wordlist", corpus="web", measure="MI,Dice", replicates=100
    )
    assert narrowed["gold", "corpus"].rows() == [("wordlist", "web")]
    assert narrowed["measure"][0] in ("MI", "Dice")


def test_a_clear_winner_always_wins_and_holds_on_new_words():
    table = random_table(0, 40, 60).with_columns(weak=pl.col("score").shuffle(1))
    results = colloc_tui.build(table, threshold=1, descending="weak")
    row = results.report("verdict").row(0, named=True)
    assert (row["measure"], row["wins"], row["held_out"]) == ("score", 100, row["ap50"])
    text = text_of(results)
    assert (
        "use the measure score." in text
        and "every other choice that could be tested is worse" in text
    )
    assert f"loses {row['ap50'] - results.report(measure='weak')['ap50'][0]:.1f} points" in text
    assert "count as false" not in text  # Its false pairs were judged so.


def test_the_best_of_many_equal_measures_is_not_expected_to_hold():
    rng, optimism = np.random.default_rng(0), []
    for seed in range(4):
        table = random_table(seed, 20, 30).drop("score")
        noisy = {f"m{n}": table["tp"] + pl.Series(rng.normal(size=len(table))) for n in range(20)}
        results = colloc_tui.build(table.with_columns(**noisy), threshold=1)
        row, usual = results.report("verdict", replicates=200), results.report()["ap50"].mean()
        optimism.append([row["ap50"][0] - usual, row["held_out"][0] - usual, row["wins"][0]])
    as_chosen, held_out, wins = np.mean(optimism, axis=0)
    assert as_chosen > 5 and held_out < 0.8 * as_chosen and wins < 60


def test_it_says_what_limits_the_answer():
    table = made_up.table()
    unseen = [(node, f"rare{n}") for node in made_up.NODES for n in range(12)]
    results = colloc_tui.build(table, gold=made_up.gold(table, unseen=unseen), threshold=1)
    best, text = results.report("ranking", n=100).row(0, named=True), text_of(results)
    assert f"Only {best['coverage']:.0f}% of the true pairs" in text and "A larger corpus" in text
    assert "The true pairs have only 16 nodes" in text
    assert f"{100 - best['p@100']:.0f} of the 100 best pairs count as false" in text


def test_a_gold_standard_that_matches_nothing_gets_none():
    gold = pl.DataFrame({"node": made_up.NODES, "collocate": "unheard"})
    assert "no verdict, as no candidate is true" in text_of(
        colloc_tui.build(made_up.table(), gold=gold)
    )


def test_a_measure_of_the_users_is_not_taken_for_the_model():
    table = random_table(0).with_columns(weak=pl.col("score").shuffle(1))
    own = {"learned": lambda c: c.column("score:score") - 0.01 * c.column("score:weak")}
    results = colloc_tui.build(table, threshold=1, descending="weak", measure="weak", formulas=own)
    assert "use the measure learned." in text_of(results) and "model" not in text_of(results)
    assert results.report("pair", measure="learned")["rank"].min() == 1


def test_with_too_few_nodes_or_selected_labels_it_claims_no_more_than_it_knows():
    table = made_up.table(nodes=made_up.NODES[:4])
    few = colloc_tui.build(table, gold=made_up.gold(table, unseen=()))
    assert few.report("verdict")["ap50_low", "held_out", "wins"].row(0) == (None, None, None)
    assert "may be chance" in text_of(few) and "interval" not in text_of(few)
    partly = colloc_tui.build(table.with_columns(tp=pl.when(pl.col("f") > 2).then(pl.col("f") > 9)))
    assert partly.report("verdict")["measure"].to_list() == [None]
    assert "no verdict" in text_of(partly) and "--gold-sample" in text_of(partly)
