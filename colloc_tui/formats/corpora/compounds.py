"""Lemmas that show the parts of a compound, such as `yli#opisto`, spelled as words again."""

import re

import numpy as np
import polars as pl

from colloc_tui.formats.corpora.coding import Coded

MARKED = r"[^#_=|+][#_=|+]+[^#_=|+]"
_MARKS = re.compile(r"(?<=[^#_=|+])[#_=|+]+(?=[^\W_])")
_STEM = 3  # letters


def unmarked(lemmas: Coded, forms: Coded) -> Coded:
    """The lemmas of some tokens, without the marks that the forms of those tokens lack."""
    pairs, codes = np.unique(lemmas.codes * len(forms.words) + forms.codes, return_inverse=True)
    lemma, form = np.divmod(pairs, len(forms.words))
    words = map(_unmarked, lemmas.words.gather(lemma).to_list(), forms.words.gather(form).to_list())
    return Coded(pl.Series(list(words), dtype=pl.String), codes)


def _unmarked(lemma: str, form: str) -> str:
    form = form.strip().lower()
    # With a space in the form, the marks of `ad_hoc` stand between words.
    if " " in form or ("|" in lemma and _lists_readings(lemma.lower(), form)):
        return lemma

    def joint(marks: re.Match[str]) -> str:
        if marks[0][0] in form:
            return marks[0]
        # `linja#auto` is written with a hyphen, as `linja-autossa` shows.
        before = _MARKS.sub("", lemma[: marks.start()]).lower()
        return "-" if form.startswith(f"{before}-") else ""

    return _MARKS.sub(joint, lemma)


def _lists_readings(lemma: str, form: str) -> bool:
    """TreeTagger's `fallen|fällen` is a choice of lemmas. A compound's form spans all its parts."""
    first, _, last = lemma.rpartition("|")
    spans = form[:1] == first[:1] and len(form) > len(first.replace("|", ""))
    return not spans or first[:_STEM] == last[:_STEM]
