"""A candidate table, as the readers and the counters hand it on."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from msgspec import Struct
from numpy.typing import NDArray

from colloc_tui.formats.facts import Fact
from colloc_tui.work import parallel_map

PAIR = ("node", "collocate")
CLASSES = ("pos1", "pos2")
COUNTS = ("f", "f1", "f2", "N")
# Users' own columns carry a prefix, so that their names never clash with ours.
LABEL, SCORE, KEPT = "label:", "score:", "kept:"
ADDED = "added:"  # a column that is joined, learned or ranked, and stored apart from its table
DOCS = KEPT + "docs"
NODE_F = "node_f"  # the node's own frequency, where f1 is the size of its spans
WITHIN = "within:"  # marks the rows that a label column is limited to
# In a counted table: the node or the collocate is one that only `all_words` would list.
UNLISTED_NODE, UNLISTED_COLLOCATE = "unlisted:node", "unlisted:collocate"
_ALL = slice(None)


class Origin(Struct, frozen=True):
    """How a ready-made table was read."""

    facts: list[Fact] = []
    ascending: list[str] = []  # the score columns that rank lowest first
    parents: dict[str, str] = {}  # for each label column, the gold standard that it is (a part of)
    least_f: int = 0  # rarer pairs are not in the table


class Rare(Struct, frozen=True):
    """A counted table has no rows for these `pairs`, whose f is below `least_f`."""

    least_f: int
    pairs: int


@dataclass(frozen=True)
class Candidates:
    """`words` is distinct and sorted, so codes compare as their words do.

    `rows` holds `node` and `collocate` as UInt32 positions in `words`; then all of `COUNTS`,
    only `f`, or no counts, as Int64; then any label (Boolean, null if unjudged), score (Float64)
    and kept (String or Int64) columns. `notes` say what bears on its figures.
    """

    words: pl.Series
    rows: pl.DataFrame
    notes: tuple[str, ...] = ()
    origin: Origin | None = None  # None if we counted it
    by_class: bool = False  # `pos1` and `pos2` are part of what its words are
    is_symmetric: bool = False  # counted without nodes, it has each pair both ways round
    language: str | None = None  # for folding its words
    rare: Rare | None = None

    @classmethod
    def from_words(
        cls, frame: pl.DataFrame, tidy: Callable[[pl.Series], pl.Series] = lambda words: words
    ) -> "Candidates":
        """Codes a frame that is laid out like `rows`, but has the words themselves."""
        # One pass numbers the words as they come. Only the vocabulary is then tidied and sorted.
        sides = frame.select(PAIR)
        kind = sides.dtypes[0]
        if not isinstance(kind, pl.Categorical) or kind != sides.dtypes[1]:
            kind = pl.Categorical(pl.Categories.random())
            sides = sides.select(pl.all().cast(pl.String).cast(kind))
        sides = sides.select(pl.all().fill_null(pl.lit("", kind)))
        used = pl.concat(parallel_map(_distinct, sides)).unique()
        words, numbers = tidy(used.cast(pl.String).alias("word")), used.to_physical().to_numpy()
        codes = np.zeros(numbers.max(initial=0) + 1, np.uint32)
        codes[numbers] = words.rank("dense") - 1  # Tidying may have made two words the same.
        numbered = frame.with_columns(side.to_physical() for side in sides)
        return cls(words.unique().sort(), recoded(numbered, codes))

    def __len__(self) -> int:
        return self.rows.height

    def take(self, positions: NDArray[np.intp]) -> "Candidates":
        return replace(self, rows=self.rows[positions])

    def frequencies(self) -> NDArray[np.int64]:
        """In a table with no counts, each candidate is known to occur at least once."""
        if "f" not in self.rows.columns:
            return np.broadcast_to(np.int64(1), len(self))
        return self.rows["f"].to_numpy()

    def pair_keys(self, at: NDArray[np.intp] | slice = _ALL) -> NDArray[np.int64]:
        """A number per row that identifies its words, and orders by node, then collocate."""
        node, collocate = (self.rows[side].to_numpy()[at] for side in PAIR)
        keys: NDArray[np.int64] = node.astype(np.int64)
        keys *= len(self.words)
        keys += collocate
        return keys

    def with_words(self) -> pl.DataFrame:
        return self.rows.with_columns(self.words.gather(self.rows[s]).alias(s) for s in PAIR)


def recoded(rows: pl.DataFrame, codes: NDArray[np.uint32]) -> pl.DataFrame:
    """Replaces each word number `i` in `node` and `collocate` by `codes[i]`."""
    sides = parallel_map(lambda side: pl.Series(side, codes[rows[side].to_numpy()]), PAIR)
    return rows.with_columns(sides)


def _distinct(words: pl.Series) -> pl.Series:
    """Of a categorical column. Its codes are dense, so this needs none of `unique`'s hashing."""
    codes = words.to_physical().to_numpy()
    rows = np.zeros(codes.max(initial=0) + 1, np.uint32)
    rows[codes] = np.arange(1, len(codes) + 1, dtype=np.uint32)
    return words.gather(rows[rows > 0] - 1)


def contiguous(column: pl.Series) -> pl.Series:
    """As one chunk. NumPy joins integers, as it can reuse the memory that counting has freed."""
    if column.n_chunks() > 1 and column.dtype in (pl.Int64, pl.UInt32) and not column.has_nulls():
        return pl.Series(column.name, np.concatenate([c.to_numpy() for c in column.get_chunks()]))
    return column.rechunk()


def named(columns: list[str] | tuple[str, ...], prefix: str) -> list[str]:
    """The user's names of the label, score or kept columns."""
    return [column.removeprefix(prefix) for column in columns if column.startswith(prefix)]
