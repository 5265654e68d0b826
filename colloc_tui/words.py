"""When two spellings are the same word."""

import polars as pl


def fold(words: pl.Series, keep_case: bool) -> pl.Series:
    """The form in which words are counted and compared: trimmed, NFC, and lower-case."""
    trimmed = words.str.strip_chars()
    cased = trimmed if keep_case else trimmed.str.to_lowercase()
    # Normalising is slow, and ASCII needs none.
    others = (cased.str.len_bytes() != cased.str.len_chars()).arg_true()
    return (
        cased.scatter(others, cased.gather(others).str.normalize("NFC")) if len(others) else cased
    )
