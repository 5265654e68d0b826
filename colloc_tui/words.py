"""When two spellings are the same word."""

import polars as pl


def fold(words: pl.Series, keep_case: bool) -> pl.Series:
    """The form in which words are counted and compared: trimmed, NFC, and lower-case."""
    trimmed = words.str.strip_chars()
    return (trimmed if keep_case else trimmed.str.to_lowercase()).str.normalize("NFC")
