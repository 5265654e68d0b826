"""One numbering for the words of all the blocks of a corpus."""

import numpy as np
import polars as pl

from colloc_tui.formats.corpora.coding import Indices


class Vocabulary:
    """Numbers words as they come. The word "" is 0."""

    def __init__(self) -> None:
        self._dtype = pl.Categorical(pl.Categories.random())
        # Polars forgets the codes of private categories once no series uses them.
        self._keeper = pl.Series([""]).cast(self._dtype)
        self._parts = [pl.Series([""])]
        self.size = 1

    def codes(self, words: pl.Series) -> Indices:
        codes = words.cast(self._dtype).to_physical().to_numpy().astype(np.intp)
        unknown = np.flatnonzero(codes >= self.size)
        new = unknown.take(np.unique(codes.take(unknown), return_index=True)[1])
        # A fresh copy, as a selection would keep all of the block's text alive.
        self._parts.append(words.gather(new) + "")
        self.size += len(new)
        return codes

    def words(self) -> pl.Series:
        return pl.concat(self._parts, rechunk=True)
