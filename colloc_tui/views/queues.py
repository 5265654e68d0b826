"""The order in which candidates come up for judging."""

import numpy as np
import polars as pl

from colloc_tui.evaluation.correlation import sample_rows
from colloc_tui.formats.candidates import PAIR
from colloc_tui.views.candidate_set import CandidateSet
from colloc_tui.views.lists import nbest
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.words import fold

QUEUES = {
    "sample": "A random sample: supports every figure, with intervals",
    "pool": "The n best of the chosen measures, pooled: exact precision at the top",
    "list": "This list, from the cursor on: its measure and ranks are in sight",
}
LONGEST_QUEUE = 20_000
# A pool goes down all lists together, this many ranks at a time, so it can be left at any point.
POOL_STEP = 10


def queue(results: OpenResults, selection: Selection, kind: str) -> pl.DataFrame:
    """`node` and `collocate`, each pair once. Only the queue of a list has `rank` too."""
    # Judgements are evaluated over all candidates, whichever gold standard is on screen.
    candidates = results.candidates(selection.changed(gold=None))
    if kind == "list":
        frame = nbest(results, selection.changed(rows=LONGEST_QUEUE)).table.frame[["rank", *PAIR]]
        if candidates.table.is_symmetric and not selection.gold:
            # The list shows one of two candidates, and precision needs a label for each.
            turned = frame.select("rank", node="collocate", collocate="node")
            frame = pl.concat([frame, turned]).sort(
                pl.int_range(pl.len()) % max(len(frame), 1), maintain_order=True
            )
    elif kind == "sample":
        rows = sample_rows(candidates.table.pair_keys(), LONGEST_QUEUE, selection["seed"])
        frame = candidates.table.take(rows).with_words()[list(PAIR)]
    else:
        frame = _pooled(candidates, selection)
    folded = pl.DataFrame(
        [fold(frame[side], candidates.keep_case, candidates.table.language) for side in PAIR]
    )
    return frame.filter(folded.to_struct().is_first_distinct())


def _pooled(candidates: CandidateSet, selection: Selection) -> pl.DataFrame:
    chosen = [name for name in selection.measures if name in candidates.measures]
    depth = selection["depth"]
    lists = [candidates.ranked_rows(name, 0, depth) for name in chosen or candidates.measures]
    rows, first = np.unique(np.column_stack(lists).ravel(), return_index=True)
    shuffled = sample_rows(candidates.table.pair_keys(rows), len(rows), selection["seed"])
    steps = first[shuffled] // (len(lists) * POOL_STEP)
    in_order = rows[shuffled[np.argsort(steps, kind="stable")]]
    return candidates.table.take(in_order).with_words().select(PAIR)
