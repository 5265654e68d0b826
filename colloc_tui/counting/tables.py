"""From the tally of a whole corpus to its candidate tables."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from colloc_tui.counting.contexts import span_of
from colloc_tui.counting.ngrams import capped
from colloc_tui.counting.pairs import Packing, Pairs
from colloc_tui.counting.tally import TOKENS, Nest, Tally
from colloc_tui.formats.candidates import UNLISTED_COLLOCATE, UNLISTED_NODE, Candidates
from colloc_tui.formats.corpora.coding import Mask


@dataclass(frozen=True, eq=False, repr=False)
class Tables(Mapping[str, Candidates]):
    """Makes a table each time it is asked for: all at once would take ten times the memory."""

    total: Tally
    nests: Mapping[str, Nest]
    is_node: Mask
    is_collocate: Mask
    notes: tuple[str, ...]
    from_ngrams: bool
    mark_unlisted: bool

    def __iter__(self) -> Iterator[str]:
        return iter(self.nests)

    def __len__(self) -> int:
        return len(self.nests)

    def __contains__(self, context: object) -> bool:
        return context in self.nests

    def most_rows(self) -> int:
        """A bound on the rows of all tables together, without making them."""
        return sum(len(p) for nest in self.nests.values() for p in self.total.pairs.get(nest, []))

    def __getitem__(self, context: str) -> Candidates:
        total, notes, pairs = self.total, self.notes, self._pairs(context)
        nodes, collocates = pairs.packing.nodes(pairs.keys), pairs.packing.collocates(pairs.keys)
        f = pairs.counts.astype(np.int64)
        del pairs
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
        if self.mark_unlisted:
            frame = frame.with_columns(
                pl.Series(UNLISTED_NODE, ~self.is_node.take(nodes)),
                pl.Series(
                    UNLISTED_COLLOCATE, ~self.is_collocate.take(collocates) | (nodes == collocates)
                ),
            )
        return Candidates(total.words.filter(used), frame, notes)

    def _pairs(self, context: str) -> Pairs:
        nest = self.nests[context]
        filtered = not (self.mark_unlisted or (self.is_node.all() and self.is_collocate.all()))

        def listed(batch: Pairs) -> Pairs:
            pairs = batch.up_to(nest.index(context))
            if not filtered:
                return pairs
            nodes, collocates = (
                pairs.packing.nodes(pairs.keys),
                pairs.packing.collocates(pairs.keys),
            )
            return pairs.where(self.is_node.take(nodes) & self.is_collocate.take(collocates))

        nothing = np.zeros(0, np.int64)
        (pairs,) = self.total.pairs.get(nest, [Pairs(Packing(0, 0), nothing, nothing)])
        return pairs.mapped(listed)
