"""Running prose, which we split into sentences and tokens by rule.

The text is split at white space first. The rules then run once for each distinct chunk, such as
`tea,`, and arrays carry their results back to the text.
"""

import re
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from colloc_tui.formats.corpora.coding import Coded, Indices, Mask, contains, ranges
from colloc_tui.formats.corpora.languages import Language
from colloc_tui.formats.corpora.marks import (
    CLOSING,
    ENCLOSING,
    INVISIBLE,
    LETTER,
    PUNCTUATION,
    STARTS_LOWER,
    STOP,
    STRONG_STOP,
    UPPER,
)
from colloc_tui.formats.corpora.plain import rewritten, split_at_space
from colloc_tui.formats.corpora.tokens import Tokens, sentence_bounds

# A line break is a space, or ends a sentence, or is the only thing that ends one.
LineMeaning = Literal["wrapped", "paragraphs", "sentences"]

# A full stop after a word too long to be an abbreviation, in letters of one, two or three bytes.
_LONG_WORD_STOP = (
    rb"\.(?:(?<=[a-z]{6}\.)|(?<=(?:[\xc3-\xdf][\x80-\xbf]){5}\.)"
    rb"|(?<=(?:[\xe0\xea-\xed][\x80-\xbf]{2}|\xe1[\x82\x83][\x80-\xbf]){4}\.))"
)
_WRAP = r"[^\S\n]*\n[^\S\n]*"
_HYPHEN = r"[-\u2010\u2e17\u058a]"
_LETTER_OR_MARK = r"[\p{L}\p{M}]"
_BROKEN_WORDS = (
    (rf"\xad{_WRAP}({_LETTER_OR_MARK})", "${1}"),
    (rf"({_LETTER_OR_MARK}){_HYPHEN}{_WRAP}([\p{{L}}--{UPPER}])", "${1}${2}"),
    (rf"({UPPER}{{2}}){_HYPHEN}{_WRAP}({UPPER}{{2}})", "${1}${2}"),
    # Before a capital or beside a digit, the hyphen is the word's own: Anglo-Saxon.
    (rf"(\w{_HYPHEN}){_WRAP}(\w)", "${1}${2}"),
)
_BROKEN_WORD = rf"[{_HYPHEN}\xad]{_WRAP}"

_HEBREW = r"\p{Word_Break=Hebrew_Letter}"
_MAQAF = "\u05be"
_INNER = rf"[\p{{Word_Break=MidLetter}}\p{{Word_Break=MidNumLet}}--{PUNCTUATION}]"
_STEM = rf'(?:\d(?:[\p{{Word_Break=MidNum}}:]\d)+|{_HEBREW}"{_HEBREW}|{LETTER})+'
# Ethiopic writes its space between words as a sign.
_SIGN = r"[^\s\p{Cf}\u1361]"
_EXTENDED = r"(?:\p{Word_Break=Extend}|\u200d\p{Extended_Pictographic})*"
_OTHER = rf"\.{{2,}}|-{{2,}}|_{{2,}}|\p{{Regional_Indicator}}{{2}}|{_SIGN}{_EXTENDED}"

# Chinese and Japanese put no space after a stop.
_OPENING = rf"[^{PUNCTUATION}{ENCLOSING}]|\p{{Ps}}|“."
_INNER_END = rf"({STRONG_STOP}[{CLOSING}\p{{Cf}}]*)({_OPENING})"
_BREAK = "\n"


class _ChunkTokens(NamedTuple):
    """Chunk `i` has the `counts[i]` items from `starts[i]`. `opens` marks a sentence's first."""

    items: Coded
    starts: Indices
    counts: Indices
    opens: Mask


@cache
def wrapped_cut() -> bytes:
    """Where wrapped prose may be cut. `_sentence_ends` ends a sentence at each such place."""
    characters = pl.Series(list(map(chr, range(0xD800))))
    stops = characters.filter(characters.str.contains(f"[{STRONG_STOP}!?]"))
    escaped = [re.escape(stop.encode()) for stop in [*stops, "！", "？"]]
    # A search is far quicker if every branch opens with a plain byte.
    return b"|".join(start + rb"[ \t]*\r?\n" for start in [rb"\n", _LONG_WORD_STOP, *escaped])


def read_prose(data: bytes, language: Language, lines: LineMeaning) -> Tokens:
    chunks, line_ends = split_at_space(unbroken(data) if lines == "wrapped" else data)
    if not len(chunks.codes):
        return Tokens(chunks, sentence_bounds(line_ends, 0))
    cut = _cut_chunks(chunks.words, language)
    counts = cut.counts.take(chunks.codes)
    places = ranges(cut.starts.take(chunks.codes), counts)
    units = Coded(cut.items.words, cut.items.codes.take(places))

    # Each entry is the number of chunks before a sentence's end.
    ends = line_ends[1:][np.diff(line_ends) == 0] if lines == "wrapped" else line_ends
    if lines != "sentences":
        ends = np.append(ends, _sentence_ends(chunks, line_ends, cut, language))
    breaks = np.cumsum(counts, out=counts).take(ends[ends > 0] - 1)
    if lines != "sentences" and cut.opens.any():
        breaks = np.append(breaks, np.flatnonzero(cut.opens.take(places)))
    return Tokens(units, sentence_bounds(np.sort(breaks), len(places)))


