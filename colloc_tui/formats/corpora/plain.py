"""Plain text with a sentence per line and white space between tokens."""

import numpy as np

from colloc_tui.formats.corpora.coding import NEWLINE, SPACE, TAB, Text
from colloc_tui.formats.corpora.tokens import Tokens, sentence_bounds

# Joining files leaves byte order marks inside the text, so they count as space too.
_RARE_SPACE = "[\\s\ufeff]"


def read_plain(data: bytes) -> Tokens:
    tokens = _split_at_ascii_space(data)
    words = tokens.units.words
    spaced = words.filter(words.str.contains(_RARE_SPACE))
    if spaced.is_empty():
        return tokens
    for space in spaced.str.extract_all(_RARE_SPACE).explode().unique():
        data = data.replace(space.encode(), b" ")
    return _split_at_ascii_space(data)


def _split_at_ascii_space(data: bytes) -> Tokens:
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
    return Tokens(text.code(starts, lengths), sentence_bounds(breaks, len(starts)))
