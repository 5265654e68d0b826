"""The short cuts for large tables give what a full sort gives."""

import numpy as np
import polars as pl
import pytest

from colloc_tui.evaluation import ranker
from colloc_tui.evaluation.labels import Labels
from colloc_tui.evaluation.ranking import Ranking
from colloc_tui.formats.candidates import SCORE, Candidates
from colloc_tui.measures.choice import Offer
from colloc_tui.measures.measure import sort_keys

ROWS = 30_000


def rare_pairs(distinct_f2):
    """Ordered by node, as counted tables are. Some pairs occur twice, as POS variants do."""
    random = np.random.default_rng(distinct_f2)
    node, f = np.sort(random.integers(6, size=ROWS)), np.minimum(random.zipf(2.5, ROWS), 900)
    rows = pl.DataFrame(
        {
            "node": node.astype(np.uint32),
            "collocate": random.integers(20_000, size=ROWS, dtype=np.uint32),
            "f": f,
            "f1": 10_000 * (node + 1),
            "f2": f + random.integers(distinct_f2, size=ROWS),
            "N": np.full(ROWS, 10**7),
            SCORE + "sparse": np.where(random.random(ROWS) < 0.001, f, np.nan),
        }
    )
    return Candidates(pl.Series([f"{n:05}" for n in range(20_000)]), rows)


@pytest.mark.parametrize("distinct_f2", [3, 200, 100_000])
def test_ranks_and_heads_are_those_of_a_full_sort(monkeypatch, distinct_f2):
    sizes = {"BLOCK": 2000, "SMALLEST_CHUNK": 9000, "LARGEST_CHUNK": 9000}
    for name, value in sizes.items():
        monkeypatch.setattr(ranker, name, value)
    table, thresholds = rare_pairs(distinct_f2), [1, 2, 20]
    measures = [each.measure() for each in Offer(table.rows.columns).choose(["paper"])]
    labelled = np.arange(0, ROWS, 97)
    labels = Labels(labelled, np.ones(len(labelled), bool), len(labelled), "complete")
    rows = table.rows[labelled].with_columns(row=labelled)
    in_batches = ranker.Ranker(rows, measures, thresholds, ROWS, head_size=50)
    for batch in np.split(np.arange(ROWS), [10, ROWS // 3]):
        in_batches.add(table.take(batch), start=batch[0])
    ranked = in_batches.ranked({"gold": labels}, {})

    heads = set()
    for measure, keys in zip(measures, sort_keys(measures, table.rows, ROWS), strict=True):
        for threshold in thresholds:
            kept = np.flatnonzero(table.frequencies() >= threshold)
            true = keys[np.intersect1d(labelled, kept)]
            expected = Ranking.of_keys(
                np.sort(keys[kept]), true, np.ones(len(true), bool), len(labelled), "complete"
            )
            np.testing.assert_equal(
                vars(ranked.rankings["gold", threshold, measure.name]), vars(expected)
            )
            heads.update(kept[np.lexsort((table.pair_keys(kept), keys[kept]))[:50]])
    assert set(ranked.head) == heads
