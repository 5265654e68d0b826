import math
import random
from itertools import permutations

import numpy as np
import polars as pl
import pytest

import colloc_tui
from colloc_tui.evaluation import ranker
from colloc_tui.evaluation.order import window
from colloc_tui.study import table_task
from tests import made_up, naive

ODD_SCORES = [None, math.inf, -math.inf, 0.0, -0.0, 1e-300, 1e300, -2.5, 1.0, 1 + 2**-52, 3.0]


def evaluate(scores, true, gold_size, n=(1, 2, 3)):
    words = [f"w{number}" for number in range(len(scores))]
    table = pl.DataFrame({"node": "a", "collocate": words, "own": map(float, scores)})
    pairs = [word for word, label in zip(words, true, strict=True) if label]
    pairs += [f"unseen{number}" for number in range(gold_size - len(pairs))]
    gold = pl.DataFrame({"node": "a", "collocate": pairs})
    return colloc_tui.build(table, gold=gold).report(n=n).row(0, named=True)


@pytest.mark.parametrize(
    ("scores", "true", "gold_size", "ap50", "precisions"),
    [
        ([6, 5, 4, 3, 2, 1], [1, 0, 1, 0, 0, 1], 4, 83.333, [100, 50, 66.667]),
        ([6, 5, 4, 3, 2, 1], [1, 0, 1, 0, 0, 1], 3, 88.889, [100, 50, 66.667]),
        ([9, 5, 5, 5, 5, 1], [1, 0, 1, 1, 0, 0], 4, 87.5, [100, 75, 66.667]),
        *(([1, 1, 1, 1], true, 1, 40, [25, 25, 25]) for true in set(permutations([1, 0, 0, 0]))),
        ([3, 2, 1], [0, 1, 0], 10, 10, [0, 50, 33.333]),
    ],
)
def test_worked_examples(scores, true, gold_size, ap50, precisions):
    row = evaluate(scores, true, gold_size)
    assert [row["ap50"], row["p@1"], row["p@2"], row["p@3"]] == pytest.approx(
        [ap50, *precisions], abs=1e-3
    )
    assert row["low_coverage"] == (gold_size == 10)


def test_precision_beyond_the_list_is_missing():
    assert evaluate([3, 2, 1], [0, 1, 0], 1, n=4)["p@4"] is None


@pytest.fixture(params=["as small tables", "as large tables"])
def either_path(request, monkeypatch):
    """Large tables are split into chunks and blocks, and get stored heads."""
    if request.param == "as large tables":
        sizes = {"BLOCK": 40, "SMALLEST_CHUNK": 90, "LARGEST_CHUNK": 90}
        for name, value in sizes.items():
            monkeypatch.setattr(ranker, name, value)
        monkeypatch.setattr(table_task, "LEAST_ROWS_FOR_HEAD", 0)
        monkeypatch.setattr(table_task, "HEAD_SIZE", 12)


@pytest.mark.parametrize("seed", range(2))
def test_random_tables_full_of_ties_agree_with_a_naive_evaluation(seed, either_path):
    rng, table = random.Random(seed), made_up.table(seed)
    table = table.with_columns(
        odd=pl.Series(rng.choices(ODD_SCORES, k=table.height), dtype=pl.Float64),
        partly=pl.Series(rng.choices([True, False, None], [1, 3, 4], k=table.height)),
    )
    gold = made_up.gold(table, seed)
    measures = ["G2", "MI", "f", "odds", "DPmax", "Fisher", "LRC", "odd"]
    golds = {"gold": gold, "partly": {"column": "partly", "sample": True}}
    results = colloc_tui.build(
        table, gold=golds, measure=measures, threshold=[1, 2, 7], missing="last"
    )
    pairs = set(gold.rows())
    scored = colloc_tui.score(table, measures).with_columns(
        table["partly"], gold=pl.Series(row[:2] in pairs for row in table.rows())
    )
    sizes, depths = {"gold": gold.height, "partly": table["partly"].sum()}, (1, 7, 50, 300)
    report = results.report(n=depths, recall=True)
    assert report.height == 2 * 3 * len(measures)
    for row in report.iter_rows(named=True):
        kept = scored.filter(pl.col("f") >= row["threshold"])
        scores, labels = kept[row["measure"]].to_list(), kept[row["gold"]].to_list()
        size = sizes[row["gold"]]
        assert row["candidates"] == kept.height
        is_sample, true = row["gold"] == "partly", labels.count(True)
        assert row["coverage"] == (None if is_sample else pytest.approx(100 * true / size))
        overall = (
            naive.ap50(scores, labels, size),
            100 * naive.among_best(scores, labels, 7, [True]) / size,
        )
        overall = (None, None) if is_sample and true < 20 else overall
        assert (row["ap50"], row["r@7"]) == pytest.approx(overall)
        for n in depths:
            judged = naive.among_best(scores, labels, n, (True, False))
            precision = naive.precision(scores, labels, n) if judged >= min(20, 0.9 * n) else None
            assert row[f"p@{n}"] == pytest.approx(precision)

        setting = {axis: row[axis] for axis in ("gold", "threshold", "measure")}
        rows = zip(scores, kept["node"], kept["collocate"], labels, strict=True)
        ordered = sorted((naive.order_key(score), *rest) for score, *rest in rows)
        keys = [key for key, *_ in ordered]
        expected = [(keys.index(key) + 1, *rest) for key, *rest in ordered]
        for start, n in ((0, 12), (rng.randrange(len(expected)), 30)):
            listed = results.nbest(n, start=start + 1, **setting)
            assert listed["rank", "node", "collocate", "tp"].rows() == expected[start : start + n]


