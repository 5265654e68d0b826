"""Which pairs are listed. Nothing here changes a count."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

import numpy as np
import polars as pl

from colloc_tui.counting.pairs import Numbers
from colloc_tui.counting.tally import LEXICAL, TAGGED, Tally
from colloc_tui.counting.words import tag_counts, without_class
from colloc_tui.errors import InputError
from colloc_tui.formats import tagsets
from colloc_tui.formats.corpora.coding import Coded, Indices, Mask
from colloc_tui.formats.tagsets import Tagset
from colloc_tui.words import fold


def folded_list(
    words: Sequence[str] | None, keep_case: bool, language: str | None
) -> tuple[str, ...] | None:
    series = pl.Series(words, dtype=pl.String)
    return None if words is None else tuple(fold(series, keep_case, language))


@dataclass(frozen=True)
class Filters:
    """The lists hold words as they are counted."""

    nodes: tuple[str, ...] | None
    collocates: tuple[str, ...] | None
    stop_words: tuple[str, ...] | None
    all_words: bool
    lexical_tags: tuple[str, ...] | None
    from_ngrams: bool = False

    def by_spelling(self, words: pl.Series) -> tuple[Mask, Mask]:
        """The possible nodes and collocates. Tags can only be judged over the whole corpus."""
        words = without_class(words)

        def among(listed: Sequence[str]) -> pl.Series:
            return words.is_in(pl.Series(listed, dtype=pl.String).implode())

        def allowed(listed: Sequence[str] | None) -> Mask:
            if listed is not None:
                chosen = among(listed) & (words != "")
            else:
                chosen = words != "" if self.all_words else words.str.contains(r"\p{L}")
            if self.from_ngrams:
                # Web1T5's stand-in for rare words is a token, but no word.
                chosen &= words.str.to_lowercase() != "<unk>"
            return (chosen & ~among(self.stop_words) if self.stop_words else chosen).to_numpy()

        return allowed(self.nodes), allowed(self.collocates)

    def count_tags(
        self, tally: Tally, words: Indices, tags: Coded, counts: Numbers, tagset: Tagset | None
    ) -> None:
        """For each word: its tokens with a tag that we know, and those with a lexical one.

        `counts` says how many tokens each item stands for.
        """
        seen = tag_counts(tags, counts)
        tally.facts.update({("tag", tag): count for tag, count in seen.items()})
        if self.lexical_tags:
            known = list(seen)
            lexical = [t for t in seen if any(fnmatchcase(t, each) for each in self.lexical_tags)]
        else:
            classes = {tag: tagset and tagset.class_of(tag) for tag in seen}
            known = [tag for tag, name in classes.items() if name]
            lexical = [tag for tag, name in classes.items() if name in tagsets.LEXICAL]
        for name, chosen in ((TAGGED, known), (LEXICAL, lexical)):
            holds = tags.words.str.strip_chars().is_in(pl.Series(chosen, dtype=pl.String).implode())
            some = holds.to_numpy().take(tags.codes)
            tally.add(name, words, some * counts)

    def by_tags(self, total: Tally, tagset: Tagset | None) -> tuple[Mask, Mask, tuple[str, ...]]:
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
        if not (self.lexical_tags or tagset):
            note = (
                f"The tags ({usual}) are of no tagset that we know, so function words are listed "
                "too. Name the tags of lexical words in `lexical_tags` or `classes`."
            )
            return every, every, (note,)
        mostly = (2 * lexical > tagged) | (tagged == 0)
        return (
            mostly if self.nodes is None else every,
            mostly if self.collocates is None else every,
            (),
        )
