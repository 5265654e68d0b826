"""From counted pairs to the rows of candidate tables."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from colloc_tui.counting.contexts import Context, context_of
from colloc_tui.counting.details import Details
from colloc_tui.counting.ngrams import capped
from colloc_tui.counting.pairs import Numbers, Packing, Pairs
from colloc_tui.counting.tally import TOKENS, ContextGroup, Tally, tokens_of
from colloc_tui.counting.words import only_class, without_class
from colloc_tui.formats.candidates import (
    KEPT,
    NODE_F,
    PAIR,
    UNLISTED_COLLOCATE,
    UNLISTED_NODE,
    Candidates,
    Rare,
    recoded,
)
from colloc_tui.formats.corpora.coding import Indices, Mask

MOST_ROWS_IN_A_PART = 2_000_000


@dataclass(frozen=True)
class Listing:
    """The words that their spelling, and their tags, allow as nodes and as collocates."""

    by_spelling: tuple[Mask, Mask]
    by_tags: tuple[Mask, Mask]
    mark_unlisted: bool  # other rows are marked, and not left out

    def allowed(self, context: Context) -> list[Mask]:
        """A side whose word class is named needs no other test of its tags."""
        classes = context.node_classes, context.collocate_classes
        sides = zip(classes, self.by_spelling, self.by_tags, strict=True)
        return [spelled if named else spelled & tagged for named, spelled, tagged in sides]


@dataclass(frozen=True)
class Part:
    """Some rows of a table, with the corpus's codes for their words."""

    rows: pl.DataFrame
    rare: int  # pairs that were left out for their f
    changes: Counter[str]  # as `capped` gives them

    def used_words(self, words: int) -> Mask:
        used = np.zeros(words, bool)
        for side in PAIR:
            used[self.rows[side].to_numpy()] = True
        return used


