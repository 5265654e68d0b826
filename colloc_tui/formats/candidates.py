"""A candidate table, as the readers and the counters hand it on."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

PAIR = ("node", "collocate")
COUNTS = ("f", "f1", "f2", "N")
# Users' own columns carry a prefix, so that their names never clash with ours.
LABEL, SCORE, KEPT = "label:", "score:", "kept:"


@dataclass(frozen=True)
class Candidates:
    """`words` is distinct and sorted, so codes compare as their words do.

    `rows` holds `node` and `collocate` as UInt32 positions in `words`; then all of `COUNTS`,
    only `f`, or no counts, as Int64; then any label (Boolean, null if unjudged), score (Float64)
    and kept (String) columns. `notes` tells the user how the table was understood.
    """

    words: pl.Series
    rows: pl.DataFrame
    notes: tuple[str, ...] = ()

    @classmethod
    def from_words(cls, frame: pl.DataFrame) -> "Candidates":
        """Codes a frame that is laid out like `rows`, but has the words themselves."""
        # One pass numbers the words as they come, and only the vocabulary is then sorted.
        met = pl.Categories.random()
        text = pl.col(PAIR).cast(pl.String).fill_null("")
        numbered = frame.select(text.cast(pl.Categorical(met)))
        unsorted = met.to_series().alias("word")
        order = unsorted.arg_sort()
        codes = np.empty(len(order), np.uint32)
        codes[order.to_numpy()] = np.arange(len(order))
        coded = (pl.Series(codes).gather(side.to_physical()).alias(side.name) for side in numbered)
        return cls(unsorted.gather(order), frame.with_columns(side.rechunk() for side in coded))

    def __len__(self) -> int:
        return self.rows.height

    def take(self, positions: NDArray[np.intp]) -> "Candidates":
        return replace(self, rows=self.rows[positions])

    def pair_keys(self) -> NDArray[np.int64]:
        """A number per row that identifies its words, and orders by node, then collocate."""
        node, collocate = (self.rows[side].to_numpy() for side in PAIR)
        keys: NDArray[np.int64] = node.astype(np.int64)
        keys *= len(self.words)
        keys += collocate
        return keys

    def with_words(self) -> pl.DataFrame:
        return self.rows.with_columns(self.words.gather(self.rows[s]).alias(s) for s in PAIR)


def named(columns: list[str] | tuple[str, ...], prefix: str) -> list[str]:
    """The user's names of the label, score or kept columns."""
    return [column.removeprefix(prefix) for column in columns if column.startswith(prefix)]
