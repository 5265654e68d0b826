"""Spans from n-gram databases, after Evert (2010)."""

from collections.abc import Iterator

import numpy as np

from colloc_tui.counting.pairs import Numbers, Packing, Pairs
from colloc_tui.counting.spans import layers_by_distance, spans_of
from colloc_tui.counting.tally import Nest, Tally
from colloc_tui.formats.corpora.coding import Indices, Mask


def count_ngram_spans(
    tally: Tally,
    nest: Nest,
    ends: tuple[Indices, Indices],
    orders: Indices,
    counts: Numbers,
    is_node: Mask,
) -> Iterator[Pairs]:
    """The first and last word of an n-gram lie n - 1 apart."""
    packing = Packing.of(len(tally.words), len(nest))
    sides = zip(layers_by_distance(spans_of(nest)), (ends[::-1], ends), strict=True)
    for by_distance, (nodes, collocates) in sides:
        layers = by_distance.take(orders - 1, mode="clip")
        kept = np.flatnonzero(is_node.take(nodes) & (layers < len(nest)))
        keys = packing.keys(nodes[kept], collocates[kept], layers[kept])
        yield Pairs.summed(packing, keys, counts[kept])


def capped(
    f: Numbers, f1: Numbers, f2: Numbers, size: int
) -> tuple[Numbers, Numbers, tuple[str, ...]]:
    """`f` and `f1` such that no cell is negative, which overlapping spans can bring about."""
    possible_f = np.minimum(f, np.minimum(f1, f2))
    possible_f1 = np.minimum(f1, size - f2 + possible_f)
    unknown = possible_f == 0
    changes = {
        "Pairs left out, as the unigrams lack one of their words": unknown,
        "Pairs whose f was capped at min(f1, f2), as n-grams overlap": ~unknown & (possible_f < f),
        "Pairs whose f1 was capped to fit into N": ~unknown & (possible_f1 < f1),
    }
    notes = (f"{change}: {rows.sum():,}." for change, rows in changes.items() if rows.any())
    return possible_f, possible_f1, tuple(notes)
