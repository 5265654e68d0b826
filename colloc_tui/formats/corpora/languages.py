"""What the reading of prose needs to know of a language, beyond Unicode's properties."""

from functools import cache

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.marks import UPPER

_APOSTROPHE = "['’ʼ]"
# The shape of an elided word. Others with an apostrophe, such as aujourd'hui, stay whole.
_ELIDED = {
    "fr": rf"(?i:[cçdjlmnst]|(?:jus|lors|puis|quoi)?qu){_APOSTROPHE}",
    "oc": rf"(?i:[dlmnst]|qu){_APOSTROPHE}",
    "ca": rf"(?i:[dlmnst]){_APOSTROPHE}",
    "it": rf"(?i:\p{{L}}*[b-df-hj-np-tv-z]){_APOSTROPHE}\b",
}
_ORDINALS_WITH_STOP = "bs cs da de et eu fi fo hr hu is lb lv nb nn no pl sk sl sr tr".split()
_ENDINGS_AFTER_COLON = ("fi", "sv")
_BEFORE_NUMBERS = "#NUMERIC_ONLY#"


def language_code(tag: str) -> str:
    """`fr` for `fr`, `FR`, `fr-CA` or `fra`."""
    import langcodes  # slow to import, and most builds name no language

    code = langcodes.Language.get(tag).language if langcodes.tag_is_valid(tag) else None
    if not code or not code.isalpha():
        raise InputError(
            f"'{tag}' is not the code of a language. Give `language` (--language) an ISO 639 "
            "code such as en, de or fr-CA."
        )
    return code


class Language:
    """English abbreviations stand in where no language is named, or Moses has none for it."""

    def __init__(self, code: str | None) -> None:
        from sacremoses.corpus import NonbreakingPrefixes  # slow to import, and only for prose

        self._abbreviations: list[str] = []
        self.before_numbers: list[str] = []  # abbreviations only if a number follows: `No. 5`
        for entry in NonbreakingPrefixes().words(code or "en"):
            word = entry.removesuffix(_BEFORE_NUMBERS).strip()
            chosen = self.before_numbers if entry.endswith(_BEFORE_NUMBERS) else self._abbreviations
            chosen += [word, word[0].upper() + word[1:]]
        shapes = [rf"{UPPER}\p{{M}}*", r"\p{L}(?:\.\p{L})+"]  # `J` and `e.g`
        if code in _ORDINALS_WITH_STOP:
            # A longer number is far more often a year at the end of a sentence.
            shapes.append(r"\d{1,3}")
        self._shortened = f"^(?:{'|'.join(shapes)})$"
        self._pronoun = "I" if code in (None, "en") else None  # It only looks like an initial.
        self.elided = _ELIDED.get(code or "")
        self.inner_marks = ":" if code in _ENDINGS_AFTER_COLON else ""  # may stand within a word
        # The Greek question mark is nearly always typed as a semicolon.
        self.stops = ";\u037e" if code == "el" else ""

    def is_short(self, words: pl.Series) -> pl.Series:
        """Whether a full stop after each word belongs to the word, not to the sentence."""
        short = words.is_in(self._abbreviations) | words.str.contains(self._shortened)
        return short & words.ne_missing(self._pronoun)


language_of = cache(Language)
