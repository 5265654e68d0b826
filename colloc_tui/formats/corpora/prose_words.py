"""Cutting chunks of prose, which stand between white space, into words and punctuation."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from colloc_tui.formats.corpora.coding import Coded, Indices, Mask, holds
from colloc_tui.formats.corpora.languages import Language
from colloc_tui.formats.corpora.marks import (
    CLOSING,
    ENCLOSING,
    INVISIBLE,
    LETTER,
    PUNCTUATION,
    STRONG_STOP,
)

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


@dataclass(frozen=True)
class Pieces:
    """Chunk `i` is the `counts[i]` items from `starts[i]`. Some items open a sentence."""

    items: Coded
    starts: Indices
    counts: Indices
    opens: Mask


def cut_chunks(chunks: pl.Series, language: Language) -> Pieces:
    # Most chunks are one word, and testing that is much quicker than cutting them.
    is_word = holds(chunks, f"^{LETTER}+$")
    if language.elided:
        is_word &= ~holds(chunks, "ʼ")  # Unicode takes this apostrophe for a letter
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
    return Pieces(Coded.of(spellings), starts, counts, opens)


def _token_pattern(language: Language) -> str:
    mark = rf"[{_INNER}\p{{Hyphen}}{_MAQAF}.'{language.inner_marks}]|\p{{Pc}}+"
    word = rf"{_STEM}(?:{INVISIBLE}*(?:{mark})?{INVISIBLE}*{_STEM})*"
    return "|".join(filter(None, [language.elided, word, _OTHER, _BREAK]))
