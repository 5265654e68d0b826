"""Dependency arcs as contexts."""

import re
from collections.abc import Iterable

import numpy as np

from colloc_tui.counting.contexts import REVERSED, Context
from colloc_tui.counting.pair_list import PairList
from colloc_tui.counting.pairs import Numbers
from colloc_tui.counting.tally import Tally
from colloc_tui.formats.corpora.coding import Indices
from colloc_tui.formats.corpora.tokens import Arcs


def matching(pattern: str, relations: Iterable[str]) -> list[str]:
    """A relation is matched whole, and `*` stands for any letters."""
    whole = re.compile(".*".join(map(re.escape, pattern.split("*"))))
    return [name for name in relations if whole.fullmatch(name)]


def arcs_in(context: Context, arcs: Arcs, own_relations: frozenset[str]) -> tuple[Indices, Indices]:
    """The positions of nodes and collocates. With no relation named, each arc goes both ways."""
    if not context.relations:
        return both_ways(arcs.heads, arcs.dependents)
    names = arcs.relations.words
    wanted: dict[bool, list[str]] = {False: [], True: []}
    for pattern in context.relations:
        is_reversed = pattern.endswith(REVERSED) and pattern not in own_relations
        bare = pattern.removesuffix(REVERSED) if is_reversed else pattern
        wanted[is_reversed] += matching(bare, names)
    down, up = (names.is_in(wanted[way]).to_numpy().take(arcs.relations.codes) for way in wanted)
    nodes = np.concatenate([arcs.heads[down], arcs.dependents[up]])
    return nodes, np.concatenate([arcs.dependents[down], arcs.heads[up]])


def both_ways(heads: Indices, dependents: Indices) -> tuple[Indices, Indices]:
    return np.concatenate([heads, dependents]), np.concatenate([dependents, heads])


def arc_list(
    tally: Tally, context: str, nodes: Indices, collocates: Indices, counts: Numbers
) -> PairList:
    """`counts` says how often each arc occurs. The marginals go into `tally`."""
    tally.add(("f1", context), nodes, counts)
    tally.add(("f2", context), collocates, counts)
    tally.facts["N", context] = int(counts.sum())
    return PairList(nodes, collocates, np.zeros(len(nodes), np.uint8), counts)
