"""Dependency arcs as contexts."""

from collections.abc import Iterator

import numpy as np

from colloc_tui.counting.contexts import relation_of
from colloc_tui.counting.pairs import Numbers, Packing, Pairs, totals
from colloc_tui.counting.tally import Tally
from colloc_tui.formats.corpora.coding import Indices, Mask
from colloc_tui.formats.corpora.tokens import Arcs


def arcs_in(context: str, arcs: Arcs) -> tuple[Indices, Indices]:
    """The positions of heads and dependents."""
    if relation := relation_of(context):
        chosen = (arcs.relations.words == relation).to_numpy().take(arcs.relations.codes)
        return arcs.heads[chosen], arcs.dependents[chosen]
    return arcs.heads, arcs.dependents


def ordered(context: str, heads: Indices, dependents: Indices) -> tuple[Indices, Indices]:
    """Nodes and collocates: one relation goes from head to dependent, and all go both ways."""
    if relation_of(context):
        return heads, dependents
    return np.concatenate([heads, dependents]), np.concatenate([dependents, heads])


def count_arcs(
    tally: Tally, context: str, heads: Indices, dependents: Indices, counts: Numbers, is_node: Mask
) -> Iterator[Pairs]:
    """`heads` and `dependents` are words, and `counts` says how often each arc occurs."""
    nodes, collocates = ordered(context, heads, dependents)
    counts = np.resize(counts, len(nodes))
    tally.marginals["f1", context] = totals(nodes, counts, len(tally.words))
    tally.marginals["f2", context] = totals(collocates, counts, len(tally.words))
    tally.facts["N", context] = int(counts.sum())
    packing = Packing.of(len(tally.words), 1)
    kept = np.flatnonzero(is_node.take(nodes))
    yield Pairs.summed(packing, packing.keys(nodes[kept], collocates[kept]), counts[kept])
