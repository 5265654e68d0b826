"""A context's co-occurrences, told apart by their relation, or by their side where there is none.

Each relation is a context of its own. Within `syntactic`, `amod` has the counts of `syntactic:amod`
and `obj_of` those of `syntactic:obj_of`. Within L5/R5, `left` has those of L5/R0.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from colloc_tui.counting.contexts import REVERSED, SENTENCE, Context, Span
from colloc_tui.counting.index import CorpusIndex, Excerpt
from colloc_tui.counting.occurrences import Occurrences
from colloc_tui.formats.corpora.coding import Indices, Mask

SIDES = ("left", "right")


class Found(NamedTuple):
    """For each co-occurrence: the places of its words in the excerpt, and its relation."""

    nodes: Indices
    collocates: Indices
    relations: Indices  # as `relation_names` numbers them


def relation_names(index: CorpusIndex, context: Context) -> list[str]:
    if not context.is_syntactic:
        return list(SIDES) if context.span else [SENTENCE]
    down = index.relations.to_list()
    # A corpus may have both `prep` and `prep_of`.
    return [*down, *(name + REVERSED + ("_" if name + REVERSED in down else "") for name in down)]


def found_in(
    index: CorpusIndex, excerpt: Excerpt, context: Context, is_node: Mask, is_collocate: Mask
) -> Found:
    def within(part: Context) -> tuple[Indices, Indices]:
        occurrences = Occurrences(excerpt.tokens, excerpt.words, part, index.annotation, is_node)
        return occurrences.of(range(len(is_node)), is_collocate)

    if span := context.span:
        sides = [within(replace(context, span=s)) for s in (Span(span[0], 0), Span(0, span[1]))]
        relations = np.repeat(np.arange(len(SIDES)), [len(nodes) for nodes, _ in sides])
        nodes, collocates = map(np.concatenate, zip(*sides, strict=True))
        return Found(nodes, collocates, relations)
    nodes, collocates = within(context)
    if context.is_sentence or not (arcs := excerpt.tokens.arcs):
        return Found(nodes, collocates, np.zeros_like(nodes))
    heads, codes = np.full(len(excerpt.places), -1), np.zeros(len(excerpt.places), np.intp)
    heads[arcs.dependents], codes[arcs.dependents] = arcs.heads, arcs.relations.codes
    up = codes.take(nodes) + len(index.relations)
    return Found(nodes, collocates, np.where(heads[collocates] == nodes, codes[collocates], up))
