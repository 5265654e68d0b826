"""Plain text with a sentence per line and white space between tokens, tagged or not."""

import numpy as np
import polars as pl

from colloc_tui.formats.corpora.coding import NEWLINE, SPACE, TAB, Coded, Indices, Text
from colloc_tui.formats.corpora.tokens import Tokens, sentence_bounds

SEPARATORS = ("/", "_")  # between a word and its tag: `tea/nn`, `tea_NN`
# Joining files leaves byte order marks inside the text, so they count as space too.
_RARE_SPACE = "[\\s\ufeff]"
_NUMBER = "(?m)^\ufeff? *[0-9]+\t"


def read_plain(data: bytes) -> Tokens:
    units, line_ends = split_at_space(data)
    return Tokens(units, sentence_bounds(line_ends, len(units.codes)))


def read_tagged(data: bytes, separator: str) -> Tokens:
    tokens = read_plain(data)
    chunks = tokens.units
    words, tags = split_tags(chunks.words, separator)
    return Tokens(chunks.respelled(words), tokens.bounds, chunks.respelled(tags.fill_null("_")))


def split_tags(chunks: pl.Series, separator: str) -> tuple[pl.Series, pl.Series]:
    """At the last separator, as words may hold one: `1/2/cd`. A missing tag is null."""
    tags = chunks.str.extract(f"{separator}[^{separator}]+$", 0)
    tags = tags.set(tags.eq_missing(chunks), None)
    lengths = chunks.str.len_chars() - tags.str.len_chars().fill_null(0)
    return pl.select(pl.lit(chunks).str.head(pl.lit(lengths))).to_series(), tags.str.slice(1)


def without_numbers(data: bytes) -> bytes:
    """Drops the number and tab with which a line starts."""
    return rewritten(data, (_NUMBER, ""))


def rewritten(data: bytes, *changes: tuple[str, str]) -> bytes:
    """Replaces patterns. Polars knows Unicode's properties, and lets other threads run."""
    text = pl.Series([data]).cast(pl.String)
    for pattern, replacement in changes:
        text = text.str.replace_all(pattern, replacement)
    return bytes(text.cast(pl.Binary).item())


def split_at_space(data: bytes) -> tuple[Coded, Indices]:
    """What stands between white space, and for each line break how many of those precede it."""
    chunks, line_ends = _split_at_ascii_space(data)
    spaced = chunks.words.filter(chunks.words.str.contains(_RARE_SPACE))
    if spaced.is_empty():
        return chunks, line_ends
    for space in spaced.str.extract_all(_RARE_SPACE).explode().unique():
        data = data.replace(space.encode(), b" ")
    return _split_at_ascii_space(data)


def _split_at_ascii_space(data: bytes) -> tuple[Coded, Indices]:
    text = Text(data)
    ends = np.flatnonzero(text.bytes <= SPACE)
    enders = text.bytes.take(ends)
    is_space = (enders == SPACE) | (enders == NEWLINE) | (enders == TAB)
    if not is_space.all():
        ends, enders = ends[is_space], enders[is_space]
    starts = np.zeros(len(ends), np.intp)
    np.add(ends[:-1], 1, out=starts[1:])
    lengths = np.subtract(ends, starts, out=ends)
    breaks = np.flatnonzero(enders == NEWLINE) + 1
    if not lengths.all():
        filled = lengths > 0
        breaks -= np.searchsorted(np.flatnonzero(~filled), breaks)
        starts, lengths = starts[filled], lengths[filled]
    return text.code(starts, lengths), breaks
