"""When two spellings are the same word."""

import string

import polars as pl

# Signs that readers take for others, or do not see.
_ALIKE = {"’": "'", "ʼ": "'", "‐": "-", "‑": "-", "\xad": "", "\u2060": ""}
# East Asian keyboards type these for Latin letters and digits.
_ALIKE |= {chr(ord(sign) + 0xFEE0): sign for sign in string.ascii_letters + string.digits}
# These have an i with a dot and one without, also as capitals.
_DOTLESS_LANGUAGES = ("tr", "az", "crh", "gag")


def fold(words: pl.Series, keep_case: bool, language: str | None = None) -> pl.Series:
    """The form in which words are counted and compared: trimmed, NFC, and lower-case."""
    trimmed = words.str.strip_chars()
    if trimmed.str.contains("#", literal=True).any():
        # Lemmatisers mark the parts of a compound so: yli#opisto.
        trimmed = trimmed.str.replace_all(r"(\p{L})#+\b", "${1}")
    if language in _DOTLESS_LANGUAGES and not keep_case:
        trimmed = trimmed.str.normalize("NFC").str.replace_all("I", "ı", literal=True)
    cased = trimmed if keep_case else trimmed.str.to_lowercase()
    # The rest is slow, and ASCII needs none of it.
    others = (cased.str.len_bytes() != cased.str.len_chars()).arg_true()
    if others.is_empty():
        return cased
    # İ in lower case is an i and a second dot.
    alike = _ALIKE if keep_case else _ALIKE | {"i\u0307": "i"}
    return cased.scatter(others, cased.gather(others).str.replace_many(alike).str.normalize("NFC"))
