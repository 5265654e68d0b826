"""Finding the sentences behind a pair."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from colloc_tui.counting.contexts import SENTENCE, canonical_context, span_of
from colloc_tui.counting.syntax import arcs_in, ordered
from colloc_tui.formats.corpora.coding import Indices, Mask
from colloc_tui.formats.corpora.corpus import Corpus
from colloc_tui.formats.corpora.tokens import Tokens
from colloc_tui.words import fold
from colloc_tui.work import checkpoint

_SHARD_BYTES = 1 << 20  # small, so that the first lines come soon
_MARGIN = 30  # tokens kept on either side of each word


@dataclass(frozen=True)
class Line:
    """A sentence, or the part around the pair, and the positions of the two words in it."""

    tokens: tuple[str, ...]
    node: int
    collocate: int


def find_lines(
    corpus: Corpus, node: str, collocate: str, context: str, *, keep_case: bool = False
) -> Iterator[Line]:
    """A line for each token of the node that has the collocate in its context, in corpus order."""
    context = canonical_context(context)
    if corpus.format == "ngrams":
        return
    pair = fold(pl.Series([node, collocate]), keep_case)
    cutter = corpus.cutter(_SHARD_BYTES)
    for shard in cutter.shards(corpus.files):
        checkpoint()
        for tokens in cutter.read(shard, partial(corpus.tokens, forms=True)):
            words = fold(tokens.units.words, keep_case)
            is_node, is_collocate = (
                (words == word).to_numpy()[tokens.units.codes] for word in pair
            )
            for hit in zip(*_hits(tokens, context, is_node, is_collocate), strict=True):
                yield _line(tokens, *map(int, hit))


def _hits(
    tokens: Tokens, context: str, is_node: Mask, is_collocate: Mask
) -> tuple[Indices, Indices]:
    span = span_of(context)
    if not span and context != SENTENCE:
        none = np.zeros(0, np.intp)
        arcs = arcs_in(context, tokens.arcs) if tokens.arcs else (none, none)
        nodes, collocates = ordered(context, *arcs)
        hit = is_node[nodes] & is_collocate[collocates]
        nodes, firsts = np.unique(nodes[hit], return_index=True)
        return nodes, collocates[hit][firsts]
    size = len(is_node)
    left, right = span or (size, size)
    nodes = np.flatnonzero(is_node)
    places = np.concatenate([[-1], np.flatnonzero(is_collocate), [size]])
    before = places[np.searchsorted(places, nodes) - 1]
    after = places[np.searchsorted(places, nodes, side="right")]
    sentences = np.searchsorted(tokens.bounds, nodes, side="right")
    has_before = before >= np.maximum(nodes - left, tokens.bounds[sentences - 1])
    has_after = after <= np.minimum(nodes + right, tokens.bounds[sentences] - 1)
    nearest = np.where(has_after & ~(has_before & (nodes - before < after - nodes)), after, before)
    return nodes[has_before | has_after], nearest[has_before | has_after]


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
