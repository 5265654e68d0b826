"""From the tally of a whole corpus to its candidate tables."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from colloc_tui.counting.contexts import SENTENCE, span_of
from colloc_tui.counting.ngrams import capped
from colloc_tui.counting.pairs import Numbers, Packing, Pairs, is_first
from colloc_tui.counting.tally import TOKENS, Nest, Tally
from colloc_tui.formats.candidates import Candidates
from colloc_tui.formats.corpora.coding import Indices, Mask

Rows = tuple[str, Indices, Indices, Numbers]


@dataclass(frozen=True)
class Tables:
    total: Tally
    is_node: Mask
    is_collocate: Mask
    notes: tuple[str, ...]
    all_words: bool
    from_ngrams: bool

    def rows(self, nest: Nest) -> Iterator[Rows]:
        """Each context of the nest with its nodes, collocates and f: the layers so far."""
        nothing = np.zeros(0, np.int64)
        (pairs,) = self.total.pairs.pop(nest, [Pairs(Packing(0, 0), nothing, nothing)])
        packing = pairs.packing
        opens = is_first(pairs.keys >> packing.layer_bits)
        distinct = pairs.keys.compress(opens)
        nodes, collocates = packing.nodes(distinct), packing.collocates(distinct)
        listed = self.is_node.take(nodes) & self.is_collocate.take(collocates)
        if not self.all_words or nest[0] == SENTENCE:
            listed &= nodes != collocates
        numbers, layers = np.cumsum(opens) - 1, packing.layers(pairs.keys).astype(np.uint8)
        f = np.zeros(len(distinct), np.int64)
        for layer, context in enumerate(nest):
            added = np.flatnonzero(layers == layer)
            f[numbers.take(added)] += pairs.counts.take(added)
            rows = np.flatnonzero(listed & (f > 0))
            yield context, nodes.take(rows), collocates.take(rows), f.take(rows)

    def table(self, rows: Rows) -> tuple[str, Candidates]:
        context, nodes, collocates, f = rows
        total, notes = self.total, self.notes
        span = span_of(context)
        size = total.facts[TOKENS if span else ("N", context)]
        f2 = total.marginal(TOKENS if span else ("f2", context)).take(collocates)
        if span and self.from_ngrams:
            f1 = sum(span) * total.marginal(TOKENS).take(nodes)
            f, f1, changes = capped(f, f1, f2, size)
            nodes, collocates, f1, f2, f = (each[f > 0] for each in (nodes, collocates, f1, f2, f))
            notes += changes
        else:
            f1 = total.marginal(("f1", context)).take(nodes)
        used = np.zeros(len(total.words), bool)
        used[nodes] = used[collocates] = True
        codes = np.cumsum(used, dtype=np.uint32) - np.uint32(1)
        columns = {"node": codes.take(nodes), "collocate": codes.take(collocates)}
        frame = pl.DataFrame({**columns, "f": f, "f1": f1, "f2": f2})
        frame = frame.with_columns(N=pl.lit(size, pl.Int64))
        return context, Candidates(total.words.filter(used), frame, notes)
