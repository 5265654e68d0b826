"""What the reading of prose needs to know of a language, beyond Unicode's properties."""

from dataclasses import dataclass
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


@dataclass(frozen=True)
class Language:
    """`elided`, `shortened` and `stops` are patterns. `inner_marks` may stand inside a word."""

    abbreviations: tuple[str, ...]
    before_numbers: tuple[str, ...]
    shortened: str
    pronoun: str | None
    elided: str | None
    inner_marks: str
    stops: str

    def is_short(self, words: pl.Series) -> pl.Series:
        """Whether a full stop after each word belongs to the word, not to the sentence."""
        short = words.is_in(self.abbreviations) | words.str.contains(self.shortened)
        return short & words.ne_missing(self.pronoun)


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


@cache
def language_of(code: str | None) -> Language:
    """English abbreviations stand in where no language is named, or Moses has none for it."""
    from sacremoses.corpus import NonbreakingPrefixes  # slow to import, and only prose needs it

    always: set[str] = set()
    before_numbers: set[str] = set()
    for entry in NonbreakingPrefixes().words(code or "en"):
        word = entry.removesuffix(_BEFORE_NUMBERS).strip()
        chosen = before_numbers if entry.endswith(_BEFORE_NUMBERS) else always
        chosen.update((word, word[0].upper() + word[1:]))
    shapes = [rf"{UPPER}\p{{M}}*", r"\p{L}(?:\.\p{L})+"]
    if code in _ORDINALS_WITH_STOP:
        # A longer number is far more often a year at the end of a sentence.
        shapes.append(r"\d{1,3}")
    return Language(
        abbreviations=tuple(sorted(always)),
        before_numbers=tuple(sorted(before_numbers)),
        shortened=f"^(?:{'|'.join(shapes)})$",
        pronoun="I" if code in (None, "en") else None,
        elided=_ELIDED.get(code or ""),
        inner_marks=":" if code in _ENDINGS_AFTER_COLON else "",
        # The Greek question mark is nearly always typed as a semicolon.
        stops=";\u037e" if code == "el" else "",
    )
