"""The order in which candidates come up for judging."""

from dataclasses import replace

import numpy as np
import polars as pl

from colloc_tui.evaluation.correlation import sample_rows
from colloc_tui.formats.candidates import PAIR
from colloc_tui.views.lists import nbest
from colloc_tui.views.pool import Pool
from colloc_tui.views.selection import Selection
from colloc_tui.views.source import Source
from colloc_tui.words import fold

QUEUES = {
    "sample": "A random sample: supports every figure, with intervals",
    "pool": "The n best of the chosen measures, pooled: exact precision at the top",
    "list": "This list, from the cursor on: its measure and ranks are in sight",
}
LONGEST_QUEUE = 20_000
# A pool goes down all lists together, this many ranks at a time, so it can be left at any point.
POOL_STEP = 10


def queue(source: Source, selection: Selection, kind: str) -> pl.DataFrame:
    """`node` and `collocate`, each pair once. Only the queue of a list has `rank` too."""
    # Judgements are evaluated over all candidates, whichever gold standard is on screen.
    pool = source.pool(replace(selection, gold=None))
    if kind == "list":
        frame = nbest(source, replace(selection, rows=LONGEST_QUEUE)).table.frame[["rank", *PAIR]]
        if pool.table.is_symmetric and not selection.gold:
            # The list shows one of two candidates, and precision needs a label for each.
            turned = frame.select("rank", node="collocate", collocate="node")
            frame = pl.concat([frame, turned]).sort(
                pl.int_range(pl.len()) % max(len(frame), 1), maintain_order=True
            )
    elif kind == "sample":
        rows = sample_rows(pool.table.pair_keys(), LONGEST_QUEUE, selection.seed)
        frame = pool.table.take(rows).with_words()[list(PAIR)]
    else:
        frame = _pooled(pool, selection)
    folded = pl.DataFrame([fold(frame[side], pool.keep_case, pool.table.language) for side in PAIR])
    return frame.filter(folded.to_struct().is_first_distinct())


def _pooled(pool: Pool, selection: Selection) -> pl.DataFrame:
    measures = [name for name in selection.measures if name in pool.measures] or pool.measures
    lists = [pool.stretch(pool.scored(name), 0, selection.depth) for name in measures]
    rows, first = np.unique(np.column_stack(lists).ravel(), return_index=True)
    shuffled = sample_rows(pool.table.pair_keys(rows), len(rows), selection.seed)
    steps = first[shuffled] // (len(lists) * POOL_STEP)
    return pool.table.take(rows[shuffled[np.argsort(steps, kind="stable")]]).with_words()[
        list(PAIR)
    ]
