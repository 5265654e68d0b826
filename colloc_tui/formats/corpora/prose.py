"""Running prose, which we split into sentences and tokens by rule."""

import re

import numpy as np
import polars as pl

from colloc_tui.formats.corpora.coding import Coded
from colloc_tui.formats.corpora.tokens import Tokens, sentence_bounds

# A blank line, or a line that ends in a way that no abbreviation does.
CUT = rb"\n[ \t]*\r?\n|(?:[!?]|\xe3\x80\x82|[a-z]{6}\.|[\x80-\xff]{6}\.)\r?\n"

_BREAK = "\0"
_SENTENCE_END = re.compile(
    r"""[.!?…؟।](?<![.!?…؟।]{2})[.!?…؟।]*+["'”’“»«)\]]*+(?=\s)|[。！？][」』”）]*|\n[^\S\n]*+\n"""
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Rev|Gen|Capt|Col|Fig|vs|cf|bzw|ca|Nr|Mme)"
    r"|\b[a-zA-Z]\.[a-zA-Z]|(?<![\w'’])(?P<initial>[^\W\dI]))\Z"
)
_SAME_LINE = re.compile(r"[^\S\n]*(.?)")
_TOKEN = "\\w+(?:[-'’.]\\w+|[,:]\\d+)*|\\.{2,}|-{2,}|[^\\s\ufeff]"


def read_prose(data: bytes) -> Tokens:
    marked = _SENTENCE_END.sub(_mark, data.decode())
    items = Coded.of(pl.Series([marked]).str.extract_all(_TOKEN).explode().drop_nulls())
    is_break = items.matches(_BREAK)
    breaks = np.flatnonzero(is_break)
    units = Coded(items.words, items.codes[~is_break])
    return Tokens(units, sentence_bounds(breaks - np.arange(len(breaks)), len(units.codes)))


def _mark(end: re.Match[str]) -> str:
    same_line = _SAME_LINE.match(end.string, end.end())
    following = same_line[1] if same_line else ""
    goes_on = end[0][0] in ".!?…" and following.islower()
    return end[0] if goes_on or _abbreviates(end, following) else end[0] + _BREAK


def _abbreviates(end: re.Match[str], following: str) -> bool:
    short = end[0] == "." and _ABBREVIATION.search(end.string, max(end.start() - 4, 0), end.start())
    if short and (initial := short["initial"]):
        # CUT sees only bytes, and may take another script's initial at a line's end for a word.
        return initial.isupper() and (initial.isascii() or bool(following))
    return bool(short)
