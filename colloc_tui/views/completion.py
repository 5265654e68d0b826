"""Completing a word as it is typed."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from colloc_tui.counting.words import without_class
from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import PAIR
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.words import fold


@dataclass(frozen=True)
class KnownWords:
    """`frame` has each `word`, its `size` in the `unit`, and whether it `is_usual` to look up."""

    frame: pl.DataFrame
    unit: str
    keep_case: bool
    language: str | None

    def starting_with(self, typed: str, most: int) -> list[tuple[str, int]]:
        """The word itself, and then the commonest."""
        start, word = fold(pl.Series([typed]), self.keep_case, self.language)[0], pl.col("word")
        found = self.frame.filter(word.str.starts_with(start), word != "")
        by = [word == start, pl.col("is_usual"), pl.col("size")]
        return found.top_k(most, by=by).sort(by, descending=True)["word", "size"].rows()


def known_words(results: OpenResults, selection: Selection) -> KnownWords:
    """Those of the corpus if it is at hand, and otherwise those of the table, nodes first."""
    manifest = results.store.manifest
    try:
        index = results.corpus_at_hand(selection).index()
        words, sizes, unit = without_class(index.words), index.frequencies, "token"
        is_usual = index.is_lexical & words.str.contains(r"\p{L}").to_numpy()
    except InputError:
        table, unit = results.candidates(selection).table, "pair"
        words = fold(table.words, manifest.keep_case, manifest.language)
        as_node, others = (np.bincount(table.rows[side], minlength=len(words)) for side in PAIR)
        sizes, is_usual = np.where(as_node, as_node, others), as_node > 0
    frame = pl.DataFrame({"word": words, "size": sizes, "is_usual": is_usual})
    frame = (
        frame.filter(pl.col("size") > 0).group_by("word").agg(pl.sum("size"), pl.any("is_usual"))
    )
    return KnownWords(frame.sort("word"), unit, manifest.keep_case, manifest.language)
