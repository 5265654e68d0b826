"""Running prose, which we split into sentences and tokens by rule.

The text is split at white space first. The rules then run once for each distinct chunk, such as
`tea,`, and arrays carry their results back to the text.
"""

import re
from functools import cache
from typing import Literal

import numpy as np
import polars as pl

from colloc_tui.formats.corpora.coding import Coded, Indices, Mask, holds, ranges
from colloc_tui.formats.corpora.languages import Language
from colloc_tui.formats.corpora.marks import (
    CLOSING,
    ENCLOSING,
    INVISIBLE,
    PUNCTUATION,
    STARTS_LOWER,
    STOP,
    STRONG_STOP,
    UPPER,
)
from colloc_tui.formats.corpora.plain import rewritten, split_at_space
from colloc_tui.formats.corpora.prose_words import Pieces, cut_chunks
from colloc_tui.formats.corpora.tokens import Tokens, sentence_bounds

# A line break is a space, or ends a sentence, or is the only thing that ends one.
Lines = Literal["wrapped", "paragraphs", "sentences"]

# A full stop after a word too long to be an abbreviation, in letters of one, two or three bytes.
_LONG_WORD_STOP = (
    rb"\.(?:(?<=[a-z]{6}\.)|(?<=(?:[\xc3-\xdf][\x80-\xbf]){5}\.)"
    rb"|(?<=(?:[\xe0\xea-\xed][\x80-\xbf]{2}|\xe1[\x82\x83][\x80-\xbf]){4}\.))"
)
_WRAP = r"[^\S\n]*\n[^\S\n]*"
_HYPHEN = r"[-\u2010\u2e17\u058a]"
_LETTER = r"[\p{L}\p{M}]"
_BROKEN_WORDS = (
    (rf"\xad{_WRAP}({_LETTER})", "${1}"),
    (rf"({_LETTER}){_HYPHEN}{_WRAP}([\p{{L}}--{UPPER}])", "${1}${2}"),
    (rf"({UPPER}{{2}}){_HYPHEN}{_WRAP}({UPPER}{{2}})", "${1}${2}"),
    # Before a capital or beside a digit, the hyphen is the word's own: Anglo-Saxon.
    (rf"(\w{_HYPHEN}){_WRAP}(\w)", "${1}${2}"),
)
_BROKEN_WORD = rf"[{_HYPHEN}\xad]{_WRAP}"


@cache
def wrapped_cut() -> bytes:
    """Where wrapped prose may be cut. `_sentence_ends` ends a sentence at each such place."""
    characters = pl.Series(list(map(chr, range(0xD800))))
    stops = characters.filter(characters.str.contains(f"[{STRONG_STOP}!?]"))
    escaped = [re.escape(stop.encode()) for stop in [*stops, "！", "？"]]
    # A search is far quicker if every branch opens with a plain byte.
    return b"|".join(start + rb"[ \t]*\r?\n" for start in [rb"\n", _LONG_WORD_STOP, *escaped])


def read_prose(data: bytes, language: Language, lines: Lines) -> Tokens:
    chunks, line_ends = split_at_space(unbroken(data) if lines == "wrapped" else data)
    if not len(chunks.codes):
        return Tokens(chunks, sentence_bounds(line_ends, 0))
    pieces = cut_chunks(chunks.words, language)
    counts = pieces.counts.take(chunks.codes)
    places = ranges(pieces.starts.take(chunks.codes), counts)
    units = Coded(pieces.items.words, pieces.items.codes.take(places))

    # Each entry is the number of chunks before a sentence's end.
    ends = line_ends[1:][np.diff(line_ends) == 0] if lines == "wrapped" else line_ends
    if lines != "sentences":
        ends = np.append(ends, _sentence_ends(chunks, line_ends, pieces, language))
    breaks = np.cumsum(counts, out=counts).take(ends[ends > 0] - 1)
    if lines != "sentences" and pieces.opens.any():
        breaks = np.append(breaks, np.flatnonzero(pieces.opens.take(places)))
    return Tokens(units, sentence_bounds(np.sort(breaks), len(places)))


def unbroken(data: bytes) -> bytes:
    """Joins the words that are hyphenated at the end of a line."""
    if pl.Series([data]).cast(pl.String).str.contains(_BROKEN_WORD).item():
        return rewritten(data, *_BROKEN_WORDS)
    return data


def _sentence_ends(
    chunks: Coded, line_ends: Indices, pieces: Pieces, language: Language
) -> Indices:
    """The number of chunks before each end that a stop makes."""
    words, codes = chunks.words, chunks.codes
    stop = f"[{STOP}{language.stops}]"
    has_stop = holds(words, f"{stop}{ENCLOSING}*$")
    ends = np.flatnonzero(has_stop.take(codes[:-1])) + 1
    stopped = codes.take(ends - 1)
    is_line_end = np.zeros(len(codes) + 1, bool)
    is_line_end[line_ends] = True
    at_line_end = is_line_end.take(ends)

    # French sets a closing quotation mark apart: « Oui ! »
    is_closed = ~at_line_end & _holds_at(words, codes.take(ends), f"^{CLOSING}+$")
    ends += is_closed
    following = codes.take(ends, mode="clip")
    is_short, is_short_before_number = _abbreviated(words, has_stop, pieces, language)
    abbreviates = is_short.take(stopped) | (
        is_short_before_number.take(stopped) & _holds_at(words, following, r"^\d")
    )
    is_strong = _holds_at(words, stopped, f"{STRONG_STOP}{ENCLOSING}*$")
    goes_on = _holds_at(words, following, f"^{CLOSING}*{PUNCTUATION}+{ENCLOSING}*$") | (
        ~is_strong & _holds_at(words, following, STARTS_LOWER)
    )

    # Shards are cut at such line ends, so the next line can have no say there.
    is_last = at_line_end & _holds_at(words, stopped, f"{stop}{INVISIBLE}*$")
    doubtful = np.flatnonzero(is_last & abbreviates)
    abbreviates[doubtful] = ~_is_long_word(words, stopped.take(doubtful))
    return np.asarray(ends[~abbreviates & (is_last | ~goes_on)])


def _abbreviated(
    chunks: pl.Series, has_stop: Mask, pieces: Pieces, language: Language
) -> tuple[Mask, Mask]:
    """The chunks that end in an abbreviation, and those that do if a number follows."""
    chosen = np.flatnonzero(has_stop & (pieces.counts > 1))
    last = (pieces.starts + pieces.counts).take(chosen) - 1
    items = pieces.items
    has_full_stop = (items.words.gather(items.codes.take(last)) == ".").to_numpy()
    chosen, last = chosen[has_full_stop], last[has_full_stop]
    words = items.words.gather(items.codes.take(last - 1))
    always, before_number = np.zeros((2, len(chunks)), bool)
    always[chosen] = language.is_short(words).to_numpy()
    before_number[chosen] = words.is_in(language.before_numbers).to_numpy()
    return always, before_number


def _is_long_word(words: pl.Series, codes: Indices) -> Mask:
    distinct, places = np.unique(codes, return_inverse=True)
    found = [re.search(_LONG_WORD_STOP + b"$", word.encode()) for word in words.gather(distinct)]
    return np.array(list(map(bool, found)), bool).take(places)


def _holds_at(words: pl.Series, codes: Indices, pattern: str) -> Mask:
    """Like `Coded.matches`, but tests only the words that `codes` name."""
    found = np.zeros(len(words), bool)
    found[codes] = True
    named = np.flatnonzero(found)
    found[named] = holds(words.gather(named), pattern)
    return found.take(codes)
