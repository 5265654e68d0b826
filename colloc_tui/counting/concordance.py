"""Finding the sentences behind a pair."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from colloc_tui.counting.blocks import Documents, read_blocks
from colloc_tui.counting.contexts import context_of
from colloc_tui.counting.count import likely_annotation
from colloc_tui.counting.occurrences import Occurrences
from colloc_tui.counting.options import CountingOptions
from colloc_tui.counting.reading import CorpusReader
from colloc_tui.counting.words import Words, without_class
from colloc_tui.formats.corpora.corpus import Corpus
from colloc_tui.formats.corpora.tokens import Tokens
from colloc_tui.words import fold

_NO_OPTIONS = CountingOptions()
_SHARD_BYTES = 1 << 20  # small, so that the first lines come soon
_MARGIN = 30  # tokens kept on either side of each word


@dataclass(frozen=True)
class Line:
    """A sentence, or the part around the pair, and the positions of the two words in it."""

    tokens: tuple[str, ...]
    node: int
    collocate: int


def find_lines(
    corpus: Corpus,
    node: str,
    collocate: str,
    context: str,
    *,
    options: CountingOptions = _NO_OPTIONS,
    keep_case: bool = False,
) -> Iterator[Line]:
    """A line for each co-occurrence that `f` counts, in the order of the corpus."""
    counted = context_of(context)
    if corpus.format == "ngrams":
        return
    pair = fold(pl.Series([node, collocate]), keep_case, options.language)
    annotation = likely_annotation(corpus, options)
    reader = CorpusReader(corpus, shard_bytes=_SHARD_BYTES)
    for block in read_blocks(reader, options, Documents(options.where), forms=True):
        words = Words.of(block.tokens, options, annotation.tagset, keep_case)
        is_node, is_collocate = ((without_class(words.words) == word).to_numpy() for word in pair)
        found = Occurrences(block.tokens, words, counted, annotation, is_node).of(
            range(len(is_node)), is_collocate
        )
        for places in sorted(zip(*(side.tolist() for side in found), strict=True)):
            yield _line(block.tokens, *places)


def _line(tokens: Tokens, node: int, collocate: int) -> Line:
    sentence = np.searchsorted(tokens.bounds, node, side="right")
    start, stop = tokens.bounds[sentence - 1 : sentence + 1]
    around = [np.arange(place - _MARGIN, place + _MARGIN + 1) for place in (node, collocate)]
    places = np.unique(np.clip(around, start, stop - 1))
    forms = tokens.forms or tokens.units
    shown = forms.words.gather(forms.codes[places]).to_list()
    for gap in np.flatnonzero(np.diff(places) > 1):
        shown[gap] = "…"
    first, second = np.searchsorted(places, [node, collocate]).tolist()
    return Line(tuple(shown), first, second)
