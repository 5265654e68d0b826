"""Text in which each word carries its tag, as `tea/nn` or `tea_NN`."""

import polars as pl

from colloc_tui.formats.corpora.plain import read_plain
from colloc_tui.formats.corpora.tokens import Tokens

SEPARATORS = ("/", "_")
NO_TAG = "_"


def read_tagged(data: bytes, separator: str) -> Tokens:
    tokens = read_plain(data)
    chunks = tokens.units
    words, tags = split_tags(chunks.words, separator)
    return Tokens(
        chunks.respelled(words), tokens.bounds, tags=chunks.respelled(tags.fill_null(NO_TAG))
    )


def split_tags(chunks: pl.Series, separator: str) -> tuple[pl.Series, pl.Series]:
    """At the last separator, as words may hold one: `1/2/cd`. A missing tag is null."""
    tags = chunks.str.extract(f"{separator}[^{separator}]+$", 0)
    tags = tags.set(tags.eq_missing(chunks), None)
    lengths = chunks.str.len_chars() - tags.str.len_chars().fill_null(0)
    return pl.select(pl.lit(chunks).str.head(pl.lit(lengths))).to_series(), tags.str.slice(1)