def unbroken(data: bytes) -> bytes:
    """Joins the words that are hyphenated at the end of a line."""
    if pl.Series([data]).cast(pl.String).str.contains(_BROKEN_WORD).item():
        return rewritten(data, *_BROKEN_WORDS)
    return data


def _cut_chunks(chunks: pl.Series, language: Language) -> _ChunkTokens:
    """Into words and punctuation: `tea,` gives `tea` and `,`."""
    # Most chunks are one word, and testing that is much quicker than cutting them.
    is_word = contains(chunks, f"^{LETTER}+$")
    if language.elided:
        is_word &= ~contains(chunks, "ʼ")  # Unicode takes this apostrophe for a letter
    words, others = np.flatnonzero(is_word), np.flatnonzero(~is_word)
    marked = chunks.gather(others).str.replace_all(_INNER_END, f"${{1}}{_BREAK}${{2}}")
    lists = marked.str.extract_all(_token_pattern(language))
    items = lists.explode().drop_nulls()

    is_break = (items == _BREAK).to_numpy()
    owners = np.repeat(others, lists.list.len().to_numpy())[~is_break]
    opens = np.concatenate([np.zeros(len(words), bool), np.roll(is_break, 1)[~is_break]])
    counts = np.bincount(owners, minlength=len(chunks))
    starts = np.cumsum(counts) - counts + len(words)
    starts[words], counts[words] = np.arange(len(words)), 1
    spellings = pl.concat([chunks.gather(words), items.filter(~is_break)])
    return _ChunkTokens(Coded.of(spellings), starts, counts, opens)


def _token_pattern(language: Language) -> str:
    mark = rf"[{_INNER}\p{{Hyphen}}{_MAQAF}.'{language.inner_marks}]|\p{{Pc}}+"
    word = rf"{_STEM}(?:{INVISIBLE}*(?:{mark})?{INVISIBLE}*{_STEM})*"
    return "|".join(filter(None, [language.elided, word, _OTHER, _BREAK]))


def _sentence_ends(
    chunks: Coded, line_ends: Indices, cut: _ChunkTokens, language: Language
) -> Indices:
    """The number of chunks before each end that a stop makes."""
    words, codes = chunks.words, chunks.codes
    stop = f"[{STOP}{language.stops}]"
    has_stop = contains(words, f"{stop}{ENCLOSING}*$")
    ends = np.flatnonzero(has_stop.take(codes[:-1])) + 1
    stopped = codes.take(ends - 1)
    is_line_end = np.zeros(len(codes) + 1, bool)
    is_line_end[line_ends] = True
    at_line_end = is_line_end.take(ends)

    # French sets a closing quotation mark apart: « Oui ! »
    is_closed = ~at_line_end & _matches(words, codes.take(ends), f"^{CLOSING}+$")
    ends += is_closed
    following = codes.take(ends, mode="clip")
    is_short, is_short_before_number = _abbreviated(words, has_stop, cut, language)
    abbreviates = is_short.take(stopped) | (
        is_short_before_number.take(stopped) & _matches(words, following, r"^\d")
    )
    is_strong = _matches(words, stopped, f"{STRONG_STOP}{ENCLOSING}*$")
    goes_on = _matches(words, following, f"^{CLOSING}*{PUNCTUATION}+{ENCLOSING}*$") | (
        ~is_strong & _matches(words, following, STARTS_LOWER)
    )

    # A shard may end at such a line end, so the result must not depend on the next line.
    is_last = at_line_end & _matches(words, stopped, f"{stop}{INVISIBLE}*$")
    doubtful = np.flatnonzero(is_last & abbreviates)
    abbreviates[doubtful] = ~_is_long_word(words, stopped.take(doubtful))
    return np.asarray(ends[~abbreviates & (is_last | ~goes_on)])


def _abbreviated(
    chunks: pl.Series, has_stop: Mask, cut: _ChunkTokens, language: Language
) -> tuple[Mask, Mask]:
    """The chunks that end in an abbreviation, and those that do if a number follows."""
    chosen = np.flatnonzero(has_stop & (cut.counts > 1))
    last = (cut.starts + cut.counts).take(chosen) - 1
    items = cut.items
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


def _matches(words: pl.Series, codes: Indices, pattern: str) -> Mask:
    """Like `Coded.matches`, but tests only the words that `codes` name."""
    found = np.zeros(len(words), bool)
    found[codes] = True
    named = np.flatnonzero(found)
    found[named] = contains(words.gather(named), pattern)
    return found.take(codes)
