"""What the start of a plain text file shows of its layout."""

import re
from typing import Literal

import numpy as np
import polars as pl

from colloc_tui.formats.corpora.coding import contains
from colloc_tui.formats.corpora.languages import language_of
from colloc_tui.formats.corpora.marks import (
    ENCLOSING,
    ENDS_IN_STOP,
    FULL_STOP,
    PUNCTUATION,
    STARTS_LOWER,
    STOP,
    STRONG_STOP,
)
from colloc_tui.formats.corpora.plain import SEPARATORS, split_tags

Answer = Literal["yes", "no", "unclear"]

_NEARLY_ALL = 0.9
_RARE = 0.01  # of the chunks; in prose, about a tenth end in punctuation
_CLEAR_LEAD = 4
_FULL_LINE = 0.8  # of the width; proportional type makes lines of unequal length

_NUMBERED = re.compile(r" *[0-9]+\t(?!.*\t\S)")
_WORD_END = r"[\p{L}\p{M}\p{N}]"
# French puts a space before colons, semicolons, ! and ?, so these tell nothing when loose.
_COMMA = rf"[{PUNCTUATION}--[{STOP}:;\u037e]]"
_LOOSE_STOP = rf"^[{FULL_STOP}{STRONG_STOP}]$"
_STUCK = (
    rf"{_WORD_END}{ENCLOSING}*{PUNCTUATION}+{ENCLOSING}*$|{_WORD_END}{STRONG_STOP}"
    rf"|\p{{L}}[{_COMMA}--\p{{ASCII}}]"
)
# Tags are in capitals or short, as `NN`, `Ncmsn` and `nn-tl` are.
_TAG = {"/": r"^(?:[^a-z]|[a-z]{1,4}(?:[^a-z]|$))", "_": r"^(?:[A-Z]|\P{L}+$)"}


class TextStart:
    """The lines at the start of a file, without their numbers, and the chunks between spaces."""

    def __init__(self, text: str) -> None:
        lines = text.replace("\ufeff", "").split("\n")
        numbers = [_NUMBERED.match(line) for line in lines]
        filled = sum(bool(line.strip()) for line in lines)
        # Titles have no number.
        self.is_numbered = sum(map(bool, numbers)) > filled / 2
        if self.is_numbered:
            lines = [line[n.end() :] if n else line for line, n in zip(lines, numbers, strict=True)]
        self.lines = pl.Series(lines, dtype=pl.String).str.strip_chars()
        lists = self.lines.filter(self.lines != "").str.extract_all(r"\S+")
        self.chunks = lists.explode().drop_nulls()
        self.ends_line = np.zeros(len(self.chunks), bool)
        self.ends_line[np.cumsum(lists.list.len().to_numpy(), dtype=np.intp) - 1] = True

    def example(self) -> str:
        """The fullest of the first lines, which is less likely to be a title."""
        first = self.lines.filter(self.lines != "").head(5)
        return str(max((line[:100] for line in first), key=len, default=""))

    def tagged_share(self, separator: str) -> float:
        tags = split_tags(self.chunks, separator)[1]
        return tags.count() / len(tags)

    def separator(self) -> str:
        return max(SEPARATORS, key=self.tagged_share)

    def is_tagged(self) -> Answer:
        separator = self.separator()
        share = self.tagged_share(separator)
        if share <= 0.5:
            return "no"
        tags = split_tags(self.chunks, separator)[1].drop_nulls()
        look_like_tags = contains(tags, _TAG[separator]).mean() >= _NEARLY_ALL
        are_few = tags.n_unique() * _CLEAR_LEAD <= self.chunks.n_unique()
        return "yes" if share >= _NEARLY_ALL and (look_like_tags or are_few) else "unclear"

    def has_more_than_tags(self, separator: str) -> bool:
        """As in `teas/NNS/tea`."""
        return bool(contains(self.chunks, f".{separator}.+{separator}.").mean() > _NEARLY_ALL)

    def is_prose(self, language: str | None) -> Answer | None:
        """By whether punctuation sticks to words or stands loose. None if there is too little."""
        chunks = self.chunks
        is_loose_stop = contains(chunks, _LOOSE_STOP)
        # Spaced dots are an ellipsis, or lead to a page number.
        in_run = is_loose_stop[:-1] & is_loose_stop[1:] & ~self.ends_line[:-1]
        is_loose_stop &= ~np.append(in_run, False) & ~np.append(False, in_run)
        loose_commas = int(contains(chunks, f"^{_COMMA}$").sum())
        loose = int(is_loose_stop.sum()) + loose_commas

        is_stuck = contains(chunks, _STUCK)
        # Tokenisers leave abbreviations their full stops.
        has_full_stop = is_stuck & contains(chunks, r"\.$")
        is_inner = has_full_stop & ~self.ends_line
        if is_loose_stop.any():
            is_stuck &= ~is_inner
        else:
            is_stuck &= ~(is_inner & np.roll(contains(chunks, rf"{STARTS_LOWER}|^\d"), -1))
        least = _RARE * len(chunks)
        if is_stuck.sum() >= least:
            words = chunks.str.strip_suffix(".")
            is_short = language_of(language).is_short(words) | words.str.contains(r"^\d{1,3}$")
            is_stuck &= ~(has_full_stop & is_short.to_numpy())
        # Names and codes end in these too, as Yahoo! does, so they count for half.
        stuck = is_stuck.sum() - (is_stuck & contains(chunks, f"[!?:;]{ENCLOSING}*$")).sum() / 2
        stuck_commas = int(contains(chunks, rf"{_WORD_END}{_COMMA}$").sum())

        if stuck < least or stuck * _CLEAR_LEAD <= loose:
            return "no" if loose >= least else None
        # Some scripts set their stops apart in prose too, but not their commas.
        has_prose_commas = stuck_commas >= max(least, loose_commas * _CLEAR_LEAD)
        return "yes" if stuck >= loose * _CLEAR_LEAD or has_prose_commas else "unclear"

    def wrapping(self) -> int:
        """How many lines break off without a stop: positive if they run on, negative if not."""
        lines = self.lines
        lengths = lines.str.len_chars().to_numpy().astype(np.intp)
        has_stop, starts_lower = contains(lines, ENDS_IN_STOP), contains(lines, STARTS_LOWER)
        is_open = (lengths[:-1] > 0) & (lengths[1:] > 0) & ~has_stop[:-1]
        if not is_open.any():
            return 0
        # A line was wrapped if the next word had no room on it.
        next_words = lines.str.extract(r"^\S*", 0).str.len_chars().to_numpy()[1:]
        width = np.quantile(lengths[lengths > 0], 0.9)
        is_full = lengths[:-1] + 1 + next_words > _FULL_LINE * width
        are_full = is_full[is_open].mean() > 0.6 and has_stop.any()
        # Lower case tells only in a text whose sentences start with capitals.
        opens = (lengths > 0) & ~np.append(False, is_open)
        go_on = starts_lower[1:][is_open].mean() >= 0.5 and starts_lower[opens].mean() < 0.25
        return int(is_open.sum()) if are_full or go_on else -int(is_open.sum())
