"""When two spellings are the same word."""

import string

import polars as pl

# East Asian keyboards type these for Latin letters and digits.
_FULL_WIDTH = {chr(ord(sign) + 0xFEE0): sign for sign in string.ascii_letters + string.digits}


def fold(words: pl.Series, keep_case: bool) -> pl.Series:
    """The form in which words are counted and compared: trimmed, NFC, and lower-case."""
    trimmed = words.str.strip_chars()
    cased = trimmed if keep_case else trimmed.str.to_lowercase()
    # The rest is slow, and ASCII needs none of it.
    others = (cased.str.len_bytes() != cased.str.len_chars()).arg_true()
    if others.is_empty():
        return cased
    return cased.scatter(
        others, cased.gather(others).str.replace_many(_FULL_WIDTH).str.normalize("NFC")
    )
