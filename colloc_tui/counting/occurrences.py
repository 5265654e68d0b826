"""The tokens behind the counts: a node's and a collocate's position for each co-occurrence.

Their difference is the pair's offset, and `Links` gives the relation between them.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from colloc_tui.counting.contexts import REVERSED, Context
from colloc_tui.counting.pairs import by_word
from colloc_tui.counting.spans import Room
from colloc_tui.counting.syntax import arcs_in
from colloc_tui.counting.words import Annotation, Words
from colloc_tui.formats.corpora.coding import Indices, Mask, ranges
from colloc_tui.formats.corpora.tokens import Arcs, Tokens


class Occurrences:
    """Those of some nodes in one context. Each is one that `f` counts, if its pair is listed."""

    def __init__(
        self, tokens: Tokens, words: Words, context: Context, annotation: Annotation, is_node: Mask
    ) -> None:
        self._context, self._bounds = context, tokens.bounds
        self.nodes = words.codes_in(context.node_classes)
        self.collocates = words.codes_in(context.collocate_classes)
        if context.is_syntactic:
            first = second = np.zeros(0, np.intp)
            if tokens.arcs:
                first, second = arcs_in(context, tokens.arcs, annotation.own_relations)
            nodes = self.nodes.take(first)
            self._words, order, _ = by_word(nodes, np.flatnonzero(is_node.take(nodes)), first[:0])
            self._places, self._partners = first.take(order), second.take(order)
        else:
            self._words, self._places, self._sentences = by_word(
                self.nodes, np.flatnonzero(is_node.take(self.nodes)), tokens.bounds[1:]
            )

    def of(self, among: range, is_collocate: Mask) -> tuple[Indices, Indices]:
        """For the nodes `among` these words: their positions, and those of their collocates."""
        own = slice(*np.searchsorted(self._words, [among.start, among.stop]))
        if self._context.is_syntactic:
            nodes, collocates = self._places[own], self._partners[own]
        else:
            words, places, sentences = self._words[own], self._places[own], self._sentences[own]
            room = Room.around(words, places, sentences, self._bounds)
            left, right = room.reach(self._context.span) if self._context.span else room[:2]
            nodes = np.repeat(places, left + right)
            collocates = ranges(places - left, left + right)
            collocates += collocates >= nodes
        some = np.flatnonzero(is_collocate.take(self.collocates.take(collocates)))
        nodes, collocates = nodes.take(some), collocates.take(some)
        return (
            self._nearest(nodes, collocates) if self._context.is_sentence else (nodes, collocates)
        )

    def _nearest(self, nodes: Indices, collocates: Indices) -> tuple[Indices, Indices]:
        """A pair counts once in a sentence: where its words are closest, and then earliest."""
        frame = pl.DataFrame(
            {
                "sentence": np.searchsorted(self._bounds, nodes, "right"),
                "pair": self.nodes.take(nodes) << 32 | self.collocates.take(collocates),
                "order": abs(collocates - nodes) << 36 | np.arange(len(nodes)),
            }
        )
        best = frame.group_by("sentence", "pair").agg(pl.col("order").min())["order"].to_numpy()
        chosen = np.sort(best & (2**36 - 1))
        return nodes.take(chosen), collocates.take(chosen)


@dataclass(frozen=True)
class Links:
    """Each token's head, or −1, and its relation. `names` has each relation, then each reversed."""

    heads: Indices
    relations: Indices
    names: pl.Series

    @classmethod
    def of(cls, arcs: Arcs, tokens: int) -> "Links":
        relations = arcs.relations.respelled(arcs.relations.words)
        heads, codes = np.full(tokens, -1), np.zeros(tokens, np.intp)
        heads[arcs.dependents], codes[arcs.dependents] = arcs.heads, relations.codes
        return cls(heads, codes, pl.concat([relations.words, relations.words + REVERSED]))

    def between(self, nodes: Indices, collocates: Indices) -> Indices:
        """The position in `names` of the arc that joins each two tokens, or −1."""
        up = self.relations.take(nodes) + len(self.names) // 2
        found = np.where(self.heads.take(nodes) == collocates, up, -1)
        return np.where(
            self.heads.take(collocates) == nodes, self.relations.take(collocates), found
        )
