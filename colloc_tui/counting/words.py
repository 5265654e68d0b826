"""Tokens as the words that are counted, each with its word class."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from colloc_tui.counting.contexts import REVERSED
from colloc_tui.counting.options import CountingOptions
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.coding import Coded, Indices
from colloc_tui.formats.corpora.tokens import Tokens
from colloc_tui.formats.tagsets import Tagset, find_tagset
from colloc_tui.words import fold

# With the unit `lemma+pos`, this joins the two until a table is made. It sorts before any letter.
JOINT = "\x1f"
NO_TAGS = ("", "_")


@dataclass(frozen=True)
class Annotation:
    """What only a whole corpus shows about its labels.

    `own_relations` end in `_of` as the corpus writes them, so there the suffix reverses nothing.
    """

    tagset: Tagset | None = None
    own_relations: frozenset[str] = frozenset()

    @classmethod
    def of(
        cls, tags: Counter[str], relations: Iterable[str], options: CountingOptions
    ) -> "Annotation":
        tagset = Tagset.declared(options.classes) if options.classes else find_tagset(tags)
        return cls(tagset, frozenset(name for name in relations if name.endswith(REVERSED)))


@dataclass(frozen=True)
class Words:
    """Token `i` is the word `words[codes[i]]`. The word "" is a placeholder, never listed."""

    words: pl.Series
    codes: Indices
    tags: Coded | None
    tagset: Tagset | None

    @classmethod
    def of(
        cls, tokens: Tokens, options: CountingOptions, tagset: Tagset | None, keep_case: bool
    ) -> "Words":
        units = (tokens.forms if options.unit == "form" else None) or tokens.units
        spellings, codes = fold(units.words, keep_case, options.language), units.codes
        if options.unit == "lemma+pos" and len(codes):
            spellings, codes = _with_classes(spellings, codes, classes_of(tokens.tags, tagset))
        distinct = Coded.of(spellings.extend_constant("", 1))
        return cls(distinct.words, distinct.codes.take(codes), tokens.tags, tagset)

    @cached_property
    def classes(self) -> Coded | None:
        return classes_of(self.tags, self.tagset)

    def codes_in(self, names: tuple[str, ...]) -> Indices:
        """`codes`, with the word "" for the tokens of other classes. No names allow any class."""
        if not names:
            return self.codes
        is_allowed = self.classes.matches(f"^({'|'.join(names)})$") if self.classes else False
        return np.where(is_allowed, self.codes, (self.words == "").arg_true()[0])


def _with_classes(
    lemmas: pl.Series, codes: Indices, classes: Coded | None
) -> tuple[pl.Series, Indices]:
    """A word for each lemma in each class that it occurs in, and each token's word."""
    if not classes:
        raise InputError("The unit lemma+pos needs a tagged corpus. Give one, or a `parser`.")
    both, codes = np.unique(codes.astype(np.intp) << 32 | classes.codes, return_inverse=True)
    return lemmas.gather(both >> 32) + JOINT + classes.words.gather(both & 0xFFFFFFFF), codes


def classes_of(tags: Coded | None, tagset: Tagset | None) -> Coded | None:
    """UPOS names, or else the tags as they are."""
    if not tags:
        return None
    written = tags.words.str.strip_chars()
    distinct = written.unique()
    names = ["" if tag in NO_TAGS else (tagset and tagset.class_of(tag)) or tag for tag in distinct]
    return Coded(written.replace_strict(distinct, names, return_dtype=pl.String), tags.codes)


def tag_counts(tags: Coded, counts: Indices | None = None) -> Counter[str]:
    """`counts` says how many tokens each tag stands for, if not one."""
    sums = np.bincount(tags.codes, counts, len(tags.words))
    found: Counter[str] = Counter()
    for code in np.flatnonzero(sums).tolist():
        found[tags.words[code].strip()] += int(sums[code])
    return Counter({tag: count for tag, count in found.items() if tag not in NO_TAGS})


def without_class(words: pl.Series) -> pl.Series:
    has_classes = words.str.contains(JOINT, literal=True).any()
    return words.str.split(JOINT).list.first() if has_classes else words


def only_class(words: pl.Series) -> pl.Series:
    return words.str.split(JOINT).list.last()
