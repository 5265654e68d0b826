"""Which pairs are listed. Nothing here changes a count."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

import numpy as np
import polars as pl

from colloc_tui.counting.pairs import Numbers, totals
from colloc_tui.counting.tally import LEXICAL, TAGGED, Tally
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.coding import Coded, Indices, Mask

# Nouns, verbs, adjectives and adverbs. CLAWS joins the two tags of a doubtful word with a hyphen.
_LEXICAL_TAG = re.compile(
    r"(?i:NOUN|PROPN|VERB|SUBST|AD[JV][AD]?)|NE"
    r"|(NN|NP|ND|JJ|AJ|RB|AV0|R[RGLT]|V[BVDH])[A-Z0-9]{0,3}(-[A-Z]{2}[A-Z0-9])?"
)
_OTHER_UPOS = re.compile("ADP|AUX|[CS]?CONJ|DET|INTJ|NUM|PART|PRON|PUNCT|SYM", re.IGNORECASE)
_LEAST_KNOWN_SHARE = 0.2


@dataclass(frozen=True)
class Filters:
    """The lists hold words as they are counted."""

    nodes: tuple[str, ...] | None
    collocates: tuple[str, ...] | None
    all_words: bool
    lexical_tags: tuple[str, ...] | None

    def by_spelling(self, words: pl.Series) -> tuple[Mask, Mask]:
        """The possible nodes and collocates. Tags can only be judged over the whole corpus."""

        def allowed(listed: Sequence[str] | None) -> Mask:
            if listed is not None:
                return words.is_in(pl.Series(listed, dtype=pl.String).implode()).to_numpy()
            return (words != "" if self.all_words else words.str.contains(r"\p{L}")).to_numpy()

        return allowed(self.nodes), allowed(self.collocates)

    def count_tags(self, tally: Tally, words: Indices, tags: Coded, counts: Numbers) -> None:
        frequencies = totals(tags.codes, counts, len(tags.words))
        tagged, lexical = np.zeros((2, len(tags.words)), np.int64)
        for code in np.flatnonzero(frequencies).tolist():
            tag = tags.words[code].strip()
            if tag not in ("", "_"):
                tally.facts["tag", tag] += int(frequencies[code])
                tagged[code], lexical[code] = 1, self._is_lexical(tag)
        for name, holds in ((TAGGED, tagged), (LEXICAL, lexical)):
            tally.marginals[name] = totals(words, counts * holds.take(tags.codes), len(tally.words))

    def by_tags(self, total: Tally) -> tuple[Mask, Mask, tuple[str, ...]]:
        """The words that their tags allow as nodes and as collocates, and notes."""
        every = np.ones(len(total.words), bool)
        tags = total.seen("tag")
        if not tags or self.all_words or None not in (self.nodes, self.collocates):
            return every, every, ()
        tagged, lexical = total.marginal(TAGGED), total.marginal(LEXICAL)
        usual = ", ".join(tags[:8])
        if self.lexical_tags and not lexical.any():
            raise InputError(
                f"No token has any of the `lexical_tags` {', '.join(self.lexical_tags)}. "
                f"The corpus's most frequent tags are: {usual}."
            )
        others = sum(total.facts["tag", tag] for tag in tags if _OTHER_UPOS.fullmatch(tag))
        if not self.lexical_tags and lexical.sum() + others < _LEAST_KNOWN_SHARE * tagged.sum():
            note = (
                f"The tags ({usual}) are not UPOS, Penn or CLAWS, so function words are listed "
                "too. Name the tags of lexical words in `lexical_tags`."
            )
            return every, every, (note,)
        mostly = (2 * lexical > tagged) | (tagged == 0)
        return (
            mostly if self.nodes is None else every,
            mostly if self.collocates is None else every,
            (),
        )

    def _is_lexical(self, tag: str) -> bool:
        if self.lexical_tags:
            return any(fnmatchcase(tag, pattern) for pattern in self.lexical_tags)
        return bool(_LEXICAL_TAG.fullmatch(tag))
