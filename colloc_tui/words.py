"""When two spellings are the same word."""

import string

import polars as pl

# Signs that readers take for others, or do not see.
_ALIKE = {"’": "'", "ʼ": "'", "‐": "-", "‑": "-", "\xad": "", "\u2060": ""}
# East Asian keyboards type these for Latin letters and digits.
_ALIKE |= {chr(ord(sign) + 0xFEE0): sign for sign in string.ascii_letters + string.digits}
# These have an i with a dot and one without, also as capitals.
_DOTLESS_LANGUAGES = ("tr", "az", "crh", "gag")
# Any sign but those of ASCII, Latin and Cyrillic that no rule touches.
_UNUSUAL = r'[^!"$-~\xc0-\u012f\u0131-\u024f\u0400-\u045f]'


def fold(words: pl.Series, keep_case: bool, language: str | None = None) -> pl.Series:
    """The form in which words are counted and compared: trimmed, NFC, and lower-case."""
    # The rules are slow, and most words need only lower case, or nothing.
    pattern = f"{_UNUSUAL}|I" if language in _DOTLESS_LANGUAGES else _UNUSUAL
    unusual = words.str.contains(pattern).arg_true()
    folded = words.clone() if keep_case else words.str.to_lowercase()
    if unusual.is_empty():
        return folded
    return folded.scatter(unusual, _by_all_rules(words.gather(unusual), keep_case, language))


def _by_all_rules(words: pl.Series, keep_case: bool, language: str | None) -> pl.Series:
    # Lemmatisers mark the parts of a compound so: yli#opisto.
    words = words.str.strip_chars().str.replace_all(r"(\p{L})#+\b", "${1}")
    if keep_case:
        return words.str.replace_many(_ALIKE).str.normalize("NFC")
    if language in _DOTLESS_LANGUAGES:
        words = words.str.normalize("NFC").str.replace_all("I", "ı", literal=True)
    # İ in lower case is an i and a second dot.
    return words.str.to_lowercase().str.replace_many(_ALIKE | {"i\u0307": "i"}).str.normalize("NFC")