def test_any_window_is_that_part_of_the_sorted_list():
    random = np.random.default_rng(1)
    for _ in range(300):
        size = random.integers(1, 40)
        keys, pairs = random.choice(np.array(ODD_SCORES, float), size), random.integers(0, 9, size)
        start, stop = sorted(random.integers(0, 45, 2))
        found = window(keys, np.sort(keys), pairs.__getitem__, start, stop)
        assert found.tolist() == np.lexsort((pairs, keys))[start:stop].tolist()


def test_row_order_and_spelling_change_no_figure():
    table = made_up.table()
    gold = made_up.gold(table)
    renamed = pl.col("node", "collocate").str.reverse()
    other = table.sample(fraction=1, shuffle=True, seed=1).with_columns(renamed)
    first = colloc_tui.build(table, gold=gold, measure="all")
    second = colloc_tui.build(other, gold=gold.with_columns(renamed), measure="all")
    assert first.report(n=[10, 33]).equals(second.report(n=[10, 33]))
    for view in ("reasons", "bands"):
        assert first.report(view, measure="f", n=90).equals(second.report(view, measure="f", n=90))
    shuffled = colloc_tui.build(table.sample(fraction=1, shuffle=True, seed=1), gold=gold)
    tests = [each.significance(measure="f,MI", n=90) for each in (first, second, shuffled)]
    assert tests[0]["p_fisher"].equals(tests[1]["p_fisher"])
    # Other words get other weights in the bootstrap, as under another seed.
    assert tests[0]["p_precision", "p_ap50"].row(0) == pytest.approx(
        tests[2]["p_precision", "p_ap50"].row(0)
    )


def test_a_second_gold_standard_changes_no_figure_of_the_first(tmp_path, either_path):
    (tmp_path / "text.txt").write_text(made_up.text())
    gold = made_up.gold(made_up.table())
    first, second = (gold.filter((pl.col("node") < "p") == side) for side in (True, False))
    alone, together = (
        colloc_tui.build(tmp_path / "text.txt", gold=golds, context="L2/R2", measure="all")
        for golds in ({"first": first}, {"first": first, "second": second})
    )
    assert alone.report(n=20).equals(together.report(n=20, gold="first"))
    for n in (10, "all"):
        assert alone.nbest(n, measure="LRC").equals(together.nbest(n, measure="LRC", gold="first"))
    assert alone.view("list", n=5).status == together.view("list", n=5).status


def test_a_gold_pair_is_found_once_among_its_variants():
    rows = [("strong", "tea", 3), ("Strong", "Tea", 9), ("cafe\u0301", "noir", 2), ("a", "b", 1)]
    table = pl.DataFrame(rows, ["node", "collocate", "f"], orient="row")
    gold = pl.DataFrame({"node": [" STRONG", "café", "café"], "collocate": ["tea", "noir", "noir"]})
    results = colloc_tui.build(table, gold=gold, gold_scope="table")
    assert results.nbest()["tp"].to_list() == [True, False, True, False]
    assert results.report(threshold=1)["coverage"][0] == 100
    assert any("count as false. Their number is 1." in note for note in results.notes)
    assert (
        colloc_tui.build(table, gold=gold, gold_scope="table", keep_case=True).nbest()["tp"].sum()
        == 1
    )


def test_a_gold_that_matches_nothing_is_reported():
    foreign = pl.DataFrame({"node": ["stark"], "collocate": ["Tee"]})
    notes = colloc_tui.build(made_up.table(), gold={"b": foreign}, gold_scope="table").notes
    assert notes == [
        "Gold standard b: matches no candidate. Check its language, lemmas and columns."
    ]


def test_a_score_column_with_a_built_in_name_is_kept_apart():
    table = made_up.table().with_columns(MI=pl.col("f") / 2, id=pl.int_range(pl.len()))
    assert colloc_tui.build(table).values("measure")[20:] == ["MI (file)"]
    assert colloc_tui.build(table.drop("f1", "f2", "N")).values("measure") == ["f", "MI"]
