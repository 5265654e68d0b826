"""The pairs that a model scores: those of all the tables of one corpus, each once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from colloc_tui.counting.pairs import is_first
from colloc_tui.counting.words import JOINT
from colloc_tui.evaluation.labels import find_sorted, positions_in
from colloc_tui.evaluation.ranking import Ints
from colloc_tui.formats.candidates import CLASSES, KEPT, PAIR, Candidates


def bare_pairs(table: Candidates) -> Candidates:
    """Only its words. If their classes tell words apart, they are joined as in counting."""
    if not table.by_class:
        return Candidates(table.words, table.rows.select(PAIR))
    joined = (
        pl.format(f"{{}}{JOINT}{{}}", side, pl.col(KEPT + name).fill_null("")).alias(side)
        for side, name in zip(PAIR, CLASSES, strict=True)
    )
    return Candidates.from_words(table.with_words().select(joined))


@dataclass(frozen=True)
class Pairs:
    """`words` and `keys` are sorted. A key holds the node's position and the collocate's."""

    words: pl.Series
    keys: Ints

    @classmethod
    def of(cls, tables: Sequence[Candidates]) -> "Pairs":
        words = pl.concat([table.words for table in tables]).unique().sort()
        keys = np.concatenate([_keys(words, table) for table in tables])
        keys.sort()
        return cls(words, keys[is_first(keys)])

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def nodes(self) -> Ints:
        return self.keys >> 32

    @property
    def collocates(self) -> Ints:
        return self.keys & 0xFFFFFFFF

    def codes(self, words: pl.Series) -> Ints:
        """The position of each word, or −1."""
        return positions_in(self.words, words)

    def positions(self, table: Candidates) -> Ints:
        """Those of a table's rows, or −1."""
        keys = _keys(self.words, table)
        # Keys that are sorted are found several times faster.
        order, positions = np.argsort(keys), np.empty_like(keys)
        positions[order] = self.find(keys[order])
        return positions

    def find(self, keys: Ints) -> Ints:
        index, present = find_sorted(self.keys, keys)
        return np.where(present, index, -1)


def _keys(words: pl.Series, table: Candidates) -> Ints:
    codes = positions_in(words, table.words)
    node, collocate = (codes.take(table.rows[side].to_numpy()) for side in PAIR)
    return node << 32 | collocate
