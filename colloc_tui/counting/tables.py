"""From the tally of a whole corpus to its candidate tables."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from colloc_tui.counting.contexts import Context, context_of
from colloc_tui.counting.details import Details
from colloc_tui.counting.ngrams import capped
from colloc_tui.counting.pairs import Numbers, Packing, Pairs
from colloc_tui.counting.tally import TOKENS, Nest, Tally, tokens_of
from colloc_tui.counting.words import JOINT, without_class
from colloc_tui.formats.candidates import (
    KEPT,
    NODE_F,
    UNLISTED_COLLOCATE,
    UNLISTED_NODE,
    Candidates,
)
from colloc_tui.formats.corpora.coding import Indices, Mask


@dataclass(frozen=True)
class Listing:
    """The words that their spelling, and their tags, allow as nodes and as collocates."""

    by_spelling: tuple[Mask, Mask]
    by_tags: tuple[Mask, Mask]
    marks_only: bool  # other rows are marked, and not left out

    def allowed(self, context: Context) -> list[Mask]:
        """A side whose word class is named needs no other test of its tags."""
        classes = context.node_classes, context.collocate_classes
        sides = zip(classes, self.by_spelling, self.by_tags, strict=True)
        return [spelled if named else spelled & tagged for named, spelled, tagged in sides]


@dataclass(frozen=True, eq=False, repr=False)
class Tables(Mapping[str, Candidates]):
    """Makes a table each time it is asked for: all at once would take ten times the memory."""

    total: Tally
    nests: Mapping[str, Nest]
    listing: Listing
    notes: Mapping[str, tuple[str, ...]]
    symmetric: Collection[str]  # the tables that have each pair both ways round
    details: Details | None
    from_ngrams: bool
    by_class: bool
    language: str | None

    def __iter__(self) -> Iterator[str]:
        return iter(self.nests)

    def __len__(self) -> int:
        return len(self.nests)

    def __contains__(self, context: object) -> bool:
        return context in self.nests

    def most_rows(self) -> int:
        """A bound on the rows of all tables together, without making them."""
        return sum(len(p) for nest in self.nests.values() for p in self.total.pairs.get(nest, []))

    def __getitem__(self, name: str) -> Candidates:
        total, context, notes = self.total, context_of(name), self.notes[name]
        is_node, is_collocate = self.listing.allowed(context)
        pairs = self._pairs(name, is_node, is_collocate)
        nodes, collocates = pairs.packing.nodes(pairs.keys), pairs.packing.collocates(pairs.keys)
        f = pairs.counts.astype(np.int64)
        del pairs
        size = total.facts[TOKENS if context.span else ("N", name)]
        f2_name = tokens_of(context.collocate_classes) if context.span else ("f2", name)
        f2 = total.marginal(f2_name).take(collocates)
        if context.span and self.from_ngrams:
            f1 = sum(context.span) * total.marginal(TOKENS).take(nodes)
            f, f1, changes = capped(f, f1, f2, size)
            nodes, collocates, f1, f2, f = (each[f > 0] for each in (nodes, collocates, f1, f2, f))
            notes += changes
        else:
            f1 = total.marginal(("f1", name)).take(nodes)
        words, codes = self._words(nodes, collocates)
        columns = {"node": codes.take(nodes), "collocate": codes.take(collocates)}
        frame = pl.DataFrame({**columns, "f": f, "f1": f1, "f2": f2})
        frame = frame.with_columns(N=pl.lit(size, pl.Int64))
        frame = frame.with_columns(self._further_columns(context, nodes, collocates, f))
        if self.listing.marks_only:
            frame = frame.with_columns(
                pl.Series(UNLISTED_NODE, ~is_node.take(nodes)),
                pl.Series(
                    UNLISTED_COLLOCATE, ~is_collocate.take(collocates) | (nodes == collocates)
                ),
            )
        is_symmetric = name in self.symmetric
        return Candidates(words, frame, notes, None, self.by_class, is_symmetric, self.language)

    def _words(self, nodes: Indices, collocates: Indices) -> tuple[pl.Series, np.ndarray]:
        """The words of these pairs, and the place among them of each of the corpus's words."""
        used = np.zeros(len(self.total.words), bool)
        used[nodes] = used[collocates] = True
        words = self.total.words.filter(used)
        codes = np.cumsum(used, dtype=np.uint32) - np.uint32(1)
        if not self.by_class or words.is_empty():
            return words, codes
        lemmas = without_class(words)
        distinct = lemmas.unique().sort()
        return distinct, distinct.search_sorted(lemmas).to_numpy().take(codes, mode="clip")

    def _further_columns(
        self, context: Context, nodes: Indices, collocates: Indices, f: Numbers
    ) -> list[pl.Series]:
        columns = []
        frequencies = self.total.marginal(tokens_of(context.node_classes))
        if context.span:
            columns.append(pl.Series(NODE_F, frequencies.take(nodes)))
        if self.details:
            described = self.details.of(context, nodes, collocates, f)
            columns += [each.alias(KEPT + each.name) for each in described]
            columns.append(pl.Series(KEPT + NODE_F, frequencies.take(nodes)))
        elif self.by_class:
            classes = self.total.words.str.split(JOINT).list.last().replace("", None)
            columns += [classes.gather(nodes).alias(f"{KEPT}pos1")]
            columns += [classes.gather(collocates).alias(f"{KEPT}pos2")]
        return columns

    def _pairs(self, name: str, is_node: Mask, is_collocate: Mask) -> Pairs:
        nest = self.nests[name]
        # The counter has tested the spelling already.
        filtered = not (self.listing.marks_only or all(map(np.all, self.listing.by_tags)))

        def listed(batch: Pairs) -> Pairs:
            pairs = batch.up_to(nest.index(name))
            if not filtered:
                return pairs
            nodes, collocates = (
                pairs.packing.nodes(pairs.keys),
                pairs.packing.collocates(pairs.keys),
            )
            return pairs.where(is_node.take(nodes) & is_collocate.take(collocates))

        nothing = np.zeros(0, np.int64)
        (pairs,) = self.total.pairs.get(nest, [Pairs(Packing(0, 0), nothing, nothing)])
        return pairs.mapped(listed)