@dataclass(frozen=True, eq=False, repr=False)
class TableMaker:
    """Pairs with f below `least_f` get no row. `groups` has the group of each context."""

    words: pl.Series
    groups: Mapping[str, ContextGroup]
    listing: Listing
    notes: Mapping[str, tuple[str, ...]]
    symmetric: Collection[str]  # the tables that have each pair both ways round
    least_f: int
    from_ngrams: bool
    by_class: bool
    language: str | None

    def parts(
        self, name: str, tally: Tally, details: Details | None, at_once: bool = False
    ) -> Iterator[Part]:
        """At least one, even if the tally has no pairs."""
        pairs, rare = self._pairs(name, tally)
        size = len(pairs) + 1 if at_once else MOST_ROWS_IN_A_PART
        for start in range(0, max(len(pairs), 1), size):
            rows, changes = self._rows(name, pairs[start : start + size], tally, details)
            yield Part(rows, 0 if start else rare, changes)

    def table(self, name: str, parts: Sequence[Part]) -> Candidates:
        whole = Part(pl.concat([part.rows for part in parts], rechunk=True), 0, Counter())
        words, codes = self.words_and_codes(whole.used_words(len(self.words)))
        changes = sum((part.changes for part in parts), Counter[str]())
        rare = sum(part.rare for part in parts)
        return self.holding(name, words, recoded(whole.rows, codes), rare, changes)

    def holding(
        self, name: str, words: pl.Series, rows: pl.DataFrame, rare: int, changes: Counter[str]
    ) -> Candidates:
        return Candidates(
            words,
            rows,
            self.notes_on(name, changes),
            by_class=self.by_class,
            is_symmetric=name in self.symmetric,
            language=self.language,
            rare=Rare(self.least_f, rare) if self.least_f > 1 else None,
        )

    def notes_on(self, name: str, changes: Counter[str]) -> tuple[str, ...]:
        counted = (f"{change}: {count:,}." for change, count in sorted(changes.items()) if count)
        return *self.notes[name], *counted

    def words_and_codes(self, used: Mask) -> tuple[pl.Series, np.ndarray]:
        """A table's own words, and the place among them of each of the corpus's `used` words."""
        words = self.words.filter(used)
        codes = np.cumsum(used, dtype=np.uint32) - np.uint32(1)
        if not self.by_class or words.is_empty():
            return words, codes
        lemmas = without_class(words)
        distinct = lemmas.unique().sort()
        return distinct, distinct.search_sorted(lemmas).to_numpy().take(codes, mode="clip")

    def _pairs(self, name: str, tally: Tally) -> tuple[Pairs, int]:
        """Those that get a row, and the number of those that are too rare."""
        group, rare = self.groups[name], 0
        is_node, is_collocate = self.listing.allowed(context_of(name))
        # The counter has tested the spelling already.
        filtered = not (self.listing.mark_unlisted or all(map(np.all, self.listing.by_tags)))

        def listed(batch: Pairs) -> Pairs:
            nonlocal rare
            pairs = batch.up_to(group.index(name))
            if filtered:
                nodes = pairs.packing.nodes(pairs.keys)
                collocates = pairs.packing.collocates(pairs.keys)
                pairs = pairs.where(is_node.take(nodes) & is_collocate.take(collocates))
            if self.least_f > 1:
                frequent = pairs.where(pairs.counts >= self.least_f)
                rare += len(pairs) - len(frequent)
                return frequent
            return pairs

        nothing = np.zeros(0, np.int64)
        (pairs,) = tally.pairs.get(group) or [Pairs(Packing(0, 0), nothing, nothing)]
        return pairs.mapped(listed), rare

    def _rows(
        self, name: str, pairs: Pairs, tally: Tally, details: Details | None
    ) -> tuple[pl.DataFrame, Counter[str]]:
        context, changes = context_of(name), Counter[str]()
        nodes, collocates = pairs.packing.nodes(pairs.keys), pairs.packing.collocates(pairs.keys)
        f = pairs.counts.astype(np.int64)
        size = tally.facts[TOKENS if context.span else ("N", name)]
        f2_name = tokens_of(context.collocate_classes) if context.span else ("f2", name)
        f2 = tally.marginal(f2_name).take(collocates)
        if context.span and self.from_ngrams:
            f1 = sum(context.span) * tally.marginal(TOKENS).take(nodes)
            f, f1, changes = capped(f, f1, f2, size)
            nodes, collocates, f1, f2, f = (each[f > 0] for each in (nodes, collocates, f1, f2, f))
        else:
            f1 = tally.marginal(("f1", name)).take(nodes)
        codes = {"node": nodes.astype(np.uint32), "collocate": collocates.astype(np.uint32)}
        frame = pl.DataFrame({**codes, "f": f, "f1": f1, "f2": f2})
        columns = [pl.repeat(size, len(f), dtype=pl.Int64, eager=True).alias("N")]
        node_f = tally.marginal(tokens_of(context.node_classes)).take(nodes)
        if context.span:
            columns.append(pl.Series(NODE_F, node_f))
        columns += self._kept_columns(context, nodes, collocates, f, details)
        if details:
            columns.append(pl.Series(KEPT + NODE_F, node_f))
        if self.listing.mark_unlisted:
            is_node, is_collocate = self.listing.allowed(context)
            unlisted = ~is_collocate.take(collocates) | (nodes == collocates)
            columns.append(pl.Series(UNLISTED_NODE, ~is_node.take(nodes)))
            columns.append(pl.Series(UNLISTED_COLLOCATE, unlisted))
        return frame.hstack(columns), changes

    def _kept_columns(
        self,
        context: Context,
        nodes: Indices,
        collocates: Indices,
        f: Numbers,
        details: Details | None,
    ) -> list[pl.Series]:
        if details:
            return [
                each.alias(KEPT + each.name) for each in details.of(context, nodes, collocates, f)
            ]
        if not self.by_class:
            return []
        classes = only_class(self.words).replace("", None)
        return [
            classes.gather(nodes).alias(f"{KEPT}pos1"),
            classes.gather(collocates).alias(f"{KEPT}pos2"),
        ]
