"""Spans from n-gram databases, after Evert (2010)."""

from collections import Counter

import numpy as np

from colloc_tui.counting.pair_list import PairList
from colloc_tui.counting.pairs import Numbers
from colloc_tui.counting.spans import layers_by_distance, spans_of
from colloc_tui.counting.tally import ContextGroup
from colloc_tui.formats.corpora.coding import Indices


def ngram_spans(
    group: ContextGroup, first: Indices, last: Indices, orders: Indices, counts: Numbers
) -> PairList:
    """The first and last word of an n-gram lie n - 1 apart."""
    left, right = (
        side.take(orders - 1, mode="clip") for side in layers_by_distance(spans_of(group))
    )
    back, ahead = np.flatnonzero(left < len(group)), np.flatnonzero(right < len(group))
    return PairList(
        np.concatenate([last[back], first[ahead]]),
        np.concatenate([first[back], last[ahead]]),
        np.concatenate([left[back], right[ahead]]),
        np.concatenate([counts[back], counts[ahead]]),
    )


def capped(
    f: Numbers, f1: Numbers, f2: Numbers, size: int
) -> tuple[Numbers, Numbers, Counter[str]]:
    """`f` and `f1` such that no cell is negative, which overlapping spans can bring about.

    The third value has the number of pairs for each kind of change.
    """
    possible_f = np.minimum(f, np.minimum(f1, f2))
    possible_f1 = np.minimum(f1, size - f2 + possible_f)
    unknown = possible_f == 0
    changes = {
        "Pairs left out, as the unigrams lack one of their words": unknown,
        "Pairs whose f was capped at min(f1, f2), as n-grams overlap": ~unknown & (possible_f < f),
        "Pairs whose f1 was capped to fit into N": ~unknown & (possible_f1 < f1),
    }
    return possible_f, possible_f1, Counter({k: int(rows.sum()) for k, rows in changes.items()})
